import pytest

_STATEMENTS_OF_PLANS = {}


@pytest.fixture(autouse=True)
def tables_made_again_by_the_same_sql(monkeypatch):
    """Django takes seconds to work out the SQL for empty tables, so later restores repeat that of the first."""
    from django.db import connection

    from portal.backups.upgrade import apply_migrations

    def make_tables(migrations):
        plan, statements = tuple(map(str, migrations)), []

        def record(execute, sql, params, many, context):
            statements.append((sql, params))
            return execute(sql, params, many, context)

        if plan in _STATEMENTS_OF_PLANS:
            with connection.cursor() as cursor:
                for statement in _STATEMENTS_OF_PLANS[plan]:
                    cursor.execute(*statement)
        else:
            with connection.execute_wrapper(record):
                apply_migrations(migrations)
            _STATEMENTS_OF_PLANS[plan] = statements

    monkeypatch.setattr("portal.backups.restore.apply_migrations", make_tables)


@pytest.fixture
def shop_run(transactional_db, uploads, backups):
    # Django is not set up yet when pytest reads this file.
    from tests import small_shop

    return small_shop.stock()


@pytest.fixture
def backups(monkeypatch, tmp_path):
    """The folder that scheduled and safety backups go to."""
    (tmp_path / "backups").mkdir()
    monkeypatch.setenv("BAYBOOK_BACKUP_FOLDER", str(tmp_path / "backups"))
    return tmp_path / "backups"


@pytest.fixture
def backup(shop_run, tmp_path):
    from portal.backups.backup import back_up

    back_up(tmp_path / "shop.zip")
    return tmp_path / "shop.zip"
