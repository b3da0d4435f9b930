"""Results from the lists that admins add to: trouble codes and tools."""

from collections.abc import Iterable

from procedures.codes import Code
from procedures.models import Tool
from procedures.search.query import MOST_WORDS
from procedures.search.scope import Scope
from procedures.search.showing import Result, tool_result
from procedures.search.sql import rows

# In the order of `codes_among`: the maker's meaning comes before the shop's.
_CODES = """
    WITH asked AS MATERIALIZED (SELECT %s::text[] AS codes, %s::bigint[] AS manuals)
    SELECT page.manual_id, NULL, code, meaning, page.kind, page.position, page.id
    FROM asked, procedures_codeuse JOIN procedures_procedure AS page ON page.id = procedure_id
    WHERE code = ANY(codes) AND (manuals IS NULL OR page.manual_id = ANY(manuals))
    UNION ALL
    SELECT NULL, vehicle_id, code, meaning, NULL, NULL, NULL FROM asked, procedures_codenote WHERE code = ANY(codes)
    ORDER BY 5, 6, 7
"""
# The index `tool_trigrams` is on this expression.
_TOOL_HAS_WORD = "(name || ' ' || number || ' ' || key) ILIKE (SELECT %s::text)"
_TOOLS = """
    WITH tool AS MATERIALIZED (SELECT id, key, number, name, note FROM procedures_tool WHERE {})
    SELECT * FROM tool WHERE (SELECT %s::bigint[]) IS NULL
        OR (SELECT 1 FROM procedures_tooluse WHERE tool_id = tool.id ORDER BY tool_id LIMIT 1) IS NULL
        OR id IN (
            SELECT tool_id FROM procedures_tooluse WHERE procedure_id = ANY(
                ARRAY(SELECT id FROM procedures_procedure WHERE manual_id = ANY((SELECT %s::bigint[])::bigint[]))
            )
        )
    ORDER BY key LIMIT 10
"""


def code_results(typed: Iterable[str], scope: Scope, limit: int) -> list[Result]:
    codes = sorted({word.upper() for word in typed})
    meanings: dict[tuple[int, str], str] = {}
    for manual, noted_for, code, meaning, *_ in rows(_CODES, [codes, _manuals(scope)]):
        for vehicle_id in [noted_for] if noted_for else [vehicle.pk for vehicle in scope.vehicles_of.get(manual, [])]:
            meanings[vehicle_id, code] = meanings.get((vehicle_id, code)) or meaning
    known = [Code(vehicle, code) for vehicle in scope.manuals_of for code in codes if (vehicle.pk, code) in meanings]
    return [
        Result(
            "code", f"Code {one.code}", one.get_absolute_url(), meanings[one.vehicle.pk, one.code], "", str(one.vehicle)
        )
        for one in known[:limit]
    ]


def tool_results(typed: list[str], scope: Scope) -> list[Result]:
    """By the name or number that an admin gave them. One that no page uses belongs to every vehicle."""
    if len("".join(typed)) < 3:
        return []
    patterns = [f"%{word}%" for word in typed[:MOST_WORDS]]
    statement = _TOOLS.format(" AND ".join([_TOOL_HAS_WORD] * len(patterns)))
    found = rows(statement, [*patterns, _manuals(scope), _manuals(scope)])
    return [tool_result(Tool(key=key, number=number, name=name), note) for _, key, number, name, note in found]


def _manuals(scope: Scope) -> list[int] | None:
    return None if scope.is_everything else scope.manuals
