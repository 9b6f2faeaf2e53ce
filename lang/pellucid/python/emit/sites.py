"""What a line of generated code stands for.

A line number in a unit is an index into its table of sites, which leads from a frame to an exact span.
"""

from collections.abc import Mapping
from types import FrameType, FunctionType
from typing import NamedTuple

from pellucid import ir
from pellucid.python.runtime.events import Scope
from pellucid.source import Span

# The globals in which a unit keeps its sites, its program's heap, and itself.
SITES, HEAP, UNIT = "__sites__", "__heap__", "__unit__"


class Pause(NamedTuple):
    """A point at which the program may be stopped.

    `given` names the parameters that hold owners there, for each value of the variable `selector`, or else under "".
    """

    given: Mapping[str, list[str]] = {}
    selector: str = ""


class Site(NamedTuple):
    """A place in the program, and the function that it is in."""

    span: Span | None
    owner: ir.Function | None
    scope: Scope | None = None
    pause: Pause | None = None
    # It is the first line of a function that holds a deeply nested part of another.
    starts_part: bool = False
    # It is the first line of a function that only enters the loop which it shares with others.
    starts_entry: bool = False

    @property
    def in_library(self) -> bool:
        return bool(self.owner and self.owner.name.module and self.owner.span.source.name.startswith("<"))

    @property
    def is_own(self) -> bool:
        """Whether the user wrote it, and not the library or the compiler."""
        return not (self.in_library or (self.owner and self.owner.name.definition))

    @property
    def handles_owners(self) -> bool:
        """A statement and a constructor may."""
        return self.owner is None or self.owner.handles_owners


def site_of(frame: FrameType) -> Site | None:
    """Where a frame has got to, if it is running generated code."""
    sites: list[Site] | None = frame.f_globals.get(SITES)
    return sites[frame.f_lineno or 0] if sites else None


def start_of(function: object) -> Site | None:
    """Where a function begins, if it is generated code."""
    if not isinstance(function, FunctionType) or SITES not in function.__globals__:
        return None
    sites: list[Site] = function.__globals__[SITES]
    return sites[function.__code__.co_firstlineno]
