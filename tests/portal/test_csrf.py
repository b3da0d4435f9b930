import re

from django.test import Client

from tests import build


def tablet():
    client = Client(enforce_csrf_checks=True)
    client.force_login(build.user("technician"))
    return client


def token_on_page(client):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get("/library/").text)[1]


def test_every_page_has_another_token_which_works_only_in_its_own_browser(db):
    own, other = tablet(), tablet()
    token_on_page(other)
    tokens = [token_on_page(own) for _ in range(20)]
    assert len(set(tokens)) == 20
    for token in tokens:
        form = {"csrfmiddlewaretoken": token, "units": "us"}
        assert [client.post("/account/units/", form).status_code for client in (own, other)] == [302, 403]
