"""Reading a scan tool's report or text, and putting it on an order."""

import tempfile
from pathlib import Path
from uuid import UUID, uuid5

from django.core.files import File
from django.db import transaction

from portal.accounts.models import User
from portal.bay.models import Scan
from portal.shop.changes import lock_open_order
from portal.shop.models import WorkOrder
from procedures.core.scans import BadScan, read_codes, read_freeze_frame, read_typed_codes
from procedures.importers.pages import Refusal, Source
from procedures.importers.readers import read_sources
from procedures.importers.readers.files import is_pdf
from procedures.importers.results import Hooks
from procedures.refusals import Refused

LARGEST_REPORT_BYTES = 5_000_000
# A report is read while its sender waits.
MOST_REPORT_TAGS = 20_000
MOST_CODES = 200
LONGEST_BARE_LIST = 200


def report_text(upload: "File[bytes]") -> str:
    """A report's lines, through the readers that manuals use."""
    name = upload.name or "The report"
    is_archive = upload.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
    if upload.size > LARGEST_REPORT_BYTES or is_archive:
        raise Refused(
            "bad-report", f"A report is one PDF, HTML, CSV or text file of at most {LARGEST_REPORT_BYTES // 10**6} MB."
        )
    upload.seek(0)
    if not is_pdf(content := upload.read()) and content.count(b"<") > MOST_REPORT_TAGS:
        raise Refused("bad-report", f"{name} has more than {MOST_REPORT_TAGS:,} tags. Paste its codes instead.")
    with tempfile.NamedTemporaryFile() as copy:
        copy.write(content)
        copy.flush()
        try:
            sources = list(read_sources(Path(copy.name), name, Hooks()))
        except Refusal as refusal:
            raise Refused("bad-report", f"{name} {refusal}") from None
    lines = [line for source in sources for line in _read_lines(source)]
    # Otherwise a picture of a report would be offered as a clean scan.
    if not lines:
        raise Refused("bad-report", f"{name} holds no text that can be read. Type its codes instead.")
    pages_left_out = [remark for source in sources for remark in source.remarks]
    return "\n".join([*pages_left_out, *lines]).replace("\0", "")


def _read_lines(source: Source) -> list[str]:
    """Without the line that stands in for a page with no text."""
    stand_ins = {f"[Page {page}, as scanned]" for page in source.scanned_pages}
    return [line.text for line in source.lines if line.text not in stand_ins]


def codes_in(text: str) -> list[str]:
    """A scan tool's text; or else a bare list, which may hold a maker's own two-digit codes."""
    try:
        found = read_codes(text)
    except BadScan as error:
        raise Refused("bad-scan", str(error)) from error
    if len(found) > MOST_CODES:
        raise Refused("bad-scan", f"That holds more than {MOST_CODES} codes, so it is probably not one car's scan.")
    typed = _bare_list(text)
    return typed if set(found) < set(typed) else found


def _bare_list(text: str) -> list[str]:
    """Other numbers could be anything, and two digits without commas could be an adapter's raw bytes."""
    try:
        typed = read_typed_codes(text) if len(text) <= LONGEST_BARE_LIST else []
    except BadScan:
        return []
    are_standard = all(len(code) == 5 and code[0] in "PBCU" for code in typed)
    are_makers_own = all(len(code) == 2 and code.isdecimal() for code in typed)
    return typed if are_standard or (are_makers_own and ("," in text or len(text.split()) == 1)) else []


@transaction.atomic
def receive_scan(
    order: WorkOrder, phase: str, typed: str, upload: "File[bytes] | None", *, key: UUID, user: User
) -> Scan:
    text = "\n".join(filter(None, [report_text(upload) if upload else "", typed]))
    # Going back and sending something else, even under the same file name, is a second scan and no double tap.
    key = uuid5(key, f"{order.pk} {phase} {text}")
    scan = Scan(key=key, order=order, phase=phase, text=text, codes=codes_in(text), user=user)
    scan.freeze_frame = read_freeze_frame(text)
    lock_open_order(order)
    if repeated := Scan.objects.filter(key=key).first():
        return repeated
    if upload:
        scan.original_name = (upload.name or "")[-255:]
        scan.original.save(f"scans/{key}", upload, save=False)
    scan.save()
    return scan


@transaction.atomic
def confirm_scan(scan: Scan, codes: list[str], phase: str, user: User) -> None:
    lock_open_order(scan.order)
    Scan.objects.filter(pk=scan.pk).update(codes=list(dict.fromkeys(codes)), phase=phase, confirmed_by=user)
