import pytest
from django.template.loader import render_to_string
from selectolax.lexbor import LexborHTMLParser

from portal.bay.record import Record
from portal.reports.comebacks import record_verdict, suggested_in_the_shop
from portal.reports.models import Comeback, Digest, Mark, Verdict
from portal.reports.pairing import Visits
from portal.reports.rollups import catch_up, catch_up_for_page
from portal.shop.actions import void_order
from portal.shop.merging import merge_cars, move_order
from portal.shop.models import Car
from procedures.core.engine import moves
from procedures.refusals import Refused
from tests import build
from tests.portal.bay.screens import words
from tests.portal.reports import visits
from tests.portal.reports.visits import arrive, car, close, confirm, follow, page, repair, rows, text


def pairs(of_car):
    catch_up()
    return {(pair.earlier, pair.later): pair.reason for pair in Visits.of_cars([of_car.pk]).comebacks}


def notices(order):
    context = {"order": order, "record": Record(order)}
    return words(LexborHTMLParser(render_to_string("reports/parts/on_order.html", context)).body)


def has_come_back(order):
    catch_up_for_page()
    return Mark.CAME_BACK in Digest.objects.get(order=order).marks


@pytest.mark.parametrize(
    ("day", "odometer", "is_suggested"),
    [
        ("2025-03-02", 19_000, True),  # the sixtieth day, however far
        ("2025-03-03", 12_000, True),  # exactly the distance, however late
        ("2025-03-03", 12_001, False),
        ("2025-03-03", 300, False),  # a new cluster: nobody knows how far it went
    ],
)
def test_a_comeback_is_suggested_within_the_shops_time_or_distance(tree, day, odometer, is_suggested):
    one = car()
    first = repair(one, "2025-01-01", tree, odometer=10_000, codes="P0480")
    later = arrive(one, day, odometer, codes="P0480", why="Checked")
    assert pairs(one) == ({(first, later): "Same code: P0480"} if is_suggested else {})
    assert len(suggested_in_the_shop()) == is_suggested


def test_the_distance_is_in_the_shops_unit_whatever_the_cars(tree):
    one = car(unit="km")
    first = repair(one, "2025-01-01", tree, odometer=10_000, codes="P0480")
    # 3,200 km is 1,988 miles.
    later = arrive(one, "2025-06-01", 13_200, codes="P0480")
    assert list(pairs(one)) == [(first, later)] == [(pair.earlier, pair.later) for pair in suggested_in_the_shop()]


def test_a_car_whose_odometer_has_changed_its_unit_is_still_seen_in_the_shop(tree):
    one = car()
    repair(one, "2025-01-01", tree, odometer=10_000, codes="P0480")
    Car.objects.update(distance_unit="km")
    later = arrive(one, "2025-06-01", 17_000, codes="P0480")
    catch_up()
    assert [pair.later for pair in suggested_in_the_shop()] == [later]


def test_one_system_is_the_same_under_another_chapter_and_another_system_is_not(tree):
    one = car()
    first = repair(one, "2025-01-01", tree)
    later = repair(one, "2025-01-10", visits.fan_tree("Pump leaks", codes="P2600", system="Cooling repairs"))
    repair(one, "2025-01-20", visits.fan_tree("Pedal sinks", codes="C0035", system="Brake diagnosis"))
    by_code_alone = arrive(one, "2025-01-30", codes="P0480")
    assert pairs(one) == {
        (first, later): "Same system: Cooling repairs",
        (later, by_code_alone): "Same system: Cooling diagnosis",
    }


def test_declined_work_routine_visits_and_imported_history_suggest_nothing(tree):
    declined, serviced, old = car(), car(), car()
    repair(declined, "2025-01-01", tree, ["No"], "declined", codes="P0480")
    arrive(declined, "2025-01-05", codes="P0480")
    for day in ("2025-01-01", "2025-02-01"):
        close(arrive(serviced, day, concern="Oil change"))
        visits.imported(old, day, "P0480")
    assert pairs(declined) == pairs(serviced) == pairs(old) == {}


def test_the_open_order_says_so_as_soon_as_the_car_is_back(tree, manager):
    one = car()
    first = repair(one, "2025-01-01", tree, odometer=1000, codes="P0480")
    later = arrive(one, "2025-01-13", 1340, "Hot in traffic")
    assert f"repaired lately, on order {first.number} Back 12 days and 340 mi later" in notices(later)
    visits.scan(later, "P0480")
    assert f"This may be a comeback of order {first.number}" in notices(later)
    assert "may have come back" in notices(first)
    assert "1 possible comeback to review" in text(manager, "/dashboard/")
    assert "In the shop" in text(manager, "/comebacks/")
    close(later)
    assert "To review (1)" in text(manager, "/comebacks/")
    assert [row["In common"] for row in rows(manager, "/comebacks/?csv")] == ["Same code: P0480"]
    confirm(first, later, is_comeback=False)
    assert "both visits" not in notices(later) + notices(first)


def test_a_manager_sees_what_was_skipped_confirms_and_may_change_their_mind(tree, manager):
    one = car()
    first = arrive(one, "2025-01-01", codes="P0480")
    follow(first, tree, [moves.Skip("Looked <b>fine</b>", "3"), "Yes"], "unverified", "Replaced the relay")
    close(first)
    later = arrive(one, "2025-01-09", codes="P0480")
    url = f"/comebacks/{first.pk}/{later.pk}/"
    skipped = words(page(manager, url).css_first(".shortcuts"))
    for shortcut in ("step 1 (Check the fuse): skipped", "Looked <b>fine</b>", "not verified", "no test", "No scan"):
        assert shortcut in skipped
    for _tap in range(2):
        assert manager.post(f"{url}verdict/", {"verdict": "confirm", "note": "Rushed", "seen": 0}).status_code == 302
    assert has_come_back(first)
    manager.post(f"{url}verdict/", {"verdict": "dismiss", "seen": Verdict.objects.get().pk})
    assert not has_come_back(first)
    assert "Before that: A comeback" in text(manager, url)


def test_a_second_manager_is_told_of_the_firsts_verdict_and_keeps_their_words(tree, admin):
    one = car()
    first, later = repair(one, "2025-01-01", tree), repair(one, "2025-01-09", tree)
    confirm(first, later)
    sent = {"verdict": "dismiss", "note": "A stone did it", "seen": 0}
    response = admin.post(f"/comebacks/{first.pk}/{later.pk}/verdict/", sent)
    assert response.status_code == 409
    assert b"A stone did it" in response.content
    assert has_come_back(first)


def test_a_manager_links_two_visits_that_were_not_suggested(manager, technician):
    one = car()
    first, later = close(arrive(one, "2024-01-01")), close(arrive(one, "2025-01-01"))
    url = page(manager, f"/orders/{later.pk}/comeback/").css_first(".rows a").attributes["href"]
    assert "Not linked" in text(manager, url)
    assert technician.post(f"{url}verdict/", {"verdict": "confirm", "seen": 0}).status_code == 403
    with pytest.raises(Refused, match="Only a manager"):
        record_verdict(first, later, technician.user, is_comeback=True)
    manager.post(f"{url}verdict/", {"verdict": "confirm", "seen": 0})
    assert "Linked by a manager" in text(technician, "/comebacks/?state=confirmed")


def test_only_two_visits_of_one_car_in_their_order_can_be_linked(manager):
    one = car()
    first, still_open, last = close(arrive(one, "2025-01-01")), arrive(one, "2025-01-02"), arrive(one, "2025-01-03")
    void = void_order(arrive(one, "2025-01-04"), manager.user, "A slip")
    for earlier, later, message in [
        (first, arrive(car(), "2025-02-01"), "different cars"),
        (first, first, "did not come after"),
        (last, first, "did not come after"),
        (still_open, last, "still open"),
        (first, void, "void"),
    ]:
        url = f"/comebacks/{earlier.pk}/{later.pk}/"
        assert message in manager.get(url, follow=True).content.decode()
        manager.post(f"{url}verdict/", {"verdict": "confirm", "seen": 0})
    assert not Verdict.objects.exists()


@pytest.mark.parametrize("is_closed", [True, False])
def test_a_comeback_lapses_while_the_order_is_on_another_car(tree, manager, is_closed):
    one = car()
    first, later = repair(one, "2025-01-01", tree), arrive(one, "2025-01-09")
    confirm(first, close(later) if is_closed else later)
    assert has_come_back(first)
    move_order(later, car(), manager.user, "Wrong car", to_its_owner=True)
    assert not has_come_back(first)
    assert not Comeback.objects.exists()
    move_order(later, one, manager.user, "Right after all", to_its_owner=True, odometer_reason="Checked")
    assert has_come_back(first)


def test_merging_a_duplicate_brings_its_comeback_to_light(tree):
    kept, duplicate = car(), car()
    first, later = repair(duplicate, "2025-01-01", tree), repair(kept, "2025-01-09", tree)
    catch_up()
    merge_cars(kept, duplicate, build.user("manager"))
    catch_up()
    assert list(Comeback.objects.values_list("earlier", "later")) == [(first.pk, later.pk)]
