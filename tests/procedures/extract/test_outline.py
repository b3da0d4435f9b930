from procedures.extract.report import as_json
from procedures.extract.results import DEEPEST_FOLDER
from tests.procedures.extract.making import only, web_page, zipped

TOP = "Repair and Diagnosis"


def listing(*numbers):
    return "<ul>" + "".join(f"<li><a href='{number}.html'>Page</a>" for number in numbers) + "</ul>"


def in_order(manual):
    places = [(place.order, *place.folders, one.document.title) for one in manual.procedures for place in one.places]
    return [" > ".join(place[1:]) for place in sorted(places)]


def test_a_web_export_is_in_the_order_of_its_folders_pages_with_a_repeat_in_each_place(imported):
    pages = {
        "pages/0.html": web_page("Body", listing(4, 1, 5)),
        "pages/1.html": web_page("Doors", listing(3, 2, 5, 0), "Body"),
        "pages/2.html": web_page("Hinge Oiling", "Oil the hinge.", "Body", "Doors"),
        "pages/3.html": web_page("Latch Greasing", "Grease the latch.", "Body", "Doors"),
        "pages/4.html": web_page("Hinge Oiling", "Oil the hinge.", "Body", "Bonnet"),
        "pages/5.html": web_page("Body Washing", "Use warm water.", "Body"),
    }
    manual = imported(zipped(pages), "export.zip")
    assert in_order(manual) == [
        f"{TOP} > Body > Bonnet > Hinge Oiling",
        f"{TOP} > Body > Doors > Latch Greasing",
        f"{TOP} > Body > Doors > Hinge Oiling",
        f"{TOP} > Body > Body Washing",
    ]
    hinge = as_json(manual)["procedures"][0]
    assert hinge["sources"] == ["pages/2.html", "pages/4.html"]
    assert hinge["paths"] == [[TOP, "Body", "Bonnet"], [TOP, "Body", "Doors"]]


def test_a_zip_of_files_gives_its_folders_but_not_the_one_around_them_all(imported):
    names = ["Roadster/Body/Doors/10 latch.txt", "Roadster/Body/Doors/9 hinge.txt", "Roadster/foreword.txt"]
    manual = imported(zipped({name: f"This is the text of {name}." for name in names}), "files.zip")
    assert in_order(manual) == ["Body > Doors > 9 hinge", "Body > Doors > 10 latch", "Foreword"]


def test_one_file_gives_its_chapters(imported):
    text = "# Roadster\n## Body\n### Hinge Oiling\nOil the hinge.\n## Brakes\n### Pad Cleaning\nBrush the pads.\n"
    assert in_order(imported(text, "manual.md")) == ["Body > Hinge Oiling", "Brakes > Pad Cleaning"]


def test_a_single_page_gives_only_a_hint_and_no_deeper_than_the_limit(imported):
    page = web_page("Hinge Oiling", "Oil the hinge.", *(f"Level {level}" for level in range(22)))
    (place,) = only(imported(page, "page.html")).places
    assert place.is_hint
    assert len(place.folders) == DEEPEST_FOLDER
