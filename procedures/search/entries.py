"""The rows that make a procedure findable: one for the page, and one for each step, spec and tool."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db import connection, transaction

from procedures.core import document as parts
from procedures.core.document import Document
from procedures.core.plain import block_text, branch_text, opening_sentence, step_text
from procedures.core.references import without_brackets
from procedures.core.torques import blocks_to_quote
from procedures.models import Procedure, SearchEntry, Tool, Word
from procedures.models.catalogue import tool_key
from procedures.search.terms import all_spellings, terms

# Postgres's own limits on a search vector: the last position, and how many one word may have.
_LAST_POSITION, _MOST_POSITIONS = 16_383, 20
LONGEST_TEXT = 60_000
Kind = SearchEntry.Kind


def entries_for(procedure: Procedure, document: Document, tools: dict[str, Tool]) -> Iterator[SearchEntry]:
    def entry(kind: str, title: str, headings: Sequence[str], text: str, **more: object) -> SearchEntry:
        about = "\n".join(headings)[:LONGEST_TEXT]
        context = document.system if kind == Kind.PROCEDURE else "" if kind == Kind.TOOL else document.title
        vector = _vector({"A": about, "B": context, "D": text})
        row = {"kind": kind, "title": title, "headings": about, "text": text, "vector": vector, **more}
        return SearchEntry(procedure=procedure, manual_id=procedure.manual_id, **row)

    prose = "\n".join(line for one in document.sections for line in (one.title, *map(block_text, one.blocks)) if line)
    codes = [*document.codes, *(block.code for _, block in document.blocks() if isinstance(block, parts.Descriptor))]
    numbers = [block.number for _, block in document.blocks() if isinstance(block, parts.Tool) and block.number]
    for start in range(0, len(prose) or 1, LONGEST_TEXT):
        headings = [document.title, *dict.fromkeys([*codes, *numbers]), *document.symptoms]
        yield entry(Kind.PROCEDURE, document.title, headings, prose[start : start + LONGEST_TEXT])
    for key, placed in document.steps.items():
        step = placed.step
        answers = [branch_text(branch) for branch in step.branches if branch.action]
        title = f"{placed.name}: {opening_sentence(step)[:120]}"
        yield entry(Kind.STEP, title, [step.title], "\n".join([step_text(step), *answers])[:LONGEST_TEXT], step=key)
    for within, block in blocks_to_quote(document):
        key = within.key if within else ""
        if isinstance(block, parts.Torque):
            name = block.fastener or "Fastener not named"
            yield entry(Kind.TORQUE, name, [f"{block.fastener} torque"], "", step=key, passes=list(block.passes))
        elif isinstance(block, parts.Supply) and block.kind in Kind.values:
            yield entry(block.kind, without_brackets(block.text), [f"{block.text} {block.kind}"], "", step=key)
        elif isinstance(block, parts.Tool) and (tool := tools.get(tool_key(block.number, block.name))):
            yield entry(Kind.TOOL, str(tool), [f"{block_text(block)} tool"], "", step=key, tool=tool)


def _vector(text_by_weight: dict[str, str]) -> str:
    """Terms hold only letters, digits and dots, so none needs escaping."""
    places: dict[str, list[str]] = {}
    position = 0
    for weight, text in text_by_weight.items():
        for term in terms(text):
            position = min(position + 1, _LAST_POSITION)
            places.setdefault(term, []).append(f"{position}{weight}")
        position += 1
    return " ".join(f"'{term}':{','.join(found[:_MOST_POSITIONS])}" for term, found in places.items())


def count_words(entries: Sequence[SearchEntry]) -> None:
    counts = Counter(word for entry in entries for word in all_spellings(f"{entry.headings}\n{entry.text}"))
    table = Word._meta.db_table

    def add() -> None:
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {table} (text, uses) SELECT * FROM unnest(%s::text[], %s::bigint[]) ORDER BY 1 "
                f"ON CONFLICT (text) DO UPDATE SET uses = {table}.uses + excluded.uses",
                [list(counts), list(counts.values())],
            )

    # Afterwards, so that a long import does not hold every common word's row while an editor waits to publish.
    transaction.on_commit(add, robust=True)
