import django.core.serializers.json
import django.db.models.deletion
from django.db import migrations, models

# An imported page belongs to the last file that gave it. One that a new reading withdrew had its key cleared.
FIND_SOURCE_PAGES = """
SET CONSTRAINTS ALL IMMEDIATE;
UPDATE procedures_procedure AS page
SET source_page_id = latest.id, is_gone = page.is_withdrawn AND page.import_key = ''
FROM (
    SELECT DISTINCT ON (candidate.procedure_id) candidate.procedure_id, candidate.id
    FROM procedures_candidate AS candidate
    JOIN procedures_import AS file ON file.id = candidate.source_id AND file.status = 'published'
    JOIN procedures_revision AS first ON first.procedure_id = candidate.procedure_id AND first.number = 1
    WHERE first.origin_id IS NOT NULL
    ORDER BY candidate.procedure_id, coalesce(file.first_reading_id, file.id) DESC, candidate.id DESC
) AS latest
WHERE latest.procedure_id = page.id;
SET CONSTRAINTS ALL DEFERRED;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0014_contents_from_systems"),
    ]

    operations = [
        migrations.CreateModel(
            name="StagedPage",
            fields=[
                (
                    "candidate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="staged",
                        serialize=False,
                        to="procedures.candidate",
                    ),
                ),
                ("page_id", models.BigIntegerField()),
                ("basis", models.CharField(max_length=64)),
                ("rows", models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ("word_counts", models.JSONField(default=dict)),
                ("added_tools", models.JSONField(default=list)),
            ],
        ),
        migrations.AddField(
            model_name="candidate",
            name="ambiguous_links",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="candidate",
            name="choices",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="candidate",
            name="claim",
            field=models.CharField(
                choices=[
                    ("own", "Its page belongs to this file"),
                    ("repeat", "Its page belongs to another file, which this one repeats or corrects"),
                    ("none", "Its page was written in the shop, or exported from here"),
                ],
                default="own",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="candidate",
            name="compared_with",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="procedures.revision"
            ),
        ),
        migrations.AddField(
            model_name="candidate",
            name="former_place",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="candidate",
            name="former_title",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name="candidate",
            name="is_answered",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="candidate",
            name="match_keys",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="candidate",
            name="places",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="candidate",
            name="system",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name="candidate",
            name="torque_changes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="import",
            name="empty_folders",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="import",
            name="is_matched",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="is_replaces_chosen",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="replaces",
            field=models.ManyToManyField(related_name="+", to="procedures.import"),
        ),
        migrations.AddField(
            model_name="import",
            name="withdraws_gone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="procedure",
            name="is_gone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="procedure",
            name="source_page",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="page", to="procedures.candidate"
            ),
        ),
        migrations.AlterField(
            model_name="candidate",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("new", "New"),
                    ("updated", "Replaces the earlier import"),
                    ("unchanged", "Unchanged"),
                    ("conflict", "Differs from the library"),
                    ("kept", "The library's text was kept"),
                    ("unsure", "Which page is this?"),
                ],
                default="new",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="GonePage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_kept", models.BooleanField(default=False)),
                (
                    "procedure",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="absences", to="procedures.procedure"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="gone_pages", to="procedures.import"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source", "procedure"), name="gone_page_once")],
            },
        ),
        migrations.RunSQL(FIND_SOURCE_PAGES),
        migrations.RemoveField(model_name="procedure", name="import_key"),
    ]
