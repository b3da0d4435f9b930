"""Give every procedure of a file a title of its own, and point references at those titles or at its own sections."""

import posixpath
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote

from procedures.core.document import (
    Block,
    Branch,
    Document,
    Finish,
    Link,
    Notice,
    Section,
    Step,
    Text,
    ToProcedure,
    ToStep,
    slug,
)
from procedures.core.front_matter import LONGEST_TITLE
from procedures.core.references import REFERENCE, references, without_brackets, write_link
from procedures.importers.content.prose import merged
from procedures.importers.vocabulary import is_section_name

_CONFIRMS = re.compile(r"confirmation procedure|function check", re.I)
_TO_DIAGNOSIS = re.compile(r'(?:Go|Proceed|Refer) to [A-Z]{2,4}-\d+, ?"(Diagnos(?:is|tic) Procedure)"\.?')


class Titles:
    """Hands out titles that differ by slug."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def claim(self, title: str, *qualifiers: str) -> str:
        options = [
            title,
            *(f"{title} ({words[:80].strip()})" for words in qualifiers if slug(words) not in slug(title)),
        ]
        chosen = next((one for one in options if slug(one) not in self._taken and len(one) <= LONGEST_TITLE), "")
        while not chosen or slug(chosen) in self._taken:
            self._repeats[slug(title)] += 1
            chosen = f"{title[: LONGEST_TITLE - 12].strip()} ({self._repeats[slug(title)] + 1})"
        self._taken.add(slug(chosen))
        return chosen


def short_titles(titles: list[str]) -> dict[str, str]:
    """A manual says "Refer to DTC P0480" for "DTC P0480: Fan Relay". Only a short form that fits one title is kept."""
    shortened = [(slug(title.partition(":")[0]), title) for title in titles if ":" in title]
    counts = Counter([*(short for short, _ in shortened), *map(slug, titles)])
    return {short: title for short, title in shortened if counts[short] == 1 and any(map(str.isdigit, short))}


def with_full_titles(document: Document, titles: dict[str, str]) -> Document:
    if not titles or not any(slug(link.title) in titles for _, link, _ in references(document)):
        return document

    def in_text(text: str) -> str:
        return REFERENCE.sub(lambda m: write_link(Link(titles[slug(m[1])])) if slug(m[1]) in titles else m[0], text)

    def in_block(block: Block) -> Block:
        return replace(block, markdown=in_text(block.markdown)) if isinstance(block, Text | Notice) else block

    def in_branch(branch: Branch) -> Branch:
        target = branch.target
        if isinstance(target, ToProcedure) and (title := titles.get(slug(target.link.title))):
            target = ToProcedure(Link(write_link(Link(title))[2:-2]))
        return replace(branch, target=target, action=in_text(branch.action))

    def in_step(step: Step) -> Step:
        blocks, branches = tuple(map(in_block, step.blocks)), tuple(map(in_branch, step.branches))
        return replace(step, title=in_text(step.title), blocks=blocks, branches=branches)

    sections = (
        replace(section, blocks=tuple(map(in_block, section.blocks)), steps=tuple(map(in_step, section.steps)))
        for section in document.sections
    )
    return replace(document, sections=tuple(sections))


def member_at(member: str, address: str) -> str:
    """The zip entry that an address in a page names. It is only ever used as a key."""
    path = unquote(address.partition("#")[0].partition("?")[0]).replace("\\", "/")
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), path)).casefold()


def with_page_links(document: Document, links: list[tuple[int, str]], title_of: Callable[[str], str]) -> Document:
    """A link's own words rarely name its page, so the page is offered beside the step or section that holds it."""
    starts = sorted({holder.line for section in document.sections for holder in (section, *section.steps)})
    known = {slug(document.title), ""} | {slug(link.title) for _, link, _ in references(document)}
    offered: dict[int, dict[str, None]] = {}
    for number, address in links if starts else ():
        if slug(title := title_of(address)) not in known:
            offered.setdefault(starts[max(bisect_right(starts, number) - 1, 0)], {})[write_link(Link(title))] = None

    def extended(blocks: tuple[Block, ...], line: int) -> tuple[Block, ...]:
        titles = offered.pop(line, None)
        return merged([*blocks, Text("See also: " + ", ".join(titles), line=line)]) if titles else blocks

    sections = []
    for section in document.sections if offered else ():
        steps = tuple(replace(step, blocks=extended(step.blocks, step.line)) for step in section.steps)
        sections.append(replace(section, blocks=extended(section.blocks, section.line), steps=steps))
    return replace(document, sections=tuple(sections)) if sections else document


def with_inward_jumps(sections: list[Section]) -> list[Section]:
    entries = _entries(sections)

    def turned(step: Step, section: Section) -> Step:
        return replace(step, branches=tuple(_inward(branch, section, entries) for branch in step.branches))

    return [replace(section, steps=tuple(turned(step, section) for step in section.steps)) for section in sections]


def _entries(sections: list[Section]) -> dict[str, ToStep]:
    """Where a referral to each section leads. A section with no steps of its own may introduce some that have."""
    entries: dict[str, ToStep] = {}
    parent, children = "", 0
    only_child = ToStep("")
    for section in sections:
        is_child = bool(parent) and not is_section_name(section.title)
        if not is_child:
            parent, children = section.title, 0
        if section.steps and section.title:
            entry = ToStep(section.steps[0].number, section.title)
            entries.setdefault(slug(section.title), entry)
            if is_child:
                entries.setdefault(slug(f"{parent} {section.title}"), entry)
                children += 1
                # With one test under it, the parent's name is enough.
                if children == 1 and slug(parent) not in entries:
                    entries[slug(parent)] = only_child = entry
                elif entries.get(slug(parent)) is only_child:
                    del entries[slug(parent)]
    return entries


def _inward(branch: Branch, section: Section, entries: dict[str, ToStep]) -> Branch:
    """A referral to a section of this same page is a jump, or an ending if that section has no steps."""
    if isinstance(branch.target, ToProcedure):
        title, action = branch.target.link.title, without_brackets(branch.action)
        if slug(title) in entries:
            return replace(branch, target=entries[slug(title)], action=action)
        if title.casefold() == "diagnostic aids":
            return replace(branch, target=Finish(), action=action or f"Go to {title}.")
    # Every part has a "Diagnosis Procedure", but the check that confirms a fault leads to the one on its own page.
    elif _CONFIRMS.search(section.title) and (named := _TO_DIAGNOSIS.fullmatch(branch.action)):
        return replace(branch, target=entries.get(slug(named[1]), branch.target))
    return branch
