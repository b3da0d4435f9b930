"""contents.txt: a pack's folders and pages, one a line, indented under their folders.

    Brakes/
      Pad Replacement {#3f9a2c41d07e}

A page is known by its id, so it can be retitled in its own file alone. One without an id is known by its title.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from procedures.core.format.document import slug
from procedures.core.format.ids import read_ids
from procedures.extract.results import DEEPEST_FOLDER, LONGEST_FOLDER_TITLE, Folders, Place, folder_title

CONTENTS = "contents.txt"


@dataclass
class Contents:
    """`places` are by the name of the page's file. `unknown` are the numbers of lines that name no page."""

    places: defaultdict[str, dict[Folders, Place]] = field(default_factory=lambda: defaultdict(dict))
    empty_folders: list[Place] = field(default_factory=list)
    unknown: list[int] = field(default_factory=list)
    length: int = 0


def write_contents(entries: Iterable[tuple[int, str, str]]) -> str:
    """Each entry is a depth, a title and, for a page, its id."""
    return "".join("  " * depth + (f"{title} {{#{uid}}}\n" if uid else f"{title}/\n") for depth, title, uid in entries)


def read_contents(text: str, by_id: Mapping[str, str], by_title: Mapping[str, str]) -> Contents:
    """The mappings give each page's file, by its id and by its title's slug. Raises ValueError with the cause."""
    contents = Contents(length=text.count("\n") + 1)
    folders: dict[Folders, Place] = {}
    filled: set[Folders] = set()
    for (number, path, line), (_, with_wide_tabs, _) in zip(_indented(text, 2), _indented(text, 8), strict=True):
        if path != with_wide_tabs:
            raise ValueError(f"line {number}: tabs and spaces are mixed, so its folder is unclear. Indent with spaces")
        if line.endswith("/"):
            folders.setdefault(path, Place(path, number))
            filled.add(path[:-1])
            continue
        title, ids = read_ids(line)
        if name := by_id.get(ids.page or ids.steps.get(1, "")) or by_title.get(slug(title)):
            contents.places[name].setdefault(path, Place(path, number))
            filled.add(path)
        else:
            contents.unknown.append(number)
    contents.empty_folders = [place for path, place in folders.items() if path not in filled]
    return contents


def _indented(text: str, tab_width: int) -> Iterator[tuple[int, Folders, str]]:
    """Each line with its number and the folders that it stands in. A folder's line stands in itself."""
    open_folders: list[tuple[int, Folders]] = [(-1, ())]
    for number, raw in enumerate(text.split("\n"), start=1):
        if not (line := raw.strip()):
            continue
        if line.startswith(("<<<<<<< ", ">>>>>>> ")) and not line.endswith(("/", "}")):
            raise ValueError(f"line {number}: a merge in git was left unfinished")
        indent = len(raw[: len(raw) - len(raw.lstrip())].expandtabs(tab_width))
        while indent <= open_folders[-1][0]:
            open_folders.pop()
        path = open_folders[-1][1]
        if line.endswith("/"):
            if not (title := folder_title(line[:-1])) or len(line) > LONGEST_FOLDER_TITLE + 1:
                raise ValueError(f"line {number}: a folder needs a title of at most {LONGEST_FOLDER_TITLE} characters")
            if len(path) == DEEPEST_FOLDER:
                raise ValueError(f"line {number}: folders go at most {DEEPEST_FOLDER} deep")
            path = (*path, title)
            open_folders.append((indent, path))
        yield number, path, line
