"""The typing rules, for a term that is known to have its type. All that they add is bounds on levels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, assert_never

from pellucid.check.universes import values as u
from pellucid.check.universes.conversion import Knowledge
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core.levels import Level
from pellucid.core.readback import InScope
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, Symbol
from pellucid.core.variables import Variable


class Declaration(u.Frame, Protocol):
    """The frame of what is being checked, which gives a term its levels when it is first asked."""

    def type_of(self, symbol: Symbol, levels: tuple[Level, ...] | None) -> u.Value:
        """At new levels, if none are given."""

    def type_of_variable(self, origin: t.Term) -> u.Value:
        """A top-level variable has one choice of levels, as one in a block has."""

    def name(self, kind: t.Term, parameter: Variable) -> None:
        """Name the level that a parameter's kind ends in."""


@dataclass(frozen=True)
class Context:
    frame: Declaration
    facts: Knowledge
    env: u.Env = u.EMPTY
    size: int = 0
    # In the solution of a metavariable, the types that binders record may be those of another scope.
    written: bool = True

    def bind(self, type: u.Value, value: u.Value | None = None) -> tuple[Context, u.Value]:
        value = value or u.Var(type)
        return replace(self, env=(u.Binding(value, type), self.env), size=self.size + 1), value

    def delay(self, term: t.Term) -> u.Value:
        return u.Delayed(term, self.env, self.frame)


def check(context: Context, term: t.Term, expected: u.Value) -> None:
    context, term = _through(context, term)
    facts = context.facts
    match term:
        case t.Lam():
            arrow = _arrow(context, expected)
            inner, given = context.bind(arrow.domain)
            check(inner, term.body, arrow.result(given))
        case t.Tuple():
            for item, type in zip(term.items, _items(context, expected, len(term.items)), strict=True):
                check(context, item, type)
        case t.Match():
            for inner, branch in _branches(context, term):
                check(inner, branch.body, expected)
        case t.Block():
            check(_after(context, term.steps), term.result, expected)
        case t.Pi() | t.TupleType() | t.Sort() if isinstance(sort := facts.whnf(expected), u.Sort):
            _fit(context, term, sort)
        case _:
            facts.relate(infer(context, term), expected)


def check_type(context: Context, term: t.Term, level: Level | None = None) -> u.Value:
    check(context, term, u.Sort(level or Level()))
    return context.delay(term)


def _fit(context: Context, type: t.Pi | t.TupleType | t.Sort, sort: u.Sort) -> None:
    if isinstance(type, t.Sort):
        context.facts.bounds.add(context.frame.levels_at(type)[0], sort.level, strict=True)
    elif isinstance(type, t.Pi):
        context.frame.name(type.domain, type.parameter)
        inner, _ = context.bind(check_type(context, type.domain, sort.level))
        check(inner, type.codomain, sort)
    else:
        for item in type.items:
            check(context, item, sort)


def infer(context: Context, term: t.Term) -> u.Value:
    context, term = _through(context, term)
    match term:
        case t.Var():
            return found[0].type if (found := u.outwards(context.env, term.index)) else u.UNFOLLOWED
        case t.Global():
            return context.frame.type_of(term.symbol, context.frame.levels_at(term) or None)
        case t.App():
            return _result(context, term)
        case t.Pi() | t.TupleType() | t.Sort():
            _fit(context, term, sort := u.Sort(Level()))
            return sort
        case t.Ascribed():
            check(context, term.value, type := check_type(context, term.type))
            return type
        case t.Tuple():
            return u.Tuple(tuple([infer(context, item) for item in term.items]))
        case t.Lam():
            return _function(context, term)
        case t.Project():
            return _field(context, term)
        case t.Block():
            return infer(_after(context, term.steps), term.result)
        case t.Match():
            return _common_type(context, term)
        case t.Let():
            _after(context, [term])
        case t.Free(variable) if variable.top.origin:
            return context.frame.type_of_variable(variable.top.origin)
        case t.Constant() | t.Numeral() | t.Hole() | t.Meta() | t.Pending() | t.Free(Variable(erased=True)):
            pass
        case effects.For():
            check(context, term.subject, u.UNFOLLOWED)
            infer(_enter(context, term.pattern, u.Var(u.UNFOLLOWED), u.UNFOLLOWED), term.body)
        case (
            t.Free() | t.Solved() | t.Closed() | t.Marked() | t.Unevaluated() | t.Borrow() | t.Assert() | t.Evidence()
            | effects.Effect()
        ):  # fmt: skip
            for part in term.children():
                check(context, part, u.UNFOLLOWED)
            return u.UNFOLLOWED
        case _:
            assert_never(term)
    return u.NO_LEVELS


def _through(context: Context, term: t.Term) -> tuple[Context, t.Term]:
    while inside := u.behind(term, context.env, context.frame):
        if isinstance(term, t.Meta | t.Solved) and term.substitution is not None:
            entries = [(_type_of_entry(context, each), context.delay(each)) for each in term.substitution]
            context = replace(context, env=u.EMPTY, size=0, written=False)
            for type, value in entries:
                context, _ = context.bind(type, value)
        elif isinstance(term, t.Meta | t.Solved | t.Free):
            size = context.size - term.distance if inside[1] else 0
            context = replace(context, env=inside[1], size=size, written=isinstance(term, t.Free))
        term = inside[0]
    return context, term


def _type_of_entry(context: Context, term: t.Term) -> u.Value:
    return infer(replace(context, written=False), term)


def _result(context: Context, call: t.App) -> u.Value:
    bounds = context.facts.bounds
    outer, bounds.span = bounds.span, call.span or bounds.span
    type = infer(context, call.function)
    for argument in call.arguments:
        arrow = _arrow(context, type)
        check(context, argument, arrow.domain)
        type = arrow.result(context.delay(argument))
    bounds.span = outer
    return type


def _function(context: Context, function: t.Lam) -> u.Value:
    domain: u.Value = u.UNFOLLOWED
    if context.written:
        stated = InScope(Reducer()).term(function.parameter.type, context.size)
        context.frame.name(stated, function.parameter)
        domain = check_type(replace(context, written=False), stated)
    arrow = u.Pi(domain, lambda given: infer(context.bind(domain, given)[0], function.body))
    arrow.result(u.Var(domain))
    return arrow


def _common_type(context: Context, match: t.Match) -> u.Value:
    type: u.Value | None = None
    for inner, branch in _branches(context, match):
        if type is None:
            type = infer(inner, branch.body)
            if isinstance(inner.facts.whnf(type), u.Sort | u.Blank):
                # A later branch may give a larger type, or be the first that is not a hole.
                first, type = type, u.Sort(Level()) if isinstance(inner.facts.whnf(type), u.Sort) else u.UNFOLLOWED
                inner.facts.relate(first, type)
            elif any(part in inner.facts.known for part in context.facts.reachable([type])):
                # It may owe its levels to what only this branch knows.
                inner.facts.standardise([type])
        else:
            check(inner, branch.body, type)
    return type or u.UNFOLLOWED


def _arrow(context: Context, type: u.Value) -> u.Pi:
    if isinstance(arrow := context.facts.whnf(type), u.Pi):
        return arrow
    context.facts.standardise([type])
    return u.Pi(u.UNFOLLOWED, lambda _: u.UNFOLLOWED)


def _items(context: Context, type: u.Value, count: int) -> Sequence[u.Value]:
    if isinstance(product := context.facts.whnf(type), u.Tuple) and len(product.items) == count:
        return product.items
    context.facts.standardise([type])
    return [u.UNFOLLOWED] * count


def _built(context: Context, type: u.Value, constructor: Constructor) -> tuple[u.Value, Sequence[u.Value]]:
    """The constructor's type at the levels of a type that it builds, and the arguments of that."""
    data = context.facts.whnf(type)
    if isinstance(data, u.Named) and data.symbol is constructor.data:
        return context.frame.type_of(constructor, data.levels or None), data.arguments
    context.facts.standardise([type])
    return u.UNFOLLOWED, [u.UNFOLLOWED] * len(constructor.data.parameters)


def _field(context: Context, term: t.Project) -> u.Value:
    type, constructor, target = infer(context, term.target), term.constructor, context.delay(term.target)
    if constructor is None:
        product = context.facts.whnf(type)
        count = len(product.items) if isinstance(product, u.Tuple) else term.position + 1
        return _items(context, product, count)[term.position]
    rest, header = _built(context, type, constructor)
    for at in range(term.position):
        shown = constructor.forced.get(at)
        rest = _arrow(context, rest).result(u.Field(target, constructor, at) if shown is None else header[shown])
    return _arrow(context, rest).domain


def _branches(context: Context, match: t.Match) -> list[tuple[Context, t.Branch]]:
    type, subject = infer(context, match.subject), context.delay(match.subject)
    branches = [(_enter(context, branch.pattern, subject, type), branch) for branch in match.branches]
    for inner, branch in branches:
        infer(inner, branch.guard or t.UNIT)
    return branches


def _after(context: Context, steps: Sequence[t.Term]) -> Context:
    for step in steps:
        if isinstance(step, t.Let):
            type = infer(context, t.Ascribed(step.value, step.type) if step.type else step.value)
            if isinstance(step.pattern, t.Bind) and step.pattern.variable.mutable:
                context.facts.standardise([type])
            context = _enter(context, step.pattern, context.delay(step.value), type)
        else:
            infer(context, step)
    return context


def _enter(context: Context, pattern: t.Pattern, subject: u.Value, type: u.Value) -> Context:
    if not isinstance(pattern, t.Split):
        return context.bind(type, subject)[0] if isinstance(pattern, t.Bind) else context
    constructor, parts, equations = pattern.constructor, [], []
    if constructor is None:
        for item in _items(context, type, len(pattern.inner)):
            context, value = context.bind(item)
            parts.append(u.Binding(value, item))
        built: u.Value = u.Tuple(tuple([part.value for part in parts]))
    else:
        rest, header = _built(context, type, constructor)
        for at in range(len(pattern.inner)):
            arrow = _arrow(context, rest)
            shown = header[constructor.forced[at]] if at in constructor.forced else None
            own = _kind_of(context, shown, arrow.domain) if shown and _is_plain(constructor) else arrow.domain
            context, value = context.bind(own, shown)
            parts.append(u.Binding(value, own))
            rest = arrow.result(value)
        indices = u.is_built_by(context.facts.whnf(rest), constructor.data) or [u.UNFOLLOWED] * len(header)
        equations = [
            pair for at, pair in enumerate(zip(header, indices, strict=False)) if at not in constructor.forced.values()
        ]
        built = u.Named(constructor, (), tuple([part.value for part in parts]))
    context = replace(context, facts=context.facts.learning([*equations, (subject, built)]))
    for at, inner in pattern.nested():
        context = _enter(context, inner, *parts[at])
    return context


def _is_plain(constructor: Constructor) -> bool:
    return constructor.data.universes is not None and constructor.data.universes.plain


def _kind_of(context: Context, argument: u.Value, declared: u.Value) -> u.Value:
    """A plain type does not record which universe its argument is from, so that is worked out from the argument."""
    facts = context.facts
    if isinstance(variable := facts.whnf(argument), u.Var):
        return variable.type
    if sort := _final_sort(context, declared):
        types = [part.type for part in facts.reachable([argument]) if isinstance(part, u.Var)]
        for part in facts.reachable([argument, *types]):
            for level in [part.level] if isinstance(part, u.Sort) else part.levels if isinstance(part, u.Named) else ():
                facts.bounds.add(level, sort.level, strict=True)
    return declared


def _final_sort(context: Context, kind: u.Value) -> u.Sort | None:
    """The `Type` that a kind ends in, if that is written out there and is not what a variable stands for."""
    while isinstance(kind, u.Delayed) and isinstance(kind.term, t.Pi | t.Sort):
        kind = context.facts.whnf(kind)
        kind = kind.result(u.NO_LEVELS) if isinstance(kind, u.Pi) else kind
    return kind if isinstance(kind, u.Sort) else None
