import pytest

from portal.reports.models import Mark, Tally
from portal.reports.rollups import catch_up, rebuild
from portal.shop.models import Recount
from tests.portal.reports import visits
from tests.portal.reports.visits import car, repair
from tests.racing import at_once


def monthly(mark):
    return sum(Tally.objects.filter(span="month", mark=mark).values_list("orders", flat=True))


@pytest.mark.django_db(transaction=True)
def test_counting_rebuilding_and_judging_at_once_count_each_order_once():
    tree, one = visits.fan_tree(), car()
    first, later, _ = (repair(one, f"2025-01-0{day}", tree) for day in (1, 2, 3))
    at_once([lambda: catch_up(size=1), lambda: catch_up(size=2), rebuild, lambda: visits.confirm(first, later)])
    assert not Recount.objects.exists()
    assert [monthly(mark) for mark in (Mark.CLOSED, Mark.CAME_BACK, Mark.FIRST_ATTEMPT)] == [3, 1, 2]


def test_a_bounded_catch_up_takes_the_newest_first_and_says_that_more_remain(tree):
    visits.imported(car(), "2024-01-01", "Tyres")
    repair(car(), "2025-01-01", tree)
    assert not catch_up(1, size=1)
    assert (monthly(Mark.REPAIR), monthly(Mark.IMPORTED)) == (1, 0)
    assert catch_up(1, size=1)
