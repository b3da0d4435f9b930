import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bay", "0008_read_scan_lists")]

    operations = [
        pgtrigger.migrations.RemoveTrigger(model_name="jotting", name="append_only"),
        migrations.RenameModel("Jotting", "StepNote"),
        migrations.AlterField(
            model_name="stepnote",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="step_notes", to="bay.run"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="stepnote",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="e0cd55a205bf07591422652d80c67452ff38e151",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_2beb3",
                    table="bay_stepnote",
                    when="BEFORE",
                ),
            ),
        ),
    ]
