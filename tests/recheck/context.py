"""What holds at one place in a term."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from recheck import syntax as s
from recheck.computation import LEVELS, Known, equal, head
from recheck.syntax import Rejected, Term, show


@dataclass(frozen=True)
class Context:
    types: Mapping[s.Name, Term] = field(default_factory=dict)
    # The values of `let` variables, and what patterns have taught.
    known: Known = field(default_factory=dict)
    # The term here is compiled, and so may not use what is erased.
    runs: bool = True
    # The result type of the function around it.
    returns: Term | None = None
    # The declaration has a hole, so parts of it may be undetermined.
    unfinished: bool = False

    @cached_property
    def erased(self) -> Context:
        return replace(self, runs=False) if self.runs else self

    def bind(self, name: s.Name, type: Term, value: Term | None = None) -> Context:
        known = {**self.known, name: value} if value else self.known
        return Context({**self.types, name: type}, known, self.runs, self.returns, self.unfinished)

    def head(self, term: Term) -> Term:
        return head(self.known, term)

    def require_equal(self, found: Term, expected: Term) -> None:
        if not equal(self.known, found, expected):
            raise Rejected(f"expected {show(expected)}, but found {show(found)}")

    def require_within(self, found: Term, expected: Term) -> None:
        """A `Type` may stand where a higher one is expected."""
        match (self.head(found), self.head(expected)) if self.levels else None:
            case s.Sort(lower), s.Sort(upper):
                self.levels.order(lower, upper)
            case s.Pi() as one, s.Pi() as other:
                given = s.Var(s.Name("x"))
                self.require_equal(other.domain, one.domain)
                self.require_within(s.opened(one.codomain, given), s.opened(other.codomain, given))
            case s.TupleType(ones), s.TupleType(others):
                for pair in zip(ones, others, strict=True):
                    self.require_within(*pair)
            case _:
                self.require_equal(found, expected)

    @property
    def levels(self) -> Any:
        return self.known.get(LEVELS)

    def new_sort(self) -> s.Sort:
        return s.Sort(object()) if self.levels else s.TYPE

    def constructor_type(self, constructor: s.Global, type: Term) -> Term:
        """At the levels of a type that it builds."""
        levels = getattr(s.unapplied(self.head(type))[0], "levels", ())
        is_own = self.levels and constructor in self.levels.own
        return self.levels.type_of(constructor, levels) if levels or is_own else constructor.type

    def arrow(self, type: Term) -> s.Pi:
        if not isinstance(arrow := self.head(type), s.Pi):
            raise Rejected(f"{show(type)} is not a function type")
        return arrow

    def items(self, type: Term) -> list[Term]:
        if not isinstance(product := self.head(type), s.TupleType):
            raise Rejected(f"{show(type)} is not a tuple type")
        return product.items

    def header(self, type: Term, data: s.Global | None) -> list[Term]:
        """The arguments of a type, which must be `data`."""
        function, arguments = s.unapplied(self.head(type))
        if s.origin(function) is not data:
            raise Rejected(f"expected some {show(data)}, but found {show(type)}")
        return arguments

    def prelude_type(self, type: Term, *names: str) -> tuple[str, list[Term]]:
        """The name and arguments of a type, which must be one of these from the prelude."""
        function, arguments = s.unapplied(self.head(type))
        if not (isinstance(function, s.Global) and function.in_prelude and function.text in names):
            raise Rejected(f"expected some {' or '.join(names)}, but found {show(type)}")
        return function.text, arguments
