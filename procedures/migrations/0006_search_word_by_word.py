from importlib import import_module

from django.db import migrations

# Each condition is a clause of its own, so that the index skips from one's matches to the next one's. Within a single
# tsquery it would test every entry that has the rarest word. A plan is kept only for a statement that is written out.
BY_NUMBER_OF_CONDITIONS = "".join(
    f"""
        WHEN {count} THEN ids := ids || ARRAY(
            SELECT id FROM procedures_searchentry
            WHERE {" AND ".join(f"vector @@ conditions[{place}]" for place in range(1, count + 1))} AND id <> ALL(ids)
            LIMIT ask.most
        );"""
    for count in range(1, 9)
)
# A function, because only a function carries planner settings of its own. Left alone, Postgres reads the table in the
# hope of early matches, and in a large library spends a second compiling a query that takes a millisecond.
# procedures.search.candidates says what an ask holds.
SEARCH_IN_TIERS = f"""
CREATE FUNCTION search_in_tiers(asks jsonb) RETURNS bigint[]
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    ids bigint[] := '{{}}';
    filled text[] := '{{}}';
    ask record;
    conditions tsquery[];
    had int;
BEGIN
    FOR ask IN SELECT * FROM jsonb_to_recordset(asks)
        AS (name text, conditions text, most int, enough int, if_filled text, unless_filled text)
    LOOP
        had := cardinality(ids);
        CONTINUE WHEN had >= ask.enough OR ask.name = ANY(filled) OR ask.unless_filled = ANY(filled)
            OR ask.if_filled <> '' AND ask.if_filled <> ALL(filled);
        conditions := string_to_array(ask.conditions, ' ');
        CASE cardinality(conditions){BY_NUMBER_OF_CONDITIONS}
        END CASE;
        IF cardinality(ids) = had + ask.most THEN
            filled := filled || ask.name;
        END IF;
    END LOOP;
    RETURN ids;
END $$
"""
AS_IT_WAS = import_module("procedures.migrations.0004_search_in_tiers").SEARCH_IN_TIERS


class Migration(migrations.Migration):
    dependencies = [("procedures", "0005_editions")]

    operations = [
        migrations.RunSQL(
            ["DROP FUNCTION search_in_tiers", SEARCH_IN_TIERS], ["DROP FUNCTION search_in_tiers", AS_IT_WAS]
        )
    ]
