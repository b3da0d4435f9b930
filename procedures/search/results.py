"""Search the library, for one vehicle or for all."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.urls import reverse

from procedures.links import procedure_url
from procedures.models import CodeNote, CodeUse, Manual, SearchEntry, Tool, VehicleModel
from procedures.search.query import Wanted, interpret
from procedures.search.ranking import best_entries
from procedures.search.terms import terms, words

LONGEST_QUERY = 200
SNIPPET_LENGTH = 180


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
    """`is_partial`: nothing had every word, and these pages lack one."""

    results: list[Result]
    is_partial: bool = False


def search(text: str, vehicles: Sequence[VehicleModel] | None, limit: int = 30) -> Found:
    """None searches every vehicle. "Vibe thermostat" narrows to the Vibe by itself."""
    typed = words(text[:LONGEST_QUERY])
    if not typed:
        return Found([])
    named, rest = _split_off_vehicles(typed, VehicleModel.objects.all() if vehicles is None else vehicles)
    attempts = [(named, rest), (vehicles, typed)] if named and rest else [(vehicles, typed)]
    for scope, wanted_words in attempts:
        results = _library_results(interpret(wanted_words), scope)
        # The code's own page follows the procedure that diagnoses it.
        results[1:1] = _code_results(wanted_words, scope)
        if results := results or _catalogue_results(text):
            return Found(results[:limit])
    scope, wanted_words = attempts[0]
    return Found(_near_results(interpret(wanted_words)[0], scope)[:limit], is_partial=True)


def _split_off_vehicles(typed: list[str], vehicles: Iterable[VehicleModel]) -> tuple[list[VehicleModel], list[str]]:
    # In "12 volt battery" the word is a unit.
    free = {word for before, word in zip(["", *typed], typed, strict=False) if not re.fullmatch(r"[\d.]{1,3}", before)}
    names = {vehicle: free & set(words(str(vehicle))) for vehicle in vehicles}
    named = {one: hit for one, hit in names.items() if hit & {*words(one.make)[:1], *_model_words(one)}}
    best = max(named.values(), key=len, default=set())
    return [one for one, hit in named.items() if hit == best], [word for word in typed if word not in best]


def _model_words(vehicle: VehicleModel) -> list[str]:
    return [word for word in words(vehicle.model) if len(word) > 1][:1]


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
    return [_result(entry, covered[entry.manual_id], readings[0]) for entry in best if entry.manual_id in covered]


def _near_results(wanted: list[Wanted], scope: Sequence[VehicleModel] | None) -> list[Result]:
    """Whole pages only: a torque that matches all but one word is some other bolt's."""
    all_but_one = [wanted[:index] + wanted[index + 1 :] for index in range(len(wanted))]
    return _library_results(all_but_one, scope, [SearchEntry.Kind.PROCEDURE]) if len(wanted) > 2 else []


def _result(entry: SearchEntry, vehicles: list[VehicleModel], wanted: list[Wanted]) -> Result:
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
        caveat=_caveat(entry) if entry.kind in (SearchEntry.Kind.TORQUE, SearchEntry.Kind.CAPACITY) else "",
    )


def _caveat(entry: SearchEntry) -> str:
    manual = entry.procedure.manual
    standing = (
        "" if getattr(entry, "is_checked", False) else "model-written sample" if manual.is_sample else "unchecked"
    )
    return ", ".join(filter(None, [manual.applies_to and f"only {manual.applies_to}", standing]))


def _snippet(entry: SearchEntry, wanted: list[Wanted]) -> str:
    """The sentence that holds the most of what was asked for."""
    symptoms = [line for line in entry.headings.splitlines()[1:] if " " in line]
    sentences = [*symptoms, *re.split(r"(?<=[.?]) (?=[A-Z])|\n", entry.text[:8000])]
    sentences = [" ".join(sentence.split()) for sentence in sentences if sentence.strip(" .") not in entry.title]
    best = max(sentences, key=lambda one: sum(asked.weight_in(terms(one)) for asked in wanted), default="")
    return best if len(best) <= SNIPPET_LENGTH else best[:SNIPPET_LENGTH].rpartition(" ")[0] + "…"


def _code_results(typed: list[str], scope: Sequence[VehicleModel] | None) -> list[Result]:
    codes = [word.upper() for word in typed]
    uses = CodeUse.objects.filter(code__in=codes).values_list("procedure__manual__vehicles", "code", "meaning")
    notes = CodeNote.objects.filter(code__in=codes).values_list("vehicle", "code", "meaning")
    meanings = {(vehicle, code): meaning for vehicle, code, meaning in [*notes, *uses.order_by("meaning")[:200]]}
    vehicles = VehicleModel.objects.filter(pk__in=[vehicle for vehicle, _ in meanings]) if scope is None else scope
    return [
        Result("code", f"Code {code}", reverse("code", args=[one.slug, code]), meanings[one.pk, code], "", str(one))
        for one in vehicles
        for code in dict.fromkeys(codes)
        if (one.pk, code) in meanings
    ]


def _catalogue_results(text: str) -> list[Result]:
    """Tools that an admin added and no procedure names."""
    tools = Tool.objects.filter(uses=None)
    for word in text.split()[:5]:
        tools = tools.filter(name__icontains=word) | tools.filter(key__contains="".join(words(word)) or word)
    return [Result("tool", str(tool), tool.get_absolute_url(), tool.note[:SNIPPET_LENGTH]) for tool in tools[:10]]
