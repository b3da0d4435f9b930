import pytest

from tests.serving import BAYBOOK, MANAGE, run


@pytest.mark.parametrize(
    "command",
    [
        (BAYBOOK, "backup", "shop.zip"),
        (BAYBOOK, "token", "ada"),
        (BAYBOOK, "reindex"),
        (BAYBOOK, "worker"),
        (BAYBOOK, "lost-uploads"),
        (BAYBOOK, "import-history", "old.csv", "--car", "1G1RD6E40CU100001"),
        (*MANAGE, "changepassword", "ada"),
    ],
)
def test_a_command_that_needs_data_names_a_folder_that_has_none_and_makes_nothing(tmp_path, command):
    (tmp_path / "old.csv").write_text("Date,Description,Total\n2024-03-15,Oil change,80.00\n")
    done = run(tmp_path / "typo", *command)
    assert (done.returncode, f"no data here, in {tmp_path / 'typo'}." in done.stderr) == (1, True), done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["old.csv"]
