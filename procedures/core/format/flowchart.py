"""A procedure as boxes and arrows. The browser lays them out."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from procedures.core.format.document import Branch, Document, Finish, PlacedStep, ToProcedure
from procedures.core.format.plain import NO_NEXT_STEP, branch_text, opening_sentence
from procedures.core.format.references import without_brackets

MOST_STEPS_DRAWN = 300
# When more arrows than this meet at one step, each ends in a small "go to" box instead of crossing the chart.
MOST_ARROWS_IN = 4


@dataclass(frozen=True)
class Box:
    """`step` is the key of the step that a tap on it leads to."""

    id: str
    shape: str
    label: str
    text: str
    step: str
    taken: bool = False


@dataclass(frozen=True)
class Arrow:
    origin: str
    target: str
    label: str = ""
    loops: bool = False
    taken: bool = False


@dataclass
class Flowchart:
    boxes: list[Box] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)


def flowchart(document: Document, taken: Collection[tuple[str, int]] = (), present: str = "") -> Flowchart | None:
    """`document` has every exit spelled out. `taken` holds the step key and branch of each answer given."""
    if not 0 < len(document.steps) <= MOST_STEPS_DRAWN:
        return None
    chart, visited = Flowchart(), {key for key, _ in taken} | {present}
    onward = {
        key: [document.step_reached(one, way) for way in one.step.branches] for key, one in document.steps.items()
    }
    loops = _loops({key: [step.key for step in steps if step] for key, steps in onward.items()})
    arrows_in = Counter(step.key for steps in onward.values() for step in steps if step)
    for key, placed in document.steps.items():
        step = placed.step
        # Yes and No mean nothing without their question.
        said = dict.fromkeys(filter(None, [opening_sentence(step), without_brackets(step.question)]))
        text = "\n".join(said)
        name = placed.name if chart.boxes else f"START · {placed.name}"
        chart.boxes.append(Box(key, "present" if key == present else "step", name, text, key, key in visited))
        for index, (branch, following) in enumerate(zip(step.branches, onward[key], strict=True)):
            is_taken, is_loop = (key, index) in taken, bool(following and (key, following.key) in loops)
            # The step printed just above keeps its arrow, so that the meeting point stays part of the chart.
            is_far = (
                following and arrows_in[following.key] > MOST_ARROWS_IN and following != document.step_after(placed)
            )
            joined = following if is_loop or not is_far else None
            label = " ".join(filter(None, [branch.label, str(branch.when or "")]))
            origin = key
            if box := _outcome_box(f"{key}/{index}", placed, branch, following, joined is not None, is_taken):
                chart.boxes.append(box)
                chart.arrows.append(Arrow(key, box.id, label, taken=is_taken))
                origin, label = box.id, ""
            if joined:
                chart.arrows.append(Arrow(origin, joined.key, label, is_loop, is_taken))
    return chart


def _outcome_box(
    box_id: str, placed: PlacedStep, branch: Branch, following: PlacedStep | None, is_joined: bool, taken: bool
) -> Box | None:
    action = without_brackets(branch.action)
    if is_joined:
        return Box(box_id, "action", "", action, placed.key, taken) if action else None
    if following:
        text = f"{action} → {following.name}".strip()
        return Box(box_id, "action" if action else "jump", "", text, following.key, taken)
    if isinstance(branch.target, Finish | ToProcedure):
        return Box(box_id, "end", "", branch_text(branch) or "End", placed.key, taken)
    return Box(box_id, "gap", "", f"{action} {NO_NEXT_STEP}".strip(), placed.key, taken)


def _loops(onward: dict[str, list[str]]) -> set[tuple[str, str]]:
    """The arrows that lead back to a step on the way to their own."""
    loops: set[tuple[str, str]] = set()
    seen: set[str] = set()

    def visit(key: str, way: frozenset[str]) -> None:
        seen.add(key)
        for following in onward[key]:
            if following in way:
                loops.add((key, following))
            elif following not in seen:
                visit(following, way | {following})

    for start in onward:
        if start not in seen:
            visit(start, frozenset([start]))
    return loops
