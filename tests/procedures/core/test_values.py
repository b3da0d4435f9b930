import pytest

from procedures.core.measures.values import amounts, torque_values


def said(values):
    return [(value.stage, str(value.low), str(value.high), value.unit, value.applies_to) for value in values]


@pytest.mark.parametrize(
    ("passes", "values"),
    [
        (["30 N·m (22 lb-ft)", "90°"], [(1, "30", "30", "N·m", ""), (2, "90", "90", "°", "")]),
        (["20 - 25 Nm, new bolts"], [(1, "20", "25", "N·m", "new bolts")]),
        (["40 Nm", "back off", "15 lb-ft"], [(1, "40", "40", "N·m", ""), (3, "15", "15", "lb-ft", "")]),
        (["30 N·m (52 lb-ft)"], []),
        (["25 - 20 N·m"], []),
        (["M8 25 Nm, M10 50 Nm"], []),
    ],
)
def test_a_torques_passes_as_values(passes, values):
    assert said(torque_values(passes)) == values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Cooling system, 7.1 L (6-1/4 Imp qt)", [(0, "7.1", "7.1", "L", "")]),
        (
            "Coolant, 12 L with heater; 10 L without",
            [(0, "12", "12", "L", "with heater"), (0, "10", "10", "L", "without")],
        ),
        ("Oil, 3.6 L engine 5,7 L", [(0, "5.7", "5.7", "L", "3.6 L engine")]),
        ("Oil, 3.6L 5.7 L", []),
        ("Coolant, 7.1 L (2 US qt)", []),
        ("Coolant and water, 50/50", []),
    ],
)
def test_a_capacitys_amounts(text, values):
    assert said(amounts(text)) == values
