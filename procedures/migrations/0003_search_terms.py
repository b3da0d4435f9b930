import django.contrib.postgres.indexes
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0002_search_and_editing"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="searchentry",
            name="search_entry_words",
        ),
        migrations.AddField(
            model_name="searchentry",
            name="context_terms",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="searchentry",
            name="heading_terms",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="searchentry",
            name="text_terms",
            field=models.TextField(default=""),
        ),
        migrations.AddIndex(
            model_name="searchentry",
            index=django.contrib.postgres.indexes.GinIndex(
                fields=["vector"], gin_pending_list_limit=256, name="search_entry_words"
            ),
        ),
        # For procedures.search.catalogues, which spells the expression the same way.
        migrations.RunSQL(
            "CREATE INDEX tool_trigrams ON procedures_tool "
            "USING gin ((name || ' ' || number || ' ' || key) gin_trgm_ops)",
            "DROP INDEX tool_trigrams",
        ),
    ]
