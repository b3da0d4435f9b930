import pytest

from tests import build
from tests.pages import Page


@pytest.fixture
def order(db):
    build.shop(tax_percent="9.975", labour_rate=140)
    return build.order(customer="Pat Lee", plate="AB-123")


@pytest.fixture
def page(order, technician):
    return Page(technician, order.get_absolute_url())
