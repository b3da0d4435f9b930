from django.db import migrations


class Migration(migrations.Migration):
    """Indexes on the shop's tables that only the order list uses. `order_filter` repeats their expressions."""

    dependencies = [("reports", "0001_verdicts_and_tallies")]

    operations = [
        migrations.RunSQL(
            "CREATE INDEX order_words ON shop_workorder USING gin ((concern || ' ' || cause || ' ' || correction) gin_trgm_ops)",
            "DROP INDEX order_words",
        ),
        migrations.RunSQL(
            "CREATE INDEX line_words ON shop_line USING gin ((description || ' ' || part_number) gin_trgm_ops)",
            "DROP INDEX line_words",
        ),
    ]
