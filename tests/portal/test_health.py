from unittest import mock

from django.db import OperationalError


def test_health_answers_without_signing_in(client, db):
    assert client.get("/healthz").status_code == 200


def test_health_fails_when_the_database_does(client, db):
    with mock.patch("portal.views.connection", **{"cursor.side_effect": OperationalError}):
        assert client.get("/healthz").status_code == 503
