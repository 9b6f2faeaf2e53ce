"""Deciding when an interrupt may land.

Python raises `KeyboardInterrupt` between any two steps. In the middle of a send that corrupts the message, and
outside a cell it loses the reply. So an interrupt waits unless a cell is running and nothing is being sent.
"""

import _thread
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from pellucid.host import wasm

T = TypeVar("T")

_SECONDS_BEFORE_REPEATING = 0.05


def _interrupt_after(seconds: float) -> Callable[[], None]:
    timer = threading.Timer(seconds, _thread.interrupt_main)

    def call_off() -> None:
        timer.cancel()
        timer.join()

    timer.start()
    return call_off


class Interrupts:
    """For the main thread. The methods take functions because a `with` block can be interrupted as it is left."""

    def __init__(self) -> None:
        self._open = False
        self._waiting = False
        self._actions = 0

    def handle(self, *_: object) -> None:
        """The handler for SIGINT."""
        self._waiting = True
        self._deliver()

    def forget(self) -> None:
        """Drop an interrupt that came too late for its cell."""
        self._waiting = False

    def rescue(self, lost: "sys.UnraisableHookArgs") -> None:
        """For `sys.unraisablehook`. Python discards an interrupt that lands in a finalizer, so it is sent again."""
        if lost.exc_type is not KeyboardInterrupt:
            sys.__unraisablehook__(lost)
            return
        action = self._actions

        def repeat() -> None:
            if self._actions == action:
                _thread.interrupt_main()

        threading.Timer(_SECONDS_BEFORE_REPEATING, repeat).start()

    def allowing(self, action: Callable[[], T]) -> T:
        self._actions += 1
        try:
            self._open = True
            self._deliver()
            return action()
        finally:
            self._open = False

    def within(self, seconds: float, action: Callable[[], T]) -> T:
        """Like `allowing`, with an interrupt of our own when the time is up."""
        call_off = (wasm.interrupt_after if wasm.IS_HOST else _interrupt_after)(seconds)
        try:
            return self.allowing(action)
        finally:
            call_off()

    def deferring(self, action: Callable[[], None]) -> None:
        was_open, self._open = self._open, False
        try:
            action()
        finally:
            self._open = was_open
        self._deliver()

    def _deliver(self) -> None:
        if self._open and self._waiting:
            self._waiting = False
            raise KeyboardInterrupt
