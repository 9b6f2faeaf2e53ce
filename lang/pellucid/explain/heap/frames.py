"""The calls that are under way, and what their variables hold."""

import inspect
from collections.abc import Iterator
from types import FrameType

from pellucid import ir
from pellucid.python.emit.sites import SITES, Site, site_of
from pellucid.python.runtime.events import Scope

_FRAMES_SEARCHED = 10_000


def running() -> Iterator[tuple[FrameType, Site]]:
    """The calls of compiled functions that are under way, innermost first, and where each has got to."""
    frame, in_part = inspect.currentframe(), None
    for _ in range(_FRAMES_SEARCHED):
        if frame is None:
            return
        if site := site_of(frame):
            start: Site = frame.f_globals[SITES][frame.f_code.co_firstlineno]
            # A deeply nested part of a function has a frame of its own, but keeps its variables in its host's.
            if start.starts_part:
                in_part = in_part or site
            elif not start.starts_entry:
                yield frame, in_part or site
                in_part = None
        frame = frame.f_back


def locals_of(frame: FrameType, scope: Scope | None) -> list[tuple[ir.Local, object]]:
    """In the order that they were bound. A closure has only those that it has captured."""
    values, found = frame.f_locals, dict[ir.Local, object]()
    while scope:
        if scope.name in values:
            found.setdefault(scope.variable, values[scope.name])
        scope = scope.outer
    return list(found.items())[::-1]
