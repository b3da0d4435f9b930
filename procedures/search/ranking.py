"""Which entries answer a query, best first."""

from collections import Counter
from collections.abc import Sequence

from django.contrib.postgres.search import SearchQuery, SearchRank
from django.db.models import F, QuerySet

from procedures.models import SearchEntry
from procedures.search.query import Wanted
from procedures.search.terms import terms

# Ranking reads each match, so a word that is everywhere is cut off here. Headings are looked through first.
MOST_RANKED = 2_000
MOST_SCORED = 80
STEPS_A_PROCEDURE = 3

_KIND_BONUS = {"procedure": 1.0, "tool": 0.6, "torque": 0.5, "capacity": 0.5, "fluid": 0.2, "step": 0.0}


def _tsquery(readings: Sequence[list[Wanted]], weights: str) -> SearchQuery:
    either = " | ".join("(" + " & ".join(one.as_tsquery(weights) for one in way) + ")" for way in readings)
    query = SearchQuery(either)
    # A plain cast, because to_tsquery would split and stem the terms again in its own way.
    query.template = "%(expressions)s::tsquery"
    return query


def best_entries(entries: QuerySet[SearchEntry], readings: Sequence[list[Wanted]]) -> list[SearchEntry]:
    found: dict[int, SearchEntry] = {}
    for weights in ("A", ""):
        query = _tsquery(readings, weights)
        capped = entries.filter(vector=query).values("pk")[:MOST_RANKED]
        ranked = SearchEntry.objects.filter(pk__in=capped).annotate(
            rank=SearchRank(F("vector"), query, normalization=1)
        )
        ranked = ranked.select_related("procedure__manual", "tool").defer("vector").order_by("-rank", "pk")
        found |= {entry.pk: entry for entry in ranked[:MOST_SCORED]}
    # The first reading takes trade phrases whole, and is the likelier.
    likelihoods = [1.0, *[0.85] * (len(readings) - 1)]
    scores = {
        pk: max(likelihood * _score(entry, way) for likelihood, way in zip(likelihoods, readings, strict=True))
        for pk, entry in found.items()
    }
    return _varied(sorted((found[pk] for pk in found if scores[pk]), key=lambda entry: (-scores[entry.pk], entry.pk)))


def _score(entry: SearchEntry, wanted: list[Wanted]) -> float:
    """0 for a step that matches only through its procedure's title, as every step of it would."""
    headings = [terms(line) for line in entry.headings.splitlines()[:300]] or [[]]
    context, body = terms(entry.procedure.title), terms(entry.text[:3000])
    is_part = entry.kind != SearchEntry.Kind.PROCEDURE
    if is_part and not any(one.weight_in(headings[0]) or one.weight_in(body) for one in wanted):
        return 0
    scores = []
    for heading in headings:
        # The share of the heading that was asked for puts "Thermostat" above "Thermostat bypass hose".
        in_heading = [one.weight_in(heading) for one in wanted]
        elsewhere = [max(1.5 * one.weight_in(context), one.weight_in(body), 0.5) for one in wanted]
        closeness = sum(max(4 * own, other) for own, other in zip(in_heading, elsewhere, strict=True)) / len(wanted)
        scores.append(closeness + 0.5 * min(sum(in_heading) / (len(heading) or 1), 1) - 0.1 * (heading != headings[0]))
    # A tool that is asked for by number comes before the jobs that need it.
    by_number = entry.tool and any(one.weight_in(terms(entry.tool.number)) for one in wanted)
    return max(scores) + _KIND_BONUS[entry.kind] + bool(by_number)


def _varied(entries: list[SearchEntry]) -> list[SearchEntry]:
    """No place twice, and one procedure's many steps do not crowd out the others."""
    seen: set[tuple[object, ...]] = set()
    steps: Counter[int] = Counter()
    first: list[SearchEntry] = []
    later: list[SearchEntry] = []
    for entry in entries:
        place = (entry.procedure_id, entry.step)
        is_page = entry.kind in (SearchEntry.Kind.PROCEDURE, SearchEntry.Kind.STEP)
        identity = place if is_page else (entry.tool_id,) if entry.tool_id else (*place, entry.title, *entry.passes)
        if identity not in seen:
            seen |= {identity} if entry.tool_id else {identity, place}
            steps[entry.procedure_id] += entry.kind == SearchEntry.Kind.STEP
            is_surplus = entry.kind == SearchEntry.Kind.STEP and steps[entry.procedure_id] > STEPS_A_PROCEDURE
            (later if is_surplus else first).append(entry)
    return first + later
