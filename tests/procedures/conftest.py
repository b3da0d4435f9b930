import pytest


@pytest.fixture(scope="module")
def _demo_library(django_db_setup, django_db_blocker, tmp_path_factory):
    # Django is not set up yet when pytest reads this file.
    from tests.demo_library import loaded

    with loaded(django_db_blocker, tmp_path_factory.mktemp("uploads")):
        yield


@pytest.fixture
def demo_library(_demo_library, db):
    """Stays for the whole module, so a module that uses it has no test that commits."""
