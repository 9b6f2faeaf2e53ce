"""Watching over a running program, to stop it on Ctrl-C or when it takes too much memory.

An alarm rings now and then, so compiled code needs no checks. A reason to stop waits until a ring finds the program
at a point where it can be stopped.
"""

import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Literal, NoReturn, Protocol, TypeVar

from pellucid.host import limits, posix, wasm, windows
from pellucid.host.interrupts import Handler

if not wasm.IS_HOST:
    import psutil  # type: ignore[import-untyped]

T = TypeVar("T")

# A program is stopped at a risky point only if it has long been found at no safe one.
Safety = Literal["safe", "risky", "never"]

_SECONDS_BETWEEN_LOOKS = 0.05
_MOST_RISKY_TRIES = 1_000


class Alarm(Protocol):
    """What a platform provides. It rings by running a handler on the main thread, between two steps of Python."""

    def start(self, seconds: float) -> None:
        """Ring at this interval."""

    def hurry(self) -> None:
        """Ring once more, as soon as the program has moved on."""

    def stop(self) -> None:
        """Put back whatever was changed, even if it never started."""


def watched(action: Callable[[], T], safety: Callable[[FrameType], Safety], abandon: Callable[[FrameType], None]) -> T:
    """`abandon` is given the frame in which the program is stopped. Python gives signals only to the main thread."""
    if _Watch.is_on or threading.current_thread() is not threading.main_thread():
        return action()
    return _Watch(safety, abandon).run(action)


class _Watch:
    is_on = False

    def __init__(self, safety: Callable[[FrameType], Safety], abandon: Callable[[FrameType], None]) -> None:
        self._safety, self._abandon = safety, abandon
        self._alarm = _alarm(self._ring)
        interrupt = signal.getsignal(signal.SIGINT)
        self._interrupt = interrupt if callable(interrupt) else None
        self._waiting: Handler | None = None
        self._delivered: tuple[BaseException, Handler] | None = None
        self._report_lost = sys.unraisablehook
        self._tries = 0
        self._is_ringing = False
        self._most_memory: float | None = None

    def run(self, action: Callable[[], T]) -> T:
        try:
            _Watch.is_on, sys.unraisablehook = True, self._rescue
            if self._interrupt:
                signal.signal(signal.SIGINT, self._ring)
            self._alarm.start(_SECONDS_BETWEEN_LOOKS)
            result = action()
        finally:
            _Watch.is_on, sys.unraisablehook, self._delivered = False, self._report_lost, None
            self._alarm.stop()
            if self._interrupt:
                signal.signal(signal.SIGINT, self._interrupt)
        if self._waiting and self._waiting is not _out_of_memory:
            self._waiting(signal.SIGINT, None)
        return result

    def _ring(self, number: int, frame: FrameType | None) -> None:
        """The handler of Ctrl-C and of the alarm. Either may come while this is running, even before its first line."""
        if number == signal.SIGINT:
            self._waiting = self._interrupt
        was_ringing, self._is_ringing = self._is_ringing, True
        try:
            is_nested = was_ringing or (frame is not None and frame.f_code is _Watch._ring.__code__)
            stop = self._due(None if is_nested else frame) if _Watch.is_on else None
        finally:
            self._is_ringing = was_ringing
        if stop and frame:
            try:
                stop(signal.SIGINT, frame)
            except BaseException as error:
                self._delivered = error, stop
                self._abandon(frame)
                raise

    def _rescue(self, lost: "sys.UnraisableHookArgs") -> None:
        """Python discards what is raised in a finalizer. If that was to stop the program, the next ring tries again."""
        if self._delivered and lost.exc_value is self._delivered[0]:
            self._waiting = self._delivered[1]
        else:
            self._report_lost(lost)

    def _due(self, frame: FrameType | None) -> Handler | None:
        """What is to stop the program now, in this frame."""
        if frame and not self._waiting and self._has_outgrown_memory():
            self._waiting = self._waiting or _out_of_memory
        if not self._waiting:
            return None
        safety = self._safety(frame) if frame else "never"
        self._tries += safety == "risky"
        if safety == "safe" or (safety == "risky" and self._tries > _MOST_RISKY_TRIES):
            stop, self._waiting, self._tries = self._waiting, None, 0
            return stop
        self._alarm.hurry()
        return None

    def _has_outgrown_memory(self) -> bool:
        """It is true only once, so that the program's drops can run."""
        used, ceiling = wasm.memory() if wasm.IS_HOST else _memory()
        self._most_memory = self._most_memory or ceiling
        if used <= self._most_memory:
            return False
        self._most_memory = float("inf")
        return True


def _alarm(handler: Handler) -> Alarm:
    if wasm.IS_HOST:
        return wasm.Alarm(handler)
    return (posix.Alarm if hasattr(signal, "setitimer") else windows.Alarm)(handler)


def _memory() -> tuple[int, int]:
    """What the process uses, and the most that it may use in a run that starts now."""
    used: int = psutil.Process().memory_info().rss
    return used, used + limits.MEMORY_BYTES


def _out_of_memory(_number: int, _frame: FrameType | None) -> NoReturn:
    raise MemoryError
