"""A fix named its step by number, in whichever revision the run followed."""

from django.db import migrations

_BY_LASTING_ID = """
UPDATE reports_fix AS fix SET step = coalesce((
    SELECT revision.step_ids ->> fix.step
    FROM bay_run AS run
    JOIN bay_runevent AS event ON event.run_id = run.id
    JOIN procedures_revision AS revision ON revision.id = event.revision_id
    WHERE run.order_id = fix.order_id AND event.step = fix.step AND fix.subject = 'procedure:' || revision.procedure_id
    ORDER BY event.id DESC LIMIT 1
), '') WHERE step <> ''
"""


class Migration(migrations.Migration):
    dependencies = [("reports", "0002_words_on_orders"), ("bay", "0009_step_notes"), ("procedures", "0012_lasting_ids")]

    operations = [migrations.RunSQL(_BY_LASTING_ID, migrations.RunSQL.noop)]
