"""An evaluator for types in which every `Type`, and every use of a declaration that has levels, carries them.

It knows nothing of builtins or rewrites, and is simply stuck there. `conversion` makes up for that.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol, cast

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.levels import Level
from pellucid.core.symbols import Constructor, DataType, Function, Symbol
from pellucid.core.variables import Metavariable


@dataclass(slots=True, eq=False)
class Sort:
    level: Level


@dataclass(slots=True, eq=False)
class Pi:
    domain: Value
    result: Callable[[Value], Value]


@dataclass(slots=True, eq=False)
class Lam:
    result: Callable[[Value], Value]


@dataclass(slots=True, eq=False)
class Named:
    """A type, a constructor or a function, with some arguments."""

    symbol: Function | Constructor | DataType
    levels: tuple[Level, ...] = ()
    arguments: tuple[Value, ...] = ()


@dataclass(slots=True, eq=False)
class Tuple:
    """Of values or of types."""

    items: tuple[Value, ...]


@dataclass(slots=True, eq=False)
class Var:
    type: Value


@dataclass(slots=True, eq=False)
class Applied:
    function: Value
    argument: Value


@dataclass(slots=True, eq=False)
class Field:
    target: Value
    constructor: Constructor | None
    position: int


@dataclass(slots=True, eq=False)
class Delayed:
    """A term that has not been looked into. Once reduced, it is a `case` that cannot choose."""

    term: t.Term
    env: Env
    frame: Frame


@dataclass(slots=True, eq=False)
class Blank:
    """Something whose form is not followed."""


Value = Sort | Pi | Lam | Named | Tuple | Var | Applied | Field | Delayed | Blank

NO_LEVELS = Blank()
"""A constant or a hole, or the type of one."""

UNFOLLOWED = Blank()
"""It could be anything, so whatever is compared with it has to have the standard levels."""


class Binding(NamedTuple):
    value: Value
    type: Value = UNFOLLOWED


Env = tuple[Binding, "Env"]
EMPTY = cast(Env, ())


class Frame(Protocol):
    """Says what the levels are in the terms of one use of a declaration."""

    def levels_at(self, term: t.Sort | t.Global) -> tuple[Level, ...]: ...

    def spelt_out(self, term: t.Closed) -> t.Term: ...


Known = Mapping[Var, Value]
Unfolding = Callable[[Named], tuple[t.Term, Frame] | None]


class TooLong(Exception):
    """A reduction has used the steps that it was allowed."""


def outwards(env: Env, distance: int) -> Env:
    for _ in range(distance):
        env = env and env[1]
    return env


def extended(env: Env, values: Iterable[Value]) -> Env:
    for value in values:
        env = (Binding(value), env)
    return env


def spelt_out(closed: t.Closed) -> t.Term:
    """The outermost layer of a closed value, as a term."""
    match closed.value:
        case v.Con(symbol, arguments):
            return t.applied(t.Global(symbol), symbol.parameters, [t.Closed(each) for each in arguments])
        case v.Tuple(items, is_type):
            return (t.TupleType if is_type else t.Tuple)([t.Closed(each) for each in items])
        case v.Numeral(count, zero, succ):
            return t.Numeral(count, zero, succ)
    return t.Constant(0)


def behind(term: t.Term, env: Env, frame: Frame) -> tuple[t.Term, Env] | None:
    """The term that this one only stands for or wraps, with its environment."""
    match term:
        case t.Solved(solution=solution) | t.Meta(Metavariable(solution=solution)) if solution:
            given = [Delayed(each, env, frame) for each in term.substitution or ()]
            return solution, outwards(env, term.distance) if term.substitution is None else extended(EMPTY, given)
        case t.Pending() if inside := term.term or term.placeholder.solution:
            return inside, env
        case t.Free(variable, distance) if variable.provenance.skolem_of:
            return variable.provenance.skolem_of[0], outwards(env, distance) if variable.place.level else EMPTY
        case t.Closed():
            return frame.spelt_out(term), env
        case t.Unevaluated() | t.Marked():
            return term.term, env
        case t.Borrow():
            return term.target, env
    return None


def evaluate(term: t.Term, env: Env, frame: Frame) -> Value:
    """As far as the outermost form of the term shows."""
    while inside := behind(term, env, frame):
        term, env = inside
    match term:
        case t.Var():
            return found[0].value if (found := outwards(env, term.index)) else UNFOLLOWED
        case t.Sort():
            return Sort(*levels) if (levels := frame.levels_at(term)) else UNFOLLOWED
        case t.Global():
            return Named(term.symbol, frame.levels_at(term))
        case t.App():
            value = evaluate(term.function, env, frame)
            for argument in term.arguments:
                value = apply(value, Delayed(argument, env, frame))
            return value
        case t.Pi(_, domain, codomain):
            return Pi(Delayed(domain, env, frame), lambda given: Delayed(codomain, (Binding(given), env), frame))
        case t.Lam(_, body):
            return Lam(lambda given: Delayed(body, (Binding(given), env), frame))
        case t.Tuple() | t.TupleType():
            return Tuple(tuple([Delayed(item, env, frame) for item in term.items]))
        case t.Numeral(count, zero, succ):
            return Named(succ, (), (Delayed(t.Numeral(count - 1, zero, succ), env, frame),)) if count else Named(zero)
        case t.Project():
            return Field(Delayed(term.target, env, frame), term.constructor, term.position)
        case t.Ascribed():
            return Delayed(term.value, env, frame)
        case t.Match():
            return Delayed(term, env, frame)
        case t.Block():
            for step in term.steps:
                if isinstance(step, t.Let):
                    env = extended(env, _projections(step.pattern, Delayed(step.value, env, frame)))
            return Delayed(term.result, env, frame)
        case t.Free(variable) if variable.top.origin:
            return Delayed(variable.top.origin, EMPTY, frame)
        case t.Constant() | t.Hole() | t.Meta() | t.Pending():
            return NO_LEVELS
    return UNFOLLOWED


def _projections(pattern: t.Pattern, value: Value) -> list[Value]:
    if not isinstance(pattern, t.Split):
        return [value] if isinstance(pattern, t.Bind) else []
    parts: list[Value] = [Field(value, pattern.constructor, at) for at in range(len(pattern.inner))]
    return parts + [each for at, inner in pattern.nested() for each in _projections(inner, parts[at])]


def apply(function: Value, argument: Value) -> Value:
    if isinstance(function, Named) and len(function.arguments) < len(function.symbol.parameters):
        return Named(function.symbol, function.levels, (*function.arguments, argument))
    return function.result(argument) if isinstance(function, Lam) else Applied(function, argument)


def is_built_by(value: Value, symbol: Symbol | None) -> tuple[Value, ...] | None:
    """The parts of a reduced value, if the constructor or type made it. No symbol means a tuple."""
    if isinstance(value, Tuple) and symbol is None:
        return value.items
    return value.arguments if isinstance(value, Named) and value.symbol is symbol else None


class Reducer:
    def __init__(self, unfolding: Unfolding, known: Known, steps: int) -> None:
        self.unfolding, self.known, self.steps = unfolding, known, steps

    def spend(self) -> None:
        self.steps -= 1
        if self.steps < 0:
            raise TooLong

    def whnf(self, value: Value) -> Value:
        while (reduced := self.step(value)) is not None:
            value = reduced
        return value

    def step(self, value: Value) -> Value | None:
        self.spend()
        match value:
            case Var():
                return self.known.get(value)
            case Delayed(t.Match() as match):
                return self._choose(match, value)
            case Delayed():
                return evaluate(value.term, value.env, value.frame)
            case Applied(Lam() | Named() as function) if not isinstance(
                made := apply(function, value.argument), Applied
            ):
                return made
            case Applied():
                further = self.step(value.function)
                return further and Applied(further, value.argument)
            case Field():
                parts = is_built_by(self.whnf(value.target), value.constructor)
                return parts[value.position] if parts and value.position < len(parts) else None
            case Named(Function()):
                return self._unfold(value)
        return None

    def _unfold(self, call: Named) -> Value | None:
        """A call whose `case` cannot choose stays a call."""
        if len(call.arguments) < len(call.symbol.parameters) or not (definition := self.unfolding(call)):
            return None
        body: Value | None = Delayed(definition[0], extended(EMPTY, call.arguments), definition[1])
        while isinstance(body, Delayed) and body not in call.arguments:
            body = self.step(body)
        return body

    def _choose(self, match: t.Match, stuck: Delayed) -> Value | None:
        subject = self.whnf(Delayed(match.subject, stuck.env, stuck.frame))
        for branch in match.branches:
            bound: list[Value] = []
            matches = self._matches(branch.pattern, subject, bound)
            if matches is None or (matches and branch.guard):
                return None
            if matches:
                return Delayed(branch.body, extended(stuck.env, bound), stuck.frame)
        return None

    def _matches(self, pattern: t.Pattern, value: Value, bound: list[Value]) -> bool | None:
        """Adds what the pattern binds to `bound`. `None` means that too little is known to tell."""
        if not isinstance(pattern, t.Split):
            bound.append(value)
            return isinstance(pattern, t.Bind) or None
        value, constructor = self.whnf(value), pattern.constructor
        parts = is_built_by(value, constructor)
        if parts is None and constructor and not constructor.data.record:
            return False if isinstance(value, Named) and isinstance(value.symbol, Constructor) else None
        parts = parts or tuple([Field(value, constructor, at) for at in range(len(pattern.inner))])
        bound += parts
        verdicts = [self._matches(inner, parts[at], bound) for at, inner in pattern.nested()]
        return False if False in verdicts else None if None in verdicts else True
