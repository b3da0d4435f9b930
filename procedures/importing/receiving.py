"""Take in a file, or call an import off."""

import hashlib
from contextlib import suppress
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from procedures.access import User
from procedures.importers.bounds import MAX_UPLOAD_BYTES
from procedures.models import Import, Manual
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
        vehicle_name=vehicle_name,
        vehicle_key=vehicle_key,
        manual_title=manual_title[:200],
        created_by=user,
    )
    job.original.save(f"imports/{job.folder}/original", file, save=False)
    try:
        with transaction.atomic():
            job.save()
    except IntegrityError:
        # A double tap sent the file twice at once.
        job.original.delete(save=False)
        return same.get(), False
    return job, True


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
        # A manual that lives on keeps the pictures: another import of it may show the same ones.
        pictures_in_use = job.manual is not None and not _remove_if_unused(job.manual)
    if not pictures_in_use:
        remove_pictures(job)
    remove_original(job)


def _remove_if_unused(manual: Manual) -> bool:
    if manual.procedures.exists() or manual.imports.exists():
        return False
    vehicles = list(manual.vehicles.all())
    manual.delete()
    for vehicle in vehicles:
        if not vehicle.manuals.exists():
            with suppress(ProtectedError):
                vehicle.delete()
    return True


def remove_original(job: Import) -> None:
    job.original.delete(save=False)
    Import.objects.filter(pk=job.pk).update(original="")
    _remove_folder(f"imports/{job.folder}")


def remove_pictures(job: Import) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(job.picture_folder)[1]:
            default_storage.delete(f"{job.picture_folder}/{name}")
    _remove_folder(job.picture_folder)


def _remove_folder(name: str) -> None:
    """Only an empty folder goes."""
    with suppress(OSError):
        default_storage.delete(name)
