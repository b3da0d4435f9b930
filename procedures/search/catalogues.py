"""Results from the lists that admins add to: trouble codes and tools."""

from collections.abc import Iterable
from functools import lru_cache

from procedures.models import Tool
from procedures.prepared import rows
from procedures.queries.codes import bare_codes
from procedures.search.display import Result, tool_result
from procedures.search.query import MOST_WORDS
from procedures.search.scope import Scope

_CODES = "SELECT code FROM procedures_codeuse UNION SELECT code FROM procedures_codenote"
# The index `tool_trigrams` is on this expression.
_TOOL_WORDS = "(name || ' ' || number || ' ' || key)"
_TOOLS = """
    WITH tool AS MATERIALIZED (SELECT id, key, number, name, note FROM procedures_tool WHERE {})
    SELECT * FROM tool WHERE (SELECT $1::bigint[]) IS NULL
        OR (SELECT 1 FROM procedures_tooluse WHERE tool_id = tool.id ORDER BY tool_id LIMIT 1) IS NULL
        OR id IN (
            SELECT tool_id FROM procedures_tooluse WHERE procedure_id = ANY(
                ARRAY(SELECT id FROM procedures_procedure WHERE manual_id = ANY((SELECT $1::bigint[])::bigint[]))
            )
        )
    ORDER BY key LIMIT 10
"""


def code_results(typed: Iterable[str], scope: Scope, limit: int) -> list[Result]:
    codes = _known_codes(scope.edition).intersection(map(str.upper, typed))
    return [
        Result("code", f"Code {one.code}", one.get_absolute_url(), one.meaning, vehicles=str(one.vehicle))
        for one in (bare_codes(scope.manuals_of, codes)[:limit] if codes else ())
    ]


@lru_cache(maxsize=2)
def _known_codes(edition: str) -> frozenset[str]:
    """Any word may be some maker's code. Few are, and this spares the others a query."""
    return frozenset(code for (code,) in rows(_CODES))


def tool_results(typed: list[str], scope: Scope) -> list[Result]:
    """By the name or number that an admin gave them. One that no page uses belongs to every vehicle."""
    typed = typed[:MOST_WORDS]
    if len("".join(typed)) < 3 or not all(word in _words_of_all_tools(scope.edition) for word in typed):
        return []
    has_each = " AND ".join(f"{_TOOL_WORDS} ILIKE (SELECT ${place + 2}::text)" for place in range(len(typed)))
    manuals = None if scope.is_everything else scope.manuals
    found = rows(_TOOLS.format(has_each), [manuals, *(f"%{word}%" for word in typed)])
    return [tool_result(Tool(key=key, number=number, name=name), note) for _, key, number, name, note in found]


@lru_cache(maxsize=2)
def _words_of_all_tools(edition: str) -> str:
    """Most searches name no tool, and this spares them a query."""
    return rows(f"SELECT string_agg(lower({_TOOL_WORDS}), ' ') FROM procedures_tool")[0][0] or ""
