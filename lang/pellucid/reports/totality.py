"""Why recursion ends, or may not."""

from typing import Literal

from pellucid.reports.record import Record
from pellucid.source import Span

Relation = Literal["smaller", "same", "unknown"]


class Descent(Record):
    """How the `argument` for the callee's `parameter` compares with the caller's parameter `of`, if any."""

    parameter: str
    argument: str
    relation: Relation
    of: str


class RecursiveCall(Record):
    caller: str
    callee: str
    text: str
    span: Span | None
    arguments: tuple[Descent, ...]


class Totality(Record):
    """`promised` is whether it is marked `@total`. With no `obstacles`, it is total or could be so marked."""

    signature: str
    promised: bool
    calls: tuple[RecursiveCall, ...]
    obstacles: tuple[str, ...]


class UniverseLevel(Record):
    """The universe `of` something. It is `above` some other levels, and `not_below` some more."""

    name: str
    of: str
    least: int
    above: tuple[str, ...]
    not_below: tuple[str, ...]


class Universes(Record):
    """The levels that each use of a declaration chooses anew, or the `cycle` that leaves it no choice."""

    signature: str
    levels: tuple[UniverseLevel, ...]
    cycle: str
