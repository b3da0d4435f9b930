"""A file that was meant to be in the procedure format is taken whole or refused. A maker's Markdown is read."""

import pytest

from procedures.core.format.parse import parse
from procedures.extract.packs import read_any
from procedures.extract.results import Hooks, UnreadableFile
from tests.procedures.extract.making import only, titles, zipped

TREE = '## Step 1. Press it\nQuestion: Loud?\n- Yes: finish "Fixed"\n- No: go to step 1\n'
JOB = "## Step 1. Unbolt the horn\n\n## Step 2. Fit the new one\n"
PROSE = "The horn sits behind the grille.\n"
MANIFEST = 'format = 1\ntitle = "Body"\n[[vehicles]]\nmake = "Acme"\nmodel = "Runner"\n'


def file(settings, body=TREE):
    return f"---\n{settings}\n---\n{body}"


MISTAKES = {
    "an author": (file("title: Horn\nauthor: Ann"), "line 3", "each line starts with title:"),
    "an author of a job": (file("title: Horn\nauthor: Ann", JOB), "line 3", "each line starts with"),
    "a list of tags": (file("title: Horn\ntags:\n  - horn\ndate: 2020\nmake: Acme"), "line 3", "each line starts"),
    "many settings over a torque": (file("title: A\nby: B\non: C", "Torque: Nut, 9 N·m"), "line 3", "each line"),
    "a mistyped system": (file("title: Horn\nsytem: Body"), "line 3", "system:"),
    "a mistyped system over prose": (file("title: Horn\nsytem: Body", PROSE), "line 3", "system:"),
    "a mistyped title": (file("titel: Horn", JOB), "line 2", "title:"),
    "no colon": (file("title: Horn\nsystem Body"), "line 3", "system:"),
    "no title": (file("system: Body"), "line 1", "title: The name"),
    "no closing mark": (f"---\ntitle: Horn\n{TREE}", "line 1", "---"),
    "a bad code over prose": (file("title: Horn\ncodes: loud", PROSE), "line 3", "not a trouble code"),
    "a NUL": (file("title: Horn", TREE.replace("Loud", "Lo\0ud")), "line 5", "NUL"),
    "a NUL, in one more byte": (file("title: Horns", TREE.replace("Loud", "Lo\0ud")), "line 5", "NUL"),
    "a NUL among symbols": (file("title: Horn at 20 °C", f"{JOB}\0"), "line 7", "NUL"),
    "2,001 steps": (file("title: A", "".join(f"## Step {n}. Go\n" for n in range(1, 2002))), "line 2004", "2,000"),
    "a million characters": (file("title: A", JOB + PROSE * 31_000), "line 1", "1,000,000"),
    "a long title": (file(f"title: {'x' * 301}"), "line 2", "title to 300 characters"),
    "a long title over prose": (file(f"title: {'x' * 301}", PROSE), "line 2", "title to 300 characters"),
    "a long system": (file(f"title: A\nsystem: {'x' * 301}"), "line 3", "system to 300 characters"),
    "a long section title": (file("title: A", f"# {'x' * 301}\n{JOB}"), "line 4", "300 characters"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_refused_with_its_line_alone_in_a_zip_or_in_an_export(imported, tmp_path, mistake):
    text, line, cause = MISTAKES[mistake]
    with pytest.raises(UnreadableFile) as alone:
        imported(text, "horn.md")
    beside = imported(zipped({"horn.md": text, "wiper.txt": "Wiper\nIt needs no oil."}), "body.zip")
    assert [procedure.source_path for procedure in beside.procedures] == ["wiper.txt"]
    (tmp_path / "export").write_bytes(zipped({"manual.toml": MANIFEST, "horn.md": text}))
    with pytest.raises(UnreadableFile) as exported:
        read_any(tmp_path / "export", "export.zip", Hooks())
    for refusal in (str(alone.value), beside.remarks[0], str(exported.value)):
        assert [part for part in ("horn.md", line, cause) if part not in refusal] == []


@pytest.mark.parametrize("settings", [f"title: {'x' * 300}", "title: Horn\nheld back: A step is missing."])
def test_a_sound_file_is_taken_unchanged(imported, settings):
    assert only(imported(file(settings), "horn.md")).markdown == file(settings)


@pytest.mark.parametrize(
    ("settings", "body"),
    [
        ("title: Horn\nauthor: Acme Motors", PROSE),
        ("title: Horn\nsubtitle: Where it is\ntags:\n  - body\n- horn", PROSE),
        ("title: Horn\nsystem: Body\nsource: page 12", f"{PROSE}\n1. Unbolt it.\n2. Lift it out.\n"),
        ("title: Horn\nmake: Acme\nmodel: Runner", f"{PROSE}\n{JOB}"),
        ("title: Horn\nlayout: page\ndate: 2020-01-01", f"{PROSE}\n{JOB}"),
        ("title: Horn", f"{PROSE}\n- Yes: it is loud\n"),
    ],
)
def test_a_makers_markdown_with_settings_of_its_own_is_read(imported, settings, body):
    manual = imported(file(settings, body), "page.md")
    assert (titles(manual)[0], PROSE.strip() in manual.procedures[0].markdown) == ("Horn", True)
    assert "tags" not in manual.procedures[0].markdown


def test_the_editor_names_the_limit_of_a_title_and_nothing_else():
    (error,) = parse(file(f"title: {'x' * 301}")).errors
    assert (error.line, error.message) == (2, "Keep the title to 300 characters.")


@pytest.mark.parametrize("opening", ["# {}\n", "<html><h1>{}</h1>", "---\ntitle: {}\nmake: Acme\nmodel: Runner\n---\n"])
def test_a_makers_long_title_is_cut_with_the_limit_named_and_loses_no_word(imported, opening):
    page = only(imported(opening.format(f"{'Horn relay check ' * 17}with its end") + PROSE))
    assert "with its end" in page.markdown
    assert "cut at 200 characters" in page.findings[0].message
