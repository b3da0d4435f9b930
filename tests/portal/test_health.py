from django.db import OperationalError


def test_health_answers_without_signing_in(client, db):
    assert client.get("/healthz").status_code == 200


def test_health_fails_when_the_database_does(client, db, monkeypatch):
    def refuse():
        raise OperationalError

    monkeypatch.setattr("portal.views.connection.cursor", refuse)
    assert client.get("/healthz").status_code == 503
