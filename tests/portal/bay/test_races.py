from functools import partial

import pytest

from portal.bay.models import Run, RunEvent
from tests import build
from tests.portal.bay.screens import Screen, ask_to_start, start
from tests.racing import at_once

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def tablets():
    return [build.client_for(build.user("technician", f"bay{number}")) for number in range(6)]


def test_simultaneous_answers_from_six_tablets_record_one_event(tablets):
    url = start(tablets[0], build.order(), build.procedure()).url
    taps = [partial(Screen(tablet, url).tap, label) for tablet, label in zip(tablets, ["Yes", "No"] * 3, strict=True)]
    replies = at_once(taps)
    assert sorted(reply.status for reply in replies) == [200] + [409] * 5
    assert len({reply.step for reply in replies}) == 1
    assert RunEvent.objects.count() == 1


def test_one_tap_arriving_six_times_at_once_succeeds_and_records_one_event(tablets):
    screen = start(tablets[0], build.order(), build.procedure())
    replies = at_once([partial(tablet.post, screen.url, screen.fields_for("Yes")) for tablet in tablets])
    assert [reply.status_code for reply in replies] == [302] * 6
    assert RunEvent.objects.count() == 1


def test_simultaneous_starts_share_one_run(tablets):
    order, procedure = build.order(), build.procedure()
    replies = at_once([partial(ask_to_start, tablet, order, procedure) for tablet in tablets])
    assert {reply.url for reply in replies} == {Run.objects.get().get_absolute_url()}


def test_an_answer_that_races_the_close_is_recorded_before_it_or_not_at_all(tablets):
    order = build.order()
    screen = start(tablets[0], order, build.procedure())
    reply, _ = at_once([partial(screen.tap, "Yes"), partial(tablets[1].post, f"/orders/{order.pk}/close/")])
    order.refresh_from_db()
    in_time = [event.at <= order.closed_at for event in RunEvent.objects.all()]
    assert (reply.status, in_time) in [(200, [True]), (409, [])]
