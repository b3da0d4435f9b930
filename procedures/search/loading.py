"""Entries, with all that it takes to rank and show them."""

import json
from typing import NamedTuple

from django.db.models import QuerySet

from procedures.models import SearchEntry, Spec, Tool
from procedures.queries.caveats import caveat, with_standing
from procedures.search.synonyms import word_count
from procedures.sql import fetch_all

_ENTRIES = """
    SELECT entry.id, procedure_id, entry.manual_id, entry.kind, step, entry.title, page.title, page.kind,
        left(heading_terms, 8000), context_terms, left(text_terms, 8000), left(text, 16000),
        passes::text, tool.key, tool.number, tool.name
    FROM unnest((SELECT %s::bigint[])) AS id JOIN procedures_searchentry AS entry USING (id)
    JOIN procedures_procedure AS page ON page.id = procedure_id
    LEFT JOIN procedures_tool AS tool ON tool.id = tool_id
"""
_FIGURES = set(Spec.Kind.values)


class Candidate(NamedTuple):
    """A `SearchEntry`, with what its page, tool and standing add."""

    pk: int
    procedure_id: int
    manual_id: int
    kind: str
    step: str
    title: str
    page_title: str
    page_kind: str
    heading_terms: str
    # Each line of that, with its number of words.
    headings: list[tuple[str, int]]
    context_terms: str
    text_terms: str
    text: str
    passes: tuple[str, ...]
    tool: Tool | None
    caveat: str


def read_entries(ids: list[int]) -> list[Candidate]:
    """An entry is left out if its page was published again a moment ago."""
    found = fetch_all(_ENTRIES, [list(dict.fromkeys(ids))]) if ids else []
    figures = [pk for pk, _, _, kind, *_ in found if kind in _FIGURES]
    caveats = {figure.pk: caveat(figure) for figure in _with_standing(figures)} if figures else {}
    entries = []
    for *place, heading_terms, context_terms, text_terms, text, passes, key, number, name in found:
        headings = [(heading, max(word_count(heading), 1)) for heading in heading_terms.split("\n")]
        tool = Tool(key=key, number=number, name=name) if key else None
        words = (heading_terms, headings, context_terms, text_terms, text)
        entries.append(Candidate._make((*place, *words, tuple(json.loads(passes)), tool, caveats.get(place[0], ""))))
    return entries


def _with_standing(ids: list[int]) -> QuerySet[SearchEntry]:
    figures = with_standing(SearchEntry.objects.filter(pk__in=ids)).select_related("procedure__manual")
    needed = ("applies_to", "engines", "gearboxes", "markets", "is_sample")
    return figures.only(*(f"procedure__manual__{name}" for name in needed))
