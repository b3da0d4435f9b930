"""How `serve` and `worker` take a signal. A handler runs between any two lines, so it must never wait for a lock."""

import faulthandler
import signal
import sys
from queue import SimpleQueue

LONGEST_STOP_SECONDS = 25


class Stop:
    """The first of SIGINT, SIGTERM and SIGHUP asks for an orderly stop. Later ones leave it to finish."""

    def __init__(self) -> None:
        self.is_asked = False
        self._interrupts = True
        # Unlike an Event's, its methods may interrupt one another.
        self._asked: SimpleQueue[None] = SimpleQueue()
        self._signals = [signal.SIGINT, signal.SIGTERM]
        # Under nohup, a terminal that closes is no reason to stop.
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            self._signals.append(signal.SIGHUP)
        for number in self._signals:
            signal.signal(number, self.handle)

    def handle(self, number: int, _frame: object) -> None:
        if self.is_asked or number not in self._signals:
            return
        self.is_asked = True
        # Whatever is stuck by then, this shows where and ends the process. The rest stops as after kill -9.
        faulthandler.dump_traceback_later(LONGEST_STOP_SECONDS, exit=True)
        self._asked.put(None)
        if self._interrupts and number == signal.SIGINT:
            raise KeyboardInterrupt
        if self._interrupts:
            sys.exit(0)

    def no_longer_interrupt(self) -> None:
        """Until now a signal raised an exception wherever the main thread was. From now on it only ends `wait`."""
        self._interrupts = False

    def wait(self) -> None:
        self._asked.get()
