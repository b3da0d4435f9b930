"""Caps on the time and memory that one input may take."""

import resource
import signal
import traceback
from contextlib import contextmanager
from pathlib import Path

MOST_MEMORY = 1_500_000_000


class TooSlow(BaseException):
    """No Exception, so that nothing under test can catch it."""


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


@contextmanager
def processor_seconds(most):
    def stop(*_):
        raise TooSlow

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, most)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def place_of(error):
    """The error's kind and the last line of ours that it passed, which tell one fault from another."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [
        frame for frame in frames if "procedures" in Path(frame.filename).parts or frame.filename.endswith("targets.py")
    ]
    last = (ours or frames)[-1]
    return f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
