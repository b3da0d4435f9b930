"""Which step of a newer revision to compare with each step of a run, to see whether its values have changed.

Steps' ids would not do. They follow identical words, so two steps that swap their torques would pass as only moved.
"""

import re
from difflib import SequenceMatcher

from procedures.core.format.document import Document, PlacedStep
from procedures.core.format.plain import step_text

LEAST_SHARED_WORDS = 0.5
MOST_PAIRS_COMPARED = 10_000

_Words = tuple[str, ...]


def match_steps(old: Document, new: Document) -> dict[str, PlacedStep]:
    """By the old step's key. Numbers play no part, since they are what a correction changes."""
    before, after = ({key: _words(placed) for key, placed in one.steps.items()} for one in (old, new))
    old_keys, new_keys = list(before), list(after)
    blocks = SequenceMatcher(None, list(before.values()), list(after.values())).get_matching_blocks()
    matched = {old_keys[a + offset]: new_keys[b + offset] for a, b, size in blocks for offset in range(size)}
    taken = set(matched.values())
    lost, found = [key for key in before if key not in matched], [key for key in after if key not in taken]
    is_few = len(lost) * len(found) <= MOST_PAIRS_COMPARED
    pairs = [(one, other) for one in lost for other in (found if is_few else [one]) if other in after]
    scored = [(_shared(before[one], after[other]), one == other, one, other) for one, other in pairs]
    for score, _, one, other in sorted(scored, key=lambda pair: pair[:2], reverse=True):
        if score >= LEAST_SHARED_WORDS and one not in matched and other not in taken:
            matched[one] = other
            taken.add(other)
    return {one: new.steps[other] for one, other in matched.items()}


def _words(placed: PlacedStep) -> _Words:
    return tuple(re.findall(r"[^\W\d_]+", f"{placed.section.title} {step_text(placed.step)}".casefold()))


def _shared(one: _Words, other: _Words) -> float:
    return 2 * len({*one} & {*other}) / max(len({*one}) + len({*other}), 1)
