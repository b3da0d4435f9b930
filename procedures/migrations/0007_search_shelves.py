from django.db import migrations

# What procedures.search.entries now files every entry under.
SHELF = "'h:' || manual_id / 16"
# A later migration in the same transaction could not alter a table that has checks waiting.
CHECK_NOW = "SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED"


class Migration(migrations.Migration):
    dependencies = [("procedures", "0006_search_word_by_word")]

    operations = [
        migrations.RunSQL(
            [f"UPDATE procedures_searchentry SET vector = vector || array_to_tsvector(ARRAY[{SHELF}])", CHECK_NOW],
            [f"UPDATE procedures_searchentry SET vector = ts_delete(vector, {SHELF})", CHECK_NOW],
        )
    ]
