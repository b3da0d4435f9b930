"""What the portal says when its database or disk fails it. tests/faults does it to the real server."""

import errno
from unittest import mock

import psycopg
import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import OperationalError

from portal.accounts.tokens import issue_token
from tests import build


def from_postgres(cause):
    error = OperationalError()
    error.__cause__ = cause
    return error


def test_health_answers_without_signing_in(client, db):
    assert client.get("/healthz").status_code == 200


def test_health_fails_when_the_database_does(client, db):
    with mock.patch("portal.web.views.connection", **{"cursor.side_effect": OperationalError}):
        assert client.get("/healthz").status_code == 503


@pytest.mark.parametrize(
    ("error", "status", "code", "words"),
    [
        (from_postgres(psycopg.OperationalError()), 503, "database-unreachable", "database does not answer"),
        (from_postgres(psycopg.errors.AdminShutdown()), 503, "database-unreachable", "database does not answer"),
        (from_postgres(psycopg.errors.DiskFull()), 507, "disk-full", "disk is full"),
        (OSError(errno.ENOSPC, "No space left on device"), 507, "disk-full", "disk is full"),
        (from_postgres(psycopg.errors.DeadlockDetected()), 500, "server-error", "Something went wrong"),
        (RuntimeError("a secret"), 500, "server-error", "Something went wrong"),
    ],
)
def test_pages_and_the_api_say_which_failure_it_is(technician, error, status, code, words):
    technician.raise_request_exception = False
    token = {"Authorization": f"Bearer {issue_token(technician.user, 'Test')}"}
    with mock.patch("django.db.backends.utils.CursorWrapper.execute", side_effect=error):
        page, reply = technician.get("/"), technician.get("/api/v1/runs", headers=token)
    assert (page.status_code, words in page.text, "a secret" in page.text) == (status, True, False)
    assert (reply.status_code, reply.json()["code"]) == (status, code)


def test_a_session_that_cannot_be_saved_for_a_full_disk_is_not_called_a_bad_request(technician):
    order = build.order()
    with mock.patch.object(
        SessionStore.get_model_class(), "save", side_effect=from_postgres(psycopg.errors.DiskFull())
    ):
        assert technician.get(order.get_absolute_url()).status_code == 507
