"""Bring a manual's contents into line with an imported file, without undoing what admins have arranged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db import connection
from django.db.models import Min, Q

from procedures.actions.filing import file_by_system
from procedures.chunks import in_chunks
from procedures.extract.results import DEEPEST_FOLDER, Folders, Place
from procedures.models import ContentsEntry, Manual, SourcePlace
from procedures.models.contents import folders_key
from procedures.queries.contents import is_overruled, source_places_of

# A new entry's position, until its folder is put in order.
_UNSORTED = 0

# These send a column of values at a time. The ORM takes three times as long over a large manual.
_SAVE_SOURCES = r"""
    INSERT INTO procedures_sourceplace AS stored (manual_id, folders, key, procedure_id, entry_id, "order", is_hint)
    SELECT %s, string_to_array(path, E'\n'), key, page, entry, rank, is_hint
    FROM unnest(%s::text[], %s::text[], %s::bigint[], %s::bigint[], %s::int[], %s::bool[])
        AS new (path, key, page, entry, rank, is_hint)
    ON CONFLICT (manual_id, key, procedure_id) DO UPDATE
    SET entry_id = excluded.entry_id, is_hint = excluded.is_hint, "order" = least(stored."order", excluded."order")
"""
_SET_POSITIONS = """
    UPDATE procedures_contentsentry AS entry SET position = new.position
    FROM unnest(%s::bigint[], %s::int[]) AS new (id, position) WHERE entry.id = new.id
"""

Page = tuple[int, Sequence[Place]]
FolderEntries = dict[Folders, ContentsEntry | None]


class _Source(NamedTuple):
    """A `SourcePlace` to save. A folder's has no page."""

    page: int | None
    place: Place
    entry: ContentsEntry | None


class _Sibling(NamedTuple):
    """`order` is None for an entry that the file lacks or an admin has arranged."""

    pk: int
    parent: int | None
    position: int
    order: int | None


def place_imported(manual: Manual, pages: Iterable[Page], empty_folders: Iterable[Place] = ()) -> None:
    """`pages` are the procedure ids of all the file's pages, each with its places. The caller has locked the manual."""
    manual.source_places.exclude(order=None).update(order=None)
    left: set[int] = set()
    for places in in_chunks(empty_folders):
        _folders_for(manual, places)
    for chunk in in_chunks(pages):
        left |= _place_pages(manual, [(page, places) for page, places in chunk if places])
        # A file that an earlier version of Baybook read has no places.
        if unplaced := [page for page, places in chunk if not places]:
            file_by_system(list(manual.procedures.filter(pk__in=unplaced)), {})
    _remove_emptied(manual, left)
    for moved in in_chunks(_new_positions(manual)):
        _execute_for_rows(_SET_POSITIONS, moved)


def _execute_for_rows(sql: str, rows: Sequence[tuple[object, ...]], *first: int) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.execute(sql, [*first, *map(list, zip(*rows, strict=True))])


def _folders_for(manual: Manual, places: Iterable[Place]) -> FolderEntries:
    """What stands for each of the maker's folders, whatever an admin has done with it. New ones are added."""
    orders: dict[Folders, int] = {}
    for place in sorted(places, key=lambda place: place.order):
        for depth in range(len(place.folders)):
            orders.setdefault(tuple(place.folders[: depth + 1]), place.order)
    keys = {folders_key(path): path for path in orders}
    stored = manual.source_places.filter(procedure=None, key__in=keys).select_related("entry").defer("folders")
    found: FolderEntries = {(): None} | {keys[source.key]: source.entry for source in stored}
    for _, paths in groupby(sorted(orders.keys() - found.keys(), key=len), key=len):
        found |= _add_folders(manual, {path: found[path[:-1]] for path in paths})
    _save_sources(manual, (_Source(None, Place(path, order), found[path]) for path, order in orders.items()))
    return found


def _add_folders(manual: Manual, parents: FolderEntries) -> FolderEntries:
    """A folder that has the title already is used."""
    inside = manual.contents.filter(parent__in=[parent for parent in parents.values() if parent])
    at_top = manual.contents.filter(parent=None) if None in parents.values() else manual.contents.none()
    namesakes = (inside | at_top).filter(title__in={path[-1] for path in parents})
    folders = {(folder.parent_id, folder.title): folder for folder in namesakes}
    found = dict(parents)
    for path, parent in parents.items():
        if not parent or len(parent.path) < DEEPEST_FOLDER:
            new = ContentsEntry(manual=manual, title=path[-1], position=_UNSORTED).put_in(parent)
            found[path] = folders.setdefault((new.parent_id, new.title), new)
    ContentsEntry.objects.bulk_create(folder for folder in folders.values() if folder.pk is None)
    return found


def _save_sources(manual: Manual, sources: Iterable[_Source]) -> None:
    rows = [
        ("\n".join(place.folders), folders_key(place.folders), page, entry and entry.pk, place.order, place.is_hint)
        for page, place, entry in sources
    ]
    _execute_for_rows(_SAVE_SOURCES, rows, manual.pk)


def _place_pages(manual: Manual, pages: list[Page]) -> set[int]:
    """Gives the ids of the folders that pages have left."""
    before = source_places_of(page for page, _ in pages)
    wanted = {page: places for page, places in pages if not is_overruled(places, before[page])}
    folders = _folders_for(manual, (place for places in wanted.values() for place in places))
    entries: defaultdict[int | None, list[ContentsEntry]] = defaultdict(list)
    for entry in ContentsEntry.objects.filter(procedure__in=wanted):
        entries[entry.procedure_id].append(entry)
    sources: list[_Source] = []
    vacated: list[ContentsEntry] = []
    for page, places in wanted.items():
        merged = _merge(manual, page, places, before[page], entries[page], folders)
        sources += merged
        vacated += _vacated(before[page], merged, entries[page])
    # Two of the maker's places may share one new entry.
    new = {id(entry): entry for entry in filter(None, (source.entry for source in sources)) if entry.pk is None}
    ContentsEntry.objects.bulk_create(new.values(), batch_size=2_000)
    _save_sources(manual, sources)
    SourcePlace.objects.filter(procedure__in=wanted, order=None).delete()
    ContentsEntry.objects.filter(pk__in=[entry.pk for entry in vacated]).delete()
    return {entry.parent_id for entry in vacated if entry.parent_id}


def _merge(
    manual: Manual,
    page: int,
    places: Sequence[Place],
    before: list[SourcePlace],
    entries: list[ContentsEntry],
    folders: FolderEntries,
) -> list[_Source]:
    """Gives each of the maker's places the entry that stands for it, which is unsaved if it is new."""
    by_id: dict[int | None, ContentsEntry] = {entry.pk: entry for entry in entries}
    by_folder = {entry.parent_id: entry for entry in entries}
    known = {tuple(source.folders): by_id.get(source.entry_id) for source in before}
    wanted = {tuple(place.folders): place for place in places}
    # Where the maker and an admin have both moved the page from one place, the admin's choice stands.
    chosen = [entry for path, entry in known.items() if path not in wanted and (not entry or entry.is_arranged)]
    sources = []
    for path, place in wanted.items():
        folder = folders[path]
        folder_id = folder.pk if folder else None
        if path in known:
            entry = known[path]
        elif folder_id in by_folder:
            entry = by_folder[folder_id]
        elif chosen:
            entry = chosen.pop(0)
        else:
            entry = ContentsEntry(manual_id=manual.pk, procedure_id=page, position=_UNSORTED).put_in(folder)
            by_folder[folder_id] = entry
        sources.append(_Source(page, place, entry))
    return sources


def _vacated(before: list[SourcePlace], after: list[_Source], entries: list[ContentsEntry]) -> list[ContentsEntry]:
    """The places that the maker has taken a page from, but never its last."""
    used = [source.entry for source in after if source.entry]
    dropped = {source.entry_id for source in before} - {entry.pk for entry in used}
    vacated = [entry for entry in entries if entry.pk in dropped and not entry.is_arranged]
    return vacated if used or len(vacated) < len(entries) else vacated[1:]


def _remove_emptied(manual: Manual, folder_ids: set[int]) -> None:
    while folder_ids:
        empty = manual.contents.filter(pk__in=folder_ids, children=None, is_arranged=False)
        parents = dict(empty.exclude(source_places__order__gte=0).values_list("pk", "parent"))
        manual.source_places.filter(entry__in=parents).delete()
        manual.contents.filter(pk__in=parents).delete()
        folder_ids = set(filter(None, parents.values()))


def _new_positions(manual: Manual) -> Iterator[tuple[int, int]]:
    """The id and position of each entry whose position must change."""
    entries = manual.contents.annotate(order=Min("source_places__order", filter=Q(is_arranged=False)))
    rows = entries.order_by("parent", "position", "pk").values_list(*_Sibling._fields).iterator()
    for _, siblings in groupby(map(_Sibling._make, rows), key=lambda entry: entry.parent):
        for position, entry in enumerate(_in_order(list(siblings)), start=1):
            if entry.position != position:
                yield entry.pk, position


def _in_order(siblings: list[_Sibling]) -> list[_Sibling]:
    """The file's entries share their slots out in its order, each bringing the new ones that follow it. Others stay."""
    runs: list[list[_Sibling]] = [[]]
    for entry in sorted((entry for entry in siblings if entry.order is not None), key=attrgetter("order")):
        if entry.position != _UNSORTED:
            runs.append([])
        runs[-1].append(entry)
    leading, *rest = runs
    slots = [entry for entry in siblings if entry.order is None or entry.position != _UNSORTED]
    if not rest:
        return slots + leading
    filling = iter([leading + rest[0], *rest[1:]])
    return [entry for slot in slots for entry in ([slot] if slot.order is None else next(filling))]
