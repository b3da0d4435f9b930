"""Search stops once it has enough matches. What was meant must be among them, even if it was published last."""

import pytest
from django.db import connection

from portal.bay.suggestions import matching_procedures
from procedures.actions.publish import Publication, publish
from procedures.models import Procedure
from procedures.search.query import MOST_WORDS
from procedures.search.results import search
from tests import build

pytestmark = pytest.mark.django_db

LIMIT = 4
CROWD = """
    Tool: J-1234, Puller
    ## Step 1. Remove the water pump
    The water pump sets P0480 if its bolt is loose.
    Torque: Water pump pulley shield bolt, 9 Nm
    Torque: Water pump cover bolt, 8 Nm
"""


def crowd(pages=4 * LIMIT, into=None):
    manual = into or build.manual()
    texts = [build.source(f"Water pump pulley shield {number}", CROWD) for number in range(pages)]
    publish([Publication(Procedure(manual=manual, position=1), text) for text in texts], reason="Crowd", author=None)


@pytest.mark.parametrize("is_for_one_vehicle", [True, False])
def test_the_closest_title_figure_code_and_tool_are_found_behind_a_crowd(is_for_one_vehicle):
    crowd()
    build.procedure("Water pump", "## Step 1. Fit it\nTorque: Water pump bolt, 25 Nm")
    build.procedure("Pulley replacement", "Lift it off.")
    build.procedure("Fan relay", codes="P0480")
    meant = {
        "pump water": "Water pump",
        "coolant pump": "Water pump",
        "pulley": "Pulley replacement",
        "water pump bolt torque": "Water pump bolt",
        "p0480": "Fan relay",
        "j1234": "J-1234 Puller",
    }
    vehicles = [build.vehicle()] if is_for_one_vehicle else None
    assert {typed: search(typed, vehicles, LIMIT).results[0].title for typed in meant} == meant


def test_another_vehicles_crowd_takes_no_room():
    crowd(into=build.manual("2011 Other Van"))
    build.procedure("Belts", "Slacken the water pump.")
    assert [result.title for result in search("water pump", [build.vehicle()], LIMIT).results] == ["Belts"]


def test_a_word_in_the_last_of_many_manuals_is_found():
    for number in range(45):
        manual = build.manual(title=f"Volume {number}")
    build.procedure("Belts", "Slacken the idler.", into=manual)
    assert [result.snippet for result in search("idler", None).results] == ["Slacken the idler."]


def test_the_closest_title_in_the_last_of_many_manuals_is_found_behind_a_crowd_in_the_first():
    crowd()
    for number in range(45):
        manual = build.manual(title=f"Volume {number}")
    build.procedure("Water pump", "## Step 1. Fit it\nTorque: Water pump bolt, 25 Nm", into=manual)
    first = [search(typed, None, LIMIT).results[0].title for typed in ("pump water", "water pump bolt torque")]
    assert first == ["Water pump", "Water pump bolt"]


@pytest.mark.parametrize("count", range(1, MOST_WORDS + 1))
def test_every_word_must_match_however_many_there_are(count):
    typed = ["hose", "clip", "seal", "belt", "horn", "lamp", "seat", "door", "lock", "idler"][-count:]
    build.procedure("Whole", " ".join(typed))
    for number, left_out in enumerate(typed):
        build.procedure(f"Short {number}", " ".join(word for word in typed if word != left_out))
    assert [result.title for result in search(" ".join(typed), [build.vehicle()]).results] == ["Whole"]


def test_a_concern_offers_the_tree_with_all_its_words_behind_a_crowd(monkeypatch):
    monkeypatch.setattr("portal.bay.suggestions.MOST_PAGES_A_WORD", LIMIT)
    crowd()
    meant = build.procedure("Pulley squeals")
    assert matching_procedures(build.vehicle(), "The pulley squeals")[0] == meant


def test_a_code_without_a_digit_finds_its_own_page():
    build.procedure("Chart", "Code: EE, The memory is blank")
    assert "/codes/EE/" in search("ee", None).results[1].url


@pytest.mark.parametrize("typed", ["pulley", "shield bolt torque", "p0480", "j1234"])
def test_more_results_take_no_more_queries(technician, typed):
    def queries():
        made = []
        with connection.execute_wrapper(lambda execute, sql, *rest: made.append(sql) or execute(sql, *rest)):
            reply = technician.get("/search/", {"q": typed})
        return len(made), reply.text.count("/procedures/")

    crowd(1)
    few_queries, few_results = queries()
    for name in ("2011 Other Van", "2012 Third Truck"):
        crowd(5, into=build.manual(name))
    many_queries, many_results = queries()
    assert many_results > few_results
    assert many_queries <= few_queries <= 14


def test_a_full_page_offers_more_and_then_asks_for_a_narrower_search(technician, monkeypatch):
    monkeypatch.setattr("portal.reports.search.WHEN_ASKED_FOR_MORE", 18)
    crowd(20)
    first, more = (technician.get(f"/search/?q=pulley{flag}").text for flag in ("", "&more=1"))
    assert (first.count("/procedures/"), "?q=pulley&amp;more=1" in first) == (15, True)
    assert (more.count("/procedures/"), "narrow the search" in more) == (18, True)
