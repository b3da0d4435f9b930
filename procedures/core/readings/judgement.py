from dataclasses import dataclass
from typing import Literal

Verdict = Literal["one", "several", "uncovered", "unjudged"]


@dataclass(frozen=True)
class Judgement:
    """`branches` index the step's answers. Variants of one answer are all listed, and count as "one"."""

    typed: str
    shown: str
    branches: tuple[int, ...] = ()
    verdict: Verdict = "unjudged"
    note: str = ""
    within: bool | None = None
