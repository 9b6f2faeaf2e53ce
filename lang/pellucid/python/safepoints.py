"""Interrupting a program only where every owner is in a variable.

Between leaving one variable and arriving in the next, an owner is only on Python's stack, and an exception there
would lose it. A program's own errors never come at such a moment, but Ctrl-C can. So an interrupt that arrives
in code that handles owners is put off to the next turn of a loop, or the next call of code that does not.
"""

import dis
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType

from pellucid.python.emit.unit import SITES

_SECONDS_BETWEEN_TRIES = 0.0002
_MOST_TRIES = 1_000
_MOVING_OWNERS = ("pellucid.python.runtime.owners", "pellucid.python.program")
_TRACER = "pellucid.explain.tracing"
_HANDLERS: set[CodeType] = set()

_Handler = Callable[[int, FrameType | None], None]


def signal_handler(handler: _Handler) -> _Handler:
    """Marks a function that a signal runs, so that an interrupt waits for it to end."""
    _HANDLERS.add(handler.__code__)
    return handler


def _is_safe(frame: FrameType) -> bool:
    sites = frame.f_globals.get(SITES)
    if sites is None:
        modules = [each.f_globals.get("__name__") for each in _python_frames(frame)]
        return modules[0] not in _MOVING_OWNERS and _TRACER not in modules
    function = sites[frame.f_lineno or 0].owner
    return (
        bool(function and not function.handles_owners) or "BACKWARD" in dis.opname[frame.f_code.co_code[frame.f_lasti]]
    )


def _python_frames(frame: FrameType | None) -> Iterator[FrameType]:
    """This frame and its callers, as far as compiled code. A tracer or a signal handler may begin anywhere in that."""
    while frame and SITES not in frame.f_globals:
        yield frame
        frame = frame.f_back


@contextmanager
def interrupts_at_safe_points() -> Iterator[None]:
    deliver = signal.getsignal(signal.SIGINT)
    if (
        not callable(deliver)
        or not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
    ):
        yield
        return
    tries, alarm = 0, signal.getsignal(signal.SIGALRM)

    @signal_handler
    def interrupt(_: int, frame: FrameType | None) -> None:
        nonlocal tries
        # A try within a handler is not counted, since the program has had no chance to move on.
        in_handler = any(each.f_code in _HANDLERS for each in _python_frames(frame))
        tries = max(tries, 1) if in_handler else tries + 1
        if not in_handler and (frame is None or tries > _MOST_TRIES or _is_safe(frame)):
            tries = 0
            signal.setitimer(signal.ITIMER_REAL, 0)
            deliver(signal.SIGINT, frame)
        else:
            signal.signal(signal.SIGALRM, interrupt)
            signal.setitimer(signal.ITIMER_REAL, _SECONDS_BETWEEN_TRIES)

    try:
        signal.signal(signal.SIGINT, interrupt)
        yield
    finally:
        signal.signal(signal.SIGINT, deliver)
        if tries:
            signal.setitimer(signal.ITIMER_REAL, 0)
        if signal.getsignal(signal.SIGALRM) is interrupt:
            signal.signal(signal.SIGALRM, alarm)
    if tries:
        deliver(signal.SIGINT, None)
