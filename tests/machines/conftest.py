import uuid
from urllib.parse import quote

import psycopg
import pytest

from tests.browser.conftest import browser  # noqa: F401 (a fixture)


@pytest.fixture(scope="session")
def only_loopback():
    """boto3 gets its endpoint and keys from the tests, and must never go looking for a cloud's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture(scope="session")
def store(only_loopback, tmp_path_factory):
    from tests.machines.programs import seaweedfs

    with seaweedfs(tmp_path_factory.mktemp("seaweedfs")) as running:
        yield running


@pytest.fixture
def shared(store, django_db_modify_db_settings):
    """The variables that every server of one installation has: a new database, a new bucket and a key."""
    from portal import postgres

    name, cluster = f"shared_{uuid.uuid4().hex}", postgres.connection_parameters()
    with psycopg.connect(**cluster | {"dbname": "postgres"}, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE baybook")
    url = f"postgres://{cluster['user']}@{quote(cluster['host'], safe='')}:{cluster['port']}/{name}"
    return store.new_bucket() | {"DATABASE_URL": url, "BAYBOOK_SECRET_KEY": uuid.uuid4().hex * 2}
