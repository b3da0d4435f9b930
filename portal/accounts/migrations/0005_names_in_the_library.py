from django.db import migrations

# The library's pages name whoever checked or remarked on them.
TRIGGER = "CREATE TRIGGER new_edition AFTER UPDATE OF name ON accounts_user EXECUTE FUNCTION new_edition()"


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_password_tries_and_admin_log"), ("procedures", "0005_editions")]

    operations = [migrations.RunSQL([TRIGGER], ["DROP TRIGGER new_edition ON accounts_user"])]
