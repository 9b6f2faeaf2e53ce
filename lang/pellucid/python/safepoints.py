"""Where a program can be stopped without losing an owner.

Between leaving one variable and arriving in the next, an owner is only on Python's stack, and an exception there
would lose it. A program's own errors never come at such a moment, but Ctrl-C can. So code that handles owners is
stopped only at a pause: the start of a function, or the turn of a loop.
"""

from collections.abc import Iterator
from types import FrameType

from pellucid.host.watch import Safety
from pellucid.python.emit.sites import HEAP, site_of

_DROPPING = "pellucid.python.runtime.owners"
# These hold owners that no `finally` knows of, also while they call other Python. All of them soon end.
_HOLDING = {_DROPPING, "pellucid.python.runtime.events", "pellucid.explain.tracing"}
# These only hand owners on.
_PASSING = {"pellucid.python.runtime.data", "pellucid.python.program"}


def safety(frame: FrameType) -> Safety:
    site = site_of(frame)
    if site is None:
        return "safe" if _module(frame) not in _PASSING and _HOLDING.isdisjoint(_modules(frame)) else "never"
    if site.pause:
        starts_a_drop = frame.f_lineno == frame.f_code.co_firstlineno and _module(frame.f_back) == _DROPPING
        return "risky" if starts_a_drop else "safe"
    return "risky" if site.handles_owners else "safe"


def abandon(frame: FrameType) -> None:
    """At a pause, a function may have been given owners that it does not guard yet."""
    if (site := site_of(frame)) and site.pause and site.pause.given:
        values = frame.f_locals
        given = site.pause.given[values.get(site.pause.selector, "")]
        frame.f_globals[HEAP].drop(tuple(values[name] for name in reversed(given)))


def _module(frame: FrameType | None) -> str | None:
    return frame.f_globals.get("__name__") if frame else None


def _modules(frame: FrameType | None) -> Iterator[str | None]:
    """Those of this frame and its callers, as far as compiled code."""
    while frame and site_of(frame) is None:
        yield _module(frame)
        frame = frame.f_back
