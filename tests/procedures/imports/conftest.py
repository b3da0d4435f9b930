import pytest


@pytest.fixture
def desk(transactional_db, admin, uploads):
    # Django is not set up yet when pytest reads this file.
    from tests.procedures.imports.desk import Desk

    return Desk(admin, uploads)
