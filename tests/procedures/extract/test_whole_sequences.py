"""Steps, tests and pages that a page's headings or habits could hide."""

import pytest

from procedures.core.format.document import Figure, Link
from procedures.core.format.references import references
from procedures.extract import report
from tests.procedures.extract.making import blocks, exits, only, png, titles, web_page, zipped


def page(*lines, heading="Pump"):
    """A line's leading spaces are its indent, and one in stars is bold."""
    rows = []
    for line in lines:
        words = f"<b>{line.strip(' *')}</b>" if line.endswith("*") else line.strip()
        indent = len(line) - len(line.lstrip())
        rows.append(f"<span class='indent-{indent}'></span>{words}" if indent else words)
    return web_page(heading, "<br>".join(rows))


@pytest.fixture
def read(imported):
    return lambda *lines, **named: only(imported(page(*lines, **named), "page.html"))


@pytest.mark.parametrize("between", ["<h3>Left:</h3><img src='order.png'>", "<h3>Left Bank</h3>", "<h1>Order</h1>"])
def test_a_heading_between_two_steps_does_not_end_the_job(read, between):
    job = read("  1. Fit the gasket.", "  2. Install the head.", between, "  3. Tighten the bolts to 30 N.m.")
    assert (list(job.document.steps), job.document.kind, job.findings) == (["1", "2", "3"], "job", [])


def test_a_caption_goes_with_its_picture_to_the_step_under_it(read):
    job = read("  1. Fit the gasket.", "<h3>Left:</h3><img src='order.png'>", "  2. Tighten the bolts in this order.")
    assert blocks(job, Figure) == [("2", Figure("Left:"))]


def test_steps_that_follow_a_list_of_tools_are_not_named_for_it(read):
    job = read("*Tools Required*", "J 1234 Angle gauge", "  1. Fit the gasket.", "  2. Install the head.")
    assert list(job.document.steps) == ["procedure-1", "procedure-2"]


def test_lists_inside_lists_stay_in_their_step(read):
    job = read(
        *("  1. Remove the shaft.", "     1. Mark it.", "     2. Check both ends."),
        *("        1. Check the front.", "        2. Check the rear.", "     3. Lower it.", "  2. Clean the flange."),
    )
    assert list(job.document.steps) == ["1", "2"]


def test_a_list_that_starts_again_at_each_picture_is_one_job(read):
    job = read(
        "     *Removal Procedure*", "1. Raise the car.", "2. Remove the cover.", "1. Remove the nut.", "1. Lift it."
    )
    numbers = [(key, placed.step.printed) for key, placed in job.document.steps.items()]
    assert numbers == [("removal-1", ""), ("removal-2", ""), ("removal-3", "1"), ("removal-4", "1")]


def test_remarks_on_the_steps_of_a_pictured_chart_are_no_job(read):
    remarks = read("<img src='chart.png'>", "4. A worn bush can cause this.", "7. This tells one side from the other.")
    assert (remarks.document.steps, remarks.document.held_back) == ({}, ())


def test_a_jobs_jump_on_a_condition_is_asked(read):
    job = read("1. Measure the disc. If it is thick enough, go to step 3.", "2. Replace the disc.", "3. Fit the wheel.")
    assert job.document.kind == "job"
    assert exits(job)["1"] == {"If it is thick enough": "Go to step 3", "Otherwise": "Go to step 2"}


def test_tests_without_numbers_are_steps_and_come_before_the_check_of_the_repair(read):
    tree = read(
        *("*Circuit/System Verification*", "Watch the trim with a scan tool. It should be near zero."),
        *("If it is not, refer to Lean Running.", "*Circuit/System Testing*", "Warm the engine up."),
        *("If the trim stays high, inspect for the following:", "  * Split hoses", "  * A weak pump"),
        *("*Repair Verification*", "  1. Clear the codes.", "  2. Start the engine."),
        heading="DTC P0171",
    )
    assert exits(tree) == {
        "circuit-system-verification-1": {
            "If it is not": "Go to Lean Running",
            "Otherwise": "Go to step 1 in Circuit/System Testing",
        },
        "circuit-system-testing-1": {
            "If the trim stays high": "Go to step 1a.1",
            "Otherwise": "The manual gives no next step",
        },
        "circuit-system-testing-1a.1": {"": ""},
    }


def test_a_codes_tests_are_found_under_any_heading(imported):
    tree = imported(
        "DTC P0171\nPinpointing the Cause\nObserve the trim with a scan tool.\nIf it is high, inspect the hoses.\n"
        "Repair Verification\n1. Clear the codes.\n2. Start the engine.\n"
    )
    assert exits(only(tree)) == {"pinpointing-the-cause-1": {"If it is high": "Inspect the hoses.", "Otherwise": ""}}


def test_an_installation_without_numbers_is_the_jobs_last_step(read):
    job = read(
        *("*Removal*", "  1. Drain the oil.", "  2. Remove the pan."),
        *("*Installation*", "Install in the reverse order. Tighten the pan bolts to 9 N.m."),
        heading="Oil Pan",
    )
    assert list(job.document.steps) == ["removal-1", "removal-2", "installation-1"]


def test_lines_of_codes_head_their_sequences_in_plain_text(imported):
    tests = "".join(f"{code}\n1. Test for 5 V.\nIf less than 5 V, replace the ECM.\n" for code in ("P0641", "P0651"))
    tree = only(imported(f"DTC P0641 or P0651\nCircuit/System Testing\n{tests}"))
    assert list(exits(tree)["circuit-system-testing-1"]) == ["P0641", "P0651"]


def a_test(part):
    return f"  1. Test for 5 volts at the {part}.", f"     • If it is lower, replace the {part}."


def test_each_code_has_its_own_way_through_a_page_that_two_share(read):
    tree = read(
        *("*Circuit/System Verification*", "*P0641*", "  1. Watch the first.", "*P0651*", "  1. Watch the second."),
        *("*Circuit/System Testing*", "*P0641*", *a_test("sender"), "*P0651*", *a_test("pedal")),
        heading="DTC P0641 or P0651",
    )
    ways = exits(tree)
    assert next(iter(ways.values())) == {
        code: f"Go to step 1 in Circuit/System Verification: {code}" for code in ("P0641", "P0651")
    }
    assert ways["circuit-system-verification-p0651-1"] == {"": "Go to step 1 in Circuit/System Testing: P0651"}
    assert ways["circuit-system-testing-p0641-1"]["Otherwise"] == ""
    assert tree.document.held_back == ()


@pytest.mark.parametrize(
    "referral", ["refer to Relay Circuit Malfunction.", "proceed to the relay circuit malfunction below."]
)
def test_a_referral_to_a_heading_of_the_same_page_goes_there(read, referral):
    tree = read(
        *("*Circuit/System Verification*", "  1. Verify that the relay clicks.", f"     • If it is silent, {referral}"),
        *("*Circuit/System Testing*", "*Switch Malfunction*", *a_test("switch")),
        *("*Relay Circuit Malfunction (2.4 L)*", *a_test("relay")),
    )
    ways = exits(tree)
    assert ways["circuit-system-verification-1"]["If it is silent"].endswith("in Relay Circuit Malfunction (2.4 L)")
    assert list(ways["circuit-system-testing-1"]) == ["Switch Malfunction", "Relay Circuit Malfunction (2.4 L)"]


@pytest.mark.parametrize(
    "results",
    [
        ["The lamp should light. If it does not light continue with Circuit/System Testing."],
        ["If anything is amiss proceed to Testing."],
        ["If only P0120 is set, replace the ECM.", "If P0641 is set, refer to Reference Voltage."],
        ["If the oil is burnt then change it."],
    ],
)
def test_a_verification_leads_on_to_the_tests(read, results):
    tree = read(
        *("*Diagnostic Aids*", "  1. Spray the wire, and observe the data.", "     • If it drops out, repair it."),
        *("*Circuit/System Verification*", "  1. Probe the fuse.", *(f"     • {result}" for result in results)),
        *("*Circuit/System Testing*", *a_test("sender")),
        heading="DTC P0120",
    )
    first, answers = next(iter(exits(tree).items()))
    assert (first, tree.findings) == ("circuit-system-verification-1", [])
    assert any(text.endswith("step 1 in Circuit/System Testing") for text in answers.values())


def test_a_case_that_ends_the_test_beside_one_that_goes_on_is_asked(read):
    job = read(
        *(
            "  1. Switch the valve on.",
            "     • If it clicks, the test is over.",
            "     • If it is silent, go to step 2.",
        ),
        *("  2. Remove the valve.", "  3. Install a new one."),
    )
    assert exits(job)["1"] == {"If it clicks": "The test is over.", "If it is silent": "Go to step 2"}


def test_a_reference_to_a_heading_stays_on_its_page_when_that_has_a_namesake(imported):
    def blower(ohms):
        steps = ["  1. Check the resistor. Refer to Fan Resistor.", "  2. Check the fuse."]
        return page(*steps, "*Component Inspection*", "Do these on the bench.", "*Fan Resistor*", f"{ohms} ohms.")

    manual = imported(zipped({"1.html": blower(2), "2.html": blower(3)}), "manual.zip")
    for procedure in manual.procedures:
        assert [link for _, link, _ in references(procedure.document)] == [
            Link(procedure.document.title, "Fan Resistor")
        ]
        assert procedure.document.sections[-1].title == "Fan Resistor"


def test_only_a_page_of_nothing_but_links_is_left_out_and_that_is_said(imported):
    link = "<a href='2.html'>Starting and Charging Systems</a>"
    entries = {
        "pages/1.html": web_page("Contents", f"<button>Expand all</button>{link}{link}"),
        "pages/2.html": web_page("Wiring", f"{link}<img src='../Images/a.png'>{link}<img src='../Images/b.png'>"),
        "pages/3.html": web_page("Symptoms", f"For the engine:<br>{link}<br>{link}"),
        "pages/4.html": web_page("Wiring", f"{link}<img src='../Images/c.png'>{link}<img src='../Images/d.png'>"),
        "Images/a.png": png(),
    }
    manual = imported(zipped(entries), "manual.zip")
    assert titles(manual) == ["Wiring", "Symptoms", "Wiring (2)"]
    assert manual.remarks == ["1 of the 4 pages held nothing but links. Such a page is left out."]
    assert report.as_json(manual)["procedures"][0]["figures"] == ["Images/a.png", "Images/b.png"]
