import json
from http.client import HTTPConnection

import pytest

from tests.installations import copy
from tests.serving import BAYBOOK, run, serving


@pytest.fixture(scope="module")
def demo(stocked_demo, tmp_path_factory):
    data = copy(stocked_demo, tmp_path_factory.mktemp("tokens") / "data")
    with serving(data, "--demo") as portal:
        yield portal.port, lambda *arguments: run(data, BAYBOOK, *arguments, "--demo")


def search(port, token):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", "/api/v1/search?q=p0598&vehicle=volt", headers={"Authorization": f"Bearer {token}"})
    with connection.getresponse() as reply:
        return reply.status, json.load(reply)


def test_a_printed_token_searches_before_and_after_a_reindex_and_until_it_is_revoked(demo):
    port, baybook = demo
    token = baybook("token", "Technician").stdout.removesuffix("\n")
    status, found = search(port, token)
    assert (status, found["results"][0]["title"][:15]) == (200, "DTC P0597-P0599")
    assert baybook("reindex").stdout.startswith("Procedures indexed: ")
    assert search(port, token) == (status, found)
    assert baybook("token", "technician", "--revoke").stdout == "Tokens revoked for technician: 1\n"
    assert search(port, token)[0] == 401


def test_a_printed_token_says_when_it_expires(demo):
    said = [demo[1]("token", "manager", *flags).stderr[:18] for flags in ([], ["--days", "14"], ["--no-expiry"])]
    assert said == ["Expires in 90 days", "Expires in 14 days", ""]


def test_a_token_for_an_unknown_user_is_refused_by_name(demo):
    refused = demo[1]("token", "nobody")
    assert (refused.returncode, refused.stdout, 'no user "nobody"' in refused.stderr) == (1, "", True)
