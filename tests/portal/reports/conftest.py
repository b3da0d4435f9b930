import pytest


@pytest.fixture
def tree(db):
    # Django is not set up yet when pytest reads this file.
    from tests.portal.reports import visits

    return visits.fan_tree()
