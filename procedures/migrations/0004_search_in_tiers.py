from django.db import migrations

# A function, because only a function carries planner settings of its own. Left alone, Postgres reads the table in the
# hope of early matches, and in a large library spends a second compiling a query that takes a millisecond.
# The manuals are a condition apart from the words, so that the index can skip from one's entries to the next one's.
SEARCH_IN_TIERS = """
CREATE FUNCTION search_in_tiers(words tsquery[], manuals tsquery[], most int[], enough int[]) RETURNS bigint[]
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    ids bigint[] := '{}';
BEGIN
    FOR tier IN 1 .. cardinality(words) LOOP
        CONTINUE WHEN cardinality(ids) >= enough[tier];
        IF manuals[tier] IS NULL THEN
            ids := ids || ARRAY(
                SELECT id FROM procedures_searchentry
                WHERE vector @@ words[tier] AND id <> ALL(ids) LIMIT most[tier]
            );
        ELSE
            ids := ids || ARRAY(
                SELECT id FROM procedures_searchentry
                WHERE vector @@ words[tier] AND vector @@ manuals[tier] AND id <> ALL(ids) LIMIT most[tier]
            );
        END IF;
    END LOOP;
    RETURN ids;
END $$
"""


class Migration(migrations.Migration):
    dependencies = [("procedures", "0003_search_terms")]

    operations = [migrations.RunSQL([SEARCH_IN_TIERS], ["DROP FUNCTION search_in_tiers"])]
