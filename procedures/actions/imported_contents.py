"""Bring a manual's contents into line with an imported file, without undoing what admins have arranged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from django.db.models import Min

from procedures.actions.filing import file_by_system
from procedures.chunks import in_chunks
from procedures.extract.results import DEEPEST_FOLDER, Folders, Place
from procedures.models import ContentsEntry, Manual, SourcePlace
from procedures.models.contents import folders_key
from procedures.queries.contents import is_overruled, source_places_of

# A new entry's position, until its folder is put in order.
_UNSORTED = 0

Page = tuple[int, Sequence[Place]]
FolderEntries = dict[Folders, ContentsEntry | None]


def place_imported(manual: Manual, pages: Iterable[Page], empty_folders: Iterable[Place] = ()) -> None:
    """`pages` are the procedure ids of all the file's pages, each with its places. The caller has locked the manual."""
    manual.source_places.exclude(order=None).update(order=None)
    left: set[int | None] = set()
    for places in in_chunks(empty_folders):
        _folders_for(manual, places)
    for chunk in in_chunks(pages):
        left |= _place_pages(manual, [(page, places) for page, places in chunk if places])
        # A file that an earlier version of Baybook read has no places.
        if unplaced := [page for page, places in chunk if not places]:
            file_by_system(list(manual.procedures.filter(pk__in=unplaced)), {})
    _remove_emptied(manual, left)
    for entries in in_chunks(_repositioned(manual)):
        # An upsert, because bulk_update's CASE grows with the square of the rows.
        ContentsEntry.objects.bulk_create(
            entries, update_conflicts=True, unique_fields=["pk"], update_fields=["position"]
        )


def _folders_for(manual: Manual, places: Iterable[Place]) -> FolderEntries:
    """What stands for each of the maker's folders, whatever an admin has done with it. New ones are added."""
    orders: dict[Folders, int] = {}
    for place in sorted(places, key=lambda place: place.order):
        for depth in range(len(place.folders)):
            orders.setdefault(tuple(place.folders[: depth + 1]), place.order)
    stored = manual.source_places.filter(procedure=None, key__in=map(folders_key, orders)).select_related("entry")
    known = {tuple(source.folders): source for source in stored}
    found: FolderEntries = {(): None} | {path: source.entry for path, source in known.items()}
    for _, paths in groupby(sorted(orders.keys() - known.keys(), key=len), key=len):
        found |= _add_folders(manual, {path: found[path[:-1]] for path in paths})
    earlier = {path: source.order for path, source in known.items() if source.order is not None}
    _save_sources(
        SourcePlace(manual=manual, folders=list(path), key=folders_key(path), entry=found[path], order=order)
        for path, order in orders.items()
        if path not in earlier or order < earlier[path]
    )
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


def _save_sources(sources: Iterable[SourcePlace]) -> None:
    SourcePlace.objects.bulk_create(
        sources,
        batch_size=2_000,
        update_conflicts=True,
        unique_fields=["manual", "key", "procedure"],
        update_fields=["entry", "order", "is_hint"],
    )


def _place_pages(manual: Manual, pages: list[Page]) -> set[int | None]:
    """Gives the ids of the folders that pages have left."""
    before = source_places_of(page for page, _ in pages)
    wanted = {page: places for page, places in pages if not is_overruled(places, before[page])}
    folders = _folders_for(manual, (place for places in wanted.values() for place in places))
    entries: defaultdict[int | None, list[ContentsEntry]] = defaultdict(list)
    for entry in ContentsEntry.objects.filter(procedure__in=wanted):
        entries[entry.procedure_id].append(entry)
    sources: list[SourcePlace] = []
    vacated: list[ContentsEntry] = []
    for page, places in wanted.items():
        merged = _merge(manual, page, places, before[page], entries[page], folders)
        sources += merged
        vacated += _vacated(before[page], merged, entries[page])
    new = {id(source.entry): source.entry for source in sources if source.entry and source.entry.pk is None}
    ContentsEntry.objects.bulk_create(new.values(), batch_size=2_000)
    _save_sources(sources)
    SourcePlace.objects.filter(procedure__in=wanted, order=None).delete()
    ContentsEntry.objects.filter(pk__in=[entry.pk for entry in vacated]).delete()
    return {entry.parent_id for entry in vacated}


def _merge(
    manual: Manual,
    page: int,
    places: Sequence[Place],
    before: list[SourcePlace],
    entries: list[ContentsEntry],
    folders: FolderEntries,
) -> list[SourcePlace]:
    """Gives each of the maker's places the entry that stands for it, which is unsaved if it is new."""
    by_id: dict[int | None, ContentsEntry] = {entry.pk: entry for entry in entries}
    by_folder = {entry.parent_id: entry for entry in entries}
    known = {tuple(source.folders): by_id.get(source.entry_id) for source in before}
    wanted = {tuple(place.folders): place for place in places}
    # Where the maker and an admin have both moved the page from one place, the admin's choice stands.
    chosen = [entry for path, entry in known.items() if path not in wanted and (not entry or entry.is_arranged)]
    sources = []
    for path, place in wanted.items():
        new = ContentsEntry(manual=manual, procedure_id=page, position=_UNSORTED).put_in(folders[path])
        if path in known:
            entry = known[path]
        elif chosen and new.parent_id not in by_folder:
            entry = chosen.pop(0)
        else:
            entry = by_folder.setdefault(new.parent_id, new)
        stated = {"folders": list(path), "key": folders_key(path), "order": place.order, "is_hint": place.is_hint}
        sources.append(SourcePlace(manual=manual, procedure_id=page, entry=entry, **stated))
    return sources


def _vacated(before: list[SourcePlace], after: list[SourcePlace], entries: list[ContentsEntry]) -> list[ContentsEntry]:
    """The places that the maker has taken a page from, but never its last."""
    used = [source.entry for source in after if source.entry]
    dropped = {source.entry_id for source in before} - {entry.pk for entry in used}
    vacated = [entry for entry in entries if entry.pk in dropped and not entry.is_arranged]
    return vacated if used or len(vacated) < len(entries) else vacated[1:]


def _remove_emptied(manual: Manual, folder_ids: set[int | None]) -> None:
    while folder_ids:
        empty = manual.contents.filter(pk__in=folder_ids, children=None, is_arranged=False)
        parents = dict(empty.exclude(source_places__order__gte=0).values_list("pk", "parent"))
        manual.source_places.filter(entry__in=parents).delete()
        manual.contents.filter(pk__in=parents).delete()
        folder_ids = set(parents.values())


def _repositioned(manual: Manual) -> Iterator[ContentsEntry]:
    entries = manual.contents.annotate(order=Min("source_places__order")).order_by("parent", "position", "pk")
    for _, group in groupby(entries.iterator(), key=lambda entry: entry.parent_id):
        siblings = list(group)
        orders = {entry: entry.order for entry in siblings if entry.order is not None and not entry.is_arranged}
        for position, entry in enumerate(_in_order(list(siblings), dict(orders)), start=1):
            if entry.position != position:
                entry.position = position
                yield entry


def _in_order(siblings: list[ContentsEntry], orders: dict[ContentsEntry, int]) -> list[ContentsEntry]:
    """The file's entries share their slots out in its order, each bringing the new ones that follow it. Others stay."""
    runs: list[list[ContentsEntry]] = [[]]
    for entry in sorted(orders, key=orders.__getitem__):
        if entry.position != _UNSORTED:
            runs.append([])
        runs[-1].append(entry)
    leading, *rest = runs
    if not rest:
        return [entry for entry in siblings if entry not in orders] + leading
    filling = iter([leading + rest[0], *rest[1:]])
    slots = (entry for entry in siblings if entry not in orders or entry.position != _UNSORTED)
    return [entry for slot in slots for entry in (next(filling) if slot in orders else [slot])]
