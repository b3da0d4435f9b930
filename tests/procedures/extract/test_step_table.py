from procedures.core.format.document import Notice
from procedures.core.format.plain import NO_NEXT_STEP
from tests.procedures.extract.making import blocks, exits, found, only, titles
from tests.procedures.extract.samples import STEP_TABLE

HEAD = "Lamp Out\n| Step | Action | Yes | No |\n|---|---|---|---|\n"


def test_each_row_is_a_step_with_its_answers(imported):
    assert exits(imported(STEP_TABLE).procedures[0]) == {
        "1": {"Yes": "Go to Nozzle Cleaning", "No": "Go to step 2"},
        "2": {"Yes": "Go to step 3", "No": "Go to step 4"},
        "3": {"Yes": "Go to step 5"},
        "4": {"Yes": "Replace the fuse. Go to step 5", "No": NO_NEXT_STEP},
        "5": {"Yes": NO_NEXT_STEP, "No": NO_NEXT_STEP},
    }


def test_the_question_value_and_repair_are_set_apart(imported):
    steps = imported(STEP_TABLE).procedures[0].document.steps
    probe = steps["2"].step
    assert (probe.title, probe.expected) == ("Probe the pump feed.", "11 V")
    assert probe.question == "Is the reading at least the value shown?"
    assert steps["4"].step.branches[0].is_repair


def test_a_faulty_car_is_never_called_fixed_and_the_misprint_is_quoted(imported):
    tree = imported(STEP_TABLE).procedures[0]
    ((step, doubt),) = blocks(tree, Notice)
    assert (step, doubt.level) == ("5", "doubt")
    assert '"System OK" under Yes' in doubt.markdown
    assert [(finding.kind, finding.line) for finding in tree.findings] == [("missing-answer", 8), ("missing-answer", 9)]


def test_prose_gets_its_own_page_and_a_repeated_title_is_boilerplate(imported):
    manual = imported(STEP_TABLE)
    assert titles(manual) == ["Washer Pump Silent", "Washer Pump"]
    assert (manual.lines.used, manual.lines.boilerplate, manual.lines.reported) == (11, 1, 0)


def test_a_row_with_a_cell_too_many_offers_neither_answer(imported):
    tree = only(imported(HEAD + "| 1 | Is it lit? | left | Go to Step 2 | Replace the bulb. |"))
    assert exits(tree) == {"1": {"Yes": NO_NEXT_STEP, "No": NO_NEXT_STEP}}
    assert ("unread", "1") in found(tree)


def test_a_step_may_take_several_rows_and_a_table_several_pages(imported):
    rows = "| 1 | Pull the bulb. | | |\n| | Is it black? | Go to Step 2 | System OK |\n\n"
    tree = only(imported(HEAD + rows + HEAD.partition("\n")[2] + "| 2 | Is it wet? | Dry it. | Replace it. |"))
    assert exits(tree) == {
        "1": {"Yes": "Go to step 2", "No": "System OK"},
        "2": {"Yes": "Dry it.", "No": "Replace it."},
    }


def test_a_table_pasted_from_a_browser_has_tabs_for_bars(imported):
    tree = only(imported("Lamp Out\nStep\tAction\tYes\tNo\n1\tIs it lit?\tSystem OK\tReplace the bulb."))
    assert exits(tree) == {"1": {"Yes": "System OK", "No": "Replace the bulb."}}


def test_both_answers_may_share_a_cell_with_the_question_in_the_next_row(imported):
    tree = only(
        imported(
            "| Test Step | Result / Action to Take |\n| --- | --- |\n"
            "| C1 CHECK THE HORN FUSE | Yes GO to C2 . No INSTALL a new fuse. |\n"
            "| (cid:122) Key out. (cid:122) Is the fuse whole? | |\n"
            "| C2 READ THE CODES | Yes For B1300, GO to C1 . For all others, GO to C3 . No GO to Pinpoint Test D . |\n"
            "| (cid:122) Are there any? | |"
        )
    )
    assert tree.document.steps["c1"].step.question == "Is the fuse whole?"
    assert exits(tree)["c1"] == {"Yes": "Go to step C2", "No": "INSTALL a new fuse."}
    assert exits(tree)["c2a"] == {"For B1300": "Go to step C1", "For all others": "Go to step C3"}
    assert found(tree) == [("missing-step", "c2a")]


def test_yes_and_no_may_be_rows_beside_a_cell_that_spans_them(imported):
    page = (
        "<h1>Lamp out</h1><table><tr><th>STEP<th>INSPECTION<th colspan=2>ACTION"
        "<tr><td rowspan=2>1<td rowspan=2>Pull the bulb.<br>Is it black?<td>Yes<td>Replace it."
        "<tr><td>No<td>Clean the socket.</table>"
    )
    assert exits(only(imported(page, "lamp.html"))) == {"1": {"Yes": "Replace it.", "No": "Clean the socket."}}


def test_html_tables_in_markdown_may_give_the_question_a_column(imported):
    manual = imported(
        '---\nlayout: manual\ntitle: "Engine"\nbrand: Acme\nmodel: Van\nyear: 2009\n---\n'
        "## 1. Trees\n### A: DTC P0030 Heater\n<table>\n<tr><th>Step</th><th>Check</th><th>Yes</th><th>No</th></tr>\n"
        "<tr><td><b>Step 1.</b> Check the feed<br>1. Key on.<br>2. Probe pin 2.</td><td>Is it 10V or more?</td>\n"
        "<td>Proceed to step 2.</td><td>Repair the feed.</td></tr>\n</table>\n"
    )
    tree = only(manual)
    assert (manual.vehicle, tree.document.system, tree.document.codes) == ("2009 Acme Van", "Trees", ("P0030",))
    assert "1. Key on.\n2. Probe pin 2.\n\nQuestion: Is it 10V or more?" in tree.markdown
    assert [(finding.kind, finding.line) for finding in tree.findings] == [("missing-step", 12)]


def test_a_code_page_keeps_its_table_and_a_notice_does_not_swallow_the_question(imported):
    rows = "| 1 | IMPORTANT: Key off. Is it lit? | System OK | Go to Diagnostic Aids |\n"
    page = "DTC B1500\nCircuit Description\nOne wire feeds the lamp.\n" + HEAD.partition("\n")[2] + rows
    tree = only(imported(page + "DTC B1500\n"))
    assert tree.document.steps["circuit-description-1"].step.question == "Is it lit?"
    assert exits(tree) == {"circuit-description-1": {"Yes": "System OK", "No": "Go to Diagnostic Aids."}}
