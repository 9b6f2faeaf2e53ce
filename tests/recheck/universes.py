"""Verifying the levels that Pellucid has inferred for a type or a total function.

The declaration is checked once more, with a level on each `Type`: the one that its scheme gives, or else a new one. The
bounds that this needs must have a solution for every choice of the scheme's levels that the scheme's own bounds allow.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from pellucid.check.universes.schemes import scheme_of
from pellucid.core import symbols
from pellucid.core import terms as t
from recheck import syntax as s
from recheck.syntax import Rejected, Term
from recheck.translation import Translator, declared


class Levels(Term):
    """The bounds so far. It is a term only so that it can be kept with what is known."""

    def __init__(self) -> None:
        self.edges: dict[object, set[tuple[object, bool]]] = defaultdict(set)

    def order(self, lower: object, upper: object, *, strict: bool = False) -> None:
        """What has no level is inside something that cannot give a type, so its level cannot matter."""
        if lower and upper:
            self.edges[lower].add((upper, strict))

    def equate(self, ones: tuple[object, ...], others: tuple[object, ...]) -> None:
        for one, other in zip(ones, others, strict=False):
            self.order(one, other)
            self.order(other, one)

    def above(self, start: object) -> set[tuple[object, bool]]:
        reached = [(start, False)]
        seen = set(reached)
        for level, passed_strict in reached:
            new = {(upper, passed_strict or strict) for upper, strict in self.edges.get(level, ())} - seen
            reached += new
            seen |= new
        return seen | {(level, False) for level, _ in seen}

    def choose(self, scheme) -> tuple[object, ...]:
        chosen = {level: object() for level in scheme.levels}
        for bound in scheme.bounds:
            self.order(chosen[bound.lower], chosen[bound.upper], strict=bound.strict)
        return tuple(chosen.values()) or (object(),) * scheme.plain

    def type_of(self, name: s.Global, levels: tuple[object, ...] = ()) -> Term:
        """At new levels, unless the name has its own or some are given."""
        symbol = name.origin.symbol and name.origin.symbol()
        if symbol is None or (scheme := scheme_of(symbol)).cycle:
            return name.origin.type
        if name.origin in self.own:
            return self.own[name.origin]
        return Frame(self, scheme, levels or name.levels or self.choose(scheme)).type_of(symbol)

    @cached_property
    def own(self) -> dict[s.Global, Term]:
        """The types of the declarations that are being verified, which use each other at one choice of levels."""
        return {}

    def require_implied_by(self, scheme) -> None:
        promised = Levels()
        for bound in scheme.bounds:
            for levels in (self, promised):
                levels.order(bound.lower, bound.upper, strict=bound.strict)
        strict = [lower for lower, edges in self.edges.items() if any(is_strict for _, is_strict in edges)]
        if any((level, True) in self.above(level) for level in strict):
            raise Rejected("no levels fit")
        for level in scheme.levels:
            needed = {each for each in self.above(level) if each[0] in scheme.levels}
            if not needed <= promised.above(level):
                raise Rejected(f"no levels fit some choice that its scheme allows, of {level.name or 'a level'}")


class Frame:
    """Gives the terms of one use of a declaration their levels. Only one that `invents` gives them to every `Type`."""

    def __init__(self, levels: Levels, scheme, chosen: tuple[object, ...], *, invents: bool = False) -> None:
        self.levels, self.scheme, self.chosen, self.invents = levels, scheme, chosen, invents

    def _at(self, term: t.Term | None) -> tuple[object, ...]:
        return tuple(self.chosen[self.scheme.levels.index(each)] for each in self.scheme.at.get(term, ()))

    def sort(self, term: t.Sort | None) -> s.Sort:
        if self.scheme.plain and term in self._signature:
            return s.Sort(*self.chosen)
        return s.Sort(*(self._at(term) or (object(),) * self.invents))

    @cached_property
    def _signature(self) -> set[t.Term]:
        return {part for type in self.scheme.types.values() for part in t.subterms(type)}

    def use(self, symbol: symbols.Symbol, term: t.Global | None) -> s.Global:
        scheme = scheme_of(symbol)
        if scheme.plain or not (isinstance(symbol, symbols.DataType) or symbol in scheme.making_types):
            return declared(symbol)
        levels = self.chosen if scheme is self.scheme else self._at(term)
        levels = levels or (self.levels.choose(scheme) if self.invents else ())
        return _Use(symbol, Frame(self.levels, scheme, levels)) if levels else declared(symbol)

    def type_of(self, symbol: symbols.Symbol) -> Term:
        return Translator(frame=self).term(self.scheme.types[symbol], (), False)


class _Use(s.Global):
    """A name at some levels."""

    def __init__(self, symbol: symbols.Symbol, frame: Frame) -> None:
        self.origin, self.levels, self.frame, self.declares = declared(symbol), frame.chosen, frame, symbol
        for each in ("text", "kind", "in_prelude", "arity", "type", "builtin", "constructors", "builds"):
            setattr(self, each, getattr(self.origin, each))

    @cached_property
    def body(self) -> Term | None:
        function = self.declares
        if isinstance(function, symbols.Method) or not self.origin.body:
            return self.origin.body
        return Translator(frame=self.frame).function(function.parameters, function.body, written=False)
