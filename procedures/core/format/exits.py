"""Spell out the ways on that a procedure leaves unsaid, so that a run never has to work them out."""

from dataclasses import replace

from procedures.core.format.document import (
    Branch,
    Condition,
    Document,
    Finish,
    NotInManual,
    PlacedStep,
    Step,
    Target,
    ToStep,
    slug,
)
from procedures.core.wording import only_confirms_work, opposite_answer


def with_all_exits(document: Document) -> Document:
    """A plain step carries on to the next. An answer that is left out leads to "not in the manual"."""
    completed = (
        _complete(placed.step, _onward(placed, document.step_after(placed))) for placed in document.placed_steps()
    )
    sections = (replace(section, steps=tuple(next(completed) for _ in section.steps)) for section in document.sections)
    return replace(document, sections=tuple(sections))


def _onward(placed: PlacedStep, following: PlacedStep | None) -> Target:
    if following is None:
        return Finish()
    return ToStep(following.step.number, "" if following.section is placed.section else following.section.title)


def _complete(step: Step, onward: Target) -> Step:
    if not step.branches and not step.question:
        return replace(step, branches=(Branch("", onward, line=step.line),))
    gaps = [Branch(label, NotInManual(), line=step.line) for label in _missing_answers(step)]
    gaps += [Branch(label, NotInManual(), when=when, line=step.line) for label, when in _missing_variants(step)]
    return replace(step, branches=(*step.branches, *gaps))


def _missing_answers(step: Step) -> list[str]:
    labels = {branch.label.casefold() for branch in step.branches}
    if not labels:
        return ["Yes", "No"]
    if len(labels) > 1 or (labels == {"yes"} and only_confirms_work(step)):
        return []
    return [opposite] if (opposite := opposite_answer(labels.pop())) else []


def _missing_variants(step: Step) -> list[tuple[str, Condition]]:
    """An answer given for one kind of car only. "With A/T" beside "with M/T" is taken as complete."""
    by_label: dict[str, list[Branch]] = {}
    for branch in step.branches:
        by_label.setdefault(slug(branch.label), []).append(branch)
    lone = (same[0] for same in by_label.values() if len(same) == 1)
    return [(branch.label, Condition(branch.when.fact, not branch.when.holds)) for branch in lone if branch.when]
