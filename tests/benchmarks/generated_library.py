"""A library of generated manuals: two vehicles published by the product, and copies of them made in SQL."""

import random
import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, product

from portal.environment import ASSETS
from procedures.search.keys import MANUALS_A_SHELF, Place

BASE_VEHICLES, MANUALS_A_VEHICLE, PAGES_A_MANUAL, STEPS = 2, 5, 100, 9
BASE_MANUALS = BASE_VEHICLES * MANUALS_A_VEHICLE
# A section is a page or a step. Torques, capacities and tools are indexed on top of that.
BASE_SECTIONS = BASE_MANUALS * PAGES_A_MANUAL * (1 + STEPS)

# Each copy spells these differently, so that it brings rare words and tool numbers of its own.
WORD_MARK, TOOL_MARK = "xaa", "9900"

MAKES = ["Acme", "Borealis", "Corvid", "Dunlin", "Elmwood", "Fulmar", "Gannet", "Halcyon", "Ibex", "Jacana"]
SYSTEMS = "engine coolant fuel brake steering transmission exhaust ignition wiper door seat clutch oil water throttle"
UNITS = "pressure temperature control speed position level return supply vacuum purge idle cooling drive lock bypass"
THINGS = "sensor pump valve relay switch motor module hose filter housing cover bracket seal pipe solenoid fan belt"
JOBS = ["Replacement", "Inspection", "Adjustment", "Testing", "Cleaning", "Description and Operation"]
FAULTS = ["Circuit Low", "Circuit High", "Performance", "Inoperative", "Noise", "Leak", "Always On"]
VERBS = "Check Remove Install Inspect Test Disconnect Connect Measure Clean Replace"


class Zipf:
    """The nth item is drawn a 1/n as often as the first."""

    def __init__(self, items):
        self.items = items.split() if isinstance(items, str) else list(items)
        self.sums = list(accumulate(1 / rank for rank in range(1, len(self.items) + 1)))

    def draw(self, chance, count=1):
        return " ".join(chance.choices(self.items, cum_weights=self.sums, k=count))


def _workshop_words():
    """Those of the demo manuals, commonest first."""
    text = " ".join(path.read_text().lower() for path in sorted(ASSETS.glob("fixtures/library/*/*.md")))
    return [word for word, _ in Counter(re.findall(r"\b[a-z]{2,}\b", text)).most_common()]


def _rare_words():
    syllables = ["".join(letters) for letters in product("bdfgklmnprstv", "aeiou", "lmnrt")]
    chance = random.Random(3)
    return sorted(
        {f"{chance.choice(syllables)}{WORD_MARK}{chance.choice(syllables)}o" for _ in range(1000)}, key=_mixed
    )


def _mixed(word):
    return random.Random(word).random()


WORKSHOP_WORDS = _workshop_words()
PROSE = Zipf([*WORKSHOP_WORDS, *_rare_words()])
TOOLS = Zipf(f"KT-{TOOL_MARK}{number:03}" for number in range(200))
CODES = [f"{letter}{number:04}" for letter in "PBCU" for number in range(100, 200)]
_SYSTEMS, _UNITS, _THINGS, _VERBS = map(Zipf, (SYSTEMS, UNITS, THINGS, VERBS))


@dataclass(frozen=True)
class Page:
    title: str
    part: str
    code: str
    tool: str
    fastener: str
    sentences: list[str]
    source: str


def _part(chance):
    return " ".join([_SYSTEMS.draw(chance), *[_UNITS.draw(chance)] * chance.randrange(2), _THINGS.draw(chance)])


def _page(chance):
    part, is_job = _part(chance), chance.random() < 0.6
    code = "" if is_job else chance.choice(CODES)
    title = f"{part.title()} {chance.choice(JOBS)}" if is_job else f"DTC {code}: {part.title()} {chance.choice(FAULTS)}"
    tool, fastener = (TOOLS.draw(chance), f"{part} {chance.choice(['bolt', 'nut', 'screw'])}") if is_job else ("", "")
    sentences = [f"{_VERBS.draw(chance)} {PROSE.draw(chance, chance.randint(8, 16))}." for _ in range(6 + 3 * STEPS)]
    lines = ["---", f"title: {title}", f"system: {part.split()[0]}"]
    lines += [] if is_job else [f"codes: {code}", f"symptom: {PROSE.draw(chance, 5)}"]
    lines += ["---", " ".join(sentences[:6]), "", f"Tool: {tool}, {part.split()[-1].title()} remover" if tool else ""]
    for number in range(1, STEPS + 1):
        lines += [f"## Step {number}. {_VERBS.draw(chance)} the {_part(chance)}"]
        lines += [" ".join(sentences[3 * number + 3 : 3 * number + 6]), ""]
        if is_job and number in (4, 7):
            lines.append(f"Torque: {fastener if number == 4 else _part(chance) + ' bolt'}, {chance.randint(5, 120)} Nm")
        elif not is_job and number < STEPS:
            lines += ["Question: Is it in good order?", f"- Yes: go to step {number + 1}"]
            lines.append(f'- No: repair "Replace the {_part(chance)}", then finish')
    return Page(title, part, code, tool, fastener, sentences, "\n".join(lines) + "\n")


def _manual(number):
    chance, pages = random.Random(number), {}
    while len(pages) < PAGES_A_MANUAL:
        page = _page(chance)
        pages.setdefault(page.title, page)
    return list(pages.values())


MANUALS = [_manual(number) for number in range(BASE_MANUALS)]


def _vehicle_name(number):
    return f"{2000 + number % 25} {MAKES[number % len(MAKES)]} Mk{number}"


def _add_manuals(copy):
    from tests import build

    numbers = range(copy * BASE_MANUALS, (copy + 1) * BASE_MANUALS)
    return [build.manual(_vehicle_name(number // MANUALS_A_VEHICLE), f"Volume {number}") for number in numbers]


def publish_base():
    from procedures.actions.publish import Publication, publish
    from procedures.models import Procedure

    for manual, pages in zip(_add_manuals(0), MANUALS, strict=True):
        texts = [Publication(Procedure(manual=manual, position=at), page.source) for at, page in enumerate(pages, 1)]
        publish(texts, reason="Generated", author=None)


def multiply(times):
    """Copies what search reads of the base, until the library is `times` its size."""
    from django.core.management.color import no_style
    from django.db import connection, transaction

    from procedures.models import CodeUse, Procedure, Revision, SearchEntry, Tool, ToolUse, Word

    for copy in range(1, times):
        _add_manuals(copy)
    tables = [Tool, Procedure, Revision, CodeUse, ToolUse, SearchEntry]
    strides = {table: table.objects.latest("pk").pk for table in tables}
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL maintenance_work_mem = '1GB'")
        restoring = _drop_indexes_and_keys(cursor, SearchEntry._meta.db_table)
        for table in tables:
            columns = {f'"{field.column}"': _copied(field, strides) for field in table._meta.concrete_fields}
            name = table._meta.db_table
            cursor.execute(
                f"INSERT INTO {name} ({', '.join(columns)}) SELECT {', '.join(columns.values())} "
                f"FROM generate_series(1, {times - 1}) AS copy, "
                f"LATERAL (SELECT * FROM {name} WHERE id <= {strides[table]} ORDER BY id OFFSET 0 * copy) AS base"
            )
        cursor.execute(
            f"INSERT INTO {Word._meta.db_table} SELECT {_respelled('text')}, sum(uses) "
            f"FROM {Word._meta.db_table}, generate_series(0, {times - 1}) AS copy GROUP BY 1 "
            "ON CONFLICT (text) DO UPDATE SET uses = excluded.uses"
        )
        for statement in ["SET CONSTRAINTS ALL IMMEDIATE", *restoring]:
            cursor.execute(statement)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _drop_indexes_and_keys(cursor, table):
    """Returns the statements that bring them back, which is far quicker than keeping them up row by row."""
    cursor.execute(
        "SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid) FROM pg_index "
        f"WHERE indrelid = '{table}'::regclass AND NOT indisprimary UNION ALL "
        f"SELECT 'ALTER TABLE {table} DROP CONSTRAINT ' || conname, "
        f"'ALTER TABLE {table} ADD CONSTRAINT ' || conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint "
        f"WHERE conrelid = '{table}'::regclass AND contype = 'f'"
    )
    dropping, restoring = zip(*cursor.fetchall(), strict=True)
    cursor.execute("; ".join(dropping))
    return restoring


def _respelled(text):
    word = f"replace({text}, '{WORD_MARK}', 'x' || chr(97 + copy / 26) || chr(97 + mod(copy, 26)))"
    return f"replace({word}, '{TOOL_MARK}', ({TOOL_MARK} - copy)::text)"


def _copied(field, strides):
    """The SQL for one column of a copy."""
    column, target = f'"{field.column}"', field.model if field.primary_key else field.related_model
    if target in strides:
        return f"{column} + copy * {strides[target]}"
    if field.name == "manual":
        return f"manual_id + copy * {BASE_MANUALS}"
    if field.name == "vector":
        moved, manual = "vector::text", f"(manual_id + copy * {BASE_MANUALS})"
        for place, divisor in ((Place.MANUAL, 1), (Place.SHELF, MANUALS_A_SHELF)):
            old, new = (f"quote_literal('{place}:' || {number} / {divisor})" for number in ("manual_id", manual))
            moved = f"replace({moved}, {old}, {new})"
        return f"{_respelled(moved)}::tsvector"
    is_words = field.get_internal_type() in ("TextField", "CharField") and field.name != "source"
    return _respelled(column) if is_words else column
