"""The "What should it be doing?" panel: a procedure's tables of rules, worked with live values."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from procedures.access import signed_in
from procedures.core.format.document import Document, Notice
from procedures.core.rules import Input, Outcome, RuleTable, evaluate, tables_in, values_from_codes, values_from_frame
from procedures.core.scans import BadScan, read_freeze_frame, read_typed_codes
from procedures.queries.pages import live_page
from procedures.rendering.presenter import Presenter
from procedures.views.library import follows_moved_manual
from procedures.views.procedure import page_context

# The frame travels in the address, and servers refuse long ones.
LONGEST_FRAME = 6000


@dataclass(frozen=True)
class Scan:
    """`codes` is None when the page was given no scan's codes, which is not the same as a clean scan."""

    frame: list[tuple[str, str]]
    codes: list[str] | None = None
    refusal: str = ""


@dataclass(frozen=True)
class Field:
    input: Input
    name: str
    typed: str
    unit: str
    filled_from: str
    shown: str
    error: str


@dataclass(frozen=True)
class Worked:
    table: RuleTable
    fields: list[Field]
    outcome: Outcome

    @property
    def conditions(self) -> list[tuple[Field, str, str]]:
        """For a checklist: each field, what it must be, and whether it is."""
        pairs = zip(self.fields, self.outcome.standings, strict=True)
        return [(field, requirement.printed, standing) for field, (requirement, standing) in pairs]


@require_safe
@follows_moved_manual
def panel(request: HttpRequest, vehicle_slug: str, procedure_id: int) -> HttpResponse:
    vehicle, revision, *_ = live_page(vehicle_slug, procedure_id, signed_in(request).units)
    context = page_context(vehicle, revision) | {"presenter": Presenter.of(revision, vehicle, signed_in(request).units)}
    if revision.procedure.is_withdrawn:
        return render(request, "procedures/withdrawn.html", context, status=410)
    units, scan = signed_in(request).units, _scan(request.GET)
    mark = "," if request.GET.get("decimal_mark") == "," else "."
    worked = [_work(table, request.GET, scan, mark, units) for table in tables_in(revision.document)]
    context |= {
        "warnings": _opening_warnings(revision.document, worked),
        "worked": worked,
        "scan": scan,
        "pasted": request.GET.get("frame", ""),
        "filled": sum(bool(field.filled_from) for each in worked for field in each.fields),
        "decimal_mark": mark,
    }
    return render(request, "procedures/rules.html", context, status=400 if scan.refusal else 200)


def _scan(query: QueryDict) -> Scan:
    pasted = query.get("frame", "")
    if len(pasted) > LONGEST_FRAME:
        return Scan([], refusal=f"A freeze frame is at most {LONGEST_FRAME:,} characters. Paste only its values.")
    try:
        return Scan(read_freeze_frame(pasted), read_typed_codes(query.get("codes", "")) if "codes" in query else None)
    except BadScan as refusal:
        return Scan([], refusal=str(refusal))


def _work(table: RuleTable, query: QueryDict, scan: Scan, decimal_mark: str, units: str) -> Worked:
    offered = values_from_frame(table, scan.frame)
    if scan.codes is not None:
        offered |= {key: ("its codes", state) for key, state in values_from_codes(table, scan.codes).items()}
    names = {wanted.key: f"{table.key}.{wanted.key}" for wanted in table.inputs}
    # What the technician typed, or cleared, wins over the scan.
    sources = {
        key: ("", query.get(name, "")) if name in query else offered.get(key, ("", "")) for key, name in names.items()
    }
    outcome = evaluate(table, {key: text for key, (_, text) in sources.items()}, decimal_mark=decimal_mark, units=units)
    fields = []
    for wanted in table.inputs:
        key, unit = wanted.key, wanted.usual_unit(units)
        filled_from, typed = sources[key]
        shown, error = outcome.shown.get(key, ""), outcome.errors.get(key, "")
        fields.append(
            Field(wanted, names[key], typed, unit.symbol if unit else wanted.own_unit, filled_from, shown, error)
        )
    return Worked(table, fields, outcome)


def _opening_warnings(document: Document, worked: list[Worked]) -> list[Notice]:
    """Those that hold for the whole page, unless a table shows them already."""
    beside_tables = [notice for each in worked for notice in each.table.notices]
    opening = (block for section in document.sections[:1] if not section.title for block in section.blocks)
    notices = (block for block in opening if isinstance(block, Notice) and block not in beside_tables)
    return [notice for notice in notices if notice.level in ("warning", "caution")]
