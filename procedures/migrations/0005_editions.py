from django.db import migrations, models

# A writer adds a token that was never seen, and removes the others unless another writer holds them. So no writer waits
# for another, and each commit leaves a new set. Only a transaction's first change does it: an import makes thousands.
NEW_EDITION = """
CREATE FUNCTION new_edition() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF coalesce(current_setting('baybook.change', true), '') = '' THEN
        DELETE FROM procedures_edition WHERE token IN (SELECT token FROM procedures_edition FOR UPDATE SKIP LOCKED);
        INSERT INTO procedures_edition VALUES (gen_random_uuid());
    END IF;
    PERFORM set_config('baybook.change', gen_random_uuid()::text, true);
    RETURN NULL;
END $$
"""
WATCHED = """
    vehiclemodel manual manual_vehicles figure tool codenote procedure revision signoff withdrawal remark
    spec tooluse codeuse reference searchentry word
"""
TRIGGERS = [
    f"CREATE TRIGGER new_edition AFTER INSERT OR UPDATE OR DELETE ON procedures_{table} EXECUTE FUNCTION new_edition()"
    for table in WATCHED.split()
]


class Migration(migrations.Migration):
    dependencies = [("procedures", "0004_search_in_tiers")]

    operations = [
        migrations.CreateModel(name="Edition", fields=[("token", models.UUIDField(primary_key=True, serialize=False))]),
        migrations.RunSQL(
            [NEW_EDITION, *TRIGGERS, "INSERT INTO procedures_edition VALUES (gen_random_uuid())"],
            ["DROP FUNCTION new_edition CASCADE"],
        ),
    ]
