"""The demo library, loaded once for a module of tests and rolled back after it."""

from contextlib import contextmanager

from django.db import transaction
from django.test import TestCase, override_settings

from portal.demo import FIXTURES
from procedures.actions.samples import load_sample_manual
from procedures.models import VehicleModel

MANUALS = sorted(manifest.parent for manifest in FIXTURES.glob("library/*/manual.toml"))


def committing():
    """Runs what waits for a commit, such as filling the word table, though the test never commits."""
    return TestCase.captureOnCommitCallbacks(execute=True)


@contextmanager
def loaded(db_blocker, uploads):
    with db_blocker.unblock(), override_settings(MEDIA_ROOT=uploads), transaction.atomic():
        with committing():
            for folder in MANUALS:
                load_sample_manual(folder)
        yield
        transaction.set_rollback(True)


def demo_vehicle(name):
    return VehicleModel.objects.get(slug__icontains=name)
