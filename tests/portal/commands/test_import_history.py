import json
import os
import subprocess
from contextlib import nullcontext

import pytest

from portal.cli import main
from portal.shop.models import WorkOrder
from tests import build
from tests.portal.history.sheets import LUBELOGGER, PLAIN, VOLT
from tests.serving import BAYBOOK

EITHER_WAY = "Date;Odometer;Cost\n03/04/2025;84120;1 234,50 €\n"


@pytest.fixture
def baybook(db, tmp_path, monkeypatch, capsys):
    """Runs the command on some content, in this process. Gives why it failed, if it did, and its output."""
    monkeypatch.setattr("portal.commands.site.opened", nullcontext)

    def command(content, *flags):
        path = tmp_path / ("absent.csv" if content is None else "old.csv")
        if content is not None:
            path.write_text(content, "utf-8")
        monkeypatch.setattr("sys.argv", ["baybook", "import-history", str(path), *flags])
        try:
            main()
        except SystemExit as stop:
            return stop.code, capsys.readouterr().out
        return None, capsys.readouterr().out

    return command


def test_checking_prints_json_and_touches_no_data(tmp_path):
    (tmp_path / "old.csv").write_text(EITHER_WAY, "utf-8")

    def check(*flags):
        command = [BAYBOOK, "import-history", "old.csv", "--car", VOLT.lower(), "--check", "--json", *flags]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | {"BAYBOOK_DATA": "data"}, capture_output=True)
        return done.returncode, json.loads(done.stdout)

    order = {"vin": VOLT, "date": "2025-04-03", "odometer": 84120, "description": "", "total": "1234.50"}
    assert check("--day-first") == (0, {"orders": [order], "errors": []})
    status, report = check()
    assert (status, report["orders"]) == (1, []) and "--day-first or --month-first" in report["errors"][0]
    assert not (tmp_path / "data").exists()


def test_importing_twice_adds_the_orders_once(baybook, shop):
    assert baybook(PLAIN) == (None, "Imported 3 orders, with 2 new cars.\n")
    assert baybook(PLAIN) == (None, "Nothing was added. On file already: 3 orders.\n")


def test_the_car_the_shop_and_the_unit_can_be_given(baybook, shop):
    second = build.shop(name="Second shop")
    failure, printed = baybook(LUBELOGGER, "--car", VOLT, "--shop", "second SHOP", "--unit", "km", "--json")
    assert (failure, len(json.loads(printed)["orders"])) == (None, 2)
    assert set(WorkOrder.objects.values_list("car__vin", "shop", "distance_unit")) == {(VOLT, second.pk, "km")}


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, [], "No such file"),
        (LUBELOGGER, [], "Give --car VIN"),
        (PLAIN.replace("11-30", "02-31"), [], 'Row 4, Date: "2024-02-31"'),
        (PLAIN, ["--shop", "Other"], "There are: Test shop"),
    ],
    ids=["no file", "no car", "a bad date", "no such shop"],
)
def test_a_failure_names_its_cause_in_words_or_json_and_saves_nothing(baybook, shop, content, flags, cause):
    assert cause in baybook(content, *flags)[0]
    failure, printed = baybook(content, *flags, "--json")
    assert failure and cause in json.loads(printed)["errors"][0] and not WorkOrder.objects.exists()


def test_before_a_shop_is_set_up_it_says_so(baybook):
    assert "There is no shop yet" in baybook(PLAIN)[0]
