import pytest

from tests.pages import Page


@pytest.fixture
def order(db):
    from tests import build

    build.shop(tax_percent="9.975", labour_rate=140)
    return build.order(customer="Pat Lee", plate="AB-123")


@pytest.fixture
def page(order, technician):
    return Page(technician, order.get_absolute_url())
