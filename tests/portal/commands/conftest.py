import pytest


@pytest.fixture(scope="session")
def data(postgres_programs, tmp_path_factory):
    """One data folder for all of these tests, because making and migrating a cluster is the slow part."""
    return tmp_path_factory.mktemp("commands") / "shop data"
