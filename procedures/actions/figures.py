"""Add pictures to a manual."""

import hashlib
import re
import uuid
from pathlib import PurePosixPath

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from procedures.access import User
from procedures.core.format.document import slug
from procedures.extract.limits import MAX_PICTURE_BYTES, size_text
from procedures.extract.readers.pictures import keep_picture
from procedures.extract.results import Hooks
from procedures.locks import lock_until_commit
from procedures.models import Figure, Manual
from procedures.refusals import Refused


@transaction.atomic
def add_figure(manual: Manual, file_name: str, data: bytes, folder: str = "") -> str:
    """The name to refer to it by. That is its own, unless the manual has another picture of that name."""

    def store(picture: bytes, suffix: str) -> str:
        given = PurePosixPath(file_name)
        is_usable = (
            re.fullmatch(r"\w[\w.-]{0,170}", file_name) and given.suffix.lower().replace("jpeg", "jpg") == suffix
        )
        name = file_name if is_usable else f"{slug(given.stem)[:100] or 'figure'}{suffix}"
        # Two tablets both call their photo "image.jpg".
        lock_until_commit(f"name a figure in manual {manual.pk}")
        holder = manual.figures.filter(name=name).first()
        if holder and not _holds_one_of(holder, picture, data):
            name = f"{PurePosixPath(name).stem[:150]}-{hashlib.sha256(picture).hexdigest()[:10]}{suffix}"
        if not manual.figures.filter(name=name).exists():
            stored = default_storage.save(f"{folder or 'figures'}/{uuid.uuid4().hex}{suffix}", ContentFile(picture))
            manual.figures.create(name=name, file=stored)
        return name

    if name := keep_picture(data, Hooks(keep_picture=store)):
        return name
    limit = size_text(MAX_PICTURE_BYTES)
    raise Refused("not-a-picture", f"{file_name} is not a PNG, JPEG, GIF, WebP, HEIC or SVG picture of up to {limit}.")


@transaction.atomic
def add_uploaded_figure(manual: Manual, file_name: str, data: bytes, user: User) -> str:
    name = add_figure(manual, file_name, data)
    user.log_action("Added a figure", manual, f"File: {name}")
    return name


def _holds_one_of(figure: Figure, *pictures: bytes) -> bool:
    try:
        return figure.read() in pictures
    except FileNotFoundError:
        # Nobody can tell now what it showed, so its name is not given again.
        return False
