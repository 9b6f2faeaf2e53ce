"""Alarms on Windows, which has no interval timers. A thread keeps the time, and has Python run a signal's handler."""

import _thread
import signal
import sys
import threading
from functools import cache
from queue import Empty, SimpleQueue

from pellucid.host.interrupts import Handler

# Windows has no signal to spare. This one is only simulated, and a real `abort` still ends the process.
_SIGNAL = signal.SIGABRT
_SECONDS_WHEN_HURRIED = 0.0002

# The seconds until the next ring, and between later ones. `None` is never.
_Order = tuple[float | None, float | None]


class Alarm:
    def __init__(self, handler: Handler) -> None:
        self._handler, self._before = handler, signal.getsignal(_SIGNAL)
        self._orders = _timekeeper()
        self._seconds: float | None = None
        self._turn = sys.getswitchinterval()

    def start(self, seconds: float) -> None:
        self._seconds = seconds
        signal.signal(_SIGNAL, self._handler)
        self._orders.put((seconds, seconds))

    def hurry(self) -> None:
        """The program still moves on first, because the thread has to wait for its turn."""
        sys.setswitchinterval(_SECONDS_WHEN_HURRIED)
        self._orders.put((0, self._seconds))

    def stop(self) -> None:
        self._orders.put((None, None))
        sys.setswitchinterval(self._turn)
        signal.signal(_SIGNAL, self._before)


@cache
def _timekeeper() -> SimpleQueue[_Order]:
    """Where the one thread takes its orders. Unlike a lock, this kind of queue may be used in a signal's handler."""
    orders = SimpleQueue[_Order]()
    threading.Thread(target=_keep_time, args=(orders,), name="pellucid-alarm", daemon=True).start()
    return orders


def _keep_time(orders: SimpleQueue[_Order]) -> None:
    first: float | None = None
    later = first
    while True:
        try:
            first, later = orders.get(timeout=first)
        except Empty:
            _thread.interrupt_main(_SIGNAL)
            first = later
