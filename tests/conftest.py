"""Every test that needs a database gets real Postgres, from the launcher that the product uses."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import django
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Workers inherit this environment, and each needs a database of its own.
    if config.getoption("numprocesses") and not hasattr(config, "workerinput"):
        return
    data = tempfile.mkdtemp(prefix="baybook test ")
    config.add_cleanup(lambda: shutil.rmtree(data, ignore_errors=True))
    for name in list(os.environ):
        if name == "DATABASE_URL" or (name.startswith("BAYBOOK_") and name != "BAYBOOK_POSTGRES"):
            del os.environ[name]
    os.environ |= {"BAYBOOK_DATA": data, "DJANGO_SETTINGS_MODULE": "portal.settings"}

    from portal import environment

    environment.prepare_data_folder()
    django.setup()
    django.conf.settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(scope="session")
def postgres_programs():
    """Found or installed once, not again for every test's data folder."""
    from portal.postgres.programs import find_programs

    os.environ["BAYBOOK_POSTGRES"] = str(find_programs(Path(sys.prefix) / "postgres"))
    return Path(os.environ["BAYBOOK_POSTGRES"])


@pytest.fixture(scope="session")
def django_db_modify_db_settings(postgres_programs):
    from portal import postgres
    from portal.commands.site import release_connections

    with postgres.running():
        yield
        release_connections()


@pytest.fixture
def uploads(settings, tmp_path):
    """An empty folder for stored files."""
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


@pytest.fixture
def shop(db):
    from tests import build

    return build.shop()


def _signed_in(role):
    @pytest.fixture(name=role)
    def client_of_role(db):
        from tests import build

        return build.client_for(build.user(role))

    return client_of_role


# Test clients, each with its user as `.user`.
technician, admin, manager = map(_signed_in, ("technician", "admin", "manager"))
