"""What `check.universes` has inferred about a type or a function. No term or value mentions any of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.core.symbols import Symbol
    from pellucid.core.terms import Term


@dataclass(slots=True, eq=False)
class Level:
    """The universe of something that the program has named, or of nothing worth naming."""

    name: str = ""


class Bound(NamedTuple):
    """`lower` is below `upper`, or, unless that is `strict`, the same."""

    lower: Level
    upper: Level
    strict: bool
    span: Span | None = None


@dataclass(frozen=True, eq=False)
class Scheme:
    """The levels of some declarations that mention each other, and the bounds that any choice of them must meet.

    `at` has the levels of each `Type`, and of each use of something that has levels. A scheme with a `cycle` allows no
    choice. A `plain` one has a single level for every `Type`, since nothing in it is larger than its parameters.
    """

    types: Mapping[Symbol, Term]
    plain: bool = False
    levels: tuple[Level, ...] = ()
    bounds: tuple[Bound, ...] = ()
    cycle: tuple[Bound, ...] = ()
    at: Mapping[Term, tuple[Level, ...]] = field(default_factory=dict)
    # Closed values as terms, so that the uses inside them have an identity.
    spelt_out: dict[Term, Term] = field(default_factory=dict)
    # The functions whose results can hold a type. Two calls of any other are equal whatever their levels.
    making_types: frozenset[Symbol] = frozenset()
