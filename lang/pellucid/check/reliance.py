"""Keeping impure functions away from the types that rely on them.

A type may compute with any variable, and takes two calls of it with equal arguments to be equal. A function that never
ends does no harm there, since nothing runs after it. One that is *impure*, and can answer twice differently, could turn
an `Int` into a `String`. So the elaborator notes the calls that had to be equal, and this pass follows values through
the finished terms, to see that no impure function reaches one of those calls.

A parameter that reaches one is *relied on*, and the demand passes to the callers. A direct call says which argument
fills which parameter. Once a relying function is only a value, any argument that it meets in a call is held to the
demand. Everything starts out pure and only grows, so the pass repeats until nothing does.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import assert_never

from pellucid.check import impure
from pellucid.check.equal_calls import variables_relied_on
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conduct import Conduct, Holding, Impurity, Reliance
from pellucid.core.dictionaries import implementation, known_instance, method_call
from pellucid.core.functional import holds_code
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Function
from pellucid.core.variables import Unknown, Variable
from pellucid.diagnostics import Failure
from pellucid.source import Span

Types = Iterable[tuple[t.Term, v.Value]]


@dataclass(frozen=True, slots=True)
class _Flow:
    """What a value may hold. `sources` are the parameters, of the function or of a `fn`, whose arguments it may."""

    impure: Impurity | None = None
    relying: Reliance | None = None
    sources: frozenset[Variable] = frozenset()

    def __or__(self, other: _Flow) -> _Flow:
        if self is _NOTHING or other is _NOTHING:
            return other if self is _NOTHING else self
        return _Flow(self.impure or other.impure, self.relying or other.relying, self.sources | other.sources)


_NOTHING = _Flow()


def _union(flows: Iterable[_Flow]) -> _Flow:
    return reduce(_Flow.__or__, flows, _NOTHING)


def _flow(impurity: Impurity | None, reliance: Reliance | None = None) -> _Flow:
    return _Flow(impurity, reliance) if impurity or reliance else _NOTHING


def infer_conduct(bodies: Mapping[Function, t.Term], equal_calls: list[v.Value], types: Types, span: Span) -> None:
    """Give the functions of one declaration their conduct."""
    flows = _Flows(equal_calls, types, span)
    for function in bodies:
        function.conduct = Conduct()
    while flows.another_round():
        for function, body in bodies.items():
            flows.function(function, body)


def infer_holdings(statement: t.Term, equal_calls: list[v.Value], types: Types, span: Span) -> Impurity | None:
    """Say what the variables that one statement binds may hold, and give the reason if it is impure itself."""
    flows = _Flows(equal_calls, types, span)
    while flows.another_round():
        flows.term(statement)
    for variable in t.bound_by(statement.pattern) if isinstance(statement, t.Let) else ():
        held = flows.held[variable]
        variable.holding = Holding(held.impure and held.impure.through(variable.name), held.relying)
    return flows.reach.impure


class _Flows:
    def __init__(self, equal_calls: list[v.Value], types: Types, span: Span) -> None:
        self.compared = variables_relied_on(equal_calls)
        self.types, self.span = dict(types), span
        self.held: dict[Variable, _Flow] = {}
        self.relied_on: dict[Variable, Reliance] = {}
        # The variables that change when a pattern's variable does, since it borrows from them.
        self.lenders: dict[Variable, list[Variable]] = {}
        # Where each variable is first mentioned, and in which function.
        self.mentions: dict[Variable, tuple[Span | None, str]] = {}
        self.solved: dict[Unknown | Variable, _Flow] = {}
        self.rounds, self.grew = 0, True
        # The function that is being read, all that it can reach, and what `?` may return from it.
        self.name, self.parameters = "", frozenset[Variable]()
        self.reach = self.returned = _NOTHING
        self.hands_on: Impurity | None = None

    def another_round(self) -> bool:
        for variable in self.compared if self.rounds else ():
            span, name = self.mentions.get(variable, (variable.span, self.name))
            reliance = Reliance((), f"`{variable.name.strip('‹›')}`" if variable.name else "a dictionary")
            self.name = name
            self._demand(self._variable(variable), reliance.through(name), span)
        grew, self.grew, self.solved = self.grew, False, {}
        self.rounds += 1
        return grew

    def function(self, function: Function, body: t.Term) -> None:
        parameters = function.parameters
        self.name, self.parameters = function.link.title, frozenset(parameters)
        self.reach, self.returned, self.hands_on = _NOTHING, _NOTHING, None
        result = self._body(parameters, body)

        def named(impurity: Impurity | None) -> Impurity | None:
            return impurity.through(self.name) if impurity and not (function.private and function.module) else impurity

        old = impure.conduct_of(function)
        relied = {at: self.relied_on[each] for at, each in enumerate(parameters) if each in self.relied_on}
        function.conduct = Conduct(
            old.impure or named(self.reach.impure),
            relied,
            old.hands_on or named(self.hands_on),
            Holding(old.gives.impure or named(result.impure), old.gives.relying or result.relying),
            frozenset(at for at, each in enumerate(parameters) if each in result.sources),
        )
        self.grew |= function.conduct != old

    def _body(self, parameters: list[Variable], body: t.Term) -> _Flow:
        """What a function gives to its caller, in any way."""
        for parameter in parameters:
            if parameter not in self.held:
                self.held[parameter] = self._typed(_Flow(sources=frozenset([parameter])), parameter.type)
        result = self.term(body)
        return _union([result, self.returned, *[self.held[each] for each in parameters if each.mode == "&mut"]])

    def term(self, term: t.Term) -> _Flow:
        flow = self._term(term)
        return flow if flow is _NOTHING or term not in self.types else self._typed(flow, self.types[term])

    def _typed(self, flow: _Flow, type: v.Value) -> _Flow:
        return _NOTHING if flow is _NOTHING or holds_code(Reducer(), type) == "no" else flow

    def _reached(self, flow: _Flow) -> _Flow:
        self.reach |= flow
        return flow

    def _term(self, term: t.Term) -> _Flow:
        match term:
            case t.Var() | t.Free():
                self.mentions.setdefault(term.variable, (term.span, self.name))
                return self._reached(self._variable(term.variable))
            case t.App() | t.Global():
                return self._call(term)
            case t.Meta():
                return self._solution(term)
            case t.Lam():
                return self._lambda(term)
            case t.Match():
                subject = self.term(term.subject)
                for branch in term.branches:
                    self._bind(branch.pattern, subject, term.subject)
                    self.term(branch.guard or t.UNIT)
                return _union([self.term(branch.body) for branch in term.branches])
            case t.Block():
                return [self.term(each) for each in term.children()][-1]
            case t.Let():
                self._bind(term.pattern, self.term(term.value), term.value)
            case effects.For():
                self._bind(term.pattern, self.term(term.subject), term.subject)
                self.term(term.body)
            case effects.Assign():
                self.term(term.target)
                self._store(term.target, self.term(term.value), term.span)
            case effects.Try():
                operand = self.term(term.operand)
                self.returned |= operand
                return operand
            case effects.Inside():
                self._reached(_flow(impure.BOXED_CALLABLE if term.part == "function" else None))
                return self.term(term.target)
            case t.Ascribed():
                return self.term(term.value)
            case (
                t.Tuple()
                | t.Project()
                | t.Borrow()
                | t.Pending()
                | t.Evidence()
                | effects.Collection()
                | effects.Index()
            ):
                return _union([self.term(each) for each in term.children()])
            case t.TupleType() | t.Assert() | effects.While():
                for each in term.children():
                    self.term(each)
            case t.Pi() | t.Sort() | t.Constant() | t.Numeral() | t.Hole() | t.Closed() | t.Marked():
                pass
            case _:
                assert_never(term)
        return _NOTHING

    def _variable(self, variable: Variable) -> _Flow:
        if variable in self.held:
            return self.held[variable]
        if variable.stands_for:
            return self._hidden(variable, variable.stands_for[0])
        if not variable.holding:
            # It is bound inside a type, and no running code gives it a value.
            return _NOTHING
        impurity = impure.in_mutable(variable.name) if variable.mutable else variable.holding.impure
        return self._typed(_flow(impurity, variable.holding.relying), variable.type)

    def _solution(self, term: t.Meta) -> _Flow:
        """An implicit argument does not run, but a pattern can show that it equals something that does."""
        flow = self._hidden(term.unknown, term.unknown.solution or t.UNIT)
        return self._typed(_union([flow, *[self.term(each) for each in term.substitution or ()]]), term.unknown.type)

    def _hidden(self, name: Unknown | Variable, term: t.Term) -> _Flow:
        if name not in self.solved:
            self.solved[name] = _NOTHING if holds_code(Reducer(), name.type) == "no" else self.term(term)
        return self.solved[name]

    def _bind(self, pattern: t.Pattern, flow: _Flow, subject: t.Term) -> None:
        for variable in t.bound_by(pattern):
            self.held[variable] = self.held.get(variable, _NOTHING) | self._typed(flow, variable.type)
            if variable.mode == "&mut":
                self.lenders[variable] = _changing(subject)

    def _store(self, place: t.Term, flow: _Flow, span: Span | None) -> None:
        variables = _changing(place) if flow is not _NOTHING else []
        for variable in variables:
            variables += self.lenders.get(variable, ())
            old = self._variable(variable)
            new = old | self._typed(flow, variable.type)
            if variable.owned:
                # Its `drop` is called where no term says so.
                self._meet(_NOTHING, new, span)
            if variable in self.held:
                self.held[variable], self.grew = new, self.grew or new != old
            elif new.relying and not old.relying:
                raise Failure(impure.RelyingStored(span, variable.name, new.relying))

    def _lambda(self, term: t.Lam) -> _Flow:
        parameter, reach, returned = term.parameter, self.reach, self.returned
        self.reach = self.returned = _NOTHING
        result = self._body([parameter], term.body)
        own = (self.reach | result).sources - {parameter}
        flow = _flow(self.reach.impure or result.impure, self.relied_on.get(parameter) or result.relying)
        flow |= _Flow(sources=own) if own else _NOTHING
        # Binding a type around an expression makes no function for `?` to leave.
        self.reach, self.returned = reach | flow, returned | (self.returned if parameter.erased else _NOTHING)
        return flow

    def _call(self, term: t.App | t.Global) -> _Flow:
        head, parameters, arguments = t.unapplied(term)
        symbol, span = head.symbol if isinstance(head, t.Global) else None, term.span
        if (use := method_call(term)) and (known := known_instance(use[1])):
            # The rest of the dictionary plays no part in this call.
            symbol, arguments = implementation(known[0], use[0]), [*known[1], *use[3]]
            parameters = [*known[0].parameters, *use[2]]
        flows = [self.term(each) for each in arguments]
        if isinstance(symbol, DataType):
            return _NOTHING
        if isinstance(symbol, Constructor):
            return self._construct(symbol, _union(flows), span)
        taken = len(symbol.parameters) if symbol else 0
        result = self._direct_call(symbol, flows[:taken], span) if symbol else self.term(head)
        if flows[taken:]:
            given = _union(flows[taken:])
            self._meet(result, given, span)
            result |= given
        for parameter, argument in zip(parameters, arguments, strict=False):
            if parameter.mode == "&mut":
                self._store(argument, result, span)
        return result

    def _direct_call(self, function: Function, flows: list[_Flow], span: Span | None) -> _Flow:
        conduct, given = impure.conduct_of(function), _union(flows)
        self._reached(_flow(conduct.impure))
        for position, reliance in conduct.relies_on.items():
            if position < len(flows):
                self._demand(flows[position], reliance, span)
        if not impure.only_stores(function):
            self._meet(_flow(conduct.hands_on), given, span)
        result = _flow(conduct.gives.impure, conduct.gives.relying)
        if len(flows) == len(function.parameters):
            return _union([result, *[flows[position] for position in conduct.gives_back]])
        later = [reliance for position, reliance in conduct.relies_on.items() if position >= len(flows)]
        return _flow(conduct.impure, later[0] if later else None) | result | given

    def _construct(self, constructor: Constructor, fields: _Flow, span: Span | None) -> _Flow:
        """A value holds its type's `drop`, which will be given the fields."""
        if drop := constructor.data.own_methods.get("drop"):
            conduct = impure.conduct_of(drop)
            fields |= _flow(conduct.hands_on, next(iter(conduct.relies_on.values()), None))
            self._meet(_NOTHING, fields, span)
        return fields

    def _meet(self, callee: _Flow, arguments: _Flow, span: Span | None) -> None:
        """A callee may give any argument, or anything of its own, to any other argument."""
        both = callee | arguments
        if callee.relying:
            self._demand(arguments, callee.relying, span, impure.ImpureMayArrive)
        if arguments.relying:
            self._demand(both, arguments.relying, span, impure.ImpureMayArrive)
        if arguments.impure and not self.parameters.isdisjoint(both.sources):
            self.hands_on = self.hands_on or arguments.impure
        if callee.impure and not self.parameters.isdisjoint(arguments.sources):
            self.hands_on = self.hands_on or callee.impure

    def _demand(
        self,
        flow: _Flow,
        reliance: Reliance,
        span: Span | None,
        error: type[impure.ImpureArrives] = impure.ImpureArrives,
    ) -> None:
        if flow.impure:
            raise Failure(error(span or self.span, reliance, flow.impure))
        for parameter in flow.sources - self.relied_on.keys():
            self.relied_on[parameter], self.grew = reliance.through(self.name), True


def _changing(place: t.Term) -> list[Variable]:
    parts = t.subterms(place)
    return [part.variable for part in parts if isinstance(part, t.Var | t.Free) and part.variable.changes]
