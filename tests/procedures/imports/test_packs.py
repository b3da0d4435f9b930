"""A manual's export, and importing it again."""

import io
import zipfile

import pytest
from django.core.management import call_command

from procedures.actions.contents import add_folder
from procedures.actions.drafts import withdraw
from procedures.actions.figures import add_figure
from procedures.actions.imported_contents import place_imported
from procedures.actions.samples import load_sample_manual
from procedures.models import Figure, Manual, Procedure, Revision
from tests import build
from tests.demo_library import MANUALS
from tests.procedures.imports.desk import Desk
from tests.procedures.trees import entry_at, places, tree

MANIFEST = 'format = 1\ntitle = "Cooling"\n[[vehicles]]\nmake = "Acme"\nmodel = "Runner"\nyear = 2010\n'
PAGE = build.source("Shroud", "## Step 1. Fit it\nTorque: Bolt, 5 Nm\n![Shroud](shroud.svg)")
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
FILES = {"manual.toml": MANIFEST, "010-shroud.md": PAGE, "figures/shroud.svg": SVG}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def export(desk, manual):
    return b"".join(desk.client.get(f"/manuals/{manual.pk}/export/").streaming_content)


def load(desk, pack, vehicle=""):
    return desk.load(pack if isinstance(pack, bytes) else zipped(pack), "pack.zip", vehicle=vehicle)


def contents(manual):
    return {
        "details": (manual.title, manual.applies_to, manual.is_sample, list(map(str, manual.vehicles.all()))),
        "pages": list(manual.procedures.values_list("live__source", flat=True)),
        "figures": {figure.name: figure.read() for figure in manual.figures.all()},
    }


def test_an_export_changes_nothing_in_its_own_library_and_is_the_same_manual_in_an_empty_one(desk):
    manual = load_sample_manual(next(folder for folder in MANUALS if "vibe" in folder.name))
    manual.vehicles.add(build.vehicle("2004 Pontiac Vibe"))
    manual.applies_to = '1.8\xa0L "base"\t\\ é\x7f'
    manual.save()
    before, pack = contents(manual), export(desk, manual)
    assert before["figures"]

    job = load(desk, pack)
    assert set(job.candidates.values_list("outcome", flat=True)) == {"unchanged"}
    assert (contents(Manual.objects.get()), Revision.objects.count()) == (before, len(before["pages"]))

    call_command("flush", interactive=False)
    elsewhere = Desk(build.client_for(build.user("admin")), desk.folder)
    copy = load(elsewhere, pack).manual
    assert (contents(copy), export(elsewhere, copy)) == (before, pack)


def test_an_export_keeps_the_tree_and_the_engines_even_if_a_page_is_retitled_or_added_in_git(desk):
    manual = build.manual()
    manual.engines, manual.markets = "3.6L, 4.6L", "except Canada"
    manual.save()
    manual.vehicles.update(gearbox="CVT")
    lines = ["Z/ > Doors > Latch/", "Z/ > Hinge", "Foreword", "Brakes > Pads", "Brakes > Hinge"]
    place_imported(manual, places(manual, lines).items())
    add_folder(manual, entry_at(manual, "Z/ > Doors"), "Spare {#0123456789ab}", build.user("admin"))
    before, archive = tree(manual), zipfile.ZipFile(io.BytesIO(export(desk, manual)))
    files = {name: archive.read(name).decode().replace("title: Hinge", "title: Pivot") for name in archive.namelist()}
    files |= {"x.md": build.source("Discs", "Text."), "y.md": build.source("Horn", "Text.", system="Electrics")}
    files["contents.txt"] = (files["contents.txt"] + "\tdiscs\n\nDeleted\n").replace("\n", "\r\n")

    call_command("flush", interactive=False)
    job = load(Desk(build.client_for(build.user("admin")), desk.folder), files)
    assert tree(job.manual) == [
        *(one.replace("Hinge", "Pivot") for one in before),
        "Brakes > Discs",
        "Electrics > Horn",
    ]
    assert (job.manual.features, job.manual.vehicles.get().gearbox) == (manual.features, "CVT")
    assert job.remarks == ["These lines of contents.txt name no page: 12."]


def test_an_export_without_contents_is_filed_by_system(desk):
    pages = {"1.md": ("Latch", "Body"), "2.md": ("Pads", "Brakes"), "3.md": ("Hinge", "Body")}
    files = {name: build.source(title, "Text.", system=system) for name, (title, system) in pages.items()}
    assert tree(load(desk, files | {"manual.toml": MANIFEST}).manual) == [
        "Body > Latch",
        "Body > Hinge",
        "Brakes > Pads",
    ]


def test_withdrawn_pages_and_pictures_that_no_page_shows_stay_behind(desk):
    manual = load(desk, FILES).manual
    withdraw(build.procedure("Old", into=manual), "Wrong", desk.client.user, seen_live=1)
    add_figure(manual, "for-a-draft.svg", SVG)
    names = zipfile.ZipFile(io.BytesIO(export(desk, manual))).namelist()
    assert names == ["manual.toml", "contents.txt", "000010-shroud.md", "figures/shroud.svg"]


def test_an_export_that_would_be_empty_or_lack_a_picture_is_refused(desk):
    manual = load(desk, FILES).manual
    picture = Figure.objects.get().file
    picture.storage.delete(picture.name)
    for refused, cause in {manual: "shroud.svg is gone", build.manual(title="Empty"): "no published page"}.items():
        assert cause in desk.client.get(f"/manuals/{refused.pk}/export/", follow=True).text


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_a_repository_zipped_by_a_git_host_or_on_windows_reads_the_same(desk, separator):
    clutter = dict.fromkeys(["README.md", "LICENSE.md", ".github/x.md", ".gitignore", "old/pump.md"], "Not a page")
    files = FILES | clutter | {"010-shroud.md": "\ufeff" + PAGE.replace("\n", "\r\n")}
    job = load(desk, {f"cooling-main/{name}".replace("/", separator): content for name, content in files.items()})
    assert (contents(job.manual)["pages"], contents(job.manual)["figures"]) == ([PAGE], {"shroud.svg": SVG})
    assert job.remarks == ["Only pages beside manual.toml are read. Left out: old/pump.md."]


def test_a_changed_picture_gets_a_new_name_so_that_old_revisions_keep_theirs(desk):
    load(desk, FILES)
    redrawn = SVG.replace(b"/>", b"><g/></svg>")
    figures = contents(load(desk, FILES | {"figures/shroud.svg": redrawn}).manual)["figures"]
    assert figures.pop("shroud.svg") == SVG
    ((name, picture),) = figures.items()
    assert (picture, Procedure.objects.get().live.source) == (redrawn, PAGE.replace("shroud.svg", name))


@pytest.mark.parametrize("other", ["note", "engine", "year"])
def test_a_pack_never_changes_the_torques_of_cars_that_it_is_not_for(desk, other):
    first = load(desk, FILES).manual
    if other == "year":
        first.vehicles.add(build.vehicle("2009 Acme Runner"))
    manifest = {"note": 'applies_to = "diesel"\n', "engine": 'engines = "diesel"\n', "year": ""}[other] + MANIFEST
    second = load(desk, FILES | {"manual.toml": manifest, "010-shroud.md": PAGE.replace("5 Nm", "9 Nm")}).manual
    assert (second != first, contents(first)["pages"]) == (True, [PAGE])


def test_a_year_that_a_pack_adds_is_left_for_an_admin_to_add(desk):
    manual = load(desk, FILES).manual
    job = load(desk, FILES | {"manual.toml": f'{MANIFEST}[[vehicles]]\nmake = "Acme"\nmodel = "Runner"\nyear = 2011'})
    assert (job.manual, manual.vehicles.count()) == (manual, 1)
    assert "2011 Acme Runner, which the manual here does not cover" in job.remarks[0]


DAMAGED = {
    "manual.toml cannot be used": FILES | {"manual.toml": "title = "},
    "more than 200 dots": FILES | {"manual.toml": "a." * 100_000 + "a = 1"},
    "a newer Baybook": FILES | {"manual.toml": MANIFEST.replace("= 1", "= 3")},
    "lists no [[vehicles]]": FILES | {"manual.toml": MANIFEST.partition("[[")[0]},
    "year must be a number": FILES | {"manual.toml": MANIFEST.replace("2010", '"new"')},
    "gearboxes: Use commas": FILES | {"manual.toml": f'gearboxes = "5-speed, manual"\n{MANIFEST}'},
    "contents.txt, line 21: folders go": FILES | {"contents.txt": "".join(f"{' ' * n}A/\n" for n in range(21))},
    "contents.txt, line 2: a merge": FILES | {"contents.txt": "A/\n<<<<<<< HEAD\n"},
    "holds no procedures": {"manual.toml": MANIFEST},
    "010-shroud.md, line 5": FILES | {"010-shroud.md": PAGE.replace("5 Nm", "5")},
    "left unfinished": FILES | {"010-shroud.md": f"{PAGE}<<<<<<< HEAD\nTorque: Bolt, 9 Nm\n"},
    "is not UTF-8": FILES | {"010-shroud.md": f"{PAGE}90°".encode("cp1252")},
    "have the same title": FILES | {"020-copy.md": PAGE},
    "holds 2 exported manuals": FILES | {"other/manual.toml": MANIFEST},
    "shroud.svg is damaged": zipped(FILES).replace(b"<svg", b"<svq"),
    "incomplete zip": zipped(FILES)[:-30],
}


def test_a_damaged_pack_names_its_fault_and_leaves_nothing(desk):
    for cause, pack in DAMAGED.items():
        job = load(desk, pack)
        assert (job.status, cause in job.failure) == ("failed", True), job.failure
        assert (Manual.objects.count(), desk.stored()) == (0, [])


@pytest.mark.parametrize(
    ("listed", "is_clear"),
    [
        ("Engine/\n\tCooling/\n\t\tShroud\n", True),
        ("Engine/\n  Cooling/\n\t\tShroud\n", True),
        ("Engine/\n  Cooling/\n\tShroud\n", False),
    ],
)
def test_contents_are_refused_where_a_pages_folder_depends_on_the_width_of_a_tab(desk, listed, is_clear):
    job = load(desk, FILES | {"contents.txt": listed})
    assert [one.places[0]["folders"] for one in job.candidates.all()] == ([["Engine", "Cooling"]] if is_clear else [])
    assert ("line 3: tabs and spaces are mixed" in job.failure) != is_clear
