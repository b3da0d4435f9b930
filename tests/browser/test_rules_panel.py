from playwright.sync_api import expect

from tests.browser.using import button


def open_the_vibes_fan_rules(page):
    page.goto("/")
    page.get_by_role("link", name="Library").click()
    page.get_by_role("link", name="Vibe").first.click()
    page.goto(page.get_by_role("link", name="Cooling Fan Control").first.get_attribute("href") + "rules/")
    return page.get_by_role("region", name="When the fan runs").get_by_role("status")


def test_the_result_follows_the_typing_and_survives_a_reload(tablet):
    page = tablet("technician")
    result = open_the_vibes_fan_rules(page)
    page.get_by_label("A/C", exact=True).select_option("On")
    page.get_by_label("Refrigerant pressure").fill("1000")
    page.get_by_label("Coolant temperature").fill("88")
    expect(result).to_contain_text("The manual does not say")
    expect(page.get_by_label("Coolant temperature")).to_be_focused()
    page.get_by_label("Coolant temperature").fill("82")
    expect(result).to_contain_text("Low")
    page.reload()
    expect(result).to_contain_text("Low")


def test_a_pasted_frame_and_typed_values_work_without_javascript(tablet):
    page = tablet("technician", java_script_enabled=False)
    result = open_the_vibes_fan_rules(page)
    page.get_by_text("Paste a freeze frame").click()
    page.get_by_label("Freeze frame").fill("ECT\t70\t°C")
    button(page, "Start again from this frame").click()
    expect(result).to_contain_text("More values are needed")
    page.get_by_label("Refrigerant pressure").fill("230 psi")
    button(page, "Work it out").click()
    expect(result).to_contain_text("High")
    expect(result).to_contain_text("70 °C")
