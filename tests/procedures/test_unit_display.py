import html
import re
from decimal import Decimal

import pytest
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st

from procedures.core.measures.conversions import torque_in
from procedures.rendering.units import torque_pass, with_conversions


def read(shown):
    return html.unescape(strip_tags(shown))


def added(text, system):
    return re.findall(r"≈ ([^<]*(?:<span[^>]*>[^<]*)?)", with_conversions(text, system))


@pytest.mark.parametrize(
    ("text", "system", "conversions"),
    [
        ("The thermostat opens at about 100°C.", "us", ["212 °F"]),
        ("Warmer than 185°F", "metric", ["85 °C"]),
        ("The reading rises to 80°C.", "us", ["176 °F"]),
        ("Keep the coolant within 80 - 90°C.", "us", ["176 to 194 °F"]),
        ("It reads from -40 to 150°C.", "us", ["-40 to 302 °F"]),
        ("If the reading is different, heat it to 80°C.", "us", ["176 °F"]),
        ("Falls by 10°C or more", "us", ["18 °F"]),
        ("It may first rise by 3 - 5°C.", "us", ["5 to 9 °F"]),
        ("They should agree within 5°C.", "us", ["9 °F"]),
        ("It should drop by\nat least 10\n°C.", "us", ["18 °F"]),
        ("Two readings 36°F apart", "metric", ["20 °C"]),
        ("The inlet is 10°C warmer than the outlet.", "us", ["18 °F"]),
        ("The cap holds 100 kPa.", "us", ["14.5 psi"]),
        ("Fill with 7.1 L (6-1/4 Imp qt).", "us", ["7.5 US qt"]),
        ("The gap is 0.25 mm.", "us", ["0.0098 in"]),
    ],
)
def test_a_figure_is_converted_as_what_it_is(text, system, conversions):
    assert added(text, system) == conversions


@pytest.mark.parametrize(
    "text",
    [
        "More than 20°C",
        "Difference between the two sensors at start-up, either way: more than 20°C",
        "The vent should be 15°C below ambient.",
        "Allow 2°C of error.",
        "Use a 10 mm socket on the 1.8 L engine.",
        "It opens at 82°C (179°F).",
        "It opens at 82°C\n(179°F).",
        "Tighten to 25 N·m (9.5 kgf·m).",
        "Less than 2 ohms at 12 V",
    ],
)
def test_nothing_is_added_where_it_is_needless_or_would_be_a_guess(text):
    assert added(text, "us") == []


@pytest.mark.parametrize(
    ("printed", "system", "shown"),
    [
        ("25 N·m", "metric", "25 N·m"),
        ("25 N·m", "us", "≈ 18.4 foot-pounds printed: 25 N·m"),
        ("10 N·m", "us", "≈ 88.5 inch-pounds printed: 10 N·m"),
        ("10 N·m (89 lb in)", "us", "89 inch-pounds printed: 10 N·m (89 lb in)"),
        ("89 lb-in", "metric", "≈ 10.1 N·m printed: 89 lb-in"),
        ("89 lb-ft", "metric", "≈ 121 N·m printed: 89 lb-ft"),
        ("7.8 - 11.8 N·m", "us", "≈ 69 to 104 inch-pounds printed: 7.8 - 11.8 N·m"),
        ("35 ± 6 Nm", "metric", "29 to 41 N·m printed: 35 ± 6 Nm"),
        ("< 20 Nm", "metric", "< 20 Nm"),
        ("30 Nm + 90°", "us", "30 Nm ≈ 22.1 foot-pounds + 90°"),
        ("10 N·m (89 lb ft)", "us", "10 N·m (89 lb ft) These values disagree"),
        ("10 N·m (89 lb ft)", "metric", "10 N·m (89 lb ft) These values disagree"),
    ],
)
def test_a_torque_leads_with_the_readers_unit_unless_that_would_say_less(printed, system, shown):
    assert read(torque_pass(printed, system)) == shown


def test_inch_pounds_stand_out_in_prose_and_foot_pounds_do_not():
    shown = with_conversions("First 89 lb-in, then 18 lb-ft", "us")
    assert shown == 'First <span class="inch-pounds">89 lb-in</span>, then 18 lb-ft'


NEWTON_METRES = {"N·m": 1, "lb-ft": 1.35582, "lb-in": 0.112985, "kgf·m": 9.80665}
SYSTEMS = st.sampled_from(["metric", "us"])


@given(st.decimals("0.5", "900", places=1), st.sampled_from(sorted(NEWTON_METRES)), SYSTEMS)
def test_a_converted_torque_is_the_same_torque(figure, unit, system):
    shown = torque_in(f"{figure} {unit}", system)
    converted = float(Decimal(shown.figure)) * NEWTON_METRES[shown.unit.symbol]
    assert converted == pytest.approx(float(figure) * NEWTON_METRES[unit], rel=0.006)


PIECES = ["25", "0", "7.8", "999999999", " - ", "±", " ", "\n", "(", ")", "N·m", "lb in", "°C", "°F", "kPa", "<b>", "&"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), SYSTEMS)
def test_what_was_printed_always_stays_and_stays_text(text, system):
    shown = with_conversions(text, system)
    assert read(re.sub(r' <span class="converted">[^<]*(?:<span[^>]*>[^<]*</span>)?</span>', "", shown)) == text
    assert text in re.sub(r" ≈ \S+ (?:to \S+ )?(?:°[CF]|psi|N·m|\w+-pounds)", "", read(torque_pass(text, system)))
