from portal.shop.actions import edit_order, void_order
from portal.shop.cars import edit_car
from portal.shop.models import Customer
from procedures.core.engine import moves
from procedures.edits import Edit
from tests import build
from tests.portal.bay.screens import words
from tests.portal.reports import visits
from tests.portal.reports.visits import arrive, car, close, follow, page, repair, rows, text


def test_readings_go_by_date_across_shops_and_no_distance_is_negative(manager):
    one = car()
    close(arrive(one, "2025-06-01", 52_000))
    close(arrive(one, "2025-03-01", 48_000, shop=build.shop(name="North")))
    visits.imported(one, "2025-04-01", "Tyres")
    void_order(arrive(one, "2025-06-20", 99_000, why="A slip"), manager.user, "Wrong car")
    assert "Odometer, Jun 1, 2025 52,000 mi" in text(manager, one.get_absolute_url())
    close(arrive(one, "2025-07-01", 300, why="New cluster"))
    close(arrive(one, "2025-08-01", 1_300))
    assert [words(when) for when in page(manager, one.get_absolute_url()).css(".timeline > li > :first-child")] == [
        "Aug 1, 2025 1,300 mi +1,000 mi",
        "Jul 1, 2025 300 mi Lower than before",
        "Jun 20, 2025",
        "Jun 1, 2025 52,000 mi +4,000 mi",
        "Apr 1, 2025",
        "Mar 1, 2025 48,000 mi",
    ]
    assert len(rows(manager, f"{one.get_absolute_url()}?csv")) == 6


def test_it_holds_amendments_corrections_comebacks_and_declined_work(manager, tree):
    one = car(plate="OLD 1")
    first = repair(one, "2025-01-01", tree, odometer=1000)
    later = arrive(one, "2025-01-03", 1050)
    visits.fit(later, "New radiator", is_declined=True)
    visits.confirm(first, close(later))
    edit_order(first, Edit({"cause": "A chafed wire"}), manager.user, "Found later")
    edit_car(one, Edit({"plate": "NEW 1"}), manager.user)
    shown = text(manager, one.get_absolute_url())
    for expected in (
        "Plate : OLD 1 → NEW 1",
        "Amended after closing Cause : A chafed wire",
        f"Came back on order {later.number}, 2 days and 50 mi later",
        "Declined, and not done since New radiator",
    ):
        assert expected in shown


def test_printed_after_a_sale_it_shows_the_work_and_nothing_of_the_earlier_owner(manager, tree):
    one = car("Zelda Quarry", "(555) 010-7788")
    order = arrive(one, "2025-01-01", 5000, "Boils on my school run", codes="P0480", why="Towing my caravan")
    follow(order, tree, [moves.Skip("In a hurry for a wedding", "3"), "Yes"], repaired="Fuse")
    visits.fit(order, "Fan fuse", price=4321)
    visits.fit(order, "Loan car for Mrs QUARRY")
    visits.fit(order, "Tow, ring (555) 0199 first", price=0)
    visits.fit(order, "New radiator", is_declined=True)
    close(order, "Replaced the fuse\nRang Zelda\nLeft word on 555-010-7788\nAgreed $99 off\nKeys with her sister")
    edit_order(order, Edit({"concern": "Boils by the lake house"}), manager.user, "Her words")
    edit_car(one, Edit({"owner": Customer(name="Nemo Newman")}), manager.user)
    private = ["Zelda", "QUARRY", "7788", "school", "lake", "caravan", "wedding", "4,331", "$99", "radiator"]
    private += ["her sister", "0199"]

    shown = page(manager, one.get_absolute_url())
    assert all(word in words(shown) for word in private)
    while hidden := shown.css_first(".no-print, .actions"):
        hidden.decompose()
    assert [word for word in private if word in words(shown)] == []
    assert all(word in words(shown) for word in ("Nemo Newman", "Fan fuse", "P0480", "5,000 mi"))
    assert "Replaced the fuse" in words(
        page(manager, f"{one.get_absolute_url()}?show={order.pk}").css_first(".on-paper")
    )
