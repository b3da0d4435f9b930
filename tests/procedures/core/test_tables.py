import pytest

from procedures.core.format.compiled import load_compiled
from procedures.core.format.document import Table, Text
from procedures.core.format.references import references
from tests.procedures.core.documents import document

GAPS = Table(("Part", "Gap"), (("Plug", "1.1 mm"),))


@pytest.mark.parametrize(
    "typed",
    [
        "| Part | Gap |\n|---|---|\n| Plug | 1.1 mm |",
        "Part | Gap\n:-- | --:\nPlug | 1.1 mm",
        "  |Part|Gap|\n  |-|-|\n  |Plug|1.1 mm",
    ],
)
def test_a_table_is_a_block_between_its_prose(typed):
    blocks = document(f"Set the gaps:\n{typed}\nThen refit.").sections[0].blocks
    assert blocks == (Text("Set the gaps:"), GAPS, Text("Then refit."))
    assert [block.line for block in blocks] == [4, 5, 8]


def test_bars_without_a_ruled_line_or_in_code_stay_prose():
    for typed in ("Left | right\nUp | down", f"```\n{GAPS.markdown}\n```"):
        assert document(typed).sections[0].blocks == (Text(typed),)


def test_a_cell_keeps_its_bars_and_links_and_a_long_row_its_last_cell():
    read = document("| Test | See |\n|---|---|\n| On \\| off | [[Fan|motor]] | 12 V |")
    [table] = read.sections[0].blocks
    assert table.rows == (("On \\| off", "[[Fan|motor]]", "12 V"),)
    assert table.padded.head == ("Test", "See", "")
    assert [link.title for _, link, _ in references(read)] == ["Fan|motor"]


def test_a_table_that_schema_1_stored_as_prose_loads_as_a_block():
    section = {"type": "section", "blocks": [{"type": "text", "markdown": f"Gaps:\n\n{GAPS.markdown}"}]}
    loaded = load_compiled({"schema": 1, "document": {"type": "document", "title": "Plugs", "sections": [section]}})
    assert loaded.sections[0].blocks == (Text("Gaps:"), GAPS)
