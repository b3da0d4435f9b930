import pytest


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
