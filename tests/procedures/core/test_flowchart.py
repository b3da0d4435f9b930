import textwrap

from procedures.core.format.exits import with_all_exits
from procedures.core.format.flowchart import MOST_STEPS_DRAWN, flowchart
from procedures.core.format.parse import parse
from tests.build import FAN_TREE, source


def chart_of(body, **path):
    return flowchart(with_all_exits(parse(source("Tree", textwrap.dedent(body))).document), **path)


def test_repairs_endings_and_gaps_get_boxes_and_only_the_way_back_is_a_loop():
    chart = chart_of(FAN_TREE)
    assert [(box.shape, box.text) for box in chart.boxes if box.shape != "step"] == [
        ("action", "Replace the fuse"),
        ("action", "Replace the motor"),
        ("gap", "The manual gives no next step"),
        ("end", "Fixed"),
    ]
    assert [(arrow.origin, arrow.target, arrow.label) for arrow in chart.arrows if arrow.loops] == [("3", "1", "No")]


def test_the_path_of_a_run_is_marked():
    chart = chart_of(FAN_TREE, taken=[("1", 1)], present="3")
    assert [box.id for box in chart.boxes if box.taken] == ["1", "1/1", "3"]


def test_an_answer_to_a_missing_step_ends_in_a_gap_and_a_variant_is_named():
    chart = chart_of("## Step 1.\nQuestion: On?\n- Yes: finish\n- No, with keyless start: go to step 9")
    shapes = {box.id: box.shape for box in chart.boxes}
    assert {arrow.label: shapes[arrow.target] for arrow in chart.arrows} == {
        "Yes": "end",
        "No with keyless start": "gap",
        "No without keyless start": "gap",
    }


def test_the_longest_chain_is_drawn_and_a_longer_one_is_not():
    steps = [f"## Step {number}. Do it\n" for number in range(1, MOST_STEPS_DRAWN + 2)]
    assert len(chart_of("".join(steps[:-1])).arrows) == MOST_STEPS_DRAWN
    assert chart_of("".join(steps)) is None
