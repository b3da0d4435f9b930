"""Wagtail from PyPI, in a venv of its own, on Baybook's Postgres and the same versions of Django and granian."""

import json
import os
import shutil
import subprocess
import sys
import zlib
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from urllib.parse import quote_plus

import platformdirs
import psycopg

from portal import postgres
from tests.benchmarks import pages
from tests.benchmarks.baybook_site import postgres_pid
from tests.benchmarks.load import Browser
from tests.benchmarks.peer_process import listening
from tests.serving import free_port

VERSION = "8.1.1"
PROJECT = Path(__file__).with_name("wagtail_project")
# One for each build of Python, so that Wagtail always runs on the same one as Baybook.
VENV = platformdirs.user_cache_path("baybook") / f"wagtail-{zlib.crc32(sys.version.encode()):08x}"
SHARED = ("django", "granian", "psycopg", "psycopg-binary", "psycopg-pool")


class Wagtail:
    name = "Wagtail"

    def __init__(self, port, roots, sessions):
        self.port, self.roots, self.sessions = port, roots, sessions
        self.browsers, self.acknowledged = [], 0

    async def sign_in(self, people):
        for session in self.sessions[:people]:
            browser = Browser(self.port, {"sessionid": session})
            browser.token = (await browser.ask("/answer/")).field("csrfmiddlewaretoken")
            browser.hang_up()
            self.browsers.append(browser)

    def path(self, page):
        return f"/page{page.index}/"

    link = path

    def search_path(self, words):
        return f"/search/?query={quote_plus(words)}"

    async def answer(self, browser):
        form = {"answer": "Yes", "reading": "0.4", "csrfmiddlewaretoken": browser.token}
        (await browser.ask("/answer/", form)).must_hold("Your answer is saved")
        self.acknowledged += 1

    def lost_answers(self):
        with _connect("wagtail") as connection:
            saved = connection.execute("SELECT count(*) FROM wagtailforms_formsubmission").fetchone()[0]
        return self.acknowledged - saved


def _connect(name):
    return psycopg.connect(**postgres.connection_parameters() | {"dbname": name}, autocommit=True)


def _run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def _install():
    if not (VENV / "bin/pip").exists():
        _run(sys.executable, "-m", "venv", VENV)
    _run(VENV / "bin/pip", "install", f"wagtail=={VERSION}", *(f"{name}=={metadata.version(name)}" for name in SHARED))


@contextmanager
def wagtail(folder, workers, people):
    from django.conf import settings

    _install()
    with _connect("postgres") as connection:
        connection.execute("CREATE DATABASE wagtail")
    ours = settings.DATABASES["default"]
    same_database = {name: ours[name] for name in ("HOST", "PORT", "USER")} | {
        "ENGINE": "django.db.backends.postgresql"
    }
    variables = {
        "PYTHONPATH": str(shutil.copytree(PROJECT, folder / "wagtail_project")),
        "DJANGO_SETTINGS_MODULE": "shop.settings",
        "SHOP_DATABASE": json.dumps(same_database | {"NAME": "wagtail", "OPTIONS": {"pool": ours["OPTIONS"]["pool"]}}),
    }
    options = {"env": os.environ | variables, "cwd": folder}
    wanted = {
        "people": people,
        "pages": [[f"page{page.index}", page.title, pages.as_html(page)] for page in pages.PAGES],
    }
    sessions = _run(VENV / "bin/python", "-m", "shop.stock", input=json.dumps(wanted), **options).split()
    with _connect("wagtail") as connection:
        connection.execute("VACUUM ANALYZE")
    port = free_port()
    serve = [VENV / "bin/granian", "--interface=wsgi", "--http=1", "--no-ws", f"--port={port}", f"--workers={workers}"]
    serve += [f"--blocking-threads={settings.THREADS_A_WORKER}", "--workers-kill-timeout=3", "--factory"]
    serve.append("django.core.wsgi:get_wsgi_application")
    with listening(serve, ("127.0.0.1", port), folder / "wagtail.log", **options) as server:
        yield Wagtail(port, [server.pid, postgres_pid()], sessions)
