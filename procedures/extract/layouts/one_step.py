"""A part of a job that has no numbers, such as "Install in the reverse order", as one step."""

import re

from procedures.extract.layouts.result import Reading
from procedures.extract.layouts.steps import build_step
from procedures.extract.pages import Part
from procedures.extract.vocabulary import is_job_section

_PUTS_BACK = re.compile(r"(?:re)?(?:install|assembl)", re.I)


def score(part: Part) -> int:
    """It is chosen only beside a part that has steps, where a run would otherwise end with the car in pieces."""
    return int(is_job_section(part.title) and bool(_PUTS_BACK.match(part.title)) and bool(part.lines()))


def read(part: Part) -> Reading:
    return Reading(steps=(build_step("1", part.items, part.items[0].number),), kind="job")
