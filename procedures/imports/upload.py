"""Take in a file, or call an import off."""

import hashlib
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from procedures.access import User
from procedures.actions.vehicles import find_vehicle, read_vehicle_name
from procedures.chunks import in_chunks
from procedures.core.format.document import slug
from procedures.core.format.syntax import one_line
from procedures.extract.limits import MAX_UPLOAD_BYTES
from procedures.imports.destinations import manual_named
from procedures.imports.questions import match_again
from procedures.imports.staging import discard_staged
from procedures.imports.status import move_on
from procedures.locks import lock_until_commit
from procedures.models import Figure, Import, Manual
from procedures.refusals import Refused

# Only saved web pages and zips say which vehicle they are for.
_MAY_NAME_A_VEHICLE = (".htm", ".html", ".zip")


def check_file(name: str, size: int, vehicle_name: str) -> None:
    if not size:
        raise Refused("empty-file", f"{name} is empty.")
    if size > MAX_UPLOAD_BYTES:
        raise Refused("too-large", f"{name} is over the limit of {MAX_UPLOAD_BYTES // 10**6:,} MB. Split it.")
    if not vehicle_name and not name.lower().endswith(_MAY_NAME_A_VEHICLE):
        raise Refused("no-vehicle", f'Say which vehicle {name} is for, such as "2003 Pontiac Vibe".')


def receive_file(
    file: "File[bytes]",
    name: str,
    *,
    vehicle_name: str = "",
    manual_title: str = "",
    manual: Manual | None = None,
    batch: UUID,
    user: User | None,
) -> tuple[Import, bool]:
    """Queue a file for reading, into `manual` or else by the names. One that waits already is given, with False."""
    vehicle_name = str(manual.vehicles.first() or "") if manual else vehicle_name
    check_file(name, file.size, vehicle_name)
    vehicle = read_vehicle_name(vehicle_name) if vehicle_name and not manual else None
    if vehicle and manual_title:
        manual = manual_named(manual_title, [vehicle])
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    job = Import(
        name=name[-255:],
        sha256=digest.hexdigest(),
        size=file.size,
        batch=batch,
        vehicle_name=one_line(vehicle_name)[:200],
        vehicle_key=(vehicle.name_key if vehicle else slug(vehicle_name))[:200],
        manual_title=manual.full_title if manual else manual_title,
        manual=manual,
        created_by=user,
    )
    if waiting := _waiting_twin(job):
        return waiting, False
    published = Import.objects.filter(sha256=job.sha256, status=Import.Status.PUBLISHED)
    if not job.manual_title:
        # Under whatever name, the same file does not start a second manual unless one is asked for.
        earlier = published.filter(vehicle_key=job.vehicle_key)
        earlier = earlier.filter(manual__vehicles=find_vehicle(vehicle)) if vehicle else earlier
        job.manual = next((one.manual for one in earlier.order_by("pk")[:1]), None)
    try:
        if (kept := published.first()) and _is_kept(kept):
            job.original = kept.original.name
        else:
            job.original.save(f"{_folder(job)}/original", file, save=False)
    except OSError as error:
        job.status, job.failure, job.manual = Import.Status.FAILED, storage_failure(job, error), None
        remove_files(job)
    return _queue(job, "Uploaded an import")


def read_again(earlier: Import, user: User) -> Import:
    """Queue a published import's kept file for the same manual."""
    if earlier.status != Import.Status.PUBLISHED or earlier.manual is None:
        raise Refused("not-published", f"{earlier.name} is not published, so there is nothing to read again.")
    if not _is_kept(earlier):
        raise Refused("no-original", f"The kept copy of {earlier.name} is missing. Import the file into its manual.")
    same = ("name", "sha256", "size", "batch", "vehicle_name", "vehicle_key", "manual")
    job = Import(
        **{field: getattr(earlier, field) for field in same},
        original=earlier.original.name,
        manual_title=earlier.manual.full_title,
        first_reading_id=earlier.arrival,
        created_by=user,
    )
    return _queue(job, "Read an import's file again")[0]


def _is_kept(job: Import) -> bool:
    return bool(job.original.name and default_storage.exists(job.original.name))


def _waiting_twin(job: Import) -> Import | None:
    twins = Import.objects.filter(sha256=job.sha256, vehicle_key=job.vehicle_key, manual_title=job.manual_title)
    return twins.filter(status__in=[Import.Status.READING, Import.Status.READY, Import.Status.PUBLISHING]).first()


def _queue(job: Import, action: str) -> tuple[Import, bool]:
    try:
        with transaction.atomic():
            job.save()
            if job.created_by:
                job.created_by.log_action(action, job, job.vehicle_name and f"Vehicle: {job.vehicle_name}")
    except IntegrityError:
        # A double tap sent the file twice at once.
        remove_files(job)
        if waiting := _waiting_twin(job):
            return waiting, False
        raise
    return job, True


def storage_failure(job: Import, error: OSError) -> str:
    return f"{job.name} could not be stored: {error.strerror or error}."


@transaction.atomic
def cancel_import(job: Import, user: User | None = None) -> None:
    """Stop the work in hand. A cancelled publication goes back to review; anything earlier is thrown away."""
    job = Import.objects.select_for_update(no_key=True).get(pk=job.pk)
    if job.status == Import.Status.PUBLISHED:
        raise Refused("already-published", "This import is already published. Withdraw its procedures instead.")
    if user and job.status != Import.Status.CANCELLED:
        user.log_action("Cancelled an import", job)
    if job.status == Import.Status.PUBLISHING:
        back_to_review(job)
    else:
        throw_away(job, Import.Status.CANCELLED, job.failure)


def back_to_review(job: Import, failure: str = "") -> None:
    """The caller has locked its row."""
    discard_staged(job)
    move_on(job, Import.Status.READY, failure=failure, is_matched=True, withdraws_gone=False)


def throw_away(job: Import, status: Import.Status, failure: str) -> None:
    """The caller has locked its row."""
    manual = Manual.objects.filter(imports=job).first()
    match_again(job)
    move_on(job, status, failure=failure, manual=None)
    remove_candidates(job)
    job.gone_pages.all().delete()
    job.replaces.clear()
    # Imports discarded earlier may have left pictures that only this manual showed.
    is_removed = manual is not None and _remove_if_unused(manual)
    for discarded in [job, *(Import.objects.filter(status=Import.Status.CANCELLED) if is_removed else ())]:
        transaction.on_commit(partial(remove_files, discarded))


def remove_candidates(job: Import) -> None:
    # Django loads what it deletes.
    for chunk in in_chunks(job.candidates.values_list("pk", flat=True)):
        job.candidates.filter(pk__in=chunk).delete()


def _remove_if_unused(manual: Manual) -> bool:
    # A file that is being read at this moment may be about to join this manual.
    lock_until_commit("add a manual")
    if not manual.is_from_import or manual.procedures.exists() or manual.imports.exists():
        return False
    vehicles = list(manual.vehicles.filter(is_from_import=True, code_notes=None))
    manual.delete()
    for vehicle in vehicles:
        if not vehicle.manuals.exists():
            with suppress(ProtectedError):
                vehicle.delete()
    return True


def remove_files(job: Import) -> None:
    """All but the pictures that a manual holds, which another import of it may show."""
    Import.objects.filter(pk=job.pk).update(original="")
    unused = {f"{_folder(job)}/original"}
    with suppress(OSError):
        unused |= {f"{job.picture_folder}/{name}" for name in default_storage.listdir(job.picture_folder)[1]}
        unused -= set(Figure.objects.filter(file__startswith=job.picture_folder).values_list("file", flat=True))
    # A folder goes only if it is empty.
    for name in (*unused, job.picture_folder, _folder(job)):
        with suppress(OSError):
            default_storage.delete(name)


def _folder(job: Import) -> str:
    return f"imports/{job.folder}"
