"""Which page of a new edition is which of the manual's. Where that is not sure, the answer is a question.

A page is compared only with the few that an index finds for it, so time grows in step with the manual.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from procedures.core.format.document import slug
from procedures.imports.match_keys import TextKeys, likeness, title_variants, variants_in

# The share of wording that two pages need: to be the same page, and to be worth a question.
ALIKE_IN_PLACE = 0.4
ALIKE_ELSEWHERE = 0.75
WORTH_ASKING = 0.5
WORTH_ASKING_AT_SAME_PATH = 0.25
CLEAR_LEAD = 0.15
# Fewer pairs of words than this, as in "Not used.", do not identify a page under another title.
FEWEST_WORDS = 6
MOST_CHOICES = 4
MOST_COMPARED = 8
MOST_UNDER_A_KEY = 24

_LIST_NUMBER = re.compile(r"^\d{1,4}[.)] +")
_NOT_A_LETTER = re.compile(r"[\W\d_]")


@dataclass(eq=False, slots=True)
class Page:
    """A page as a file gave it. `title` has no handed-out "(2)"."""

    id: int
    title: str
    text: TextKeys
    system: str = ""
    # Each place in the contents, as its folders' titles in one string.
    places: frozenset[str] = frozenset()
    path: str = ""
    file_name: str = ""
    title_key: str = field(init=False)

    def __post_init__(self) -> None:
        # Where a maker numbers its pages, one that is inserted renumbers all that follow.
        self.title = _LIST_NUMBER.sub("", self.title)
        self.title_key = slug(self.title)


@dataclass
class Pairs:
    """By the new page's id. One that is in neither is new."""

    sure: dict[int, int]
    choices: dict[int, list[int]]

    def spoken_for(self) -> set[int]:
        return {*self.sure.values(), *(old for olds in self.choices.values() for old in olds)}


def pair_pages(
    olds: Sequence[Page], news: Sequence[Page], *, expected: Collection[int], known: Mapping[int, int | None] = {}
) -> Pairs:
    """Both are in file order. `expected` are the old pages that the new ones are an edition of: any other is never
    taken to be retitled or moved. `known` pairs are settled already, with None for a page that is new.
    """
    pairing = _Pairing(olds, news, expected)
    pairing.take(known.items())
    pairing.by_same_text_in_place()
    return pairing.by_evidence()


class _Evidence(NamedTuple):
    """What two pages have in common. The more telling comes first, so the greater is the likelier pair."""

    can_be_same: bool
    same_text: bool
    same_title: bool
    same_place: bool
    same_wording: bool
    likeness: float
    same_name: bool
    same_path: bool

    def beats(self, rival: "_Evidence", *, is_rival_free: bool) -> bool:
        """A rival that is paired already cannot take the page, but shows that pages so alike need not be the same."""
        if not rival.can_be_same:
            return True
        if is_rival_free and (rival.has_better_label(self) or rival.has_better_text(self)):
            return False
        if self.same_wording and rival.same_wording and not self.same_title and not self.same_name:
            # Makers print the same words for many parts.
            return False
        return self.has_better_label(rival) or self.has_better_text(rival)

    def has_better_label(self, rival: "_Evidence") -> bool:
        by_title = self.same_title and (not rival.same_title or self.same_place > rival.same_place)
        return by_title or self.same_name > rival.same_name

    def has_better_text(self, rival: "_Evidence") -> bool:
        is_closer = self.likeness - rival.likeness >= CLEAR_LEAD
        return is_closer or self.same_text > rival.same_text or self.same_wording > rival.same_wording


class _Index:
    """Finds the few pages that are most like a given one."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self._pages: dict[Hashable, list[Page]] = defaultdict(list)
        for page in pages:
            for key in (*self._keys(page), *page.text.sketch[::2]):
                if len(self._pages[key]) < MOST_UNDER_A_KEY:
                    self._pages[key].append(page)

    def near(self, page: Page) -> list[Page]:
        by_words = Counter(other for key in page.text.sketch for other in self._pages.get(key, ()))
        found = [other for other, _ in by_words.most_common(MOST_COMPARED)]
        for key in self._keys(page):
            found += sorted(self._pages.get(key, ()), key=by_words.__getitem__, reverse=True)[:MOST_COMPARED]
        return list(dict.fromkeys(found))

    @staticmethod
    def _keys(page: Page) -> Iterator[Hashable]:
        yield from (page.text.exact, page.text.wording, ("title", page.title_key))
        yield from ((page.title_key, place) for place in (page.system, *page.places))
        if page.path:
            yield "path", page.path


class _Pairing:
    def __init__(self, olds: Sequence[Page], news: Sequence[Page], expected: Collection[int]) -> None:
        self._olds, self._news, self._expected = olds, news, expected
        self._found: dict[int, int | None] = {}
        self._taken: set[int] = set()
        self._doubted: set[int] = set()
        self._files = _names({old.file_name for old in olds}, {new.file_name for new in news})
        self._titles = [Counter(page.title_key for page in side) for side in (olds, news)]
        self._named_paths: set[str] = set()

    def take(self, pairs: Iterable[tuple[int, int | None]]) -> None:
        for new, old in pairs:
            if new not in self._found and old not in self._taken:
                self._found[new] = old
                self._taken.update([old] if old else [])

    def by_same_text_in_place(self) -> None:
        for namesakes in _groups(*self._free(), lambda page: (page.title_key, page.text.wording)):
            have_places = all(page.places for side in namesakes for page in side)
            for twins in _groups(*namesakes, lambda page: page.places if have_places else page.system):  # noqa: B023
                self._pair_twins(*twins)

    def _pair_twins(self, olds: list[Page], news: list[Page]) -> None:
        """Pages that differ in nothing but their numbers."""
        pairs = [
            pair
            for same_olds, same_news in _groups(olds, news, lambda page: page.text.exact)
            if len(same_olds) == len(same_news)
            for pair in zip(same_olds, same_news, strict=True)
        ]
        # 10 and 20 N·m that become 20 and 25 may be two corrections, or one page gone and one new.
        are_some_changed = len(pairs) < min(len(olds), len(news))
        order = {page: number for side in (olds, news) for number, page in enumerate(side)}
        for old, new in pairs:
            if are_some_changed and order[old] != order[new] and self._same_place(old, new):
                self._doubted.add(new.id)
            elif self._same_place(old, new):
                self.take([(new.id, old.id)])

    def by_evidence(self) -> Pairs:
        free_olds, free_news = self._free()
        near: dict[Page, list[Page]] = {}
        if free_olds and free_news:
            self._named_paths = self._paths_that_are_names()
            free = _Index(free_olds)
            near = {new: free.near(new) for new in free_news}
            self._pair_clear_winners(near)
        choices = {new.id: self._choices(new, olds) for new, olds in near.items() if new.id not in self._found}
        sure = {new: old for new, old in self._found.items() if old}
        return Pairs(sure, {new: olds for new, olds in choices.items() if olds})

    def _pair_clear_winners(self, near: Mapping[Page, list[Page]]) -> None:
        all_olds, all_news = _Index(self._olds), _Index(self._news)
        claimants: dict[Page, list[Page]] = defaultdict(list)
        likely: list[tuple[_Evidence, Page, Page]] = []
        for new, olds in near.items():
            for old in olds:
                claimants[old].append(new)
                if new.id not in self._doubted and self._is_enough(evidence := self._compare(old, new), old, new):
                    likely.append((evidence, old, new))
        tried: Counter[Page] = Counter()
        for evidence, old, new in sorted(likely, key=lambda pair: pair[0], reverse=True):
            tried.update((old, new))
            if new.id in self._found or old.id in self._taken or max(tried[old], tried[new]) > MOST_CHOICES:
                continue
            other_olds = (one for one in (*near[new], *all_olds.near(new)) if one is not old)
            other_news = (one for one in (*claimants[old], *all_news.near(old)) if one is not new)
            if all(
                evidence.beats(self._compare(one, new), is_rival_free=one.id not in self._taken) for one in other_olds
            ) and all(
                evidence.beats(self._compare(old, one), is_rival_free=one.id not in self._found) for one in other_news
            ):
                self.take([(new.id, old.id)])

    def _is_enough(self, found: _Evidence, old: Page, new: Page) -> bool:
        """To be sure, were there no other page like them."""
        if not found.can_be_same:
            return False
        if found.same_title and found.same_place:
            return found.likeness >= ALIKE_IN_PLACE
        if old.id not in self._expected:
            return False
        if found.same_name:
            return found.likeness >= WORTH_ASKING
        if found.same_title:
            has_no_namesake = all(titles[new.title_key] == 1 for titles in self._titles)
            return found.same_wording or (has_no_namesake and found.likeness >= ALIKE_ELSEWHERE)
        return len(new.text.sketch) >= FEWEST_WORDS and (found.same_text or (found.same_wording and found.same_place))

    def _choices(self, new: Page, olds: list[Page]) -> list[int]:
        compared = [(self._compare(old, new), old) for old in olds if old.id not in self._taken]
        compared.sort(key=lambda pair: pair[0], reverse=True)
        return [old.id for found, old in compared if self._is_worth_asking(found, old)][:MOST_CHOICES]

    def _is_worth_asking(self, found: _Evidence, old: Page) -> bool:
        if found.same_title and (found.same_place or found.likeness >= WORTH_ASKING):
            return True
        if old.id not in self._expected:
            return found.can_be_same and found.likeness >= ALIKE_ELSEWHERE
        least = WORTH_ASKING_AT_SAME_PATH if found.same_path and found.same_place else WORTH_ASKING
        return found.same_name or found.likeness >= least

    def _compare(self, old: Page, new: Page) -> _Evidence:
        return _Evidence(
            can_be_same=not are_variants(old, new),
            same_text=old.text.exact == new.text.exact,
            same_title=old.title_key == new.title_key,
            same_place=self._same_place(old, new),
            same_wording=old.text.wording == new.text.wording,
            likeness=likeness(old.text, new.text),
            same_name=old.path == new.path and new.path in self._named_paths,
            same_path=bool(new.path) and old.path == new.path,
        )

    def _same_place(self, old: Page, new: Page) -> bool:
        """Among files that were sent together, the file is part of the place."""
        if old.file_name != new.file_name and old.file_name in self._files:
            return False
        return _share_a_place(old, new)

    def _paths_that_are_names(self) -> set[str]:
        """None, if pages are seen to have shifted from one path to another."""
        paths = {old.id: old.path for old in self._olds}
        used = set(paths.values())
        paired = ((paths.get(self._found.get(new.id) or 0, new.path), new.path) for new in self._news)
        if any(was != now and now in used for was, now in paired):
            return set()
        return _names([old.path for old in self._olds], [new.path for new in self._news])

    def _free(self) -> tuple[list[Page], list[Page]]:
        olds = [old for old in self._olds if old.id not in self._taken]
        return olds, [new for new in self._news if new.id not in self._found]


def _groups(
    olds: Iterable[Page], news: Iterable[Page], key: Callable[[Page], Hashable]
) -> list[tuple[list[Page], list[Page]]]:
    groups: dict[Hashable, tuple[list[Page], list[Page]]] = defaultdict(lambda: ([], []))
    for side, pages in enumerate((olds, news)):
        for page in pages:
            groups[key(page)][side].append(page)
    return [group for group in groups.values() if all(group)]


def _names(old_paths: Collection[str], new_paths: Collection[str]) -> set[str]:
    """The new paths that are names, such as brakes/caliper.html. pages/682.html only counts, and so shifts."""
    uses = [Counter(_NOT_A_LETTER.sub("", path) for path in paths) for paths in (old_paths, new_paths)]
    worded = (path for path in new_paths if _NOT_A_LETTER.sub("", PurePosixPath(path).stem))
    return {path for path in worded if all(side[_NOT_A_LETTER.sub("", path)] == 1 for side in uses)}


def _share_a_place(old: Page, new: Page) -> bool:
    if old.places and new.places:
        return not old.places.isdisjoint(new.places)
    return old.system == new.system or not (old.system and new.system)


def are_variants(old: Page, new: Page) -> bool:
    """Whether they are for different sides, banks or engines, however much else they share."""
    return (
        _differ(set(old.text.variants), set(new.text.variants))
        or (old.title_key != new.title_key and _differ(title_variants(old.title), title_variants(new.title)))
        or (not _share_a_place(old, new) and _differ(_place_variants(old), _place_variants(new)))
        or (old.file_name != new.file_name and _differ(variants_in(old.file_name), variants_in(new.file_name)))
    )


def _differ(one: set[str], other: set[str]) -> bool:
    """Whether one variant stands in another's stead. One that is only added or dropped is a rewording."""
    return bool(one - other and other - one)


def _place_variants(page: Page) -> set[str]:
    return variants_in(" ".join((page.system, *page.places)))
