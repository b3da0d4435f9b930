"""kill -9, while a new edition is being read and published."""

import subprocess

from procedures.chunks import CHUNK
from tests.procedures.extract.making import web_page, zipped
from tests.serving import BAYBOOK, cluster_of, connect, environment_for, run, wait_until

PAGES = CHUNK + 20
TORQUES = "SELECT passes ->> 0, count(*) FROM procedures_spec WHERE name = 'Widget bolt' GROUP BY 1"
STAGED = "SELECT (rows #>> '{procedures_revision,0,id}')::bigint FROM procedures_stagedpage WHERE basis <> ''"
WAITING = "SELECT 1 FROM pg_locks WHERE NOT granted"


def edition(torque):
    steps = f"<ol><li>Fit the widget.<li>Tighten the widget bolt to {torque} N.m.</ol>"
    return zipped({f"{number}.html": web_page(f"Widget {number} Replacement", steps) for number in range(PAGES)})


def test_an_import_that_is_killed_shows_the_old_edition_and_goes_on_where_it_stopped(data, tmp_path):
    file = tmp_path / "widgets.zip"
    command = [BAYBOOK, "import", file, "--manual", "Widgets", "--publish"]

    def kill_when_it_writes_to(table):
        """A lock holds it there, so the kill always comes at the same moment."""
        with connect(data) as holder, holder.transaction():
            holder.execute(f"LOCK {table} IN SHARE MODE")
            with subprocess.Popen(command, env=environment_for(data)) as importing:
                try:
                    wait_until(lambda: link.execute(WAITING).fetchone())
                finally:
                    importing.kill()
        wait_until(lambda: not link.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'").fetchone())
        assert link.execute(TORQUES).fetchall() == [("10 N.m", PAGES)]

    with cluster_of(data).in_use(), connect(data) as link:
        file.write_bytes(edition(10))
        assert run(data, *command).returncode == 0
        file.write_bytes(edition(12))
        kill_when_it_writes_to("procedures_candidate")
        # Half way through the switch: the old torques are deleted, and the new revisions are inserted.
        kill_when_it_writes_to("procedures_reference")
        staged = set(link.execute(STAGED))
        assert run(data, *command).returncode == 0
        assert link.execute(TORQUES).fetchall() == [("12 N.m", PAGES)]
        assert len(staged & set(link.execute("SELECT live_id FROM procedures_procedure"))) == PAGES
        assert not link.execute(STAGED).fetchone()
