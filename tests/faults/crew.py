"""Technicians who answer as the run screen does: the same move with the same key, until the server says it is saved."""

import json
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException

from tests.serving import connect, wait_until

TECHNICIANS = 4
LONGEST_SHIFT_SECONDS = 600
MOVES_A_RUN = 25
# In the sample's tree, "No" at each step goes round and round.
NO = 1


class _ShiftOver(Exception):
    pass


class Crew:
    def __init__(self, port, token):
        self.port, self.token, self.shifts = port, token, []
        self.acknowledged, self.unanswered, self.failures = [], set(), Counter()
        self.stopping, self.deadline = threading.Event(), time.monotonic() + LONGEST_SHIFT_SECONDS

    def ask(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        try:
            with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
                connection.request(method, f"/api/v1{path}", body and json.dumps(body), headers)
                reply = connection.getresponse()
                return reply.status, json.loads(reply.read())
        except (OSError, HTTPException):
            return None, {"code": "no-reply"}

    def insist(self, path, body):
        while time.monotonic() < self.deadline and not self.stopping.is_set():
            status, reply = self.ask("POST", path, body)
            if status == 200:
                return reply
            self.failures[status, reply.get("code")] += 1
            time.sleep(0.2)
        raise _ShiftOver

    def work(self):
        while True:
            state = self.insist("/runs", {"key": str(uuid.uuid4()), "procedure": 1, "vehicle": "2010-acme-runner"})
            run = state["run"]["id"]
            for position in range(MOVES_A_RUN):
                answer = (run, position + 1, str(uuid.uuid4()))
                self.unanswered.add(answer)
                self.insist(f"/runs/{run}/moves", {"key": answer[2], "position": position, "answer": NO})
                self.acknowledged.append(answer)
                self.unanswered.remove(answer)

    def get_on(self, answers=40):
        """Waits until that many more answers are acknowledged."""
        goal = len(self.acknowledged) + answers
        wait_until(lambda: len(self.acknowledged) >= goal)

    def stop(self):
        self.stopping.set()
        wait(self.shifts)

    def check_nothing_lost(self, data):
        """Every acknowledged answer is there once, in its place, and so is nothing that was not sent."""
        with connect(data) as link:
            loose = "SELECT run_id, position, e.key::text FROM bay_runevent e JOIN bay_run r ON r.id = run_id"
            stored = link.execute(f"{loose} WHERE r.order_id IS NULL").fetchall()
        assert sorted(one for one in stored if one not in self.unanswered) == sorted(self.acknowledged)


@contextmanager
def answering(port, token):
    crew = Crew(port, token)
    with ThreadPoolExecutor(TECHNICIANS) as threads:
        crew.shifts = [threads.submit(crew.work) for _ in range(TECHNICIANS)]
        try:
            yield crew
        finally:
            crew.stop()
    assert {type(shift.exception()) for shift in crew.shifts} == {_ShiftOver}
