import random

import pytest
from hypothesis import given

from procedures.core.format.identity import same_steps, says_the_same, step_ids
from procedures.core.format.ids import Ids, new_id, read_ids, write_ids
from procedures.core.format.parse import parse
from procedures.core.format.references import link_key, references
from procedures.core.format.write import write
from tests.procedures.core.documents import documents

DRAIN, BELT, PUMP = "Drain the coolant.", "Take off the drive belt.", "Lift out the water pump."
BOLTS = "Remove the bolts."


def job(*steps, title="Pump"):
    body = "".join(f"## Step {number}.\n{text}\n\n" for number, text in enumerate(steps, 1))
    return parse(f"---\ntitle: {title}\n---\n{body}").document


@pytest.mark.parametrize(
    ("old", "new", "now_at"),
    [
        ([DRAIN, BELT, PUMP], ["Raise the car.", DRAIN, BELT, PUMP], [2, 3, 4]),
        ([DRAIN, BELT, PUMP], [PUMP, DRAIN], [2, None, 1]),
        ([DRAIN, BOLTS, BELT, BOLTS, PUMP], [DRAIN, BELT, BOLTS, PUMP], [1, None, 2, 3, 4]),
        ([DRAIN, BOLTS, BOLTS, PUMP], [BELT, DRAIN, BOLTS, BOLTS, PUMP], [2, 3, 4, 5]),
        ([DRAIN, BOLTS, BOLTS, PUMP], [DRAIN, BOLTS, PUMP], [1, None, None, 3]),
        ([DRAIN, "Torque: Pump bolt, 10 Nm"], [BELT, DRAIN, "Torque: Pump bolt, 12 Nm"], [2, 3]),
        (["Torque: Pump bolt, 10 Nm", DRAIN, BELT], [DRAIN, BELT, "Torque: Pump bolt, 12 Nm"], [3, 1, 2]),
        (
            ["Torque: Bolt, 5 Nm", DRAIN, "Torque: Bolt, 9 Nm"],
            [DRAIN, "Torque: Bolt, 9 Nm", "Torque: Bolt, 7 Nm"],
            [None, 1, 2],
        ),
        (["Probe pin 1 for 5 V.", DRAIN], [DRAIN, "Probe pin 2 for 5 V."], [None, 1]),
        ([DRAIN, BELT], [DRAIN, "Clean the pulley.", "Take off the old drive belt by hand."], [1, 3]),
        ([DRAIN, "Remove the left fan shroud bolt."], [DRAIN, "Remove the right fan shroud bolt."], [1, None]),
        ([DRAIN, "Remove the fan."], [DRAIN, "Remove the belt."], [1, None]),
        (["Probe pin 1 for voltage."], ["Probe pin 3 for voltage.", "Probe pin 4 for voltage."], [None]),
        (["Probe pin 1.", "Probe pin 2."], ["Probe pin 7.", "Probe pin 1.", "Probe pin 2."], [2, 3]),
        ([BELT, "Repeat step 1 on the far side."], [DRAIN, BELT, "Repeat step 2 on the far side."], [2, 3]),
    ],
)
def test_a_step_is_found_again_or_not_at_all(old, new, now_at):
    found = same_steps(job(*old), job(*new))
    assert [int(found[key]) if key in found else None for key in job(*old).steps] == now_at


def test_the_same_words_in_two_sections_stay_apart():
    text = f"---\ntitle: Pump\n---\n# Left\n## Step 1.\n{BOLTS}\n# Right\n## Step 1.\n{BOLTS}\n"
    new = text.replace("# Right\n## Step 1.", f"# Right\n## Step 1.\n{DRAIN}\n## Step 2.")
    assert same_steps(parse(text).document, parse(new).document) == {"left-1": "left-1", "right-1": "right-2"}


def test_a_stated_id_holds_through_a_rewrite_but_not_through_a_copy_or_against_identical_words():
    old, ids = job(DRAIN, BELT), {"1": "a", "2": "b"}
    assert step_ids(job(DRAIN, "Something else."), old, ids, {"2": "b"}) == ids
    assert step_ids(job(DRAIN, PUMP, BELT), old, ids, {"2": "b", "3": "b"})["3"] == "b"
    moved_under_the_heading = step_ids(job(DRAIN, PUMP, BELT), old, ids, {"2": "b"})
    assert (moved_under_the_heading["3"], len(set(moved_under_the_heading.values()))) == ("b", 3)


@pytest.mark.parametrize("seed", range(40))
def test_no_mix_of_edits_gives_a_step_anothers_id(seed):
    draw = random.Random(seed)
    parts = [f"{side} {part}" for side in ("left", "right") for part in ("hose", "clamp", "pump", "fan", "duct")]
    texts = [f"{verb} the {part}." for verb in ("Remove", "Install") for part in parts]
    draw.shuffle(texts)
    old = list(enumerate(texts[:12], 1))
    new = [step for step in old if draw.random() > 0.2]
    for _ in range(3):
        new.insert(draw.randrange(len(new)), new.pop(draw.randrange(len(new))))
        new.insert(draw.randrange(len(new)), (None, texts.pop()))
    found = same_steps(job(*(text for _, text in old)), job(*(text for _, text in new)))
    kept = {str(was): str(now) for now, (was, _) in enumerate(new, 1) if was}
    assert {was: now for was, now in found.items() if was in kept} == kept
    # One that was replaced on the spot by a near twin may pass for a rewording. It never takes a kept step's place.
    assert len(set(found.values())) == len(found)


@given(documents)
def test_ids_are_written_into_any_text_and_read_back(document):
    text = write(document)
    read = parse(text).document
    links = {link_key(link): new_id() for _, link, _ in references(read)}
    ids = Ids(new_id(), {placed.step.line: new_id() for placed in read.placed_steps()}, links)
    assert read_ids(write_ids(text, ids)) == (text, ids)
    assert parse(write_ids(text, ids)).document == read


def test_a_links_id_is_dropped_once_another_title_is_typed_over_it():
    text = write_ids("Do [[Water pump > Removal]].", Ids(links={"water-pump": "0123456789ab"}))
    assert read_ids(text.replace("pump > Removal", "PUMP > Refit"))[1].links == {"water-pump": "0123456789ab"}
    assert read_ids(text.replace("Water pump", "Caliper")) == ("Do [[Caliper > Removal]].", Ids())


TREE = """---
title: Left fan
---
## Step 1.
Question: Runs?
- Yes: finish
- No: go to step 2
## Step 2.
Do [[Fan]].
"""


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Left fan", "Left cooling fan", True),
        ("tep 2", "tep 7", True),
        ("[[Fan]]", "[[Blower]]", True),
        ("[[Fan]]", "[[Belt]]", False),
        ("Left fan", "Right fan", False),
        ("go to step 2", "go to step 1", False),
        ("Runs?", "Runs at 12 V?", False),
    ],
)
def test_what_counts_as_saying_the_same(old, new, is_same):
    links = {"fan": "1", "blower": "1", "belt": "2"}
    assert says_the_same(parse(TREE).document, parse(TREE.replace(old, new)).document, links, links) == is_same


def test_renumbering_changes_words_that_name_a_step():
    text = TREE + "Repeat step 2.\n"
    renumbered = text.replace("## Step 2", "## Step 7").replace("go to step 2", "go to step 7")
    assert not says_the_same(parse(text).document, parse(renumbered).document, {}, {})
