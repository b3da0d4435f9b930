from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("procedures", "0010_source_path"), ("accounts", "0005_names_in_the_library")]

    operations = [
        # Its triggers go with it.
        migrations.RunSQL("DROP FUNCTION new_edition CASCADE"),
        migrations.DeleteModel(name="Edition"),
    ]
