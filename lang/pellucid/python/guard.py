"""Running compiled code so that whatever goes wrong becomes a diagnostic at the right place in the program."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from types import TracebackType
from typing import TypeVar

from pellucid.diagnostics import Failure
from pellucid.host.stack import called_from_python
from pellucid.host.watch import watched
from pellucid.python import safepoints
from pellucid.python.emit.sites import SITES, Site
from pellucid.python.runtime import faults

T = TypeVar("T")

_CALLS_SHOWN = 5
_DEEP = 10_000


def guarded(action: Callable[[], T]) -> T:
    with called_from_python():
        try:
            return watched(action, safepoints.safety, safepoints.abandon)
        except (Failure, ArithmeticError, ValueError, MemoryError, RecursionError) as error:
            fault = _explained(error)
            if fault is None:
                raise
            error.__traceback__ = None
    # Raised out here, so that it does not keep a million frames alive.
    raise Failure(fault)


def _explained(error: Exception) -> faults.Fault | None:
    """The fault with its place, or `None` if the error is not the running program's or has its place already."""
    sites = _sites(error.__traceback__)
    fault: faults.Fault
    match error:
        case Failure(diagnostics=[faults.Fault(span=None) as raised]):
            fault = raised
        case Failure():
            return None
        case ZeroDivisionError():
            fault = faults.DivisionByZero(None)
        case OverflowError():
            fault = faults.FloatOverflow(None)
        case MemoryError() if len(sites) < _DEEP:
            fault = faults.OutOfMemory(None)
        case MemoryError() | RecursionError():
            busiest = Counter(site.owner for site in sites[:_DEEP] if site.owner).most_common(1)
            fault = faults.RunawayRecursion(None, busiest[0][0].name.title if busiest else "fn")
        case _ if sites:
            fault = faults.Stopped(None, str(error))
        case _:
            return None

    library = ""
    for depth, site in enumerate(sites):
        if site.owner and site.in_library:
            library = site.owner.name.title
        elif site.span:
            calls = dict.fromkeys(outer.owner.name.title for outer in sites[depth:] if outer.owner)
            return replace(fault, span=site.span, library=library, calls=tuple(calls)[:_CALLS_SHOWN])
    return replace(fault, library=library)


def _sites(traceback: TracebackType | None) -> list[Site]:
    """Where each compiled function had got to, innermost first."""
    sites = []
    while traceback is not None:
        if table := traceback.tb_frame.f_globals.get(SITES):
            sites.append(table[traceback.tb_lineno or 0])
        traceback = traceback.tb_next
    return sites[::-1]
