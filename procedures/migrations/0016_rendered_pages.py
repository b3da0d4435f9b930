import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0015_matching_editions"),
    ]

    operations = [
        migrations.CreateModel(
            name="RenderedPage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("units", models.CharField(max_length=6)),
                ("version", models.CharField(max_length=16)),
                ("content", models.JSONField()),
                (
                    "procedure",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rendered_pages",
                        to="procedures.procedure",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("procedure", "units"), name="page_rendered_once")],
            },
        ),
    ]
