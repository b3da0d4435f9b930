from django.db import migrations

# Those who are signed in stay so. Any rows already in Django's table are of sessions that ended long ago.
MOVE_SESSIONS = """
    DELETE FROM django_session;
    INSERT INTO django_session (session_key, session_data, expire_date)
    SELECT session_key, session_data, expire_date FROM shop_session
"""


class Migration(migrations.Migration):
    dependencies = [("shop", "0007_share_discounts"), ("sessions", "0001_initial")]

    operations = [migrations.RunSQL(MOVE_SESSIONS, migrations.RunSQL.noop), migrations.DeleteModel(name="Session")]
