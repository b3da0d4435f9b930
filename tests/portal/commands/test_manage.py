import os
import signal
import subprocess

from portal.postgres.cluster import Cluster
from tests import build
from tests.installations import copy
from tests.serving import MANAGE, Portal, free_port, run, wait_until

LIST_USERS = "from portal.accounts.models import User; print(*User.objects.values_list('username', 'role'))"


def test_check_passes_on_a_new_data_folder(postgres_programs, tmp_path):
    assert "no issues" in run(tmp_path / "data", *MANAGE, "check").stdout


def test_createsuperuser_makes_an_admin_and_the_demo_keeps_its_own_people(tmp_path, migrated, stocked_demo):
    data = copy(migrated, tmp_path / "data")
    copy(stocked_demo, data)
    run(data, *MANAGE, "createsuperuser", "--noinput", "--username", "ada", DJANGO_SUPERUSER_PASSWORD=build.PASSWORD)
    shop, demo = (run(data, *MANAGE, "shell", "-v0", "-c", LIST_USERS, *flag).stdout for flag in ([], ["--demo"]))
    assert shop == "('ada', 'admin')\n"
    assert "technician" in demo
    assert "ada" not in demo


def test_runserver_serves_pages_and_static_files_and_ctrl_c_stops_the_database(data, tmp_path):
    port, variables = free_port(), os.environ | {"BAYBOOK_DATA": str(data)}
    process = subprocess.Popen([*MANAGE, "runserver", str(port)], env=variables, start_new_session=True)
    portal = Portal(process, port, log=None)
    try:
        wait_until(lambda: process.poll() is not None or portal.status_of("/healthz") == 200)
        assert portal.status_of("/static/css/baybook.css") == 200
    finally:
        os.killpg(process.pid, signal.SIGINT)
        process.wait(60)
    assert wait_until(lambda: Cluster(data.resolve() / "postgres", data).postmaster() is None)
