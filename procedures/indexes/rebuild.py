"""Keep the derived tables in step with the live revisions."""

from collections.abc import Sequence

from django.db import transaction

from procedures.chunks import in_chunks
from procedures.indexes.codes import code_uses_for
from procedures.indexes.specs import specs_for
from procedures.indexes.tools import add_tools, tool_uses_for
from procedures.models import CodeUse, Procedure, SearchEntry, Spec, ToolUse, Word
from procedures.search.entries import after_indexing, entries_for


def reindex(procedures: Sequence[Procedure]) -> None:
    """A withdrawn procedure leaves every table."""
    for table in (Spec, ToolUse, CodeUse, SearchEntry):
        table.objects.filter(procedure__in=procedures).delete()
    live = [(one, one.live.document) for one in procedures if one.live and not one.is_withdrawn]
    tools = add_tools([document for _, document in live])
    Spec.objects.bulk_create(spec for procedure, document in live for spec in specs_for(procedure, document))
    ToolUse.objects.bulk_create(
        use for procedure, document in live for use in tool_uses_for(procedure, document, tools)
    )
    CodeUse.objects.bulk_create(use for procedure, document in live for use in code_uses_for(procedure, document))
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
