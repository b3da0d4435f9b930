"""Keep the derived tables in step with the live revisions."""

from collections.abc import Iterator, Sequence

from django.db import transaction

from procedures.chunks import in_chunks
from procedures.core.format import document as parts
from procedures.core.format.document import Document, PlacedStep, slug
from procedures.core.format.references import references, without_brackets
from procedures.models import CodeUse, Procedure, Reference, SearchEntry, Spec, Tool, ToolUse, Word
from procedures.models.catalogue import tool_key
from procedures.search.entries import after_indexing, blocks_to_list, entries_for


def reindex(procedures: Sequence[Procedure]) -> None:
    """A withdrawn procedure leaves every table."""
    for table in (Spec, ToolUse, CodeUse, Reference, SearchEntry):
        table.objects.filter(procedure__in=procedures).delete()
    live = [(one, one.live.document) for one in procedures if one.live and not one.is_withdrawn]
    tools = _catalogue([document for _, document in live])
    Spec.objects.bulk_create(spec for procedure, document in live for spec in _specs(procedure, document))
    ToolUse.objects.bulk_create(use for procedure, document in live for use in _tool_uses(procedure, document, tools))
    CodeUse.objects.bulk_create(use for procedure, document in live for use in _code_uses(procedure, document))
    Reference.objects.bulk_create(row for procedure, document in live for row in _references(procedure, document))
    entries = [entry for procedure, document in live for entry in entries_for(procedure, document, tools)]
    SearchEntry.objects.bulk_create(entries, batch_size=1000)
    after_indexing(entries)


@transaction.atomic
def reindex_all() -> int:
    Word.objects.all().delete()
    ids = list(Procedure.objects.values_list("pk", flat=True))
    for chunk in in_chunks(ids):
        procedures = Procedure.objects.filter(pk__in=chunk)
        reindex(list(procedures.select_related("live").select_for_update(of=["self"], no_key=True)))
    return len(ids)


def _key(placed: PlacedStep | None) -> str:
    return placed.key if placed else ""


def _catalogue(documents: list[Document]) -> dict[str, Tool]:
    blocks = (block for document in documents for _, block in document.blocks() if isinstance(block, parts.Tool))
    # Where a tool is named more than once, a mention that gives its name wins.
    named = {tool_key(tool.number, tool.name): tool for tool in sorted(blocks, key=lambda tool: bool(tool.name))}
    rows = [Tool(key=key, number=tool.number[:200], name=tool.name[:300]) for key, tool in sorted(named.items()) if key]
    Tool.objects.bulk_create(rows, ignore_conflicts=True)
    tools = Tool.objects.in_bulk(named, field_name="key")
    for key, tool in tools.items():
        if named[key].name and not tool.name:
            tool.name = named[key].name[:300]
            tool.save(update_fields=["name"])
    return tools


def _specs(procedure: Procedure, document: Document) -> Iterator[Spec]:
    for placed, block in blocks_to_list(document):
        place = {"procedure": procedure, "step": _key(placed), "step_name": placed.name if placed else ""}
        if isinstance(block, parts.Torque):
            yield Spec(kind=Spec.Kind.TORQUE, name=block.fastener, passes=list(block.passes), **place)
        elif isinstance(block, parts.Supply) and block.kind in Spec.Kind.values:
            yield Spec(kind=block.kind, name=without_brackets(block.text), **place)


def _tool_uses(procedure: Procedure, document: Document, tools: dict[str, Tool]) -> list[ToolUse]:
    uses: dict[Tool, ToolUse] = {}
    for placed, block in document.blocks():
        if isinstance(block, parts.Tool) and (tool := tools.get(tool_key(block.number, block.name))):
            uses.setdefault(tool, ToolUse(procedure=procedure, tool=tool, step=_key(placed)))
    return list(uses.values())


def _code_uses(procedure: Procedure, document: Document) -> list[CodeUse]:
    meanings = {block.code: block.meaning for _, block in document.blocks() if isinstance(block, parts.Descriptor)}
    codes = (code for code in dict.fromkeys([*document.codes, *meanings]) if 0 < len(code) <= 16)
    return [CodeUse(procedure=procedure, code=code, meaning=meanings.get(code, "")) for code in codes]


def _references(procedure: Procedure, document: Document) -> list[Reference]:
    rows: dict[str, Reference] = {}
    for placed, link, _ in references(document):
        key = slug(link.title)[:400]
        rows.setdefault(key, Reference(procedure=procedure, key=key, title=link.title, step=_key(placed)))
    return list(rows.values())
