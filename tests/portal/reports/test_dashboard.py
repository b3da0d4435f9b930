"""Every expected figure here was worked out on paper from the table in `history`."""

from datetime import date, timedelta
from types import SimpleNamespace

import pytest

from portal.reports.metrics import Dashboard
from portal.reports.models import Tally
from portal.reports.periods import Period, preset_period
from portal.reports.plots import show_percent
from portal.reports.rollups import catch_up, rebuild
from portal.shop import clock
from portal.shop.actions import edit_order, void_order
from portal.shop.models import Recount
from procedures.edits import Edit
from tests import build
from tests.portal.bay.screens import words
from tests.portal.reports import visits
from tests.portal.reports.visits import FUSE, MOTOR, arrive, car, close, listed, numbers, page, repair, rows, text

QUARTER = "/dashboard/?since=2025-01-01&until=2025-03-31"


@pytest.fixture
def history(db):
    """
        closed  shop   by   codes        work                                    fault found after
    a   Jan 10  first  ann  P0480        fuse, verified; came back as b          10 min
    b   Feb 2   first  bob  P0480        motor, verified                         2 x 20 = 40 min
    c   Jan 31  first  ann  P0480 P0597  motor, verified; d was dismissed        2 x 7 = 14 min
    d   Feb 20  first  ann  P0597        a thermostat, with no run
    e   Mar 1   north  bob               fuse, unverified                        300 min
    f   Mar 15  north  bob               fuse called for, and declined           25 min
    g   Mar 31  first  ann               advice only
    h   Feb 14  first       P0300        imported, with a part
    Not in the quarter's figures: one closed on April 1, one void, and one still open.
    """
    tree, north, one, two = visits.fan_tree(), build.shop(name="North", currency="CAD"), car(), car()
    build.shop()
    a = repair(one, "2025-01-10", tree, FUSE, minutes_a_step=10, codes="P0480", by="ann")
    b = repair(one, "2025-02-02", tree, MOTOR, minutes_a_step=20, codes="P0480", by="bob")
    c = repair(two, "2025-01-31", tree, MOTOR, minutes_a_step=7, codes="P0480 P0597", by="ann")
    d = arrive(two, "2025-02-20", codes="P0597", by="ann")
    visits.fit(d, "Thermostat")
    close(d)
    e = repair(car(), "2025-03-01", tree, FUSE, "unverified", minutes_a_step=300, by="bob", shop=north)
    f = repair(car(), "2025-03-15", tree, ["No"], "declined", minutes_a_step=25, by="bob", shop=north)
    g = close(arrive(car(), "2025-03-31", by="ann"))
    h = visits.imported(car(), "2025-02-14", "Misfire, p0300. Replaced coil")
    repair(car(), "2025-04-01", tree, codes="P0480")
    void_order(repair(car(), "2025-02-10", tree, codes="P0480"), build.user("manager"), "Entered twice")
    arrive(car(), "2025-03-10", codes="P0480")
    visits.confirm(a, b)
    visits.confirm(c, d, is_comeback=False)
    return SimpleNamespace(a=a, b=b, c=c, d=d, e=e, f=f, g=g, h=h, north=north)


def tiles(client, url):
    return {words(tile.css_first("span")): tile for tile in page(client, url).css(".tiles a")}


def shown(client, url):
    return [words(tile.css_first("strong")) for tile in tiles(client, url).values()]


def test_the_figures_are_those_worked_out_by_hand_and_each_opens_its_orders(manager, history):
    a, b, c, d, e, f, g, h, north = vars(history).values()
    expected = {
        "Orders closed": ("8", numbers(a, b, c, d, e, f, g, h)),
        # First attempts are a, c, d and e: b is a second try, f and g repaired nothing, h is imported. Only a failed.
        "First-time fix rate": ("75%", numbers(c, d, e)),
        "Comebacks": ("1", numbers(a)),
        # The middle one of 10, 14, 25, 40 and 300.
        "Time to diagnose": ("25 min", numbers(a, b, c, e, f)),
        # Of a, b, c, d and e.
        "Parts without a test": ("1", numbers(d)),
    }
    found = tiles(manager, QUARTER)
    for name, (figure, behind) in expected.items():
        assert words(found[name].css_first("strong")) == figure
        assert listed(manager, found[name].attributes["href"]) == behind
    assert "of 5 orders with parts" in words(found["Parts without a test"])
    # e held; f was declined; the median is half way from 25 to 300, which is 162.5.
    assert shown(manager, f"{QUARTER}&shop={north.pk}") == ["2", "100%", "0", "2 h 43 min", "0"]
    # Part of January, all of February, part of March: b, c, d, e and h. Of 14, 40 and 300 the middle is 40.
    assert shown(manager, "/dashboard/?since=2025-01-11&until=2025-03-14") == ["5", "100%", "0", "40 min", "1"]
    # Drawn by the day: c and b, with 14 and 40.
    assert shown(manager, "/dashboard/?since=2025-01-31&until=2025-02-02") == ["2", "100%", "0", "27 min", "0"]


def test_the_tables_are_those_worked_out_by_hand(manager, history):
    def table(name):
        return [list(row.values()) for row in rows(manager, f"{QUARTER}&csv={name}")]

    assert table("codes") == [["P0480", "3"], ["P0597", "2"], ["P0300", "1"]]
    assert [count for _, count in table("times")] == ["2", "1", "1", "0", "0", "1"]
    # Closed, imported, first attempts, fixed, rate, comebacks, diagnosed, with parts, untested; then the median.
    assert table("technicians") == [
        ["Test ann", "4", "0", "3", "2", "66.7", "1", "2", "3", "1", "12.0"],
        ["Test bob", "3", "0", "1", "1", "100.0", "0", "3", "2", "0", "40.0"],
        ["Nobody named", "1", "1", "0", "0", "", "0", "0", "0", "0", ""],
    ]
    assert table("1") == [
        ["2025-01-01", "2025-01-31", "2", "0", "2", "1", "50.0", "1", "2", "2", "0"],
        ["2025-02-01", "2025-02-28", "3", "1", "1", "1", "100.0", "0", "1", "2", "1"],
        ["2025-03-01", "2025-03-31", "3", "0", "1", "1", "100.0", "0", "2", "1", "0"],
    ]


def test_every_bar_and_cell_opens_as_many_orders_as_it_counts(manager, history):
    catch_up()
    board = Dashboard(Period(date(2025, 1, 5), date(2025, 3, 31)), None)
    names = ("orders", "fixed_first_time", "comebacks", "diagnosed", "untested")
    figures = [getattr(row, name) for row in [*board.over_time, *board.technicians] for name in names]
    for figure in [*figures, *board.whole.times.values(), *board.codes().values()]:
        assert len(listed(manager, figure.url)) == figure.count, figure.url


def test_amending_voiding_and_a_changed_verdict_move_the_figures_and_a_rebuild_agrees(manager, history):
    assert shown(manager, QUARTER)[:3] == ["8", "75%", "1"]
    edit_order(history.g, Edit({"closed_on": date(2025, 4, 2)}), manager.user, "Collected later")
    void_order(history.e, manager.user, "Never happened")
    visits.confirm(history.c, history.d)
    # g and e are gone. d is now a second try, which leaves a and c, and both came back.
    assert shown(manager, QUARTER)[:3] == ["6", "0%", "2"]
    void_order(history.b, manager.user, "Wrong car")
    # With b void, a never came back.
    assert shown(manager, QUARTER)[:3] == ["5", "50%", "1"]

    def tallies():
        return set(
            Tally.objects.exclude(orders=0).values_list(
                "span", "start", "shop", "technician", "mark", "value", "orders"
            )
        )

    kept_up = tallies()
    assert rebuild() == 7
    assert tallies() == kept_up


def test_an_order_closed_on_31_march_in_los_angeles_stays_in_march_when_the_zone_changes(manager):
    shop = build.shop(time_zone="America/Los_Angeles")
    # 19:30 there.
    order = close(arrive(car(), "2025-03-31 18:00"), moment="2025-04-01 02:30")
    for zone in ("America/Los_Angeles", "Pacific/Auckland"):
        shop.time_zone = zone
        shop.save()
        rebuild()
        march = tiles(manager, "/dashboard/?since=2025-03-01&until=2025-03-31")["Orders closed"]
        assert listed(manager, march.attributes["href"]) == numbers(order)
        assert "Mar 31, 2025 ·" in text(manager, march.attributes["href"])
        assert "No order was closed" in text(manager, "/dashboard/?since=2025-04-01&until=2025-04-30")


def test_last_month_is_by_the_shops_own_today(manager):
    build.shop(time_zone="America/Los_Angeles")
    with clock.set_to(visits.at("2025-04-01 02:30")):
        assert "Feb 1, 2025 to Feb 28, 2025" in text(manager, "/dashboard/?period=last-month")


def test_the_page_says_when_orders_are_still_being_counted(manager):
    order = close(arrive(car(), "2025-01-10"))
    Recount.objects.bulk_create(Recount(order=order) for _ in range(50))
    assert "still being counted" in text(manager, QUARTER)
    assert "still being counted" not in text(manager, QUARTER)
    assert shown(manager, QUARTER) == ["1", "–", "0", "–", "0"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("since=2025-02-31", "Give a real date"),
        ("since=03/04/2025", "year-month-day"),
        ("since=2025-03-02&until=2025-03-01", "before the first day"),
        ("until=9999-12-31", "between 1950 and 2100"),
        ("shop=99999999999999999999999", "Select a valid choice"),
        ("period=ever", "Select a valid choice"),
    ],
)
def test_a_bad_period_is_named(manager, shop, query, message):
    assert message in text(manager, f"/dashboard/?{query}", 400)


def test_only_managers_see_the_dashboard(technician, shop):
    assert technician.get("/dashboard/").status_code == 403


@pytest.mark.parametrize("days", [1, 44, 46, 366, 1200, 9000])
def test_a_periods_slices_cover_each_day_once(days):
    period = Period(date(2023, 12, 31), date(2023, 12, 31) + timedelta(days - 1))
    assert sum((one.until - one.since).days + 1 for one in period.slices()) == days
    assert len(period.slices()) <= 45


def test_twelve_months_are_twelve_even_from_a_leap_day():
    assert preset_period("12-months", date(2024, 2, 29)) == Period(date(2023, 3, 1), date(2024, 2, 29))


def test_a_rate_is_never_rounded_to_all_or_none():
    assert [show_percent(one) for one in (0, 0.1, 62.5, 99.9, 100)] == ["0%", "1%", "63%", "99%", "100%"]
