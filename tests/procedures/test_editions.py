import pytest
from django.apps import apps
from django.db import connection, transaction

from portal.backups.tables import new_link
from procedures.editions import EDITION
from procedures.models import Manual
from tests import build

# Nothing that is kept under an edition may be made from these.
UNWATCHED = {"candidate", "draft", "edition", "import", "manual_former_vehicles", "missedsearch"}
RETITLE = "UPDATE procedures_manual SET title = 'Other' WHERE id = %s"


def edition(link=None):
    return (link or connection.connection).execute(EDITION.sql).fetchone()[0]


def test_every_table_of_the_library_is_watched_or_known_not_to_be(db):
    models = apps.get_app_config("procedures").get_models(include_auto_created=True)
    with connection.cursor() as cursor:
        cursor.execute("SELECT tgrelid::regclass::text FROM pg_trigger WHERE tgname = 'new_edition'")
        watched = {table for (table,) in cursor.fetchall()}
    assert {model._meta.db_table for model in models} - watched == {f"procedures_{name}" for name in UNWATCHED}


def test_a_transaction_sees_each_of_its_own_changes_and_none_that_it_took_back(db):
    build.manual()
    before = edition()
    with transaction.atomic():
        Manual.objects.update(title="Other")
        assert edition() != before
        transaction.set_rollback(True)
    assert edition() == before


@pytest.mark.django_db(transaction=True)
def test_writers_do_not_wait_for_one_another_and_each_commit_is_a_new_edition():
    first, second = (build.manual(title=title).pk for title in "AB")
    seen = [edition()]
    with new_link() as slow, new_link() as quick:
        quick.execute("SET lock_timeout = '2s'")
        with slow.transaction():
            slow.execute(RETITLE, [first])
            assert edition() == seen[0]
            quick.execute(RETITLE, [second])
            seen.append(edition())
        seen.append(edition())
        assert edition(slow) == edition(quick) == seen[-1]
    assert len(set(seen)) == 3
