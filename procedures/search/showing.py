"""Entries as the results that a person reads."""

import json
from collections import defaultdict
from typing import NamedTuple

from django.db.models import F, QuerySet

from procedures.caveats import caveat, with_standing
from procedures.links import procedure_url
from procedures.models import SearchEntry, Tool
from procedures.prepared import AnyOf, Slot, prepared
from procedures.search.candidates import Candidate
from procedures.search.query import Wanted
from procedures.search.scope import Scope
from procedures.search.sql import rows

SNIPPET_LENGTH = 180
_FIGURES = {SearchEntry.Kind.TORQUE.value, SearchEntry.Kind.CAPACITY.value, SearchEntry.Kind.FLUID.value}

_DETAILS = """
    SELECT entry.id, left(split_part(entry.text, E'\\n', line + 1), 400), page.title, page.kind,
        tool.key, tool.number, tool.name
    FROM unnest((SELECT %s::bigint[]), (SELECT %s::int[])) AS shown(id, line)
    JOIN procedures_searchentry AS entry USING (id)
    JOIN procedures_procedure AS page ON page.id = entry.procedure_id
    LEFT JOIN procedures_tool AS tool ON tool.id = entry.tool_id
"""


class Result(NamedTuple):
    """`within` names the job that a step or spec belongs to."""

    kind: str
    title: str
    url: str
    snippet: str = ""
    within: str = ""
    vehicles: str = ""
    passes: tuple[str, ...] = ()
    # What to know before trusting a figure that is read straight from the result.
    caveat: str = ""

    @property
    def is_a_quantity(self) -> bool:
        return self.kind in ("capacity", "fluid")

    @property
    def footnote(self) -> str:
        return " · ".join(filter(None, [self.within, self.caveat]))

    @property
    def footnote_with_vehicles(self) -> str:
        return " · ".join(filter(None, [self.within, self.vehicles, self.caveat]))


def results_for(entries: list[Candidate], wanted: list[Wanted], scope: Scope) -> list[Result]:
    if not entries:
        return []
    figures = [entry.pk for entry in entries if entry.kind in _FIGURES]
    caveats = {figure.pk: caveat(figure) for figure in _with_standing(figures)} if figures else {}
    lines = [_best_line(entry.text_terms, wanted) for entry in entries]
    details = {pk: rest for pk, *rest in rows(_DETAILS, [[entry.pk for entry in entries], lines])}
    results = []
    # An entry is gone if its page was published again a moment ago.
    for entry in (entry for entry in entries if entry.pk in details):
        sentence, page_title, page_kind, key, number, name = details[entry.pk]
        if entry.tool_id:
            results.append(tool_result(Tool(key=key, number=number, name=name), f"Used in {page_title}"))
            continue
        vehicles, is_page = scope.vehicles_of[entry.manual_id], entry.kind == SearchEntry.Kind.PROCEDURE
        result = Result(
            kind=page_kind if is_page else entry.kind,
            title=entry.title,
            url=procedure_url(vehicles[0], entry.procedure_id, step=entry.step),
            snippet=_shortened(sentence),
            within="" if is_page else page_title,
            vehicles=", ".join(map(str, vehicles)),
            passes=tuple(json.loads(entry.passes_json)),
            caveat=caveats.get(entry.pk, ""),
        )
        results.append(result)
    return results


def tool_result(tool: Tool, snippet: str) -> Result:
    return Result("tool", str(tool), tool.get_absolute_url(), _shortened(snippet))


def _shortened(text: str) -> str:
    return text if len(text) <= SNIPPET_LENGTH else text[:SNIPPET_LENGTH].rpartition(" ")[0] + "…"


def _best_line(text_terms: str, wanted: list[Wanted]) -> int:
    """The first sentence that holds the most of what was asked for. Line 0 only repeats the title."""
    lines = text_terms.split("\n")[1:]
    held: dict[int, float] = defaultdict(float)
    for one in wanted:
        present = [(term, weight) for term, weight in reversed(one.spaced) if term in text_terms]
        weights = {at: weight for term, weight in present for at, line in enumerate(lines, 1) if term in line}
        for at, weight in weights.items():
            held[at] += weight
    return max(sorted(held), key=held.__getitem__, default=1)


@prepared
def _with_standing(ids: Slot) -> QuerySet[SearchEntry]:
    figures = with_standing(SearchEntry.objects.filter(AnyOf(F("pk"), ids))).select_related("procedure__manual")
    return figures.only("procedure__manual__applies_to", "procedure__manual__is_sample")
