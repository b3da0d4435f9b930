import json
from pathlib import Path

import pytest
from hypothesis import given, settings

from procedures.core.format.compiled import SCHEMA, compile_document, load_compiled
from procedures.core.format.exits import with_all_exits
from procedures.core.format.write import write
from tests.procedures.core.documents import documents

FROZEN = Path(__file__).with_name("frozen")


def test_a_revision_stored_under_schema_1_still_loads_as_it_was_written():
    # Shops' databases hold JSON like this for good. If this fails, mend the code, not the sample.
    loaded = load_compiled(json.loads((FROZEN / "schema-1.json").read_text()))
    assert write(loaded) == (FROZEN / "schema-1.md").read_text()


@settings(max_examples=50)
@given(documents)
def test_a_compiled_document_loads_with_every_exit_spelled_out(document):
    assert load_compiled(json.loads(json.dumps(compile_document(document)))) == with_all_exits(document)


def test_a_newer_schema_is_refused_rather_than_misread():
    with pytest.raises(ValueError, match="newer Baybook"):
        load_compiled({"schema": SCHEMA + 1, "document": {}})
