import uuid

import pytest

from procedures.actions.remarks import add_remark
from procedures.views.queue import _COLUMNS
from procedures.views.spreadsheets import escape_formula, unescape_formula
from tests import build
from tests.pages import Page, exported

FORMULA = "=SUM(A1)"
VEHICLE = "/library/2010-acme-runner"


@pytest.fixture
def procedure(admin):
    build.shop(name=FORMULA)
    body = f"## Step 1. Pull it\nDo [[Nowhere]].\nTool: J-1234, {FORMULA}\nTorque: {FORMULA}, 5 Nm\nFluid: {FORMULA}"
    made = build.procedure(FORMULA, body, codes="P0480")
    add_remark(made.live, "", "flag", FORMULA, key=uuid.uuid4(), user=admin.user)
    return made


@pytest.mark.parametrize(
    "url",
    [
        "/shops/",
        "/tools/",
        "/queue/?list=flags",
        "/queue/?list=unchecked",
        *(f"{VEHICLE}/{sheet}/" for sheet in ("torques", "fluids", "codes")),
    ],
)
def test_a_list_offers_its_export_and_a_formula_in_it_stays_text(admin, procedure, url):
    assert "Export CSV" in Page(admin, url).text
    cells = [cell for row in exported(admin, url) for cell in row.values()]
    assert (f"'{FORMULA}" in cells, FORMULA in cells) == (True, False)


def test_revisions_imports_and_every_list_of_the_queue_export(admin, procedure):
    assert [row["Reason"] for row in exported(admin, f"/procedures/{procedure.pk}/history/")] == ["For a test"]
    assert exported(admin, "/imports/") == []
    sizes = {name: len(exported(admin, f"/queue/?list={name}")) for name in _COLUMNS}
    assert (sizes["flags"], sizes["references"], sizes["drafts"]) == (1, 1, 0)


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", "\t=1", "\r=1", "'=1", "''", "it's", ""])
def test_escaping_can_be_undone(text):
    assert unescape_formula(escape_formula(text)) == text
    assert not escape_formula(text).lstrip().startswith(("=", "+", "-", "@"))
