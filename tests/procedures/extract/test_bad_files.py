import pytest

from procedures.core.format.parse import parse
from procedures.extract import limits
from procedures.extract.manuals import read_manual
from procedures.extract.results import UnreadableFile
from tests.procedures.extract.making import found, pdf, png, zipped

LOCK = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%b) /U (%b) >> /ID [(a) (a)]" % (b"o" * 32, b"u" * 32)
PAGE = zipped({"a.txt": "Oil the hinge."})


def locked_zip():
    flags = PAGE.index(b"PK\x01\x02") + 8
    return PAGE[:flags] + b"\x01" + PAGE[flags + 1 :]


BAD_FILES = {
    "nothing.txt": (b"", "is empty"),
    "blank.txt": (b" \n\n", "is empty"),
    "blank.html": (b"<html><body><script>1</script></body></html>", "holds no text"),
    "blank.pdf": (pdf([[]]), "holds no text"),
    "photo.txt": (png(), "is a picture"),
    "noise.txt": (bytes(range(256)) * 20, "is not text"),
    "error.pdf": (b"<html>Not found</html>", "is named as a PDF file, but is not one"),
    "half.pdf": (pdf([["Oil it."]] * 9)[:-300], "is a damaged or incomplete PDF"),
    "locked.pdf": (pdf([["Oil it."]], LOCK), "is encrypted"),
    "half.zip": (PAGE[:-30], "is a damaged or incomplete zip"),
    "locked.zip": (locked_zip(), "is encrypted"),
    "photos.zip": (zipped({"a.png": png()}), "holds no pages"),
    "letter.docx": (zipped({"[Content_Types].xml": "<a/>"}), "is an office document"),
    "deep.html": (b"<b>" * 300 + b"x", "nests its HTML more than 200"),
    "deeper.html": (b"<x>" * 100_000 + b"<p>x</p>" * 100_000, "nests its HTML more than 200"),
    "reopened.html": (b"".join(b"<p><b id=%d>x</p>" % n for n in range(6_000)), "nests its HTML more than 200"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_by_name_and_cause(imported, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(UnreadableFile) as refusal:
        imported(content, name)
    assert str(refusal.value).startswith(f"{name} {cause}")


@pytest.mark.parametrize("size", [limits.MAX_UPLOAD_BYTES + 1, limits.MAX_TEXT_BYTES + 1])
def test_an_oversized_file_is_refused_before_it_is_read(tmp_path, size):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(size)
    with pytest.raises(UnreadableFile, match=r"big\.txt is .*(limit is 1 GB|may be 30 MB)"):
        read_manual(tmp_path / "big", "big.txt")


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("pdf.limits.MAX_PDF_PAGES", pdf([["a"], ["b"]]), "has 2 pages"),
        ("archive.MAX_ZIP_ENTRIES", zipped({"a.txt": "a", "b.txt": "b"}), "holds 2 entries"),
        ("archive.MAX_UNPACKED_BYTES", PAGE, "unpacks to"),
    ],
    ids=range(3),
)
def test_a_file_past_a_limit_is_refused(imported, monkeypatch, limit, content, cause):
    monkeypatch.setattr(f"procedures.extract.readers.{limit}", 1)
    with pytest.raises(UnreadableFile, match=cause):
        imported(content, "file")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(UnreadableFile, match=r"gone\.txt cannot be opened"):
        read_manual(tmp_path / "gone", "gone.txt")


def test_an_article_too_long_for_one_procedure_is_cut_into_parts(imported):
    manual = imported("Hinges\n" + "".join(f"{'Oil the hinge well. ' * 150}Mark {n}.\n" for n in range(60)))
    assert [procedure.document.title for procedure in manual.procedures] == ["Hinges", "Hinges, part 2"]
    assert "Mark 59." in manual.procedures[-1].markdown


def test_more_steps_than_a_procedure_can_hold_are_kept_as_text(imported):
    rows = "".join(f"| {letter}{n} | Lit? | | |\n" for letter in "ABC" for n in range(680))
    (page,) = imported("| Step | Action | Yes | No |\n" + rows).procedures
    assert (found(page), parse(page.markdown).errors) == ([("unread", None)], [])
    assert "C679" in page.markdown


def test_a_long_page_that_leaves_its_paragraphs_open_is_read(imported):
    page = "<html><h1>Hinges</h1>" + "".join(f"<p><font size=2>Oil hinge {n}." for n in range(1_500))
    assert "Oil hinge 1499." in imported(page, "long.html").procedures[-1].markdown
