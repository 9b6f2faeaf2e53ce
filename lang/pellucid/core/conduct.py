"""What `check.reliance` has inferred about a finished function or top-level variable. No type mentions any of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Impurity:
    """Why something can give two answers to one question: each of `names` uses the next; the last has the `cause`."""

    names: tuple[str, ...]
    cause: str

    def through(self, name: str) -> "Impurity":
        return self if self.names[:1] == (name,) else Impurity((name, *self.names), self.cause)


@dataclass(frozen=True, slots=True)
class Reliance:
    """Each of `names` hands a value to the next. The types of the last need two calls of its `variable` to be equal."""

    names: tuple[str, ...]
    variable: str

    def through(self, name: str) -> "Reliance":
        return self if not name or self.names[:1] == (name,) else Reliance((name, *self.names), self.variable)


@dataclass(frozen=True, slots=True)
class Holding:
    """What a value may be or hold: an impure function, and a function that relies on an argument still to come."""

    impure: Impurity | None = None
    relying: Reliance | None = None


@dataclass(frozen=True, slots=True)
class Conduct:
    """What a caller has to know of a function. Parameters are known by their positions."""

    impure: Impurity | None = None
    relies_on: Mapping[int, Reliance] = field(default_factory=dict)
    # It may give an impure function to a function that it was given.
    hands_on: Impurity | None = None
    # What its result, and what it writes through a `&mut`, may hold: of its own, and from which arguments.
    gives: Holding = Holding()
    gives_back: frozenset[int] = frozenset()
