"""Write a pack as a zip."""

import zipfile
from collections.abc import Iterable
from typing import IO

from procedures.core.format.document import slug
from procedures.extract.packs.contents import CONTENTS, write_contents
from procedures.extract.packs.manifest import MANIFEST, Manifest, write_manifest


def write_pack(
    target: IO[bytes],
    manifest: Manifest,
    contents: Iterable[tuple[int, str, str]],
    pages: Iterable[tuple[str, str]],
    figures: Iterable[tuple[str, bytes]],
) -> None:
    """`pages` are titles with their Markdown, in order. Entries carry no date, so equal manuals give equal zips."""
    with zipfile.ZipFile(target, "w") as archive:

        def add(name: str, data: str | bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)

        add(MANIFEST, write_manifest(manifest))
        add(CONTENTS, write_contents(contents))
        for number, (title, markdown) in enumerate(pages, start=1):
            add(f"{number * 10:06}-{slug(title)[:60]}.md", markdown)
        for name, data in figures:
            add(f"figures/{name}", data)
