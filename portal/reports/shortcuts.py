"""Where the work on an order fell short of the manual, for the review of a comeback."""

from collections.abc import Iterator
from dataclasses import dataclass

from portal.bay.logs import Entry, RunLog
from portal.bay.models import Scan
from portal.bay.rescans import codes_gone, follows_work
from portal.reports.models import Digest, Mark
from portal.shop.models import WorkOrder
from procedures.core.engine import moves
from procedures.core.format.plain import opening_sentence


@dataclass(frozen=True)
class Shortcut:
    what: str
    reason: str = ""
    by: str = ""


def shortcuts_of(order: WorkOrder, logs: list[RunLog], scans: list[Scan]) -> list[Shortcut]:
    """`scans` are the confirmed ones, oldest first."""
    if order.is_imported:
        return [Shortcut("This order was imported, so nothing is known of its steps.")]
    departures = [_departure(entry) for log in logs for entry in log.path if entry.event.details.get("reason")]
    # A skipped step is among the departures already, with its reason.
    undone = [Shortcut(line) for line in order.left_undone if not line.endswith(": skipped")]
    return [*departures, *undone, *([] if order.is_open else map(Shortcut, _omissions(order, logs, scans)))]


def _departure(entry: Entry) -> Shortcut:
    step = f"{entry.visit.frame.document.title}, {entry.placed.name.lower()} ({opening_sentence(entry.placed.step)})"
    said = f"answered “{entry.said}”, overriding a check" if isinstance(entry.visit.move, moves.Answer) else entry.said
    return Shortcut(f"{step}: {said[:1].lower()}{said[1:]}", entry.event.details["reason"], str(entry.event.user))


def _omissions(order: WorkOrder, logs: list[RunLog], scans: list[Scan]) -> Iterator[str]:
    if not logs:
        yield "No procedure was followed."
    for log in logs:
        if log.walk.conclusion and log.walk.conclusion.outcome == "unverified":
            yield f"{log.run}: the repair was not verified."
    if Digest.objects.filter(order=order, marks__contains=[Mark.UNTESTED]).exists():
        yield "Parts were replaced, and no test had found a fault."
    gone = codes_gone(scans, logs)
    if still_set := [code for code, is_gone in gone.items() if is_gone is False]:
        yield f"Set after the repair: {', '.join(still_set)}."
    if unknown := [code for code, is_gone in gone.items() if is_gone is None]:
        is_rescanned = any(follows_work(scan, logs) for scan in scans)
        yield f"Not read again: {', '.join(unknown)}." if is_rescanned else "No scan was made after the repair."
