from hypothesis import given, settings

from procedures.core.format.parse import parse
from procedures.core.format.write import write
from tests.procedures.core.documents import documents


@settings(max_examples=150)
@given(documents)
def test_a_written_document_reads_back_the_same(document):
    result = parse(write(document))
    assert result.errors == []
    assert result.document == document
