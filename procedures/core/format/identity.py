"""Which step of a new revision is which of the last. A step that could be either of two is matched with neither."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from procedures.core.format.document import Document, PlacedStep, ToStep, slug
from procedures.core.format.ids import new_id
from procedures.core.format.parse import parse
from procedures.core.format.plain import document_text, step_text
from procedures.core.format.references import with_titles
from procedures.core.format.write import write
from procedures.core.measures.quantities import find_quantities
from procedures.core.wording import are_opposites

# The share of words that a reworded step must keep: between the same neighbours, and after a move.
ALIKE_IN_PLACE = 0.55
ALIKE_ELSEWHERE = 0.75
CLEAR_LEAD = 0.15
MOST_PAIRS_COMPARED = 40_000

_STEP_NAMED = re.compile(r"\bsteps? +\d[\w.]*", re.I)
_FILLER = frozenset(("a", "an", "and", "at", "for", "from", "in", "is", "it", "of", "the", "to", "with"))


def step_ids(
    new: Document,
    old: Document | None = None,
    old_ids: Mapping[str, str] = {},
    stated: Mapping[str, str] = {},
    *,
    is_edit: bool = False,
) -> dict[str, str]:
    """An id for each of `new`'s steps, by key. `stated` are those that its text carries."""
    # A step that was copied carries its original's id, which then says nothing.
    uses = Counter(stated.values())
    stated = {key: one for key, one in stated.items() if uses[one] == 1}
    old_keys = {one: key for key, one in old_ids.items()}
    known = {old_keys[one]: key for key, one in stated.items() if one in old_keys}
    same = same_steps(old, new, known, is_edit=is_edit) if old else {}
    ids = {key: old_ids[was] for was, key in same.items()}
    taken = set(ids.values())
    unused = {key: one for key, one in stated.items() if one not in taken}
    return {key: ids.get(key) or unused.get(key) or new_id() for key in new.steps}


def step_ids_by_line(source: str, ids: Mapping[str, str]) -> dict[int, str]:
    return {placed.step.line: ids[key] for key, placed in parse(source).document.steps.items() if key in ids}


def same_steps(old: Document, new: Document, known: Mapping[str, str] = {}, *, is_edit: bool = False) -> dict[str, str]:
    """Each old step's key, with the key that it has now. `known` pairs yield only to identical words."""
    pairs = _Pairs(old, new)
    pairs.by(lambda step: (step.section, step.words))
    pairs.by(lambda step: step.words)
    pairs.add(known.items())
    pairs.by(lambda step: (step.section, step.words, step.answers))
    # Each pair that is found tells more of the steps around it apart.
    for _ in range(3):
        pairs.by(lambda step: (step.words, step.before, step.after), in_order=True)
        pairs.by(lambda step: (step.section, step.words, step.before, step.after), in_order=True)
        pairs.by(lambda step: (step.words, step.before))
        pairs.by(lambda step: (step.words, step.after))
    pairs.by_sole(lambda step: step.words_without_values)
    pairs.by_likeness(lambda step: (step.before, step.after), ALIKE_IN_PLACE)
    pairs.by_likeness(lambda step: step.numbers, ALIKE_ELSEWHERE)
    if is_edit:
        # An editor who types over a step has mended it. In a new edition, it may as well be another step.
        pairs.by(lambda step: (step.before, step.after, step.key))
    return pairs.found


class _Step:
    def __init__(self, placed: PlacedStep) -> None:
        self.key, self.section = placed.key, slug(placed.section.title)
        self._text = _STEP_NAMED.sub("step", step_text(placed.step))
        self.words = slug(self._text)
        self.answers = tuple((slug(branch.label), slug(branch.action)) for branch in placed.step.branches)
        self.terms = set(self.words.split("-")) - _FILLER
        self.numbers = frozenset(term for term in self.terms if not term.isalpha())
        # The nearest paired steps on either side, by their old keys.
        self.before = self.after = ""

    @property
    def words_without_values(self) -> str:
        """A corrected torque leaves these as they were. Another pin's or cylinder's number does not."""
        edges = [0, *(edge for value in find_quantities(self._text) for edge in (value.start, value.end)), None]
        return slug(" ".join(self._text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))

    def opposes(self, other: "_Step") -> bool:
        sections = set(self.section.split("-")), set(other.section.split("-"))
        return are_opposites(*sections) or are_opposites(self.terms, other.terms)

    def likeness(self, other: "_Step") -> float:
        if self.opposes(other):
            return 0
        return 2 * len(self.terms & other.terms) / max(len(self.terms) + len(other.terms), 1)


class _Pairs:
    def __init__(self, old: Document, new: Document) -> None:
        self._old, self._new = ([_Step(placed) for placed in one.steps.values()] for one in (old, new))
        self.found: dict[str, str] = {}
        self._was: dict[str, str] = {}

    def add(self, pairs: Iterable[tuple[str, str]]) -> None:
        for old, new in pairs:
            if old not in self.found and new not in self._was:
                self.found[old], self._was[new] = new, old

    def by(self, trait: Callable[[_Step], Hashable], *, in_order: bool = False) -> None:
        """Pair steps that alone have a trait or, `in_order`, that have it equally often on both sides."""
        for olds, news in self._groups(trait):
            if len(olds) == len(news) and (in_order or len(olds) == 1):
                self.add((old.key, new.key) for old, new in zip(olds, news, strict=True) if not old.opposes(new))

    def by_sole(self, trait: Callable[[_Step], Hashable]) -> None:
        """Like `by`, for a trait that is too weak unless no other step of the page has it, paired or not."""
        if groups := self._groups(trait):
            uses = Counter(map(trait, (*self._old, *self._new)))
            sole = ((olds[0], news[0]) for olds, news in groups if uses[trait(olds[0])] == 2)
            self.add((old.key, new.key) for old, new in sole if not old.opposes(new))

    def by_likeness(self, trait: Callable[[_Step], Hashable], least: float) -> None:
        for olds, news in self._groups(trait):
            if len(olds) * len(news) <= MOST_PAIRS_COMPARED:
                best = ((old, _clearly_best(old, news, least)) for old in olds)
                self.add((old.key, new.key) for old, new in best if new and _clearly_best(new, olds, least) is old)

    def _groups(self, trait: Callable[[_Step], Hashable]) -> list[tuple[list[_Step], list[_Step]]]:
        groups: dict[Hashable, tuple[list[_Step], list[_Step]]] = {}
        sides = (_unpaired(self._old, {key: key for key in self.found}), _unpaired(self._new, self._was))
        for side, steps in enumerate(sides):
            for step in steps:
                groups.setdefault(trait(step), ([], []))[side].append(step)
        return [(olds, news) for olds, news in groups.values() if olds and news]


def _unpaired(steps: list[_Step], old_keys: Mapping[str, str]) -> Iterator[_Step]:
    for side, ordered in (("before", steps), ("after", steps[::-1])):
        nearest = ""
        for step in ordered:
            setattr(step, side, nearest)
            nearest = old_keys.get(step.key, nearest)
    return (step for step in steps if step.key not in old_keys)


def _clearly_best(step: _Step, others: list[_Step], least: float) -> _Step | None:
    best, *rest = sorted(others, key=step.likeness, reverse=True)
    score = step.likeness(best)
    return best if score >= least and not (rest and score - step.likeness(rest[0]) < CLEAR_LEAD) else None


def says_the_same(old: Document, new: Document, old_links: Mapping[str, str], new_links: Mapping[str, str]) -> bool:
    """Apart from its title, its system and its steps' numbers. The mappings say where each one's links lead, by key."""
    if are_opposites(*(set(slug(one.title).split("-")) for one in (old, new))):
        return False
    # "Repeat step 3" means another step once they are renumbered.
    if list(old.steps) != list(new.steps) and any(_STEP_NAMED.search(text) for text in _prose(new)):
        return False
    return with_titles(write(_unnamed(old)), old_links) == with_titles(write(_unnamed(new)), new_links)


def _prose(document: Document) -> Iterator[str]:
    yield document_text(Document("", tuple(replace(section, steps=()) for section in document.sections)))
    for placed in document.placed_steps():
        yield from (step_text(placed.step), *(branch.action for branch in placed.step.branches))


def _unnamed(document: Document) -> Document:
    numbers = {key: str(number) for number, key in enumerate(document.steps, 1)}

    def renumbered(placed: PlacedStep) -> PlacedStep:
        branches = tuple(
            replace(branch, target=ToStep(numbers[to.key])) if (to := document.step_reached(placed, branch)) else branch
            for branch in placed.step.branches
        )
        return replace(placed, step=replace(placed.step, number=numbers[placed.key], printed="", branches=branches))

    sections = tuple(
        replace(section, steps=tuple(renumbered(PlacedStep(section, step)).step for step in section.steps))
        for section in document.sections
    )
    return replace(document, title="", system="", sections=sections)
