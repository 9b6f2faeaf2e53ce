"""What it means for their levels that two types are equal. The elaborator has shown that they are, levels apart.

Mostly the two reduce to one shape, and the levels that face each other are tied. Where they do not, since only a
builtin or a rewrite would show it, every level in either is made the *standard* one for its kind of place. That asks
for more than may be needed, but it is always enough.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pellucid.check.universes import values as u
from pellucid.check.universes.levels import Bounds
from pellucid.core import terms as t
from pellucid.core.levels import Level
from pellucid.core.symbols import Constructor, DataType, Function

_STEPS_TO_COMPARE = 20_000
_STEPS_TO_SEARCH = 2_000_000


@dataclass(frozen=True)
class Knowledge:
    """What patterns have taught: the values of variables, and the sides of equations that solved none."""

    bounds: Bounds
    unfolding: u.Unfolding
    standard: dict[DataType | None, tuple[Level, ...]] = field(default_factory=dict)
    known: u.Known = field(default_factory=dict)
    unsolved: tuple[u.Value, ...] = ()

    def reducer(self, steps: int = _STEPS_TO_COMPARE) -> u.Reducer:
        return u.Reducer(self.unfolding, self.known, steps)

    def whnf(self, value: u.Value) -> u.Value:
        with suppress(u.TooLong):
            return self.reducer().whnf(value)
        return value

    def relate(self, found: u.Value, expected: u.Value, *, exactly: bool = False) -> None:
        """Unless it is wanted `exactly`, a `Type` may stand where a higher one is expected."""
        reducer, waiting = self.reducer(), [(found, expected, exactly)]
        if not self._has_levels([found, expected, *self.unsolved]):
            return
        try:
            while waiting:
                one, other, exactly = waiting.pop()
                if one is not other:
                    waiting += self._related(reducer, one, other, exactly)
        except u.TooLong:
            self.standardise([found, expected])

    def _related(
        self, reducer: u.Reducer, one: u.Value, other: u.Value, exactly: bool
    ) -> list[tuple[u.Value, u.Value, bool]]:
        one, other = reducer.whnf(one), reducer.whnf(other)
        match one, other:
            case u.Sort(), u.Sort():
                self.bounds.add(one.level, other.level)
                if exactly:
                    self.bounds.add(other.level, one.level)
                return []
            case u.Pi(), u.Pi():
                given = u.Var(other.domain)
                return [(other.domain, one.domain, True), (one.result(given), other.result(given), exactly)]
            case u.Tuple(), u.Tuple() if len(one.items) == len(other.items):
                return [(mine, theirs, exactly) for mine, theirs in zip(one.items, other.items, strict=True)]
        if (parts := self._parts(one, other)) is None:
            self.standardise([one, other])
        return [(mine, theirs, True) for mine, theirs in parts or ()]

    def _parts(self, one: u.Value, other: u.Value) -> Iterable[tuple[u.Value, u.Value]] | None:
        match one, other:
            case _ if one is other or u.NO_LEVELS in (one, other):
                return []
            case u.Named(), u.Named() if one.symbol is other.symbol and len(one.arguments) == len(other.arguments):
                self.bounds.equate(one.levels, other.levels)
                return zip(one.arguments, other.arguments, strict=True)
            case u.Applied(), u.Applied():
                return [(one.function, other.function), (one.argument, other.argument)]
            case u.Field(), u.Field() if one.position == other.position:
                return [(one.target, other.target)]
            case u.Delayed(), u.Delayed() if one.term is other.term:
                variables = _variables_for(one)
                return zip(_inside(one, variables), _inside(other, variables), strict=True)
            case (u.Lam(), _) | (_, u.Lam()) if u.UNFOLLOWED not in (one, other):
                given = u.Var(u.UNFOLLOWED)
                return [(u.apply(one, given), u.apply(other, given))]
        return None

    def learning(self, equations: Iterable[tuple[u.Value, u.Value]]) -> Knowledge:
        """Of two variables, the second is solved."""
        facts, waiting = self, list(equations)[::-1]
        while waiting:
            one, other = waiting.pop()
            one, other = facts.whnf(one), facts.whnf(other)
            variable, value = (other, one) if isinstance(other, u.Var) else (one, other)
            if one is other:
                pass
            elif isinstance(variable, u.Var) and variable not in facts.reachable([value]):
                facts = replace(facts, known={**facts.known, variable: value})
            elif (parts := _injective(one, other)) is not None:
                self.bounds.equate(_own_levels(one), _own_levels(other))
                waiting += parts[::-1]
            else:
                facts = replace(facts, unsolved=(*facts.unsolved, one, other))
        return facts

    def standardise(self, values: Iterable[u.Value]) -> None:
        for part in self.reachable([*values, *self.unsolved]):
            if levels := _own_levels(part):
                data = part.symbol if isinstance(part, u.Named) and isinstance(part.symbol, DataType) else None
                self.bounds.equate(levels, self.standard.setdefault(data, levels))

    def _has_levels(self, values: list[u.Value]) -> bool:
        return any(_own_levels(part) for part in self.reachable(values))

    def reachable(self, values: list[u.Value]) -> Iterator[u.Value]:
        """Every part that reducing the values could bring to light, without reducing them."""
        reducer, waiting, seen = self.reducer(_STEPS_TO_SEARCH), list(values), set[object]()
        while waiting:
            part = waiting.pop()
            if part in seen:
                continue
            seen.add(part)
            reducer.spend()
            yield part
            match part:
                case u.Delayed(t.Numeral()) | u.Sort() | u.Blank():
                    pass
                case u.Delayed(t.Match()):
                    waiting += _inside(part, _variables_for(part))
                case u.Delayed() | u.Var():
                    waiting += filter(None, [reducer.step(part)])
                case u.Pi():
                    waiting += [part.domain, part.result(u.NO_LEVELS)]
                case u.Lam():
                    waiting.append(part.result(u.NO_LEVELS))
                case u.Tuple():
                    waiting += part.items
                case u.Applied():
                    waiting += [part.function, part.argument]
                case u.Field():
                    waiting.append(part.target)
                case u.Named():
                    waiting += part.arguments
                    use = (part.symbol, part.levels)
                    if _may_make_levels(part) and use not in seen and (definition := self.unfolding(part)):
                        seen.add(use)
                        env = u.extended(u.EMPTY, [u.NO_LEVELS] * len(part.symbol.parameters))
                        waiting.append(u.Delayed(definition[0], env, definition[1]))


def _may_make_levels(use: u.Named) -> bool:
    """A function that has no scheme yet is being checked, and shares its levels with its caller."""
    return isinstance(use.symbol, Function) and (bool(use.levels) or use.symbol.universes is None)


def _own_levels(value: u.Value) -> tuple[Level, ...]:
    if isinstance(value, u.Sort):
        return (value.level,)
    return value.levels if isinstance(value, u.Named) and isinstance(value.symbol, DataType) else ()


def _injective(one: u.Value, other: u.Value) -> list[tuple[u.Value, u.Value]] | None:
    match one, other:
        case u.Sort(), u.Sort():
            return []
        case u.Pi(), u.Pi():
            given = u.Var(one.domain)
            return [(one.domain, other.domain), (one.result(given), other.result(given))]
        case u.Tuple(), u.Tuple() if len(one.items) == len(other.items):
            return list(zip(one.items, other.items, strict=True))
        case u.Named(Constructor() | DataType()), u.Named() if one.symbol is other.symbol:
            return list(zip(one.arguments, other.arguments, strict=False))
    return None


def _variables_for(stuck: u.Delayed) -> list[list[u.Value]]:
    branches = stuck.term.branches if isinstance(stuck.term, t.Match) else []
    return [[u.Var(u.UNFOLLOWED) for _ in t.bound_by(branch.pattern)] for branch in branches]


def _inside(stuck: u.Delayed, variables: list[list[u.Value]]) -> list[u.Value]:
    """The subject, guards and branches of a `case`, with these variables for its patterns."""
    match, env, frame = stuck.term, stuck.env, stuck.frame
    if not isinstance(match, t.Match):
        return [u.evaluate(match, env, frame)]
    branches = [
        u.Delayed(part, u.extended(env, own), frame)
        for branch, own in zip(match.branches, variables, strict=True)
        for part in (branch.guard, branch.body)
        if part
    ]
    return [u.Delayed(match.subject, env, frame), *branches]
