"""Alarms and memory in a browser's worker, where Python has no threads and no operating system.

The worker that runs Pyodide keeps the time, and offers it as the module `pellucid_worker`. Its signals reach Python
only where it loops or calls a built-in function.
"""

import signal
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from pellucid.host.interrupts import Handler

IS_HOST = sys.platform == "emscripten"

# Pointers are half as wide here, so this holds more objects than `limits.MEMORY_BYTES` does elsewhere.
_MEMORY_BYTES = 600_000_000
_SECONDS_WHEN_HURRIED = 0.0001


def worker() -> Any:
    return import_module("pellucid_worker")


class Alarm:
    def __init__(self, handler: Handler) -> None:
        self._handler, self._before = handler, signal.getsignal(signal.SIGALRM)
        self._set_timer = worker().set_timer
        self._seconds = 0.0

    def start(self, seconds: float) -> None:
        self._seconds = seconds
        signal.signal(signal.SIGALRM, self._handler)
        self._set_timer(signal.SIGALRM, seconds, seconds)

    def hurry(self) -> None:
        self._set_timer(signal.SIGALRM, _SECONDS_WHEN_HURRIED, self._seconds)

    def stop(self) -> None:
        self._set_timer(signal.SIGALRM, 0, 0)
        signal.signal(signal.SIGALRM, self._before)


def interrupt_after(seconds: float) -> Callable[[], None]:
    """Gives the way to call it off."""
    worker().set_timer(signal.SIGINT, seconds, 0)
    return lambda: worker().set_timer(signal.SIGINT, 0, 0)


def memory() -> tuple[int, int]:
    """The memory's size, and the most that a run may bring it to. It never shrinks, so the limit is on the whole."""
    size: int = worker().memory_size()
    return size, max(size, _MEMORY_BYTES)
