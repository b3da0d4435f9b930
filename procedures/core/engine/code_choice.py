"""A step that asks which trouble code is set, and whose answers are only codes."""

from procedures.core.codes import find_codes, names_only_codes
from procedures.core.engine.moves import Answer
from procedures.core.engine.walk import Walk
from procedures.core.format.document import Step


def answer_for_code(step: Step, code: str) -> int | None:
    """None unless exactly one answer names it: a code's symptom bytes can each have their own."""
    if not code or len(step.branches) < 2 or not all(names_only_codes(branch.label) for branch in step.branches):
        return None
    naming = [index for index, branch in enumerate(step.branches) if code in find_codes(branch.label)]
    return naming[0] if len(naming) == 1 else None


def follows_another_code(walk: Walk, code: str) -> bool:
    answers = ((visit.placed.step, visit.move) for visit in walk.path if isinstance(visit.move, Answer))
    return any(answer_for_code(step, code) not in (None, move.branch) for step, move in answers)
