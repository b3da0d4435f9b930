"""Give stored pages and steps their lasting ids, put remarks back on their steps, and bind stored links."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from procedures.chunks import in_chunks
from procedures.core.format.compiled import load_compiled
from procedures.core.format.identity import step_ids
from procedures.core.format.ids import new_id
from procedures.core.format.plain import step_label
from procedures.core.format.references import link_key, references
from procedures.indexes.specs import stored_values


def identify(apps: Any, schema_editor: Any) -> None:
    # Rows are added below, and a table with checks pending cannot be altered later in the same upgrade.
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    schema_editor.execute("UPDATE procedures_procedure SET uid = left(md5(gen_random_uuid()::text), 12)")
    schema_editor.execute("ALTER TABLE procedures_revision DISABLE TRIGGER USER")
    for page_ids in in_chunks(list(apps.get_model("procedures", "Procedure").objects.values_list("pk", flat=True))):
        _identify_steps_and_links(apps, page_ids)
    schema_editor.execute("ALTER TABLE procedures_revision ENABLE TRIGGER USER")
    _place_remarks(apps)
    _bind_links(apps)
    Spec = apps.get_model("procedures", "Spec")
    for specs in in_chunks(Spec.objects.iterator()):
        for spec in specs:
            spec.stored_values = stored_values(spec.name, spec.passes)
        Spec.objects.bulk_update(specs, ["stored_values"])
    schema_editor.execute("SET CONSTRAINTS ALL DEFERRED")


def _identify_steps_and_links(apps: Any, page_ids: list[int]) -> None:
    Revision, Reference = (apps.get_model("procedures", name) for name in ("Revision", "Reference"))
    revisions = list(Revision.objects.filter(procedure__in=page_ids).defer("source").order_by("procedure", "number"))
    rows: dict[tuple[int, str], Any] = {}
    for page_id, history in groupby(revisions, lambda revision: revision.procedure_id):
        old, ids = None, dict[str, str]()
        for revision in history:
            new = load_compiled(revision.compiled)
            revision.step_ids = ids = step_ids(new, old, ids, is_edit=revision.is_edit)
            for placed, link, _ in references(new):
                row = Reference(procedure_id=page_id, revision=revision, key=link_key(link), title=link.title)
                row.step = placed.key if placed else ""
                rows.setdefault((revision.pk, row.key), row)
            old = new
    Revision.objects.bulk_update([revision for revision in revisions if revision.step_ids], ["step_ids"])
    Reference.objects.bulk_create(rows.values())


def _place_remarks(apps: Any) -> None:
    remarks = apps.get_model("procedures", "Remark").objects.exclude(step="")
    for remark in remarks.select_related("revision", "procedure__live").iterator(100):
        remark.step_uid = remark.revision.step_ids[remark.step]
        remark.step_label = step_label(load_compiled(remark.revision.compiled).steps[remark.step])
        remark.step = next((key for key, uid in remark.procedure.live.step_ids.items() if uid == remark.step_uid), "")
        remark.save()


def _bind_links(apps: Any) -> None:
    """Each to the pages that its title finds today."""
    Manual, Procedure, Reference = (apps.get_model("procedures", name) for name in ("Manual", "Procedure", "Reference"))
    Binding = Reference.targets.through
    for manual in Manual.objects.all():
        for vehicle in manual.vehicles.all() or [None]:
            ranked: dict[str, dict[tuple[bool, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
            near = Procedure.objects.filter(manual__in=[manual, *(vehicle.manuals.all() if vehicle else [])])
            for page in near.exclude(live=None).iterator():
                for key in {page.title_key, page.short_key}:
                    ranked[key][not page.is_withdrawn, key == page.title_key, page.manual_id == manual.pk].append(
                        page.pk
                    )
            rows = Reference.objects.filter(procedure__manual=manual).values_list("pk", "key")
            bound = ((row, page) for row, key in rows if key in ranked for page in ranked[key][max(ranked[key])])
            bindings = [Binding(reference_id=row, procedure_id=page) for row, page in bound]
            Binding.objects.bulk_create(bindings, batch_size=5000, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("procedures", "0011_remove_edition")]

    operations = [
        # Its rows were derived from the live revisions, and are made again from all of them.
        migrations.DeleteModel("Reference"),
        migrations.CreateModel(
            "Reference",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(db_index=True)),
                ("title", models.TextField()),
                ("step", models.TextField(blank=True)),
                ("stated_id", models.CharField(blank=True, db_index=True, max_length=12)),
                (
                    "procedure",
                    models.ForeignKey(
                        "procedures.procedure", django.db.models.deletion.CASCADE, related_name="references"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        "procedures.revision", django.db.models.deletion.CASCADE, related_name="references"
                    ),
                ),
                ("targets", models.ManyToManyField("procedures.procedure", related_name="referred_to_by")),
            ],
        ),
        migrations.AddField("procedure", "uid", models.CharField(default=new_id, editable=False, max_length=12)),
        migrations.AddField("revision", "step_ids", models.JSONField(default=dict)),
        migrations.AddField("remark", "step_uid", models.CharField(blank=True, max_length=12)),
        migrations.AddField("remark", "step_label", models.TextField(blank=True)),
        migrations.AddField("draft", "links", models.JSONField(default=dict)),
        migrations.AddField(
            "spec",
            "stored_values",
            models.JSONField(default=list, encoder=django.core.serializers.json.DjangoJSONEncoder),
        ),
        migrations.AlterField("signoff", "checked_at", models.DateTimeField(default=django.utils.timezone.now)),
        migrations.RunPython(identify, migrations.RunPython.noop),
        migrations.AddConstraint(
            "procedure", models.UniqueConstraint(fields=("uid", "manual"), name="procedure_uid_once_a_manual")
        ),
    ]
