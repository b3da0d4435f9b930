import pytest

from portal.backups.backup import back_up
from portal.bay.models import StepNote
from tests.machines.conftest import only_loopback, store  # noqa: F401 (fixtures)
from tests.machines.test_bucket import use_bucket  # noqa: F401 (a fixture)
from tests.portal.backups.looking import files, restore_file, stored


@pytest.fixture
def new_bucket(request):
    return request.getfixturevalue("use_bucket")


def test_uploads_move_from_a_folder_to_a_bucket_and_are_backed_up_from_there(backup, uploads, new_bucket, tmp_path):
    in_the_folder = files(uploads)
    new_bucket()
    restore_file(backup)
    assert {name: stored(name) for name in in_the_folder} == in_the_folder
    assert StepNote.objects.get().photo.name in back_up(tmp_path / "again.zip").manifest.uploads
