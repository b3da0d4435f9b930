import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.accounts.tokens import issue_token
from procedures.actions.contents import add_folder, remove_folder
from procedures.actions.drafts import withdraw
from procedures.actions.imported_contents import place_imported
from procedures.queries.links import procedure_url
from procedures.views import library
from tests import build
from tests.pages import Page
from tests.procedures.trees import entry_at, places, tree

pytestmark = pytest.mark.django_db

TREE = ["Body > Doors > Latch", "Body > Doors > Hinge", "Body > Wash", "Brakes > Pads", "Brakes > Hinge", "Foreword"]


@pytest.fixture
def manual():
    made = build.manual()
    place_imported(made, places(made, TREE).items())
    return made


def top(client):
    return Page(client, build.vehicle().get_absolute_url())


def arranging(admin, manual, path=""):
    return Page(admin, entry_at(manual, path).get_absolute_url() if path else f"/manuals/{manual.pk}/contents/")


def press(page, label):
    """By its label for screen readers, which names the row."""
    button = page.html.css_first(f'[aria-label="{label}"]')
    form = page.html.css_first("#put") if "form" in button.attributes else button.parent
    form = form if form.tag == "form" else button.parent.parent.parent.parent
    sent = {node.attributes["name"]: node.attributes["value"] or "" for node in form.css("input")}
    sent |= {button.attributes["name"]: button.attributes["value"] or ""} if "name" in button.attributes else {}
    return page.client.post(button.attributes.get("formaction") or form.attributes["action"], sent, follow=True).text


def test_a_small_manual_shows_every_page_under_its_folders(technician, manual):
    assert top(technician).words_in("main h2, .rows strong") == [
        *("Body › Doors", "Latch", "Hinge", "Body", "Wash", "Brakes", "Pads", "Hinge", "Other pages", "Foreword")
    ]


@pytest.mark.parametrize("most_unfolded", [0, 100])
def test_withdrawn_pages_and_empty_folders_are_not_shown(technician, admin, manual, monkeypatch, most_unfolded):
    monkeypatch.setattr(library, "MOST_UNFOLDED", most_unfolded)
    spare = add_folder(manual, None, "Spare", build.user("admin"))
    for page in manual.procedures.filter(title__in=["Pads", "Hinge", "Foreword"]):
        withdraw(page, "Wrong", admin.user, seen_live=1)
    shown = top(technician).text
    assert [word for word in ("Body", "Brakes", "Spare", "Hinge", "Foreword") if word in shown] == ["Body"]
    assert technician.get(f"{build.vehicle().get_absolute_url()}folders/{spare.pk}/").status_code == 404


def test_a_large_manual_is_entered_a_level_at_a_time_and_the_trail_is_the_way_taken(technician, manual, monkeypatch):
    monkeypatch.setattr(library, "MOST_UNFOLDED", 2)
    assert top(technician).words_in(".rows a") == ["Body 3 pages", "Brakes 2 pages", "Foreword Page"]
    hinge = top(technician).follow("Brakes").follow("Hinge")
    assert hinge.words_in(".crumbs a")[-2:] == ["Cooling", "Brakes"]
    assert Page(technician, hinge.url.partition("?")[0]).words_in(".crumbs a")[-2:] == ["Body", "Doors"]
    beside = technician.get(hinge.html.css_first(".side-contents").attributes["hx-get"])
    assert [str(entry) for entry in beside.context["entries"]] == ["Pads", "Hinge"]
    assert "Body › Doors" in beside.text


def test_a_systems_list_keeps_its_address(technician, manual):
    build.procedure("Horn", system="Body & trim")
    url = f"{build.vehicle().get_absolute_url()}?system=Body+%26+trim"
    assert Page(technician, url).words_in(".rows strong") == ["Horn"]


@pytest.mark.parametrize("most_unfolded", [0, 100])
def test_no_page_takes_more_queries_as_the_contents_grow(admin, manual, monkeypatch, most_unfolded):
    monkeypatch.setattr(library, "MOST_UNFOLDED", most_unfolded)
    vehicle, body = build.vehicle(), entry_at(manual, "Body")
    hinge = procedure_url(vehicle, manual.procedures.get(title="Hinge").pk)
    urls = [vehicle.get_absolute_url(), f"{vehicle.get_absolute_url()}folders/{body.pk}/", hinge, f"{hinge}contents/"]
    urls.append(f"{body.get_absolute_url()}?find=s")

    def counts():
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                assert admin.get(url).status_code == 200
            yield len(queries)

    before = list(counts())
    more = [f"Body > Side {number} > Inside > {title}" for number in range(8) for title in ("Hinge", f"Seal {number}")]
    place_imported(manual, places(manual, TREE + more).items())
    assert list(counts()) == before


def test_an_admin_arranges_the_contents_with_plain_forms(admin, manual):
    arranging(admin, manual, "Brakes").follow("Add a folder").press("Add the folder", title=" Rear  <i>")
    press(arranging(admin, manual, "Brakes"), "Up: Rear <i>")
    press(arranging(admin, manual), "Down: Body")
    rear = entry_at(manual, "Brakes > Rear <i>").get_absolute_url()
    assert "<i>" not in press(Page(admin, f"{rear}?find=lat"), "Add here: Latch")
    press(arranging(admin, manual, "Body > Doors"), "Take out: Latch")
    found = Page(admin, f"/manuals/{manual.pk}/contents/?moving={entry_at(manual, 'Body > Doors').pk}&find=rear")
    press(found.follow("Rear"), "Put it before: Latch")
    arranging(admin, manual, "Body").follow("Rename or remove").press("Remove", remove="")
    arranging(admin, manual, "Brakes").follow("Rename or remove").press("Save", title="Stopping")
    assert tree(manual) == [
        *("Stopping > Pads", "Stopping > Rear <i> > Doors > Hinge", "Stopping > Rear <i> > Latch", "Stopping > Hinge"),
        *("Wash", "Foreword"),
    ]


def test_a_form_that_someone_else_has_outdated_changes_nothing(admin, manual):
    doors = arranging(admin, manual, "Body > Doors")
    renaming = arranging(admin, manual, "Brakes").follow("Rename or remove")
    remove_folder(entry_at(manual, "Body > Doors"), build.user("admin"))
    renaming.press("Save", title="Stopping")
    before = tree(manual)
    assert "someone else has removed" in press(doors, "Down: Latch")
    assert "It now says “Stopping”" in renaming.press("Save", title="Slowing").text
    assert tree(manual) == before


def test_a_page_that_is_written_in_a_folder_stands_there_once_it_is_published(admin, technician, manual):
    new = arranging(admin, manual, "Brakes").follow("Write a page here")
    editor = new.press("Start writing", title="Discs", kind="page", system="Body")
    assert "Discs" not in top(technician).text
    Page(admin, editor.url.replace("/edit/", "/publish/")).press("Publish", reason="New")
    assert "Discs" in top(technician).text
    assert [line for line in tree(manual) if "Discs" in line] == ["Brakes > Discs"]


def test_the_api_gives_the_tree_a_level_at_a_time(client, manual):
    def get(path):
        token = issue_token(build.user("technician"), "Test")
        return client.get(f"/api/v1/{path}", headers={"Authorization": f"Bearer {token}"}).json()

    add_folder(manual, None, "Spare", build.user("admin"))
    listed = get(f"manuals/{get('manuals')['results'][0]['id']}/contents")["results"]
    assert [entry["title"] for entry in listed] == ["Body", "Brakes", "Foreword"]
    hinge = get(f"manuals/{manual.pk}/contents?folder={listed[1]['folder']}")["results"][1]["procedure"]
    assert get(f"procedures/{hinge['id']}")["paths"] == [["Body", "Doors"], ["Brakes"]]
