"""Read a pack from a zip."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from procedures.core.checks import check
from procedures.core.format.document import slug
from procedures.core.format.findings import by_urgency
from procedures.core.format.ids import read_ids
from procedures.core.format.parse import LONGEST_SOURCE, parse
from procedures.extract import limits
from procedures.extract.manuals import read_manual
from procedures.extract.packs.contents import CONTENTS, Contents, read_contents
from procedures.extract.packs.manifest import MANIFEST, Manifest, read_manifest
from procedures.extract.pages import UnreadableSource
from procedures.extract.readers.archive import DAMAGE, entry_name, refuse_unfit
from procedures.extract.results import (
    Hooks,
    ImportedManual,
    ImportedProcedure,
    Place,
    SourceLine,
    UnreadableFile,
    folder_title,
)
from procedures.extract.spool import Spool

_ABOUT_THE_REPOSITORY = re.compile(r"(?:readme|licen[cs]e|changelog|contributing|code_of_conduct|security)\.md", re.I)
_UNFINISHED_MERGE = re.compile(r"(?:<{7}|>{7})(?: |$)")


@dataclass(frozen=True)
class Pack:
    """An exported manual in a zip, at its top or inside one folder, as a git host would pack it."""

    path: Path
    name: str
    folder: str

    @classmethod
    def find(cls, path: Path, name: str) -> "Pack | None":
        try:
            with zipfile.ZipFile(path) as archive:
                entries = archive.infolist()
            refuse_unfit(entries)
        except (UnreadableSource, *DAMAGE):
            # The ordinary reader says what is wrong with it.
            return None
        names = (found for found in map(entry_name, entries) if found.count("/") <= 1)
        folders = [found.removesuffix(MANIFEST) for found in names if found.rpartition("/")[2] == MANIFEST]
        if len(folders) > 1:
            raise UnreadableFile(f"{name} holds {len(folders)} exported manuals. Zip each one's folder by itself.")
        return cls(path, name, folders[0]) if folders else None

    def _files(self, subfolder: str, suffix: str, longest: int) -> Iterator[tuple[str, bytes]]:
        prefix = self.folder + subfolder
        with zipfile.ZipFile(self.path) as archive:
            for entry in sorted(archive.infolist(), key=entry_name):
                name = entry_name(entry).removeprefix(prefix)
                is_inside = entry_name(entry).startswith(prefix) and name[:1] not in ("", ".") and "/" not in name
                if not is_inside or not name.lower().endswith(suffix):
                    continue
                if entry.file_size > longest:
                    raise UnreadableFile(f"{self.name}: {name} is over the limit of {limits.size_text(longest)}.")
                try:
                    with archive.open(entry) as packed:
                        data = packed.read(longest)
                except DAMAGE:
                    raise UnreadableFile(f"{self.name}: {name} is damaged.") from None
                yield name, data

    def _texts(self, suffix: str, longest: int = 4 * LONGEST_SOURCE) -> Iterator[tuple[str, str]]:
        for name, data in self._files("", suffix, longest):
            try:
                yield name, data.decode("utf-8-sig").replace("\r\n", "\n")
            except UnicodeDecodeError:
                raise UnreadableFile(f"{self.name}: {name} is not UTF-8. Save it as UTF-8 and zip it again.") from None

    def manifest(self) -> Manifest:
        try:
            return read_manifest(dict(self._texts(MANIFEST))[MANIFEST])
        except (ValueError, RecursionError) as error:
            raise UnreadableFile(f"{self.name}: {MANIFEST} cannot be used: {error}.") from None

    def figures(self) -> Iterator[tuple[str, bytes]]:
        return self._files("figures/", "", limits.MAX_PICTURE_BYTES)

    def read(self, hooks: Hooks) -> ImportedManual:
        manifest = self.manifest()
        total = sum(name.lower().endswith(".md") for name in self._names())
        procedures: Spool[ImportedProcedure] = Spool()
        file_by_title: dict[str, str] = {}
        file_by_id: dict[str, str] = {}
        for name, markdown in self._texts(".md"):
            if _ABOUT_THE_REPOSITORY.fullmatch(name):
                continue
            hooks.progress(len(procedures), total)
            procedure = self._procedure(name, markdown)
            if first := file_by_title.get(slug(procedure.document.title)):
                raise UnreadableFile(f"{self.name}: {first} and {name} have the same title.")
            file_by_title[slug(procedure.document.title)] = name
            if uid := read_ids(markdown)[1].page:
                file_by_id.setdefault(uid, name)
            procedures.append(procedure)
        if not procedures:
            raise UnreadableFile(f"{self.name} holds no procedures beside its {MANIFEST}.")
        first_vehicle = manifest.vehicles[0]
        vehicle = f"{first_vehicle.year or ''} {first_vehicle.make} {first_vehicle.model}".strip()
        contents, remarks = self._contents(file_by_id, file_by_title), self._left_out()
        if contents.unknown:
            remarks.append(f"These lines of {CONTENTS} name no page: {', '.join(map(str, contents.unknown[:20]))}.")
        placed = _placed(procedures, contents)
        return ImportedManual(manifest.title, placed, vehicle, remarks, empty_folders=tuple(contents.empty_folders))

    def _contents(self, file_by_id: dict[str, str], file_by_title: dict[str, str]) -> Contents:
        text = dict(self._texts(CONTENTS, limits.MAX_TEXT_BYTES)).get(CONTENTS, "")
        try:
            return read_contents(text, file_by_id, file_by_title)
        except ValueError as error:
            raise UnreadableFile(f"{self.name}: {CONTENTS}, {error}.") from None

    def _names(self) -> list[str]:
        with zipfile.ZipFile(self.path) as archive:
            return [entry_name(entry).removeprefix(self.folder) for entry in archive.infolist()]

    def _left_out(self) -> list[str]:
        names = self._names()
        nested = [name for name in names if "/" in name and name.lower().endswith(".md") and "/." not in f"/{name}"]
        return [f"Only pages beside {MANIFEST} are read. Left out: {', '.join(nested[:20])}."] if nested else []

    def _procedure(self, name: str, markdown: str) -> ImportedProcedure:
        parsed = parse(markdown)
        findings = by_urgency([*parsed.errors, *check(parsed.document)])
        if findings and findings[0].severity == "error":
            raise UnreadableFile(f"{self.name}: {name}, line {findings[0].line}: {findings[0].message}")
        lines = [SourceLine(number, line) for number, line in enumerate(markdown.splitlines(), start=1)]
        # Both sides' torques would otherwise stand in the step as if the manual gave two.
        if mark := next((line for line in lines if _UNFINISHED_MERGE.match(line.text)), None):
            raise UnreadableFile(f"{self.name}: {name}, line {mark.number}: a merge in git was left unfinished.")
        return ImportedProcedure(parsed.document, markdown, findings, lines, name, sources=(name,))


def _placed(procedures: Sequence[ImportedProcedure], contents: Contents) -> Spool[ImportedProcedure]:
    """A page that the contents do not list comes after them, under its system."""
    placed: Spool[ImportedProcedure] = Spool()
    for order, procedure in enumerate(procedures, start=contents.length + 1):
        system = folder_title(procedure.document.system)
        listed = tuple(contents.places[procedure.source_path].values())
        placed.append(replace(procedure, places=listed or (Place((system,) if system else (), order, is_hint=True),)))
    return placed


def read_any(path: Path, name: str, hooks: Hooks) -> tuple[ImportedManual, Pack | None]:
    """One of our own exports, or else a maker's file."""
    pack = Pack.find(path, name)
    return (pack.read(hooks) if pack else read_manual(path, name, hooks)), pack
