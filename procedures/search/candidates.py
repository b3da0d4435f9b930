"""The few entries that are worth scoring, however many match.

The index is asked in tiers, from the places that score best to those that score worst, until there are enough.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from procedures.search.keys import Place, all_of, any_of, keys
from procedures.search.query import Wanted
from procedures.search.scope import Scope
from procedures.search.sql import rows

Readings = Sequence[list[Wanted]]

# Postgres lists every match before it returns the first, so a common word is tried in a few manuals before all.
_SAMPLE_SHARES, _LARGEST_SAMPLE = (40, 8), 60

# The migration `search_in_tiers` defines the function. It takes each tier's first matches, unless it has enough.
_CANDIDATES = """
    SELECT id, procedure_id, manual_id, kind, step, title, passes::text, tool_id,
        left(heading_terms, 8000), context_terms, left(text_terms, 8000)
    FROM procedures_searchentry
    WHERE id = ANY((SELECT search_in_tiers(%s::tsquery[], %s::tsquery[], %s::int[], %s::int[]))::bigint[])
"""


class Candidate(NamedTuple):
    """Part of a `SearchEntry`."""

    pk: int
    procedure_id: int
    manual_id: int
    kind: str
    step: str
    title: str
    passes_json: str
    tool_id: int | None
    heading_terms: str
    context_terms: str
    text_terms: str


class _Tier(NamedTuple):
    words: str
    most: int
    # It may match much of the library, and one of its matches is about as good as another.
    is_broad: bool = False


def candidates(readings: Readings, scope: Scope, limit: int, *, pages_only: bool = False) -> list[Candidate]:
    """Enough to choose `limit` results from. Each has every word of one of the readings."""
    return _fetch(list(_tiers(readings, limit, pages_only)), scope, enough=2 * limit)


def pages_headed_by(wanted: list[Wanted], scope: Scope, most_a_word: int) -> list[Candidate]:
    """Those with any of the words in a heading, and first those with all of them."""
    tiers = [_Tier(_every([way], Place.PAGE_HEADING), most_a_word) for way in [wanted, *([one] for one in wanted)]]
    return _fetch(tiers, scope, enough=most_a_word * len(tiers))


def _either(wanted: Wanted, *places: Place) -> str:
    return any_of(key for place in places for key in keys(place, wanted.weights))


def _every(readings: Readings, *places: Place) -> str:
    """What all readings share is asked for once, because Postgres opens a key's list for each mention of it."""
    ways = [[_either(one, *places) for one in way] for way in readings]
    shared = [word for word in ways[0] if all(word in way for way in ways)]
    rests = [[word for word in way if word not in shared] for way in ways]
    return all_of([*shared, any_of(map(all_of, rests))] if all(rests) else shared)


def _tiers(readings: Readings, limit: int, pages_only: bool) -> Iterator[_Tier]:
    terms = dict.fromkeys(term for way in readings for one in way for term in one.weights)
    length = max(map(len, readings))

    def some(place: Place) -> str:
        return any_of(keys(place, terms))

    def at_most(words: int) -> str:
        return any_of(keys(Place.LENGTH, range(1, words + 1)))

    page, page_heading = _every(readings, Place.PAGE_ANYWHERE), _every(readings, Place.PAGE_HEADING)
    figure_heading = _every(readings, Place.FIGURE_HEADING)
    # Figures go first, so that pages cannot crowd out a torque or tool, but they take only about half of the room.
    if not pages_only:
        yield _Tier(f"{figure_heading}&{at_most(length)}", limit // 3 + 1)
        yield _Tier(f"{figure_heading}&{at_most(length + 1)}", limit // 3 + 1)
        yield _Tier(figure_heading, limit // 3 + 1)
    yield _Tier(f"{page_heading}&{at_most(length)}", limit)
    yield _Tier(f"{page_heading}&{at_most(length + 1)}", limit)
    yield _Tier(page_heading, limit)
    if not pages_only:
        yield _Tier(_every(readings, Place.STEP_HEADING), limit, is_broad=True)
    if length > 1:
        if not pages_only:
            figure = _every(readings, Place.FIGURE_HEADING, Place.PART_CONTEXT)
            yield _Tier(f"{figure}&{some(Place.FIGURE_HEADING)}", limit // 2, is_broad=True)
        yield _Tier(f"{page}&{some(Place.PAGE_HEADING)}", limit, is_broad=True)
    yield _Tier(page, limit, is_broad=True)
    if not pages_only:
        # Its page's title may supply some of the words, but not all: that would list every step of the page.
        in_context = f"&{_every(readings, Place.PART_OWN, Place.PART_CONTEXT)}" if length > 1 else ""
        yield _Tier(some(Place.PART_OWN) + in_context, 2 * limit, is_broad=True)


def _fetch(tiers: list[_Tier], scope: Scope, enough: int) -> list[Candidate]:
    if not scope.manuals:
        return []
    whole = None if scope.is_everything else any_of(keys(Place.MANUAL, scope.manuals))
    sizes = [min(len(scope.manuals) // share, _LARGEST_SAMPLE) for share in _SAMPLE_SHARES]
    samples = [any_of(keys(Place.MANUAL, scope.manuals[:size])) for size in sizes] if all(sizes) else []
    asked: list[tuple[str, str | None, int, int]] = []
    for tier in tiers:
        if tier.is_broad and samples:
            # Beyond the samples it is slow, so it is asked only if the results would otherwise run short.
            asked += [(tier.words, samples[0], tier.most, enough)]
            asked += [(tier.words, manuals, tier.most, enough // 2) for manuals in (*samples[1:], whole)]
        else:
            asked.append((tier.words, whole, tier.most, enough))
    found = rows(_CANDIDATES, [list(column) for column in zip(*asked, strict=True)])
    return [entry for entry in map(Candidate._make, found) if entry.manual_id in scope.vehicles_of]
