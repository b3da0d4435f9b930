import pytest

from procedures.extract.manuals import read_manual
from procedures.extract.results import Hooks


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    """Import some text or bytes. As in the portal, the stored copy has no suffix."""
    path = tmp_path_factory.mktemp("upload") / "stored"

    def read(content, name="manual.txt", **hooks):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_manual(path, name, Hooks(**hooks))

    return read
