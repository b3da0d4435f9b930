from portal.commands import worker
from portal.reports.models import Digest
from portal.shop.actions import close_order
from portal.shop.changes import Edit
from tests import build


def test_a_swollen_worker_counts_what_is_waiting_and_then_leaves(db, monkeypatch):
    order = close_order(build.order(), Edit({}), build.user("manager"))
    monkeypatch.setattr(worker, "SWOLLEN_BYTES", 0)
    worker.work_forever(until_swollen=True)
    assert Digest.objects.get().order == order
