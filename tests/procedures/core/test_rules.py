import pytest
from hypothesis import given
from hypothesis import strategies as st

from procedures.core.rules import check, evaluate, tables_in, values_from_codes, values_from_frame
from tests.procedures.core.documents import document, parsed


def markdown(header, *rows):
    return "\n".join([f"| {header} |", "|---" * (header.count("|") + 1) + "|", *(f"| {row} |" for row in rows)])


def table(header, *rows):
    (found,) = tables_in(document(markdown(header, *rows)))
    return found


def test_a_table_is_known_by_its_header_and_named_by_the_heading_above():
    rules, plain = markdown("If key | Then lamp", "On | Lit"), markdown("If | Then", "Dark | Check the bulb")
    body = f"{rules}\n\n{plain}\n# Lamps\n{rules}\n\n### Lamps\nAt night:\n\n{rules}\n\n> DOUBT: Unsure.\n\n"
    tables = tables_in(document(f"{body}## Step 1. Look\n{rules}\n\n```\n{rules}\n```"))
    assert [(each.title, each.key, each.lead, len(each.notices)) for each in tables] == [
        *[("Sample", "sample", "", 0), ("Lamps", "lamps", "", 0)],
        *[("Lamps", "lamps_2", "At night:", 1), ("Look", "look", "", 0)],
    ]


@pytest.mark.parametrize(
    ("cell", "fits", "misses"),
    [
        ("> 5 V", "5.1", "5"),
        ("At least 50 s and at most 2 min", "120", "121"),
        ("Below 1 V or above 4 V", "4.1", "4"),
        ("Not between 1 and 4 V", "0.9", "1"),
        ("Between 1 and 100 g/s", "100 g/s", "101"),
        ("3 or more", "3", "2.9"),
        ("27°C (80°F)", "80 F", "26"),
        ("**Park**, or neutral", "neutral", "Something else"),
        ("Not set", "Not set", "Set"),
        ('"4L"', "4L", "Something else"),
        ("P0300 - P0306 or P0171", "p0303", "P0307"),
    ],
)
def test_what_a_cell_can_ask(cell, fits, misses):
    rules = table("If value | Then lamp", f"{cell} | Lit")
    assert [evaluate(rules, {"value": typed}).verdict for typed in (fits, misses)] == ["expected", "not in manual"]


def test_bare_numbers_are_figures_beside_a_limit_and_any_other_takes_the_rest():
    rules = table("If trips | Then lamp", "1 | Off", "More than 2 | Lit", "Any other | Blinks")
    assert [evaluate(rules, {"trips": typed}).results["Lamp"] for typed in "123"] == ["Off", "Blinks", "Lit"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        *[("Less then 5 V | Lit", "not a limit"), ("About 5 V | Lit", "not a limit"), (" | Lit", "empty")],
        *[("Above 5 V when hot | Lit", "not a limit"), ("Above 5°C | Lit", "temperature"), ("High | Lit", "words")],
        *[("Above 5 | Lit", "no unit"), ("Above 5 V", "1 cells"), ("Above 5 V | -", "no result")],
        ("Above 5 V (9 Ω) | Lit", "not a limit"),
    ],
)
def test_a_cell_that_cannot_be_read_is_an_error_on_its_line_and_hides_the_table(row, cause):
    broken = document(markdown("If supply | Then lamp", "Below 1 V | Off", row))
    (finding,) = check(broken)
    assert (finding.kind, finding.line, tables_in(broken)) == ("syntax", 7, [])
    assert cause in finding.message


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (markdown("If key | Door | Then lamp", "On | Shut | Lit"), '"If" or "Then"'),
        (markdown("If key | If key | Then lamp", "On | On | Lit"), "name of its own"),
        (markdown("If key | Then lamp", *["On | Lit"] * 101), "1 to 100 rows"),
        ("\n\n".join([markdown("If key | Then lamp", "On | Lit")] * 41), "at most 40 tables"),
    ],
    ids=["heading", "repeat", "rows", "tables"],
)
def test_a_table_of_the_wrong_shape_is_an_error(source, cause):
    (finding,) = check(document(source))
    assert cause in finding.message


def test_a_result_is_withheld_while_another_row_could_contradict_it():
    rules = table("If key | If door | Then lamp", "On | Any | Lit", "Any | Open | Blinks")
    waiting = evaluate(rules, {"key": "On"})
    assert (waiting.verdict, waiting.results, [each.key for each in waiting.needed]) == ("needs values", {}, ["door"])
    assert evaluate(rules, {"key": "On", "door": "Closed"}).results == {"Lamp": "Lit"}
    clash = evaluate(rules, {"key": "On", "door": "Open"})
    assert (clash.verdict, clash.results, clash.conflicts) == ("rows disagree", {}, {"Lamp": ["Lit", "Blinks"]})


def test_a_value_that_cannot_be_read_is_named_and_counts_as_unknown():
    rules = table("Condition | Must be", "Supply | Above 11 V", "Flow | Below 9 g/s", "Key | On")
    outcome = evaluate(rules, {"supply": "12 Ω", "flow": "1 lb/min", "key": "Ajar"})
    assert (outcome.verdict, list(outcome.errors)) == ("unknown", ["supply", "flow", "key"])
    assert evaluate(rules, {"key": "off"}).verdict == "not met"


def test_a_bare_number_is_in_the_readers_unit_where_the_table_prints_it():
    rules = table("If coolant | Then fan", "Above 93°C (199°F) | On")
    assert evaluate(rules, {"coolant": "100"}, units="us").shown == {"coolant": "100 °F (37.78 °C)"}


@pytest.mark.parametrize(
    ("frame", "text"),
    [
        ([("ECT Sensor", "88 °C")], "88 °C"),
        ([("Engine Coolant Temp (°F)", "190")], "190 °F"),
        ([("Coolant temperature (ECT)", "88 °C (190 °F)"), ("ECT", "1.2 V")], "88 °C"),
        ([("ECT", "88")], None),
        ([("ECT", "88 °C"), ("ECT", "20 °C")], None),
        (
            [("ECT 2", "8 °C"), ("Start-up ECT", "8 °C"), ("ECT (start)", "8 °C"), ("Radiator coolant temp", "8 °C")],
            None,
        ),
    ],
)
def test_a_frame_fills_only_what_is_beyond_doubt(frame, text):
    filled = values_from_frame(table("If coolant temperature | Then fan", "Above 93°C | On"), frame)
    assert [typed for _, typed in filled.values()] == ([text] if text else [])


def test_a_scans_codes_answer_conditions_on_codes():
    rules = table("Condition | Must be", "Codes P0116-P0118 | Not set", "Code P0300 | Not set", "Alarm | Not set")
    assert values_from_codes(rules, ["P0117"]) == {"codes-p0116-p0118": "Set", "code-p0300": "Not set"}


PIECES = [
    *'015-.,()|" ²',
    "Any",
    " other",
    "Not ",
    "less than ",
    " and ",
    " or ",
    " V",
    "°C",
    "°F",
    " g/s",
    "P0300",
    "On",
]
CELLS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@given(st.sampled_from(["If a | Then b", "Condition | Must be"]), st.lists(st.tuples(CELLS, CELLS), max_size=3), CELLS)
def test_any_table_is_either_worked_or_reported(header, rows, typed):
    source = parsed(markdown(header, *map(" | ".join, rows))).document
    tables = tables_in(source)
    assert bool(tables) != bool(list(check(source)))
    for rules in tables:
        outcome = evaluate(rules, {wanted.key: typed for wanted in rules.inputs})
        assert not outcome.shown.keys() & outcome.errors.keys()
