"""Write a document as Markdown that reads back as the same document."""

from collections.abc import Iterator

from procedures.core.format.block_lines import write_block
from procedures.core.format.branch_lines import write_branch
from procedures.core.format.document import Document, Section, Step
from procedures.core.format.front_matter import write_front_matter
from procedures.core.format.syntax import one_line, quote_if


def write(document: Document) -> str:
    paragraphs = [write_front_matter(document)]
    for section in document.sections:
        paragraphs += _section(section)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _section(section: Section) -> Iterator[str]:
    if section.title:
        yield "# " + quote_if(section.title, "^step")
    yield from map(write_block, section.blocks)
    for step in section.steps:
        yield from _step(step)


def _step(step: Step) -> Iterator[str]:
    heading = f"## Step {step.number}. {one_line(step.title)}".rstrip()
    yield f"{heading}\nPrinted as: {one_line(step.printed)}" if step.printed else heading
    yield from map(write_block, step.blocks)
    prompts = (("Measure", step.measure), ("Expect", step.expected), ("Question", step.question))
    lines = [f"{name}: {one_line(value)}" for name, value in prompts if value.strip()]
    yield "\n".join([*lines, *map(write_branch, step.branches)])
