import json

import pytest

from tests.frozen.contract import breaks
from tests.frozen.samples import OPENAPI


def frozen():
    return json.loads(OPENAPI.read_text())


def test_the_api_keeps_every_promise_of_its_frozen_document(admin):
    # Shops' programs rely on these. If this fails, mend the code, not the sample.
    assert breaks(frozen(), admin.get("/api/v1/openapi.json").json()) == []


def changed(change):
    document = frozen()
    change(document["paths"]["/api/v1/runs"], document["components"]["schemas"])
    return breaks(frozen(), document)


def parameter(required):
    return {"in": "query", "name": "novel", "required": required, "schema": {"type": "integer"}}


NUMBER_OR_NULL = {"anyOf": [{"type": "integer"}, {"type": "null"}]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda runs, _: runs.pop("post"), "POST /api/v1/runs is gone"),
        (lambda runs, _: runs["get"]["parameters"].clear(), "query order is gone"),
        (lambda runs, _: runs["get"]["parameters"].append(parameter(True)), "query novel is now required"),
        (lambda _, schemas: schemas["RunOut"]["properties"].pop("title"), "run title is gone"),
        (lambda _, schemas: schemas["RunOut"]["properties"]["id"].update(type="string"), "id changed type"),
        (lambda _, schemas: schemas["RunOut"]["properties"].update(id=NUMBER_OR_NULL), "id changed type"),
        (lambda _, schemas: schemas["RunOut"]["required"].remove("title"), "title may now be left out"),
        (lambda _, schemas: schemas["NewRun"]["properties"].update(order={"type": "integer"}), "order changed type"),
        (lambda _, schemas: schemas["NewRun"]["required"].append("order"), "order is now required"),
        (lambda _, schemas: schemas["NewMove"]["properties"]["action"]["enum"].pop(), "action takes fewer values"),
    ],
)
def test_a_change_that_would_break_a_program_is_found(change, message):
    assert any(found.endswith(message) for found in changed(change))


def test_additions_are_allowed():
    def add(runs, schemas):
        runs["delete"] = runs["get"]
        runs["get"]["parameters"].append(parameter(False))
        schemas["RunOut"]["properties"]["novel"] = {"type": "integer"}
        schemas["RunOut"]["required"].append("novel")
        schemas["NewRun"]["properties"].update(novel={"type": "integer"}, procedure=NUMBER_OR_NULL)
        schemas["NewMove"]["properties"]["action"]["enum"].append("novel")

    assert changed(add) == []
