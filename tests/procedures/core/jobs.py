"""A few procedures that call each other, for the run engine."""

from dataclasses import replace
from functools import reduce

from procedures.core.engine.frames import opening_frame
from procedures.core.engine.moves import Answer, Enter
from procedures.core.engine.walk import Walk
from procedures.core.format.exits import with_all_exits
from tests.procedures.core.documents import document


def titled(title, body):
    return replace(with_all_exits(document(body)), title=title)


COVER = titled(
    "Cover",
    """
    # Removal Procedure
    ## Step 1. Undo the bolts
    ## Step 2. Lift it off
    # Installation Procedure
    ## Step 1. Set it on
    ## Step 2. Bolt it down
    Torque: Cover bolt, 30 N·m, then 90°
    """,
)
VALVE = titled(
    "Valve",
    """
    ## Step 1. Uncover it
    Do [[Cover > Removal]].
    ## Step 2. Swap it
    Torque: Valve nut, 8 N·m
    ## Step 3. Cover it
    Do [[Cover > Installation]].
    ## Step 4. Wipe up
    """,
)
NOISE = titled(
    "Noise",
    """
    ## Step 1. Listen
    Question: Does it tick?
    - Yes: go to step 2
    - No: go to [[Valve]]
    ## Step 2. Replace the valve
    Do [[Valve]].
    ## Step 3. Listen again
    Question: Is it quiet?
    - Yes: finish "Fixed"
    - No: go to step 1
    - Worse: not in the manual
    """,
)
LIBRARY = [COVER, VALVE, NOISE]
DONE = YES = Answer(0)
NO = Answer(1)


def into(called, section=""):
    return Enter(called, LIBRARY.index(called) + 1 if called in LIBRARY else 99, section)


def open_call(caller, link):
    return next((opening_frame(one, section=link.section) for one in LIBRARY if one.title == link.title), None)


def where(walk):
    return [f"{frame.document.title} {frame.placed.key}" for frame in walk.stack]


def replay(document, log):
    return reduce(Walk.apply, log, Walk(document))
