from playwright.sync_api import expect

SHEET = "Date;Odometer;What;Cost\n03/04/2019;84120;Timing belt;1 234,50 €\n05/04/2019;84300;Wipers;19,90 €\n"


def send(page):
    page.goto("/import-history/")
    file = {"name": "old.csv", "mimeType": "text/csv", "buffer": SHEET.encode("cp1252")}
    page.get_by_label("CSV or XLSX file").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Does the day or the month come first?")).to_be_visible()
    expect(page.get_by_text("Which car is it?")).to_be_visible()
    page.get_by_label("03/04/2025 means").select_option("day")
    page.get_by_label("The car", exact=True).fill("NT30-000777")
    page.get_by_label("What", exact=True).select_option(label="Description")
    page.get_by_role("button", name="Update the preview").click()


def test_a_manager_answers_the_questions_corrects_a_column_imports_once_and_takes_it_back(tablet):
    page = tablet("manager")
    send(page)
    expect(page.get_by_role("row").filter(has_text="Apr 3, 2019")).to_contain_text("Timing belt")
    expect(page.get_by_role("cell", name="€1,234.50")).to_be_visible()
    page.get_by_role("button", name="Import 2 orders").click()
    expect(page.get_by_text("Imported 2 orders, with 1 new car.")).to_be_visible()
    send(page)
    expect(page.get_by_text("There is nothing new in this file.")).to_be_visible()
    page.get_by_role("button", name="Discard the file").click()
    page.get_by_role("link", name="old.csv").click()
    page.get_by_label("Why").fill("The month was first")
    page.get_by_role("button", name="Take back 2 orders").click()
    expect(page.get_by_role("link", name="old.csv")).to_contain_text("Taken back")
    send(page)
    expect(page.get_by_role("button", name="Import 2 orders")).to_be_visible()
