from functools import partial

import pytest
from django.test import Client

from portal.accounts.models import User
from portal.shop.first_start import setup_token
from portal.shop.forms.shops import ShopForm
from portal.shop.models import Shop
from tests import build
from tests.racing import at_once

SHOP = {
    "name": "Corner garage",
    "time_zone": "Europe/Oslo",
    "distance_unit": "km",
    "currency": "nok",
    "tax_percent": 0,
    "decimal_mark": ",",
}
FORM = {f"shop-{name}": value for name, value in SHOP.items()} | {
    "name": "Ada",
    "username": "ada",
    "new_password": build.PASSWORD,
    "repeated": build.PASSWORD,
}


def test_the_link_makes_the_shop_and_its_admin_and_then_lapses(client, db):
    link = f"/setup/{setup_token()}/"
    client.post(link, FORM)
    assert client.get("/people/").status_code == 200
    assert Client().post(link, FORM | {"username": "late"}).url == "/sign-in/"
    assert (User.objects.get().role, Shop.objects.get().currency) == ("admin", "NOK")


def test_nothing_is_set_up_without_the_link(client, db):
    assert client.post("/setup/mistyped/", FORM).status_code == 404
    assert setup_token().encode() not in client.get("/", follow=True).content
    assert not User.objects.exists()


@pytest.mark.parametrize("bad", [{"repeated": "another phrase"}, {"shop-time_zone": "Mars"}, {"shop-tax_percent": 101}])
def test_a_mistake_saves_nothing(client, db, bad):
    assert client.post(f"/setup/{setup_token()}/", FORM | bad).status_code == 400
    assert (User.objects.count(), Shop.objects.count()) == (0, 0)


def test_two_people_using_the_link_at_once_make_one_admin(transactional_db):
    link = f"/setup/{setup_token()}/"
    at_once([partial(Client().post, link, FORM | {"username": name, "shop-name": name}) for name in ("ada", "ben")])
    assert User.objects.get().username == Shop.objects.get().name


def test_a_new_shop_starts_in_utc_rather_than_the_first_zone_of_the_list():
    assert '<option value="UTC" selected>' in str(ShopForm()["time_zone"])
