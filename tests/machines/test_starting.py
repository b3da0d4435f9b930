"""A server that is set up wrongly, or unlike the others, says so at its start."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from portal import environment
from tests.machines.programs import SECRET_KEY, free_ports

# What every command does first, without the migrations. It stays connected until its input ends.
START = """
import sys, django
from portal import environment, postgres
try:
    with postgres.running():
        django.setup()
        from portal.commands.sharing import check_sharing
        check_sharing()
        print("started", flush=True)
        sys.stdin.read()
except environment.CannotStart as error:
    print(error)
"""
BUCKET = {
    "BAYBOOK_S3_ENDPOINT": "http://127.0.0.1:8333",
    "BAYBOOK_S3_BUCKET": "shop",
    "BAYBOOK_S3_ACCESS_KEY": "access",
    "BAYBOOK_S3_SECRET_KEY": "secret",
}
NO_BUCKET = dict.fromkeys(BUCKET, "")


@pytest.fixture
def started(shared, tmp_path):
    @contextmanager
    def first_words(machine, **changes):
        variables = os.environ | shared | {"BAYBOOK_DATA": str(tmp_path / machine)} | changes
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", START], env=variables, **pipes) as process:
            yield process.stdout.readline().strip()

    return first_words


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"BAYBOOK_SECRET_KEY": ""}, "the same BAYBOOK_SECRET_KEY"), (NO_BUCKET, "its uploads are not in")],
)
def test_a_server_unlike_a_running_one_starts_only_once_that_has_stopped(started, changes, message):
    with started("a") as first, started("b", **changes) as second:
        assert first == "started"
        assert message in second
    with started("b", **changes) as alone:
        assert alone == "started"


def test_a_store_is_known_by_itself_and_not_by_its_address(started, shared, store):
    other_name = shared["BAYBOOK_S3_ENDPOINT"].replace("127.0.0.1", "localhost")
    with (
        started("a"),
        started("b", BAYBOOK_S3_ENDPOINT=other_name) as same,
        started("c", **store.new_bucket()) as other,
    ):
        assert same == "started"
        assert "its uploads are not in the bucket" in other


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("BAYBOOK_S3_BUCKET", "absent", "does not exist"),
        ("BAYBOOK_S3_SECRET_KEY", f"not-{SECRET_KEY}", "refuses this access key"),
        ("BAYBOOK_S3_ENDPOINT", "http://127.0.0.1:{unused}", "cannot be reached"),
    ],
)
def test_a_bucket_that_cannot_be_used_is_explained_without_its_secret(started, variable, value, message):
    with started("a", **{variable: value.format(unused=free_ports(1)[0])}) as said:
        assert said.startswith("Cannot keep uploads: the bucket")
        assert message in said
        assert SECRET_KEY not in said


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        *NO_BUCKET.items(),
        ("BAYBOOK_S3_ENDPOINT", "127.0.0.1:8333"),
        ("BAYBOOK_S3_ENDPOINT", "http://access:secret@127.0.0.1"),
        ("BAYBOOK_S3_BUCKET", "s3://shop"),
    ],
)
def test_a_missing_or_malformed_variable_is_named(monkeypatch, variable, value):
    monkeypatch.setattr(os, "environ", os.environ | BUCKET | {variable: value})
    with pytest.raises(environment.CannotStart, match=variable):
        environment.bucket()


def test_a_key_from_the_environment_is_not_written_down_or_shared_with_the_demo(monkeypatch, tmp_path):
    monkeypatch.setenv("BAYBOOK_DATA", str(tmp_path))
    monkeypatch.setenv("BAYBOOK_SECRET_KEY", "k" * 50 + "\n")
    environment.prepare_data_folder()
    assert (environment.secret_key(), list(tmp_path.iterdir())) == ("k" * 50, [])
    monkeypatch.setenv("BAYBOOK_DEMO", "1")
    assert environment.secret_key() != "k" * 50


def test_a_short_key_is_refused(monkeypatch):
    monkeypatch.setenv("BAYBOOK_SECRET_KEY", "changeme")
    with pytest.raises(environment.CannotStart, match="at least 50 characters"):
        environment.secret_key()
