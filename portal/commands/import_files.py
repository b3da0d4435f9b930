import sys
import time
import uuid
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from django.core.files import File

from portal.commands import CommandFailed, site
from procedures.refusals import Refused

if TYPE_CHECKING:
    from procedures.models import Import


def run(arguments: Namespace) -> None:
    batch, failures = uuid.uuid4(), 0
    with site.opened():
        for path in arguments.files:
            try:
                _import(path, arguments, batch)
            except Refused as refusal:
                failures += 1
                print(f"baybook: {refusal}", file=sys.stderr)
    if failures and len(arguments.files) > 1:
        raise CommandFailed(f"{failures} of {len(arguments.files)} files were not imported.")
    if failures:
        sys.exit(1)


def _import(path: Path, arguments: Namespace, batch: uuid.UUID) -> None:
    from portal.accounts.log import log_command
    from procedures.imports.match import goes_back
    from procedures.imports.publish import request_publication
    from procedures.imports.upload import receive_file

    name = path.name.encode(errors="replace").decode()
    try:
        with path.open("rb") as file:
            job, _ = receive_file(
                File(file), name, vehicle_name=arguments.vehicle, manual_title=arguments.manual, batch=batch, user=None
            )
    except OSError as error:
        raise Refused("cannot-open", f"{path}: {error.strerror}.") from error
    _finish(job)
    if job.status in (job.Status.FAILED, job.Status.CANCELLED):
        raise _stopped(job)
    # A script that sends a whole folder again must not bring back a figure that a later file corrected.
    is_published = arguments.publish and not goes_back(job)
    if arguments.publish and not is_published:
        print(f"{name} was imported before, and would replace a later file's pages, so it waits for your review.")
    if is_published:
        request_publication(job, None)
        _finish(job)
        if job.status != job.Status.PUBLISHED:
            raise _stopped(job)
    log_command("Imported and published" if is_published else "Imported", name)
    _summarise(job)


def _finish(job: "Import") -> None:
    """Do the work here, or watch the portal's worker do it if that got there first. Ctrl-C cancels."""
    from django.db import connection

    from procedures.imports.upload import cancel_import
    from procedures.imports.worker import work_on

    meter = _Meter(f"{job.get_status_display()} {job.name}")
    try:
        while job.is_working:
            if not work_on(job, meter):
                meter(job.done, job.total)
                time.sleep(0.2)
    except KeyboardInterrupt:
        connection.close()
        cancel_import(job)
        print(f"\n{job.name}: cancelled.", file=sys.stderr)
        raise
    finally:
        meter.close()


def _stopped(job: "Import") -> Refused:
    return Refused("failed", job.failure or f"{job.name} was cancelled in the portal.")


class _Meter:
    """One line that counts up on a terminal; a line for every tenth in a log."""

    def __init__(self, label: str) -> None:
        self.label, self.shown, self.is_live = label, -1, sys.stderr.isatty()

    def __call__(self, done: int, total: int) -> None:
        percent = 100 * done // max(total, 1)
        percent -= 0 if self.is_live else percent % 10
        if percent != self.shown:
            self.shown = percent
            print(f"{self.label}: {percent}%", end="\r" if self.is_live else "\n", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self.is_live:
            print("\033[K", end="", file=sys.stderr)


def _summarise(job: "Import") -> None:
    from django.db.models import Count, Sum

    rows = job.candidates.values("outcome").annotate(count=Count("pk"), defects=Sum("defect_count")).order_by("outcome")
    counts = ", ".join(f"{row['count']} {row['outcome']}" for row in rows)
    defects = sum(row["defects"] for row in rows)
    vehicles = ", ".join(map(str, job.manual.vehicles.all())) if job.manual else ""
    title = job.manual.full_title if job.manual else ""
    print(f'{job.name}: procedures for "{title}" ({vehicles}): {counts}. Defects found in the manual: {defects}.')
    if held_back := job.candidates.filter(is_held_back=True).count():
        print(f"  Held back, because they do not match a count of their source: {held_back}.")
    for remark in job.remarks:
        print(f"  {remark}")
    state = 'Published as "imported, unchecked".' if job.status == job.Status.PUBLISHED else "Not published yet."
    print(f"{state} Review it in the portal, at {job.get_absolute_url()}")
