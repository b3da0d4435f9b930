from django.db import migrations

# Each system becomes a folder, standing where its first page stood. The keys are those of `folders_key`.
FILE_BY_SYSTEM = r"""
CREATE TEMPORARY TABLE filed AS
SELECT id, manual_id, btrim(regexp_replace(system, '\s+', ' ', 'g')) AS system,
    row_number() OVER (PARTITION BY manual_id ORDER BY position, id) AS position
FROM procedures_procedure WHERE live_id IS NOT NULL;

INSERT INTO procedures_contentsentry (manual_id, ancestors, position, title, is_arranged)
SELECT manual_id, '{}', min(position), system, false FROM filed WHERE system <> '' GROUP BY manual_id, system;

INSERT INTO procedures_contentsentry (manual_id, parent_id, ancestors, position, title, procedure_id, is_arranged)
SELECT filed.manual_id, folder.id, array_remove(ARRAY[folder.id], NULL), filed.position, '', filed.id, false
FROM filed LEFT JOIN procedures_contentsentry AS folder ON (folder.manual_id, folder.title) = (filed.manual_id, system);

INSERT INTO procedures_sourceplace (manual_id, folders, key, procedure_id, entry_id, is_hint)
SELECT entry.manual_id, array_remove(ARRAY[named], ''), left(encode(sha256(convert_to(named, 'UTF8')), 'hex'), 32),
    procedure_id, entry.id, true
FROM procedures_contentsentry AS entry LEFT JOIN filed ON filed.id = procedure_id,
    coalesce(system, title::text) AS named;

DROP TABLE filed;
-- A later migration in the same transaction could not alter tables whose checks are waiting.
SET CONSTRAINTS ALL IMMEDIATE;
SET CONSTRAINTS ALL DEFERRED;
"""


class Migration(migrations.Migration):
    dependencies = [("procedures", "0013_contents_and_features")]

    operations = [migrations.RunSQL(FILE_BY_SYSTEM, migrations.RunSQL.noop)]
