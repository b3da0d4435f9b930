"""What can be wrong with a procedure, and how much each kind matters."""

from dataclasses import dataclass
from typing import Literal

# An error blocks publishing. A defect is a fault in the content that can be published knowingly.
Severity = Literal["error", "defect", "notice"]

SEVERITIES: dict[str, Severity] = {
    "syntax": "error",
    "duplicate-step": "error",
    "duplicate-answer": "defect",
    "missing-answer": "defect",
    "missing-step": "defect",
    "unreachable-step": "defect",
    "no-end": "defect",
    "contradiction": "defect",
    "range-gap": "defect",
    "range-overlap": "defect",
    "unit-mismatch": "defect",
    "torque-mismatch": "defect",
    "bad-torque": "defect",
    "unclear-number": "defect",
    "answer-mismatch": "defect",
    "bad-code": "defect",
    "empty": "defect",
    "unread": "defect",
    "held-back": "defect",
    "limit-edge": "notice",
    "inferred-label": "notice",
    "unresolved-reference": "notice",
    "ocr": "notice",
}


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    step: str | None = None
    line: int = 0

    @property
    def severity(self) -> Severity:
        return SEVERITIES[self.kind]


def by_urgency(findings: list[Finding]) -> list[Finding]:
    order = ("error", "defect", "notice")
    return sorted(findings, key=lambda one: (order.index(one.severity), one.kind != "held-back", one.line))
