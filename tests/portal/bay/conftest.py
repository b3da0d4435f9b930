import pytest

from tests.procedures.conftest import _demo_library, demo_library  # noqa: F401


@pytest.fixture
def order(db):
    # Django is not set up yet when pytest reads this file.
    from tests import build

    return build.order()
