import importlib
import random
from contextlib import suppress

import pytest
from django.db import connection

from procedures.actions import contents
from procedures.actions.imported_contents import place_imported
from procedures.actions.publish import Publication, publish
from procedures.edits import Edit
from procedures.extract.results import DEEPEST_FOLDER
from procedures.queries.contents import former_paths
from procedures.refusals import Refused
from tests import build
from tests.procedures.trees import entry_at, places, tree
from tests.racing import at_once

pytestmark = pytest.mark.django_db

FIRST = ["Body > Doors > Latch", "Body > Doors > Hinge", "Body > Wash", "Brakes > Pads", "Brakes > Hinge", "Foreword"]


@pytest.fixture
def manual():
    made = build.manual()
    load(made, FIRST)
    return made


def load(manual, lines, is_hint=False):
    place_imported(manual, places(manual, lines, is_hint).items())


def move(manual, path, to, before=None):
    entry = entry_at(manual, path)
    folder, before = (entry_at(manual, one) if one else None for one in (to, before))
    contents.move_entry(entry, folder, build.user("admin"), before=before, seen_parent=entry.parent_id)


def refusal(action, *arguments, **options):
    with pytest.raises(Refused) as raised:
        action(*arguments, **options)
    return raised.value.code


def test_an_import_gives_the_makers_tree_and_the_same_again_changes_nothing(manual):
    rows = list(manual.contents.values())
    load(manual, FIRST)
    assert tree(manual) == FIRST
    assert list(manual.contents.values()) == rows


def test_a_new_edition_adds_moves_and_reorders_as_the_maker_did(manual):
    second = ["Index", "Brakes > Hinge", "Brakes > Discs", "Brakes > Pads", "Body > Wash", "Body > Locks > Latch"]
    moved = former_paths(places(manual, second))
    load(manual, second)
    assert tree(manual) == [*second, "Foreword"]
    assert {str(manual.procedures.get(pk=pk)): paths for pk, paths in moved.items()} == {
        "Hinge": [("Body", "Doors"), ("Brakes",)],
        "Latch": [("Body", "Doors")],
    }


def test_a_new_edition_undoes_nothing_that_an_admin_did(manual):
    contents.rename_folder(entry_at(manual, "Brakes"), Edit({"title": "Stopping"}), build.user("admin"))
    contents.remove_folder(entry_at(manual, "Body > Doors"), build.user("admin"))
    contents.remove_place(entry_at(manual, "Stopping > Hinge"), build.user("admin"))
    contents.add_place(
        manual.procedures.get(title="Pads"),
        contents.add_folder(manual, None, "Ours", build.user("admin")),
        build.user("admin"),
    )
    move(manual, "Body > Wash", "Ours")
    move(manual, "Foreword", None, before="Body")
    second = [*FIRST[:2], "Body > Doors > Seal", "Care > Wash", "Brakes > Discs", *FIRST[3:]]
    for _ in range(2):
        load(manual, second)
        assert tree(manual) == [
            *("Foreword", "Body > Latch", "Body > Hinge", "Body > Seal", "Care/"),
            *("Stopping > Discs", "Stopping > Pads", "Ours > Pads", "Ours > Wash"),
        ]


def test_a_page_keeps_its_last_place_when_the_maker_and_an_admin_each_take_one(manual):
    contents.remove_place(entry_at(manual, "Brakes > Hinge"), build.user("admin"))
    load(manual, [line for line in FIRST if line != "Body > Doors > Hinge"])
    assert "Body > Doors > Hinge" in tree(manual)


def test_a_hint_files_new_pages_but_does_not_flatten_a_tree(manual):
    load(manual, ["Trim > Hinge", "Brakes > Discs"], is_hint=True)
    assert tree(manual) == [*FIRST[:5], "Brakes > Discs", "Foreword"]


def test_an_import_places_its_pages_in_bulk(django_assert_max_num_queries):
    manual = build.manual()
    pages = places(manual, [f"Part {number % 9} > Section {number} > Page {number}" for number in range(100)])
    with django_assert_max_num_queries(18):
        place_imported(manual, pages.items())


def test_a_page_is_filed_by_its_system_and_follows_a_change_of_it(manual):
    seal = build.procedure("Seal", "Text.", system="doors")
    build.procedure("Horn", "Text.", system="Electrics")
    assert (tree(manual)[2], tree(manual)[-1]) == ("Body > Doors > Seal", "Electrics > Horn")
    publish([Publication(seal, build.source("Seal", "Text.", system="Brakes"))], reason="Refiled", author=None)
    assert [line for line in tree(manual) if "Seal" in line] == ["Brakes > Seal"]


def test_stored_manuals_get_their_systems_as_folders_until_a_file_gives_the_makers_tree():
    for title, system in [("Latch", "Bödy"), ("Foreword", ""), ("Pads", "Brakes"), ("Hinge", "Bödy"), ("Wash", "Care")]:
        manual = build.procedure(title, "Text.", **({"system": system} if system else {})).manual
    filed = set(map(str, manual.source_places.values_list("key", "folders", "procedure")))
    manual.source_places.all().delete()
    manual.contents.all().delete()
    migration = importlib.import_module("procedures.migrations.0014_contents_from_systems")
    connection.cursor().execute(migration.FILE_BY_SYSTEM)
    assert tree(manual) == ["Bödy > Latch", "Bödy > Hinge", "Foreword", "Brakes > Pads", "Care > Wash"]
    assert set(map(str, manual.source_places.values_list("key", "folders", "procedure"))) == filed
    load(manual, FIRST)
    assert tree(manual) == FIRST


def test_changes_that_would_spoil_the_tree_are_refused(manual):
    assert refusal(move, manual, "Body", "Body > Doors") == "inside-itself"
    assert refusal(move, manual, "Brakes > Hinge", "Body > Doors") == "already-there"
    assert refusal(move, manual, "Brakes", "Foreword") == "no-folder"
    assert refusal(contents.add_folder, manual, None, "Body", build.user("admin")) == "already-there"
    assert (
        refusal(contents.add_folder, build.manual(title="Other"), entry_at(manual, "Body"), "X", build.user("admin"))
        == "no-folder"
    )
    assert refusal(contents.remove_place, entry_at(manual, "Foreword"), build.user("admin")) == "last-place"
    assert (
        refusal(
            contents.move_entry, entry_at(manual, "Body > Wash"), None, build.user("admin"), before=None, seen_parent=0
        )
        == "stale"
    )
    assert tree(manual) == FIRST


def test_folders_go_no_deeper_than_the_limit(manual):
    folders = [None]
    for _ in range(DEEPEST_FOLDER):
        folders.append(contents.add_folder(manual, folders[-1], "Deep", build.user("admin")))
    body = entry_at(manual, "Body")
    assert refusal(contents.add_folder, manual, folders[-1], "Deeper", build.user("admin")) == "too-deep"
    assert (
        refusal(contents.move_entry, body, folders[-2], build.user("admin"), before=None, seen_parent=None)
        == "too-deep"
    )
    contents.move_entry(body, folders[-3], build.user("admin"), before=None, seen_parent=None)
    load(manual, [*FIRST, "Body > Doors > Rear > Seal"])
    contents.remove_folder(folders[1], build.user("admin"))
    assert "Deep > " * (DEEPEST_FOLDER - 3) + "Body > Doors > Seal" in tree(manual)


@pytest.mark.parametrize("seed", range(4))
def test_no_run_of_changes_and_editions_loses_a_page(manual, seed):
    chance = random.Random(seed)
    titles = {line.split(" > ")[-1] for line in FIRST}
    for _ in range(60):
        entry = chance.choice(list(manual.contents.order_by("pk")))
        folder = chance.choice([None, *manual.contents.folders().order_by("pk")])
        before = chance.choice([None, *manual.contents.filter(parent=folder)])
        paths = [
            [*chance.choices("ABC", k=chance.randrange(4)), title] for title in chance.choices(sorted(titles), k=8)
        ]
        with suppress(Refused):
            match chance.randrange(5):
                case 0:
                    contents.add_folder(manual, folder, chance.choice("ABC"), build.user("admin"))
                case 1:
                    (contents.remove_folder if entry.is_folder else contents.remove_place)(entry, build.user("admin"))
                case 2:
                    load(manual, dict.fromkeys(map(" > ".join, paths)))
                case _:
                    contents.move_entry(entry, folder, build.user("admin"), before=before, seen_parent=entry.parent_id)
        assert {line.split(" > ")[-1] for line in tree(manual)} >= titles


@pytest.mark.django_db(transaction=True)
def test_two_admins_cannot_make_a_circle_or_take_out_both_of_a_pages_places(manual):
    def attempt(action, *arguments, **options):
        def call():
            with suppress(Refused):
                return action(*arguments, **options) is None

        return call

    body, brakes, *hinges = (entry_at(manual, path) for path in ("Body", "Brakes", FIRST[1], FIRST[4]))
    moves = [
        attempt(contents.move_entry, *pair, build.user("admin"), before=None, seen_parent=None)
        for pair in [(body, brakes), (brakes, body)]
    ]
    done = at_once([*moves, *(attempt(contents.remove_place, hinge, build.user("admin")) for hinge in hinges)])
    assert (done[:2].count(True), done[2:].count(True)) == (1, 1)
    assert len(tree(manual)) == len(FIRST) - 1
