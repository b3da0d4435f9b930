"""File pages in the contents by their `system:`, when nothing else says where they go."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from procedures.extract.results import folder_title
from procedures.models import ContentsEntry, Manual, Procedure, SourcePlace
from procedures.models.contents import folders_key


def file_by_system(procedures: Sequence[Procedure], former_systems: Mapping[int, str]) -> None:
    """A page with no place gets one. One whose system has changed leaves that system's folder for the new one's."""
    placed = set(ContentsEntry.objects.filter(procedure__in=procedures).values_list("procedure", flat=True))
    unplaced: defaultdict[tuple[Manual, str], list[Procedure]] = defaultdict(list)
    for procedure in procedures:
        if procedure.pk not in placed:
            unplaced[procedure.manual, folder_title(procedure.system)].append(procedure)
        elif former_systems.get(procedure.pk, procedure.system) != procedure.system:
            _refile(procedure, folder_title(former_systems[procedure.pk]))
    for (manual, system), pages in unplaced.items():
        _file(manual, system, pages)


def _file(manual: Manual, system: str, pages: list[Procedure]) -> None:
    folder = _folder_for(manual, system)
    first = manual.contents.filter(parent=folder).next_position()
    entries = ContentsEntry.objects.bulk_create(
        ContentsEntry(manual=manual, procedure=page, position=position).put_in(folder)
        for position, page in enumerate(pages, first)
    )
    folders = [system] if system else []
    hint = {"manual": manual, "folders": folders, "key": folders_key(folders), "is_hint": True}
    SourcePlace.objects.bulk_create(SourcePlace(procedure=entry.procedure, entry=entry, **hint) for entry in entries)


def _refile(procedure: Procedure, former_system: str) -> None:
    places = procedure.places.all()
    entry = (
        places.filter(parent__title__iexact=former_system) if former_system else places.filter(parent=None)
    ).first()
    if entry is None:
        return
    folder = _folder_for(procedure.manual, folder_title(procedure.system))
    if not places.filter(parent=folder).exists():
        entry.position, entry.is_arranged = procedure.manual.contents.filter(parent=folder).next_position(), True
        entry.put_in(folder).save()
    elif entry.parent != folder:
        entry.delete()


def _folder_for(manual: Manual, system: str) -> ContentsEntry | None:
    """The highest of that name, or else a new one at the top."""
    if not system:
        return None
    if named := manual.contents.filter(title__iexact=system).order_by("ancestors__len", "pk").first():
        return named
    # An admin may have renamed or removed that system's folder.
    source, is_new = manual.source_places.get_or_create(key=folders_key([system]), procedure=None, folders=[system])
    if is_new:
        source.entry = manual.contents.create(
            title=system, position=manual.contents.filter(parent=None).next_position()
        )
        source.save()
    return source.entry
