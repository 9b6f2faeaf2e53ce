"""What `check.flows` has inferred about a finished function or top-level variable. No type mentions any of it.

It does so twice. A function's `conduct` is about impurity, and its `trust` about what is not total.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Taint:
    """Why something is impure, or not total: each of `names` uses the next, and the last has the `cause` or `hole`."""

    names: tuple[str, ...]
    cause: str
    hole: str | None = None

    def through(self, name: str) -> "Taint":
        return self if self.names[:1] == (name,) else Taint((name, *self.names), self.cause, self.hole)


@dataclass(frozen=True, slots=True)
class Reliance:
    """Each of `names` hands a value to the next, and the last needs its `variable` to be free of taint."""

    names: tuple[str, ...]
    variable: str = ""

    def through(self, name: str) -> "Reliance":
        return self if not name or self.names[:1] == (name,) else Reliance((name, *self.names), self.variable)


@dataclass(frozen=True, slots=True)
class Holding:
    """What a value may be or hold: something tainted, and a function that relies on an argument still to come."""

    taint: Taint | None = None
    relying: Reliance | None = None


@dataclass(frozen=True, slots=True)
class Conduct:
    """What a caller has to know of a function. Parameters are known by their positions."""

    taint: Taint | None = None
    relies_on: Mapping[int, Reliance] = field(default_factory=dict)
    # It may give something tainted to a function that it was given.
    hands_on: Taint | None = None
    # What its result, and what it writes through a `&mut`, may hold: of its own, and from which arguments.
    gives: Holding = Holding()
    gives_back: frozenset[int] = frozenset()

    @property
    def is_spotless(self) -> bool:
        return not (self.taint or self.relies_on or self.hands_on or self.gives.taint or self.gives.relying)
