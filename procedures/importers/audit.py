"""Prove that no line of an article was lost, and that what was made of it can be published."""

import re
from dataclasses import replace

from procedures.core.document import Document, Section
from procedures.core.findings import Finding
from procedures.core.parse import parse
from procedures.core.write import write
from procedures.importers.articles import Article
from procedures.importers.assembly import Draft, assemble, assemble_as_prose
from procedures.importers.content.prose import blocks_of
from procedures.importers.pages import Line, texts_in

_WORD = re.compile(r"[^\W\d_]{4,}|\d+\.\d+(?![.\d])")
# Words that a layout turns into structure instead of text.
_STRUCTURE = frozenset(
    """step steps test action take result results value values check inspection specification specifications normal
    next then proceed continue return skip back below above with without except vehicle vehicles model models refer
    goto procedure procedures code codes dtcs""".split()  # noqa: SIM905
)
_LOST_SPACE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CHAPTER_TAIL = re.compile(r"^((?:• )?(?:Go|Refer) to .*) in [A-Z].*")


def read_article(article: Article) -> tuple[Draft, set[int]]:
    """The draft, and the numbers of the lines that had to be reported because no layout placed them."""
    draft = assemble(article)
    markdown = write(draft.document)
    parsed = parse(markdown)
    if parsed.errors or len(parsed.document.steps) != sum(1 for _ in parsed.document.placed_steps()):
        draft = assemble_as_prose(article)
        message = "These steps could not be made into a procedure, so they are kept as text."
        draft.findings.append(Finding("unread", message, line=article.number))
        markdown = write(draft.document)
    texts = list(texts_in(article.items))
    missing = _words(" ".join(text for _, text in texts)) - _words(markdown) - _STRUCTURE
    lost = [
        Line(text, number)
        for number, text in (texts if missing else ())
        if _words(_CHAPTER_TAIL.sub(r"\1", text)) & missing
    ]
    if not lost:
        return draft, set()
    findings = [Finding("unread", f'This line fits no step: "{line.text[:80]}"', line=line.number) for line in lost]
    return Draft(_with_lost_lines(draft.document, lost), draft.findings + findings), {line.number for line in lost}


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_LOST_SPACE.sub(" ", text).lower()))


def _with_lost_lines(document: Document, lost: list[Line]) -> Document:
    section = Section("Lines that fit no step", blocks_of(lost), line=lost[0].number)
    return replace(document, sections=(*document.sections, section))
