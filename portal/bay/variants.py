"""Answers that depend on a fact about the car, such as keyless start."""

from collections.abc import Iterable

from procedures.core.engine.facts import Facts, applies
from procedures.core.engine.walk import Visit, Walk
from procedures.core.format.document import Branch, slug


def unknown_fact(walk: Walk, facts: Facts) -> tuple[str, str] | None:
    """The key and wording of something that this step's answers, or the way to it, depend on, and nobody has said."""
    return forgotten_fact(walk, facts) or _first_unknown(walk.placed.step.branches, facts)


def forgotten_fact(walk: Walk, facts: Facts) -> tuple[str, str] | None:
    """One that chose the way to this step, and has since been cleared from the car as wrong."""
    taken = (visit.branch for visit in _variant_answers(walk) if visit.frame.source == walk.frame.source)
    return _first_unknown(filter(None, taken), facts)


def _first_unknown(branches: Iterable[Branch], facts: Facts) -> tuple[str, str] | None:
    conditions = (branch.when for branch in branches if branch.when)
    return next(((slug(when.fact), when.fact) for when in conditions if slug(when.fact) not in facts), None)


def wrong_variants(walk: Walk, facts: Facts) -> list[Visit]:
    """The answers that were given for another kind of car than this one has turned out to be."""
    return [visit for visit in _variant_answers(walk) if visit.branch and not applies(visit.branch, facts)]


def describe_wrong_variant(visit: Visit) -> str:
    when = visit.branch and visit.branch.when
    return f"{visit.frame.document.title}, {visit.placed.name}: answered for a car {when}, which this car is not"


def _variant_answers(walk: Walk) -> list[Visit]:
    """A step's last answer is the one that counts."""
    return [visit for visit in walk.last_answers if visit.branch and visit.branch.when]
