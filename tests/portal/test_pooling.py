import pytest
from django.db import connection

from portal.backups.tables import new_link
from portal.pooling import base


def backend_pid():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT pg_backend_pid()").fetchone()[0]


@pytest.mark.django_db(transaction=True)
def test_connections_that_died_while_they_lay_idle_are_not_handed_out(monkeypatch):
    before = backend_pid()
    connection.close()
    with new_link() as link:
        link.execute("""
            SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
            WHERE datname = current_database() AND pid <> pg_backend_pid()""")
    monkeypatch.setattr(base, "TRUSTED_SECONDS", 0)
    assert backend_pid() != before
