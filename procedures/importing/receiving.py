"""Take in a file, or call an import off."""

import hashlib
from contextlib import suppress
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from procedures.access import User
from procedures.core.syntax import one_line
from procedures.importers.bounds import MAX_UPLOAD_BYTES
from procedures.locks import lock_until_commit
from procedures.models import Figure, Import, Manual
from procedures.refusals import Refused
from procedures.vehicles import read_vehicle_name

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
    file: "File[bytes]", name: str, *, vehicle_name: str, manual_title: str, batch: UUID, user: User | None
) -> tuple[Import, bool]:
    """Queue a file for reading. The same file for the same vehicle gives the earlier import, and False."""
    check_file(name, file.size, vehicle_name)
    vehicle_key = read_vehicle_name(vehicle_name).name_key if vehicle_name else ""
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    same = Import.objects.filter(sha256=digest.hexdigest(), vehicle_key=vehicle_key)
    same = same.exclude(status__in=[Import.Status.FAILED, Import.Status.CANCELLED])
    if earlier := same.first():
        return earlier, False
    job = Import(
        name=name[-255:],
        sha256=digest.hexdigest(),
        size=file.size,
        batch=batch,
        vehicle_name=one_line(vehicle_name)[:200],
        vehicle_key=vehicle_key,
        manual_title=manual_title[:200],
        created_by=user,
    )
    try:
        job.original.save(f"{_folder(job)}/original", file, save=False)
    except OSError as error:
        job.status, job.failure = Import.Status.FAILED, storage_failure(job, error)
        remove_files(job)
    try:
        with transaction.atomic():
            job.save()
    except IntegrityError:
        # A double tap sent the file twice at once.
        remove_files(job)
        return same.get(), False
    return job, True


def storage_failure(job: Import, error: OSError) -> str:
    return f"{job.name} could not be stored: {error.strerror or error}."


def cancel_import(job: Import) -> None:
    """Stop the work in hand. A cancelled publication goes back to review; anything earlier is thrown away."""
    with transaction.atomic():
        # `no_key`: the worker's open transaction holds a share of this row through the rows it is adding.
        job = Import.objects.select_for_update(no_key=True).get(pk=job.pk)
        if job.status == Import.Status.PUBLISHED:
            raise Refused("already-published", "This import is already published. Withdraw its procedures instead.")
        if job.status == Import.Status.PUBLISHING:
            Import.objects.filter(pk=job.pk).update(status=Import.Status.READY)
            return
        Import.objects.filter(pk=job.pk).update(status=Import.Status.CANCELLED, manual=None)
        job.candidates.all().delete()
        is_removed = job.manual is not None and _remove_if_unused(job.manual)
    # Imports discarded earlier may have left pictures that only this manual showed.
    for discarded in Import.objects.filter(status=Import.Status.CANCELLED) if is_removed else [job]:
        remove_files(discarded)


def _remove_if_unused(manual: Manual) -> bool:
    # A file that is being read at this moment may be about to join this manual.
    lock_until_commit("add a manual")
    if manual.procedures.exists() or manual.imports.exists():
        return False
    vehicles = list(manual.vehicles.all())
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
