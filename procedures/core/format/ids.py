"""The lasting ids of a page, its steps and its links' targets, as an export writes them: `{#3f9a2c41d07e}`."""

import re
import secrets
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from procedures.core.format.references import REFERENCE, link_key, read_link

ID_LENGTH = 12
_MARK = rf"\{{#(?P<id>[0-9a-fA-F]{{{ID_LENGTH}}})(?:-(?P<check>[0-9a-fA-F]{{4}}))?\}}"
_ANY_MARK = re.compile(rf" ?{_MARK}")
_MARKED_LINK = re.compile(REFERENCE.pattern + _MARK)
_TITLE = re.compile(r"\s*title\s*:", re.I)


@dataclass(frozen=True)
class Ids:
    page: str = ""
    # By the number of the line that holds the step's heading.
    steps: Mapping[int, str] = field(default_factory=dict)
    # The target page's id, by the link's key.
    links: Mapping[str, str] = field(default_factory=dict)


def new_id() -> str:
    return secrets.token_hex(ID_LENGTH // 2)


def without_ids(source: str) -> str:
    return _ANY_MARK.sub("", source)


def read_ids(source: str) -> tuple[str, Ids]:
    """The text without its marks, and the ids that they gave."""
    if "{#" not in source:
        return source, Ids()
    marked = ((link_key(read_link(match[1])), match) for match in _MARKED_LINK.finditer(source))
    links = {key: mark["id"].lower() for key, mark in marked if (mark["check"] or "").lower() in ("", _check(key))}
    lines = _MARKED_LINK.sub("", source).splitlines()
    marks = {number: mark["id"].lower() for number, line in enumerate(lines, 1) if (mark := _ANY_MARK.search(line))}
    page = marks.pop(_title_line(lines), "")
    return without_ids(source), Ids(page, marks, links)


def write_ids(source: str, ids: Ids) -> str:
    """`read_ids` gives back exactly this text."""

    def mark_link(match: re.Match[str]) -> str:
        key = link_key(read_link(match[1]))
        return f"{match[0]}{{#{ids.links[key]}-{_check(key)}}}" if key in ids.links else match[0]

    lines = REFERENCE.sub(mark_link, source).splitlines(keepends=True)
    for number, mark in {**ids.steps, _title_line(lines): ids.page}.items():
        if number and mark:
            text = lines[number - 1].splitlines()[0]
            lines[number - 1] = f"{text} {{#{mark}}}{lines[number - 1][len(text) :]}"
    return "".join(lines)


def _check(key: str) -> str:
    """Ties a link's id to its title. Whoever types another title over it means another page, so the id is dropped."""
    return f"{zlib.crc32(key.encode(errors='replace')) & 0xFFFF:04x}"


def _title_line(lines: list[str]) -> int:
    return next((number for number, line in enumerate(lines, 1) if _TITLE.match(line)), 0)
