import gzip
import uuid

from portal.bay.actions import record_move, start_unattached_run
from procedures.core.engine.moves import Answer
from tests import build


def test_a_page_is_compressed_for_a_browser_that_asks(technician):
    packed = technician.get("/library/", headers={"Accept-Encoding": "gzip"})
    assert b"</html>" in gzip.decompress(packed.content)
    assert "Content-Encoding" not in technician.get("/library/")


def test_a_step_stays_small_deep_into_a_run_and_the_whole_path_is_one_tap_away(technician):
    run = start_unattached_run(build.vehicle(), build.procedure().pk, key=uuid.uuid4(), user=technician.user)
    for position in range(40):
        record_move(run, Answer(1), key=uuid.uuid4(), position=position, user=technician.user)
    step = technician.get(run.get_absolute_url(), headers={"HX-Request": "true"}).text
    assert len(step.encode()) < 15_000
    assert '?whole">Show 30 earlier' in step
    assert technician.get(f"{run.get_absolute_url()}?whole").text.count('<span class="number"') == 40
