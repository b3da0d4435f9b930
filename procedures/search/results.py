"""Search the library, for one vehicle or for all."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from procedures.caveats import caveat, with_standing
from procedures.codes import codes_among
from procedures.links import procedure_url
from procedures.models import Manual, SearchEntry, Tool, VehicleModel
from procedures.search.query import MOST_WORDS, Wanted, interpret
from procedures.search.ranking import best_entries
from procedures.search.terms import all_spellings, terms, words

LONGEST_QUERY = 200
SNIPPET_LENGTH = 180
CODES_NEAR_THE_TOP = 3
_FIGURES = (SearchEntry.Kind.TORQUE, SearchEntry.Kind.CAPACITY, SearchEntry.Kind.FLUID)


@dataclass(frozen=True)
class Result:
    """`within` names the job that a step or spec belongs to."""

    kind: str
    title: str
    url: str
    snippet: str = ""
    within: str = ""
    vehicles: str = ""
    passes: list[str] = field(default_factory=list)
    # What to know before trusting a figure that is read straight from the result.
    caveat: str = ""


@dataclass(frozen=True)
class Found:
    """`is_partial`: nothing had every word, and these pages lack one. `mended`: words that were taken for typos."""

    results: list[Result]
    is_partial: bool = False
    mended: list[str] = field(default_factory=list)


def search(text: str, vehicles: Sequence[VehicleModel] | None, limit: int = 30) -> Found:
    """None searches every vehicle. "Vibe thermostat" narrows to the Vibe by itself."""
    text = "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_QUERY])
    typed = words(text)
    if not typed:
        return Found([])
    named, rest = _split_off_vehicles(typed, VehicleModel.objects.all() if vehicles is None else vehicles)
    attempts = [(named, rest), (vehicles, typed)] if named and rest else [(vehicles, typed)]
    for scope, wanted_words in attempts:
        readings = interpret(wanted_words)
        pages, codes = _library_results(readings, scope), _code_results([*text.split(), *wanted_words], scope)
        results = [Result("vehicle", str(one), one.get_absolute_url()) for one in named if not rest]
        # The code's own page follows the procedure that diagnoses it.
        results += [*pages[:1], *codes[:CODES_NEAR_THE_TOP], *pages[1:], *codes[CODES_NEAR_THE_TOP:]]
        listed = {result.url for result in results}
        results += [tool for tool in _catalogue_results(wanted_words, scope) if tool.url not in listed]
        if results:
            return Found(results[:limit], mended=[one.mended for one in readings[0] if one.mended and pages])
    scope, wanted_words = attempts[0]
    near = _near_results(interpret(wanted_words)[0], scope)
    return Found(near[:limit], is_partial=bool(near))


def _split_off_vehicles(typed: list[str], vehicles: Iterable[VehicleModel]) -> tuple[list[VehicleModel], list[str]]:
    # In "12 volt battery" the word is a unit.
    free = {word for before, word in zip(["", *typed], typed, strict=False) if not re.fullmatch(r"[\d.]{1,3}", before)}
    names = {vehicle: free & set(all_spellings(str(vehicle))) for vehicle in vehicles}
    named = {one: hit for one, hit in names.items() if hit & {*words(one.make)[:1], *_model_words(one)}}
    best = max(named.values(), key=len, default=set())
    return [one for one, hit in named.items() if hit == best], [word for word in typed if word not in best]


def _model_words(vehicle: VehicleModel) -> list[str]:
    """The X-Trail is "trail" or "xtrail"."""
    parts = words(vehicle.model)
    return [*[word for word in parts if len(word) > 1][:1], "".join(parts)]


def _library_results(
    readings: Sequence[list[Wanted]], scope: Sequence[VehicleModel] | None, kinds: Sequence[str] = ()
) -> list[Result]:
    entries = SearchEntry.objects.filter(kind__in=kinds) if kinds else SearchEntry.objects.all()
    covers = Manual.vehicles.through.objects.select_related("vehiclemodel").order_by("vehiclemodel")
    if scope is not None:
        covers = covers.filter(vehiclemodel__in=scope)
        entries = entries.filter(manual__in=list(covers.values_list("manual", flat=True)))
    best = best_entries(entries, readings)
    covered: dict[int, list[VehicleModel]] = {}
    for row in covers.filter(manual__in={entry.manual_id for entry in best}):
        covered.setdefault(row.manual_id, []).append(row.vehiclemodel)
    figures = SearchEntry.objects.filter(pk__in=[entry.pk for entry in best if entry.kind in _FIGURES])
    figures = with_standing(figures).select_related("procedure__manual").defer("vector")
    caveats = {entry.pk: caveat(entry) for entry in figures}
    return [
        _result(entry, covered[entry.manual_id], readings[0], caveats.get(entry.pk, ""))
        for entry in best
        if entry.manual_id in covered
    ]


def _near_results(wanted: list[Wanted], scope: Sequence[VehicleModel] | None) -> list[Result]:
    """Whole pages only: a torque that matches all but one word is some other bolt's."""
    all_but_one = [wanted[:index] + wanted[index + 1 :] for index, one in enumerate(wanted) if not one.is_essential]
    return _library_results(all_but_one, scope, [SearchEntry.Kind.PROCEDURE]) if all_but_one and len(wanted) > 2 else []


def _result(entry: SearchEntry, vehicles: list[VehicleModel], wanted: list[Wanted], caveat: str) -> Result:
    if entry.tool:
        return Result("tool", str(entry.tool), entry.tool.get_absolute_url(), f"Used in {entry.procedure}")
    is_whole = entry.kind == SearchEntry.Kind.PROCEDURE
    return Result(
        kind=entry.procedure.kind if is_whole else entry.kind,
        title=entry.title,
        url=procedure_url(vehicles[0], entry.procedure_id, step=entry.step),
        snippet=_snippet(entry, wanted),
        within="" if is_whole else entry.procedure.title,
        vehicles=", ".join(map(str, vehicles)),
        passes=entry.passes,
        caveat=caveat,
    )


def _snippet(entry: SearchEntry, wanted: list[Wanted]) -> str:
    """The sentence that holds the most of what was asked for."""
    symptoms = [line for line in entry.headings.splitlines()[1:] if " " in line]
    sentences = [*symptoms, *re.split(r"(?<=[.?]) (?=[A-Z])|\n", entry.text[:8000])]
    sentences = [" ".join(sentence.split()) for sentence in sentences if sentence.strip(" .") not in entry.title]
    best = max(sentences, key=lambda one: sum(asked.weight_in(terms(one)) for asked in wanted), default="")
    return best if len(best) <= SNIPPET_LENGTH else best[:SNIPPET_LENGTH].rpartition(" ")[0] + "…"


def _code_results(typed: list[str], scope: Sequence[VehicleModel] | None) -> list[Result]:
    return [
        Result("code", f"Code {code.code}", code.get_absolute_url(), code.meaning, vehicles=str(code.vehicle))
        for code in codes_among(scope, {word.upper() for word in typed})
    ]


def _catalogue_results(typed: list[str], scope: Sequence[VehicleModel] | None) -> list[Result]:
    """Tools by the name or number that an admin gave them, which no procedure may use."""
    if len("".join(typed)) < 3:
        return []
    tools = Tool.objects.all()
    if scope is not None:
        tools = tools.filter(Q(uses=None) | Q(uses__procedure__manual__vehicles__in=scope)).distinct()
    for word in typed[:MOST_WORDS]:
        tools = tools.filter(Q(name__icontains=word) | Q(number__icontains=word) | Q(key__contains=word))
    return [Result("tool", str(tool), tool.get_absolute_url(), tool.note[:SNIPPET_LENGTH]) for tool in tools[:10]]
