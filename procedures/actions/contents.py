"""An admin's changes to a manual's contents. None of them can lose a page or put a folder inside itself."""

from django.contrib.postgres.fields import ArrayField
from django.db import transaction
from django.db.models import BigIntegerField, F, Func, Max, Value
from django.db.models.functions import Cast

from procedures.access import User
from procedures.actions.publish import lock_manual
from procedures.edits import Edit, apply_edit
from procedures.extract.results import DEEPEST_FOLDER
from procedures.models import ContentsEntry, Manual, Procedure
from procedures.refusals import Refused


@transaction.atomic
def add_folder(manual: Manual, parent: ContentsEntry | None, title: str, user: User) -> ContentsEntry:
    lock_manual(manual)
    folder = _add(ContentsEntry(manual=manual, title=title), parent)
    user.log_action("Added a folder", folder, _where(folder))
    return folder


@transaction.atomic
def add_place(procedure: Procedure, folder: ContentsEntry | None, user: User) -> ContentsEntry:
    lock_manual(procedure.manual)
    if not Procedure.objects.filter(pk=procedure.pk).exists():
        raise Refused("stale", "Nothing was changed: that draft has been discarded meanwhile.")
    place = _add(ContentsEntry(manual=procedure.manual, procedure=procedure), folder)
    user.log_action("Put a page in a folder", procedure, _where(place))
    return place


@transaction.atomic
def rename_folder(folder: ContentsEntry, edit: Edit, user: User) -> None:
    lock_manual(folder.manual)
    folder = _as_stored(folder)
    if differences := apply_edit(folder, edit):
        _refuse_twin(folder, folder.parent)
        folder.save()
        user.log_action("Changed a folder", folder, *differences)


@transaction.atomic
def move_entry(
    entry: ContentsEntry,
    folder: ContentsEntry | None,
    user: User,
    *,
    before: ContentsEntry | None,
    seen_parent: int | None,
) -> None:
    """To the end of `folder`, or `before` one of its entries. `seen_parent` is where the admin saw it."""
    lock_manual(entry.manual)
    entry, folder, before = _as_stored(entry), folder and _as_stored(folder), before and _as_stored(before)
    if entry.parent != folder and entry.parent_id != seen_parent:
        raise Refused("stale", f"Nothing was moved: someone else has moved {entry} meanwhile.")
    if before and (before.parent != folder or before.manual_id != entry.manual_id):
        raise Refused("stale", f"Nothing was moved: someone else has moved {before} meanwhile.")
    _refuse_unfit(entry, folder)
    siblings = entry.manual.contents.filter(parent=folder)
    entry.position, entry.is_arranged = before.position if before else siblings.next_position(), True
    siblings.filter(position__gte=entry.position).update(position=F("position") + 1)
    former_depth = len(entry.ancestors)
    entry.put_in(folder).save()
    _replace_ancestors(entry, former_depth, entry.ancestors)
    user.log_action("Moved a folder" if entry.is_folder else "Moved a page", entry, _where(entry))


@transaction.atomic
def remove_place(place: ContentsEntry, user: User) -> None:
    lock_manual(place.manual)
    place = _as_stored(place)
    if not place.manual.contents.filter(procedure=place.procedure).exclude(pk=place.pk).exists():
        raise Refused("last-place", f"This is the only place of {place}. Move it, or withdraw the page.")
    user.log_action("Took a page out of a folder", place.procedure, _where(place))
    place.delete()


@transaction.atomic
def remove_folder(folder: ContentsEntry, user: User) -> None:
    """What it holds takes its place, and so does whatever a new edition puts in it."""
    lock_manual(folder.manual)
    folder = _as_stored(folder)
    siblings = folder.manual.contents.filter(parent=folder.parent).exclude(pk=folder.pk)
    if twin := folder.children.folders().filter(title__in=siblings.values("title")).first():
        raise Refused("title-taken", f"That would leave two folders called {twin} side by side. Rename one first.")
    for repeated in folder.children.filter(procedure__in=siblings.values("procedure")):
        repeated.source_places.update(entry=siblings.get(procedure=repeated.procedure_id))
        repeated.delete()
    folder.source_places.update(entry=folder.parent)
    siblings.filter(position__gt=folder.position).update(position=F("position") + folder.children.next_position())
    _replace_ancestors(folder, len(folder.path), folder.ancestors)
    # It may hold a folder of its own title, so it gives that title up first. No typed title has a tab.
    ContentsEntry.objects.filter(pk=folder.pk).update(title="\t")
    folder.children.update(parent=folder.parent, position=F("position") + folder.position)
    user.log_action("Removed a folder", folder.title, _where(folder))
    folder.delete()


def _where(entry: ContentsEntry) -> str:
    return f"In {entry.parent or entry.manual}"


def _as_stored(entry: ContentsEntry) -> ContentsEntry:
    if stored := ContentsEntry.objects.filter(pk=entry.pk).first():
        return stored
    raise Refused("stale", "Nothing was changed: someone else has removed that folder or place meanwhile.")


def _add(entry: ContentsEntry, folder: ContentsEntry | None) -> ContentsEntry:
    folder = folder and _as_stored(folder)
    _refuse_unfit(entry, folder)
    entry.position, entry.is_arranged = entry.manual.contents.filter(parent=folder).next_position(), True
    entry.put_in(folder).save()
    return entry


def _refuse_unfit(entry: ContentsEntry, folder: ContentsEntry | None) -> None:
    if folder and (not folder.is_folder or folder.manual_id != entry.manual_id):
        raise Refused("no-folder", "That is not a folder of this manual.")
    if folder and entry.pk in folder.path:
        raise Refused("inside-itself", f"{entry} cannot go inside itself.")
    if folder and entry.is_folder and len(folder.path) + _height(entry) > DEEPEST_FOLDER:
        raise Refused("too-deep", f"Folders go at most {DEEPEST_FOLDER} deep.")
    _refuse_twin(entry, folder)


def _height(folder: ContentsEntry) -> int:
    """How many levels of folders it takes up, with its own."""
    inside = ContentsEntry.objects.folders().under(folder) if folder.pk else ContentsEntry.objects.none()
    deepest: int | None = inside.aggregate(deepest=Max("ancestors__len"))["deepest"]
    return deepest - len(folder.ancestors) + 1 if deepest else 1


def _refuse_twin(entry: ContentsEntry, folder: ContentsEntry | None) -> None:
    twins = entry.manual.contents.filter(parent=folder, title=entry.title, procedure=entry.procedure)
    if twins.exclude(pk=entry.pk).exists():
        raise Refused("already-there", f"{folder or entry.manual} holds {entry} already.")


def _replace_ancestors(folder: ContentsEntry, count: int, ancestors: list[int]) -> None:
    """Everything under the folder gets these in place of its first `count`."""
    start = Cast(Value(ancestors), ArrayField(BigIntegerField()))
    rest = F("ancestors")[count:DEEPEST_FOLDER]
    ContentsEntry.objects.under(folder).update(ancestors=Func(start, rest, function="array_cat"))
