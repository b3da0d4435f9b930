import pytest

from procedures.actions.vehicles import read_vehicle_name
from procedures.refusals import Refused
from tests import build
from tests.racing import at_once


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("2003 Pontiac Vibe", (2003, "Pontiac", "Vibe")),
        (" Pontiac  Vibe, 2003", (2003, "Pontiac", "Vibe")),
        ("Peugeot 2008", (None, "Peugeot", "2008")),
        ("2015 Peugeot 2008", (2015, "Peugeot", "2008")),
        ("2010 Land Rover Defender 110", (2010, "Land Rover", "Defender 110")),
        ("2010 Mercedes-Benz C300", (2010, "Mercedes-Benz", "C300")),
    ],
)
def test_a_vehicles_name_gives_its_year_make_and_model(typed, read):
    vehicle = read_vehicle_name(typed)
    assert (vehicle.year, vehicle.make, vehicle.model) == read


@pytest.mark.parametrize("typed", ["", "2003", "Vibe", "2003-2008 Pontiac Vibe", "Acme \udcff1"])
def test_a_name_that_is_not_one_vehicle_is_refused(typed):
    with pytest.raises(Refused, match="2003 Pontiac Vibe"):
        read_vehicle_name(typed)


def test_a_name_that_is_too_long_is_refused_with_the_limit():
    with pytest.raises(Refused, match="its model 120"):
        read_vehicle_name("Acme " + "x" * 121)


def test_case_and_punctuation_do_not_tell_vehicles_apart_but_the_year_does(db):
    assert build.vehicle("2004 Acme X-Run") == build.vehicle("ACME x run 2004") != build.vehicle("2005 Acme X-Run")


def test_a_vehicle_that_several_people_add_at_once_is_added_once(transactional_db):
    assert len(set(at_once([build.vehicle] * 4))) == 1
