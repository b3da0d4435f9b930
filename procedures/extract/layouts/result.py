"""What a layout gives back."""

from dataclasses import dataclass, field

from procedures.core.format.document import Block, Kind, Step
from procedures.core.format.findings import Finding


@dataclass(frozen=True)
class Reading:
    """One part of an article. A finding's `step` is the step's number, until the part is placed in a document."""

    blocks: tuple[Block, ...] = ()
    steps: tuple[Step, ...] = ()
    findings: list[Finding] = field(default_factory=list)
    codes: tuple[str, ...] = ()
    # Set by a layout that knows what its steps are for.
    kind: Kind | None = None
