from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0009_reading_again"),
    ]

    operations = [
        migrations.RenameField(
            model_name="candidate",
            old_name="member",
            new_name="source_path",
        ),
    ]
