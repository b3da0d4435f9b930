import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from tests import build

RULES = """
    > WARNING: The fan can start by itself.

    # Fan
    | If coolant temperature | If A/C | Then fan |
    |---|---|---|
    | 95°C or more | Any | Fast <b> |
    | Less than 80°C | On | Slow |

    # Running
    | Condition | Must be |
    |---|---|
    | Code P0117 | Not set |
    | Intake air temperature | Warmer than -7°C |
"""


def address(procedure, vehicle=build.VEHICLE):
    return reverse("rules", args=[build.vehicle(vehicle).slug, procedure.pk])


@pytest.fixture
def panel(technician):
    url = address(build.procedure("Fan control", RULES))
    return lambda query: LexborHTMLParser(technician.get(url, query).text)


def words(page, selector):
    return " ".join(page.css_first(selector).text(separator=" ").split())


@pytest.mark.parametrize(
    ("coolant", "expected"),
    [
        ("95", "Expected Fan Fast <b>"),
        ("85", "The manual does not say."),
        ("70", "More values are needed: A/C."),
        ("12 V", 'Coolant temperature: "12 V" measures voltage'),
    ],
)
def test_the_panel_works_a_table_and_keeps_what_was_typed(panel, coolant, expected):
    page = panel({"fan.coolant-temperature": coolant})
    assert words(page, "#result-fan").startswith(expected)
    assert page.css_first("[name='fan.coolant-temperature']").attributes["value"] == coolant
    assert "start by itself" in words(page, ".notice.warning")


def test_a_scan_fills_the_inputs_and_typing_overrules_it(panel):
    scan = {"frame": "ECT: 205 °F\nIAT: 20 °C\nRPM: 800", "codes": "P0480"}
    page = panel(scan)
    assert "3 values were filled from the scan" in words(page, "main")
    assert "From the scan (ECT): 205 °F" in words(page, "#rules-fan")
    assert "Fast" in words(page, "#result-fan")
    assert words(page, "#result-running").startswith("Every condition is met.")
    assert "not met" in words(panel(scan | {"running.intake-air-temperature": "-7"}), "#result-running")


def test_a_frame_that_fills_nothing_or_is_too_long_says_so(panel):
    assert "Nothing was filled" in words(panel({"frame": "ECT: 96"}), "main")
    assert "at most 6,000" in words(panel({"frame": "x" * 6001}), "main [role=alert]")


def test_the_panel_is_read_only_private_and_for_the_procedures_own_vehicle(technician, client):
    procedure = build.procedure()
    assert "has no operating rules" in technician.get(address(procedure)).text
    assert technician.post(address(procedure)).status_code == 405
    assert technician.get(address(procedure, "2011 Other Car")).status_code == 404
    assert client.get(address(procedure)).status_code == 302
