from urllib.parse import quote

import psycopg
import pytest
from django.db import connection

from portal import postgres
from portal.environment import CannotStart
from procedures.models import Import
from tests import build
from tests.serving import BAYBOOK, run


@pytest.fixture
def name_server(db, monkeypatch, tmp_path):
    """Points DATABASE_URL at the tests' own cluster, as if it were somebody's server."""
    socket = quote(connection.settings_dict["HOST"], safe="")
    monkeypatch.setenv("BAYBOOK_DATA", str(tmp_path))
    return lambda name: monkeypatch.setenv("DATABASE_URL", f"postgres://baybook:hunter2@{socket}:5432/{name}")


@pytest.mark.parametrize(("demo", "expected"), [("", "baybook"), ("1", "baybook_demo")])
def test_database_url_is_used_with_a_database_apart_for_the_demo(name_server, monkeypatch, tmp_path, demo, expected):
    name_server("baybook")
    monkeypatch.setenv("BAYBOOK_DEMO", demo)
    with postgres.running(), psycopg.connect(**postgres.connection_parameters()) as link:
        assert link.execute("SELECT current_database()").fetchone() == (expected,)
    assert not list(tmp_path.rglob("postgres*"))


@pytest.mark.parametrize(("name", "message"), [("absent", '"absent" does not exist'), ("", "must look like")])
def test_a_wrong_url_is_explained_without_its_password(name_server, name, message):
    name_server(name)
    with pytest.raises(CannotStart, match=message) as refusal, postgres.running():
        pass
    assert "hunter2" not in str(refusal.value)


def test_a_command_keeps_its_data_on_the_named_server(transactional_db, name_server, tmp_path):
    name_server(connection.settings_dict["NAME"])
    (tmp_path / "horn.txt").write_text("The horn sits behind the grille.")
    done = run(tmp_path / "data", BAYBOOK, "import", "horn.txt", "--vehicle", build.VEHICLE)
    assert done.returncode == 0, done.stderr
    assert Import.objects.get().status == "ready"
