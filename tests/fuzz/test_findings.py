"""Each fault that fuzzing found, and a check that the targets still fit the code."""

from decimal import Decimal

import pytest

from procedures.core import rules
from procedures.core.format.document import Branch, Condition, Finish, Notice, Step, Supply, Text
from procedures.core.format.parse import parse
from procedures.core.measures.limits import read_limit
from procedures.core.measures.quantities import find_quantities
from procedures.core.measures.timing import waits
from procedures.core.readings.typed import read_typed
from procedures.extract.manuals import read_manual
from procedures.extract.results import UnreadableFile
from tests.fuzz.long_inputs import LONG_INPUTS, STEP
from tests.fuzz.seeds import SEEDS
from tests.fuzz.targets import FRONT_MATTER, TARGETS


@pytest.fixture
def imported(tmp_path):
    def read(text, name="manual.txt"):
        (tmp_path / "stored").write_bytes(text.encode())
        return read_manual(tmp_path / "stored", name).procedures

    return read


@pytest.mark.parametrize("target", TARGETS)
def test_a_target_holds_for_its_seeds(target):
    for seed in SEEDS[target]:
        TARGETS[target](seed)


@pytest.mark.parametrize("name", LONG_INPUTS)
def test_a_target_holds_for_a_long_input(name):
    target, make = LONG_INPUTS[name]
    TARGETS[target](make())


def test_keywords_typed_on_a_turkish_keyboard_keep_their_meaning():
    parsed = parse(f'{STEP}> WARNİNG: Hot.\nFluıd: Oil\nQUESTİON: Lit?\n- Yes, wıth A/C: repaır "Wire", then finish')
    assert parsed.errors == []
    assert parsed.document.steps["1"].step == Step(
        "1",
        blocks=(Notice("warning", "Hot."), Supply("fluid", "Oil")),
        question="Lit?",
        branches=(Branch("Yes", Finish(), "Wire", is_repair=True, when=Condition("A/C", holds=True)),),
    )
    assert [wait.seconds for wait in waits(Step("1", blocks=(Text("Wait fıve minutes."),)))] == [300]


def test_an_imported_warning_with_a_turkish_i_stays_a_warning(imported):
    assert "> WARNING: It is hot." in imported("Fans\nOil the hinge.\nWARNİNG: It is hot.")[0].markdown


@pytest.mark.parametrize(("text", "spans"), [("3 ± 6 Nm", []), ("5 ± -1 V", [(4, 6)]), ("0 ± 2°", [(-2, 2)])])
def test_a_tolerance_gives_no_negative_torque_and_no_backward_range(text, spans):
    assert [(quantity.low, quantity.high) for quantity in find_quantities(text)] == spans


def test_a_blank_symptom_is_no_symptom():
    assert parse('---\ntitle: A\nsymptom:\nsymptom: Hot\nsymptom: ""\n---').document.symptoms == ("Hot",)


def test_a_reading_is_said_back_with_all_its_digits():
    assert Decimal(read_typed("1" * 40, None).said(".")) == Decimal("1" * 40)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("# " + "a" * 301, "Keep a section's title to 300 characters."),
        ("## Step 1\n" + "- Yes: finish\n" * 101, "A step has at most 100 answers."),
    ],
    ids=["title", "answers"],
)
def test_a_procedure_past_a_limit_is_told_which(body, message):
    assert [error.message for error in parse(FRONT_MATTER + body).errors] == [message]


def test_a_heading_of_rules_is_as_limited_as_any_cell():
    (finding,) = rules.check(parse(f"{FRONT_MATTER}| If {'a' * 300} | Then b |\n|-|-|\n| On | c |").document)
    assert (finding.line, finding.message) == (4, "A cell of this row is longer than 300 characters.")


def test_a_limit_lost_in_a_page_of_words_is_left_to_a_person():
    assert read_limit("a " * 200 + "below 2 V") is None


def test_a_file_of_too_many_lines_is_refused(imported):
    with pytest.raises(UnreadableFile, match="more than 2,000,000 lines, cells and tags"):
        imported("a\n" * 2_000_001)


def test_what_would_outgrow_a_procedure_is_kept_as_text_and_reported(imported):
    (page,) = imported(LONG_INPUTS["many torques with a long name"][1]())
    assert [finding.kind for finding in page.findings] == ["held-back", "unread"]
    assert page.markdown.rpartition("\n---\n")[2].count("1 Nm") == 300


def test_an_overlong_line_loses_nothing_when_it_is_cut(imported):
    (page,) = imported("Fans\n" + "Oil it. " * 2_000 + "z" * 9_000)
    assert (page.markdown.count("Oil"), page.markdown.count("z")) == (2_000, 9_000)


@pytest.mark.parametrize(
    "line",
    [
        "- No{}, with alarm: finish",
        '- "No"{}, with alarm: finish',
        "- No,{}, with alarm: finish",
        "- Next{}, with alarm: finish",
        '- No: repair "Wire"{}, then finish',
        "Torque: Head bolt{0}, 30 Nm{0}, then 90°",
        'Torque: "Bolt, upper"{}, 30 Nm',
        "Tool: J-1001{}, Puller",
        "Do [[Cover]]{}, then [[Hose]].",
    ],
)
def test_a_space_before_a_comma_changes_nothing(line):
    clean, spaced = (parse(STEP + line.format(gap)) for gap in ("", " "))
    assert (spaced.errors, spaced.document) == ([], clean.document)


def test_a_notice_that_opens_with_an_indented_list_is_written_back_as_it_was():
    TARGETS["procedure"](f"{STEP}> WARNING:\n>   - It is hot.\n>   - It is sharp.")
