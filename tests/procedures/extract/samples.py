"""Short manuals about an imaginary car, one in each layout, with the damage that real ones have."""

from tests.procedures.extract.making import web_page

STEP_TABLE = """\
Washer Pump Silent
| Step | Action | Value(s) | Yes | No |
|---|---|---|---|---|
| DEFINITION: No sound comes from the pump. | ||||
| 1 | Press the stalk. Does the pump hum? | - | Go to Nozzle Cleaning in Body Systems | Go to Step 2 |
| 2 | Probe the pump feed. Is the reading at least the value shown? | 11 V | Go to the next step | Go to Step 4 |
| 3 | Replace the pump. Refer to Washer Pump Replacement . Did you complete the replacement? | - | Go to Step 5 | - |
| 4 | Look at the fuse. Is it blown? | - | Replace the fuse, then go to Step 5. | |
| 5 | Try the washer again. Does the fault still occur? | - | System OK |
Washer Pump Silent
Washer Pump
The pump sits in the foot of the bottle and is fed through the stalk at 20°C (68°F).
"""

NESTED_IFS = """\
< Back | Contents | Next >

DTC B1200-B1202: SEAT HEATER CIRCUIT

DTC Descriptors

DTC B1200

Seat Heater Circuit Open

Action Taken When the DTC Sets The lamp blinks. Diagnostic Aids

Both mats should read within 5°C (41°F) of each other.

Circuit/System Verification

1. Verify the mat gets warm.

If the mat stays cold

Refer to Circuit/System Testing.

If the mat gets warm

2. All OK.

Circuit/System Testing

1. Test for less than 3 Ω between the mat plug and the floor.

If 3 Ω or greater

1. Unplug the seat module.

2. Test for less than 1 V between the feed and the floor. If 1 V or greater, repair the feed. If less than 1 V

3. Test for less than 2 Ω in the return wire.

If 2 Ω or greater, repair the wire. If less than 2 Ω replace the module

If less than 3 Ω

NOTE: Let the mat cool first.

2. Verify the mat sensor is between 10 - 30°C (50 -

86°F).

If 40°C (104°F) or greater

Refer to Seat Sensor Check.

If between 10 - 30°C (50 - 86°F)

3. Replace the mat.

SEAT SENSOR CHECK

SEAT MAT REPLACEMENT

Special Tools

BO-10101 Hog Ring Pliers Equivalent regional tools: Special Tools Removal Procedure

1. Remove Seat Cover Replacement

Fig. 1: Mat And Clips Courtesy of ACME MOTORS

2. Remove Mat Clip (1) and DISCARD

Installation Procedure

CAUTION: Keep the wire off the runner.

1. Install Frame Bolt (2) and tighten 20 N.m (15 lb ft)

2. To finish:

1. Fit the trim with GE-20202.

2. Slide the seat back.
"""


def _indented(depth, marker, text):
    return f"<span class='indent-{depth}'>&#09;</span>{marker}<span class='indent-{depth + 3}'>&#09;</span>{text}<br>"


FAILING_IFS = web_page(
    "B1300",
    "<b>DTC B1300 or B1301</b><br><b>Circuit/System Testing</b><br>"
    + _indented(2, "1.", "Horn unplugged, test for less than 4 ohms between the black wire and the frame.")
    + _indented(5, "&bull;", "If above the limit, test the black wire. If the wire tests normal, replace the relay.")
    + _indented(2, "2.", "Verify the relay clicks.")
    + _indented(5, "&bull;", "If it is silent, refer to Relay Check  (<a href='2.html'>Testing and Inspection</a>) .")
    + _indented(2, "3.", "Replace the horn."),
    "A L L  Diagnostic Trouble Codes ( DTC )",
)

RUNNING_SEQUENCE = web_page(
    "DTC Troubleshooting",
    "<b>DTC P0520: Oil Switch Circuit</b><br><b>DTC P0521: Oil Switch Range</b><br>"
    + _indented(2, "1.", "Start the engine.")
    + _indented(2, "2.", "Watch the oil lamp.")
    + "Does it stay lit?<br><b>YES</b> - Repair the short, then go to step 4.<br><b>NO</b> - Go to step 3.<br>"
    + "<img src='../images/plug.png'>"
    + _indented(2, "3.", "Replace the switch.")
    + _indented(2, "4.", "Read the codes again.")
    + "Is the code back?<br><b>YES</b> - Clean the plug. If the switch is new, go to step 1.<br>"
    + "<b>NO</b> - Troubleshooting is complete.",
)

QUESTION_STEPS = """\
Inspection Procedure 7: The mirror does not fold.

PROBABLE CAUSES

Seized mirror motor

DIAGNOSIS PROCEDURE

STEP 1. Measure at the mirror plug.

Voltage between the red wire and earth.

OK: System voltage

Q. Is the reading right?

\tGo to Step 2 <Vehicles without memory>.

\tGo to Step 3 <Vehicles with memory>.

\tRepair the red wire.

STEP 2. Try another switch.

Q. Does the mirror fold?

\tReplace the switch.

\tNO <Vehicles with heater> : Replace the heated mirror.

\tNO <Vehicles without heater> : Replace the plain mirror.

STEP 3. Reset the memory.

Q. Does the mirror fold?

\tReplace the memory unit.
"""

PRINTED_PAGES = """\
Page 12 of 90
WW-12
< COMPONENT DIAGNOSIS >[REAR]
WIPER MOTOR
WA RN ING:
• Keep fingers clear of the linkage, which can start at any mo-
ment and cause dama ge.
3.CHECK WIPER FEED
1. Unplug the motor.
2. Check voltage between terminal 1 and ground.
Is the reading normal?
YES >> GO TO 4.
NO >> Repair the feed. Refer to PG-7, "
Fuse Box".
4.CHECK WIPER GROUND
lLook for rust at the stud.
OK or NG
OK >> GO TO 6.
NG >> GO TO 5.
1 - Ground : Battery voltage
ABCD0001ZZ
Revision: May 2011
Page 13 of 90
WIPER MOTORWW-13
< COMPONENT DIAGNOSIS >
C
D
E
F G
H
I
J
WW
5 .CHECK WIPER SWITCH
Page 40 of 90
WW-40
< FUNCTION DIAGNOSIS >
SELF-DIAGNOSIS
Wiper Code ChartINFOID:0000000000000001
Code No. Reference page
03 Park switch openWW-12, "
Wiper Motor"04 Park switch shorted
11 Motor stalled
"""

TORQUE_LIST = web_page(
    "Axle Torques",
    "<br>".join(
        row.replace("|", "<span class='indent-right-align'>&#09;</span>")
        for row in (
            "Bracket Bolt|20 Nm (15 lb ft.)",
            "Cover Shield",
            "Nut|10 Nm (89 lb in.)",
            "Axle Bolt|12 Nm (106 lb in.)",
            "Drain Plug|30 Nm (22 lb ft.)",
            "Hub Nut",
            "First Pass|100 Nm (74 lb ft.)",
            "Second Pass|Loosen fully",
            "Final Pass|60&deg;",
            "Sensor Bolt|8 Nm (71 lb in.)",
        )
    ),
)

TEXTS = [STEP_TABLE, NESTED_IFS, QUESTION_STEPS, PRINTED_PAGES]
PAGES = [FAILING_IFS, RUNNING_SEQUENCE, TORQUE_LIST]
