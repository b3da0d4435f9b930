"""A long run reads only its latest events whole, and still behaves as if it had read them all."""

import random
import uuid
from contextlib import suppress

import pytest

from portal.accounts.tokens import issue_token
from portal.bay.actions import record_move, start_run
from portal.bay.logs import LATEST_EVENTS, read_log, read_logs
from portal.bay.models import Run
from portal.bay.runs import load_run
from procedures.core.engine import moves
from procedures.refusals import Refused
from tests import build

LENGTH = 3 * LATEST_EVENTS


def play(user, seed):
    chance, job = random.Random(seed), build.procedure("Job", "## Step 1. Fit\nTorque: Bolt, 9 Nm\n## Step 2. Go").live
    run, position = start_run(build.order(), build.procedure().pk, key=uuid.uuid4(), user=user), 0
    choices = [moves.Answer(0), moves.Answer(1), moves.Undo(), moves.TakeOver(), moves.Tighten(0), moves.Leave("Why")]
    choices += [moves.Enter(job.document, job.pk), moves.Jump("1", "Again"), moves.Skip("No need", "2")]
    while position < LENGTH:
        with suppress(Refused):
            log = record_move(run, chance.choice(choices), key=uuid.uuid4(), position=position, user=user)
            position = log.walk.position
    return run


@pytest.mark.parametrize("seed", range(3))
def test_it_stands_where_its_whole_log_says(technician, seed):
    run = play(technician.user, seed)
    short, [whole] = read_log(load_run(run.pk)), read_logs(Run.objects.filter(pk=run.pk))
    assert len(short.latest_events) < len(whole.latest_events) == LENGTH
    for name in ("walk", "path", "entries", "revisions", "repairs", "left_undone"):
        assert getattr(short, name) == getattr(whole, name)
    assert technician.get(run.get_absolute_url()).status_code == 200


def test_its_first_form_sent_again_records_nothing(technician):
    user, run = technician.user, play(technician.user, 0)
    first = run.events.first()
    assert record_move(run, first.move, key=first.key, position=0, user=user).walk.position == LENGTH
    with pytest.raises(Refused, match="already moved"):
        record_move(run, moves.End("Another move"), key=first.key, position=LENGTH, user=user)


def test_the_api_lists_every_event_unless_asked_for_fewer(technician):
    path = f"/api/v1/runs/{play(technician.user, 0).pk}"
    headers = {"Authorization": f"Bearer {issue_token(technician.user, 'Test')}"}
    move = {"key": uuid.uuid4(), "position": LENGTH, "action": "take-over"}
    short = technician.post(f"{path}/moves?events_after={LENGTH}", move, "application/json", headers=headers).json()
    whole = technician.get(path, headers=headers).json()
    assert [event["position"] for event in whole["events"]] == list(range(1, LENGTH + 2))
    assert short == whole | {"events": whole["events"][-1:]}
    assert technician.get(f"{path}?events_after=5", headers=headers).json()["events"] == whole["events"][5:]
    assert technician.get(f"{path}?events_after={10**30}", headers=headers).json()["events"] == []
    assert technician.get(f"{path}?events_after=-1", headers=headers).status_code == 422
