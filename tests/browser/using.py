"""What people do in the portal, by the roles and labels that they see."""

import re

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_order(page, vehicle, plate):
    page.goto("/")
    page.get_by_role("link", name="Open an order").click()
    page.get_by_label("Vehicle", exact=True).select_option(label=vehicle)
    for label, typed in {"Plate": plate, "Customer": "Pat", "Odometer": "84,120", "Concern": "Runs hot"}.items():
        page.get_by_label(label, exact=True).fill(typed)
    button(page, "Open the order").click()


def path_so_far(page):
    return page.get_by_role("complementary", name="The path so far").get_by_role("listitem")


def answer(page, *labels):
    given = path_so_far(page).filter(has_not_text="Nothing is answered")
    for label in labels:
        expect(button(page, label)).to_be_enabled()
        before = given.count()
        button(page, label).click()
        expect(given).to_have_count(before + 1)


def expect_step(page, pattern):
    expect(page.get_by_role("heading", level=2, name=re.compile(pattern))).to_be_visible()
