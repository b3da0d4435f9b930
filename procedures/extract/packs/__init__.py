"""A manual as files that git can keep: manual.toml, contents.txt, a Markdown file a page, and figures/. No Django."""

from procedures.extract.packs.manifest import MANIFEST, Manifest, PackVehicle, read_manifest
from procedures.extract.packs.reading import Pack, read_any
from procedures.extract.packs.writing import write_pack

__all__ = ["MANIFEST", "Manifest", "Pack", "PackVehicle", "read_any", "read_manifest", "write_pack"]
