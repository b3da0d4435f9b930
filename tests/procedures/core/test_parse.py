import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.core.checks import check
from procedures.core.format.document import Branch, Call, Condition, Finish, Link, NotInManual, Text, Torque, ToStep
from procedures.core.format.parse import LONGEST_SOURCE, MOST_STEPS, parse
from tests.procedures.core.documents import FRAGMENTS, document, parsed

FORMAT_PAGE = (Path(__file__).parents[3] / "docs/procedure-format.md").read_text()
EXAMPLE = re.search(r"```markdown\n(.*?)```", FORMAT_PAGE, re.S)[1]


def error_lines(result):
    return [error.line for error in result.errors]


def test_the_worked_example_in_the_docs_means_what_they_say():
    result = parse(EXAMPLE)
    assert result.errors == []
    assert result.document.codes == ("P0480", "P0691", "P0692")
    first, second, third = (placed.step for placed in result.document.placed_steps())
    assert first.branches[1] == Branch("Otherwise", ToStep("3"), "Open ground wire", is_repair=True)
    assert {Call(Link("Fan motor", "Removal")), Torque("Shroud bolt", ("5 Nm",))} <= set(second.blocks)
    assert third.branches[2] == Branch("No", NotInManual(), when=Condition("keyless start", holds=False))
    assert [(finding.kind, finding.step) for finding in check(result.document)] == [("missing-answer", "3")]


@pytest.mark.parametrize(
    "resaved",
    [
        EXAMPLE.replace("\n", "\r\n"),
        EXAMPLE.replace("\n", "\r"),
        "\ufeff" + EXAMPLE,
        "\n\n" + EXAMPLE.replace("\n", " \t\n"),
        re.sub(r'"(.*?)"', r"“\1”", EXAMPLE),
        re.sub(
            "go to|step|repair |finish|Question|title|then|not in the manual", lambda word: word[0].upper(), EXAMPLE
        ),
        EXAMPLE.replace("\n- ", "\n  * "),
        EXAMPLE.replace("go to step", "go\u00a0to\u00a0step"),
    ],
    ids=["CRLF", "CR", "BOM", "spaces", "curly quotes", "capitals", "stars", "no-break spaces"],
)
def test_the_way_a_file_was_typed_or_saved_does_not_matter(resaved):
    assert parse(resaved) == parse(EXAMPLE)


ALMOST_ANSWERS = [
    "- Yes: go to stpe 2",
    "- Yes go to step 2",
    "- Yes - go to step 2",
    "- Yes -> step 2",
    "- Yes:",
    "-Yes: go to step 2",
    "- No: replace the fuse",
    '- No: repair "Fuse"',
    '- No: repair "Fuse, then go to step 2',
    "- No: finish Fixed",
    "- No: go to step 2 or 3",
    "- No: go to [[Unclosed",
    "- Under 2 ohms: go to step",
    "Yes: go to step 2",
    "Yes: go to stpe 2",
    "Yes, go to step 2",
    "No: replace the fuse",
    "No → step 3",
    "1. Yes: go to step 2",
    "– No: replace the fuse",
    "- **No**: replace the fuse",
]


@pytest.mark.parametrize("line", ALMOST_ANSWERS)
def test_a_line_that_looks_like_an_answer_is_an_error_and_never_prose(line):
    result = parsed(f"## Step 1.\n{line}")
    assert error_lines(result) == [5]
    assert result.document.steps["1"].step.blocks == ()


@pytest.mark.parametrize("line", ALMOST_ANSWERS)
def test_a_backslash_keeps_such_a_line_as_prose(line):
    assert document(f"## Step 1.\n\\{line}").steps["1"].step.blocks == (Text(line),)


@pytest.mark.parametrize("line", ["- No power at the fuse", "No. 2 relay", "- No-start", "Next, drain the coolant."])
def test_ordinary_prose_is_not_taken_for_an_answer(line):
    assert document(f"## Step 1.\n{line}").steps["1"].step.blocks == (Text(line),)


def test_after_a_question_every_bullet_is_an_answer():
    assert error_lines(parsed("## Step 1.\nQuestion: Colour?\n- Green means good")) == [6]


def test_a_quoted_label_may_hold_a_colon():
    step = document('## Step 1.\n- "Ratio 2:1": finish "Good"').steps["1"].step
    assert step.branches == (Branch("Ratio 2:1", Finish("Good")),)


@pytest.mark.parametrize(
    "body",
    [
        "- Yes: go to step 2",
        "Question: Outside a step?",
        "## Step",
        "Tool:",
        "Torque: Bolt, tight",
        "Torque: Bolt 7,5 Nm",
        "Torque: 30 Nm, then 90°",
        "Torque: Head bolt 30 Nm, then 60 Nm",
    ],
)
def test_a_line_that_cannot_be_read_safely_is_reported_at_its_line(body):
    assert error_lines(parsed(body)) == [4]


def test_every_bad_line_is_reported_and_the_rest_is_still_read():
    result = parsed("## Step 1.\nQuestion: A?\nQuestion: B?\n- Yes: nowhere\n- No: finish")
    assert error_lines(result) == [6, 7]
    assert result.document.steps["1"].step.branches == (Branch("No", Finish()),)


@pytest.mark.parametrize("line", ["colour: red", "kind: page", "codes: fan", "system: " + "x" * 301, "title: Again"])
def test_a_bad_setting_is_an_error(line):
    assert error_lines(parsed("Words", f"{line}\n")) == [3]


def test_codes_on_two_lines_add_up():
    assert parsed("Words", "codes: P0480\ncodes: 03, P0480\n").document.codes == ("P0480", "03")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Only words", "title:"),
        (EXAMPLE + "\0", "NUL"),
        (EXAMPLE + "x" * LONGEST_SOURCE, "1,000,000 characters"),
        (EXAMPLE + "## Step 9.\n" * MOST_STEPS, "2,000 steps"),
        (EXAMPLE.replace("symptom:", "symptom: Hot\n" * 200 + "symptom:"), "200 lines"),
    ],
    ids=["no title", "NUL", "too long", "too many steps", "too many settings"],
)
def test_text_that_is_no_procedure_is_refused_with_the_reason(source, message):
    (error,) = parse(source).errors
    assert message in error.message


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*FRAGMENTS, *["\n"] * 9, "\n## Step 1\n", "\n- "]) | st.text(max_size=2), min_size=9))
def test_any_text_is_read_and_checked_and_its_findings_point_into_it(pieces):
    source = "---\ntitle: Any\n---\n" + "".join(pieces)
    result = parse(source)
    lines = range(1, len(source.splitlines()) + 1)
    assert all(finding.line in lines for finding in (*result.errors, *check(result.document)))


LONG_LINES = r"""
from procedures.core.format.parse import parse
openings = ["", "- ", "- a: ", "- a: go to 1 in ", '- a: do "', "## Step ", "> ", "Tool: ", "Torque: a, ", "![", "Do "]
fillers = [" ", ": ", '"', "“", "\\", ", with ", ", with “", '“a then ', "[[", "[[a]] and ", "1", "1.", "1 ", "*", "-"]
for opening in openings:
    for filler in fillers:
        parse(f"---\ntitle: Long\n---\n## Step 1\n{opening}{filler * (150_000 // len(filler))}:!")
print("read")
"""


def test_very_long_lines_do_not_hang_the_parser():
    # In its own process, because nothing else can interrupt a runaway regular expression.
    done = subprocess.run([sys.executable, "-c", LONG_LINES], capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("read\n", "")
