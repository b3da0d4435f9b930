import pytest

from tests.installations import copy


@pytest.fixture(scope="session")
def data(migrated, tmp_path_factory):
    """One data folder for all of these tests."""
    return copy(migrated, tmp_path_factory.mktemp("commands") / "shop data")
