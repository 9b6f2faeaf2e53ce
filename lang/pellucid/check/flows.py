"""Following values through finished terms, to see that nothing tainted arrives where it is relied on not to.

A `Hazard` says what the taint is. A parameter that reaches such a place is *relied on*, and the demand passes to the
callers. A direct call says which argument fills which parameter. Once a relying function is only a value, any argument
that it meets in a call is held to the demand. Everything starts out clean and only grows, so the pass repeats until
nothing does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import assert_never

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import FIXED_POINTS
from pellucid.core.conduct import Conduct, Holding, Reliance, Taint
from pellucid.core.dictionaries import implementation, known_instance, method_call
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Function, Method, Packer
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.source import Span

Types = Iterable[tuple[t.Term, v.Value]]
Site = t.App | t.Unevaluated | t.Match | t.Let | effects.For | effects.Assign


@dataclass(frozen=True)
class Hazard:
    conduct_of: Callable[[Function], Conduct]
    to_start_with: Callable[[Function], Conduct]
    # Of a top-level variable.
    holding_of: Callable[[Variable], Holding | None]
    # The taint that a term has of itself, whatever its parts are.
    of_construct: Callable[[t.Term], Taint | None]
    # Whether a value of the type can carry it, given whether the value is erased.
    can_hold: Callable[[v.Value, bool], bool]
    # The last argument says that the flow was lost, so that the two only might meet.
    refusal: Callable[[Span, Reliance, Taint, bool], Diagnostic]
    stored: Callable[[Span | None, str, Reliance], Diagnostic]
    # An erased argument has the taint of all that it would do if it ran, and to match one is to rely on it.
    concerns_erased: bool = False


@dataclass(slots=True)
class _Flow:
    """What a value may hold. `sources` are the parameters, of the function or of a `fn`, whose arguments it may."""

    taint: Taint | None = None
    relying: Reliance | None = None
    sources: frozenset[Variable] = frozenset()

    def __or__(self, other: _Flow) -> _Flow:
        if self is _NOTHING or self is other:
            return other
        if other is _NOTHING:
            return self
        return _Flow(self.taint or other.taint, self.relying or other.relying, self.sources | other.sources)


_NOTHING = _Flow()
# The commonest terms, which no hazard need be asked about.
_NEVER_TAINTED = frozenset({t.Var, t.App, t.Solved, t.Closed})


def _union(flows: Iterable[_Flow]) -> _Flow:
    union = _NOTHING
    for flow in flows:
        union = union if flow is _NOTHING or flow is union else union | flow
    return union


def _flow(taint: Taint | None, reliance: Reliance | None = None) -> _Flow:
    return _Flow(taint, reliance) if taint or reliance else _NOTHING


class Flows:
    """One declaration or statement. It relies on the variables in `needed`."""

    def __init__(self, hazard: Hazard, types: Types, span: Span, needed: Sequence[Variable] = ()) -> None:
        self.hazard, self.types, self.span, self.needed = hazard, dict(types), span, needed
        self.conducts: dict[Function, Conduct] = {}
        # Only when one of these grows can another round find more.
        self.consulted: set[Function] = set()
        self.held: dict[Variable, _Flow] = {}
        self.relied_on: dict[Variable, Reliance] = {}
        # Where something is relied on, and those of these places at which a hole arrives.
        self.sites: set[Site] = set()
        self.stops: dict[Site, t.Hole] = {}
        # The variables that change when a pattern's variable does, since it borrows from them.
        self.lenders: dict[Variable, list[Variable]] = {}
        # Where each variable is first mentioned, and in which function.
        self.mentions: dict[Variable, tuple[Span | None, str]] = {}
        self.solved: dict[t.Term | Variable, _Flow] = {}
        self.rounds, self.grew, self._can_hold = 0, True, cache(hazard.can_hold)
        # The function that is being read, all that it can reach, and what `?` may return from it.
        self.name, self.parameters = "", frozenset[Variable]()
        self.reach = self.returned = _NOTHING
        self.hands_on: Taint | None = None

    def of_functions(self, bodies: Mapping[Function, t.Term]) -> dict[Function, Conduct]:
        self.conducts = {function: self.hazard.to_start_with(function) for function in bodies}
        while self._another_round():
            for function, body in bodies.items():
                self._function(function, body)
            if self.grew and self._has_nothing_to_find():
                break
        return self.conducts

    def _has_nothing_to_find(self) -> bool:
        """With no taint and no demand anywhere, only `gives_back` can grow, and that stops at all the parameters."""
        conducts = [*self.conducts.values(), *map(self._conduct, list(self.consulted))]
        if self.needed or self.sites or not all(each.is_spotless for each in conducts):
            return False
        return all(
            at in conduct.gives_back or self.held[parameter] is _NOTHING
            for function, conduct in self.conducts.items()
            for at, parameter in enumerate(function.parameters)
        )

    def of_statement(self, statement: t.Term) -> dict[Variable, Holding]:
        while self._another_round():
            self.term(statement)
        held = {each: self.held[each] for each in t.bound_by(statement.pattern)} if isinstance(statement, t.Let) else {}
        return {
            each: Holding(flow.taint and flow.taint.through(each.name), flow.relying) for each, flow in held.items()
        }

    def _another_round(self) -> bool:
        for variable in self.needed if self.rounds else ():
            span, self.name = self.mentions.get(variable, (variable.span, self.name))
            reliance = Reliance((), f"`{variable.name.strip('‹›')}`" if variable.name else "a dictionary")
            self._demand(self._variable(variable), reliance.through(self.name), None, span=span)
        grew, self.grew, self.solved = self.grew, False, {}
        self.rounds += 1
        return grew

    def _conduct(self, function: Function) -> Conduct:
        self.consulted.add(function)
        return self.conducts.get(function) or self.hazard.conduct_of(function)

    def _function(self, function: Function, body: t.Term) -> None:
        parameters = function.parameters
        self.name, self.parameters = function.link.title, frozenset(parameters)
        self.reach, self.returned, self.hands_on = _NOTHING, _NOTHING, None
        result = self._body(parameters, body)

        def named(taint: Taint | None) -> Taint | None:
            return taint.through(self.name) if taint and not (function.private and function.module) else taint

        old = self.conducts[function]
        self.conducts[function] = Conduct(
            old.taint or named(self.reach.taint),
            {at: self.relied_on[each] for at, each in enumerate(parameters) if each in self.relied_on},
            old.hands_on or named(self.hands_on),
            Holding(old.gives.taint or named(result.taint), old.gives.relying or result.relying),
            frozenset(at for at, each in enumerate(parameters) if each in result.sources),
        )
        self.grew |= function in self.consulted and self.conducts[function] != old

    def _body(self, parameters: list[Variable], body: t.Term) -> _Flow:
        """What a function gives to its caller, in any way."""
        for parameter in parameters:
            if parameter not in self.held:
                self.held[parameter] = self._fitting(_Flow(sources=frozenset([parameter])), parameter)
        result = self.term(body)
        return _union([result, self.returned, *[self.held[each] for each in parameters if each.mode == "&mut"]])

    def term(self, term: t.Term) -> _Flow:
        flow = self._term(term)
        if type(term) not in _NEVER_TAINTED and (taint := self.hazard.of_construct(term)):
            self._reached(_flow(taint))
        return flow if flow is _NOTHING or term not in self.types else self._typed(flow, self.types[term])

    def _typed(self, flow: _Flow, type: v.Value, *, erased: bool = False) -> _Flow:
        return flow if flow is _NOTHING or self._can_hold(type, erased) else _NOTHING

    def _fitting(self, flow: _Flow, variable: Variable) -> _Flow:
        return self._typed(flow, variable.type, erased=variable.erased)

    def _unevaluated(self, term: t.Term) -> _Flow:
        if not self.hazard.concerns_erased:
            return self.term(term)
        outer, self.reach = self.reach, _NOTHING
        flow = self.term(term) | self.reach
        self.reach |= outer
        return flow

    def _reached(self, flow: _Flow) -> _Flow:
        if flow is not _NOTHING:
            self.reach |= flow
        return flow

    def _term(self, term: t.Term) -> _Flow:
        match term:
            case t.Var() | t.Free():
                self.mentions.setdefault(term.variable, (term.span, self.name))
                return self._reached(self._variable(term.variable))
            case t.App() | t.Global():
                return self._call(term)
            case t.Solved() | t.Meta():
                return self._solution(term)
            case t.Lam():
                return self._lambda(term)
            case t.Match():
                subject = self.term(term.subject)
                for branch in term.branches:
                    self._bind(branch.pattern, subject, term.subject, term)
                    self.term(branch.guard or t.UNIT)
                return _union([self.term(branch.body) for branch in term.branches])
            case t.Block():
                return [self.term(each) for each in term.children()][-1]
            case t.Let():
                self._bind(term.pattern, self.term(term.value), term.value, term)
            case effects.For():
                self._bind(term.pattern, self.term(term.subject), term.subject, term)
                self.term(term.body)
            case effects.Assign():
                self.term(term.target)
                self._store(term.target, self.term(term.value), term)
            case effects.Try() | effects.Jump():
                operand = self.term(term.operand)
                self.returned |= operand
                return operand
            case t.Unevaluated():
                flow = self._unevaluated(term.term)
                if self.hazard.concerns_erased:
                    self._demand(flow, Reliance(()).through(self.name), term)
                return flow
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
                | effects.Inside()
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
        if variable.provenance.forced_to and self.hazard.concerns_erased:
            reader = ReadBack(Reducer())
            reader.keeps_skolems = True
            return self._hidden(variable, reader.term(variable.provenance.forced_to), variable.type)
        if variable in self.held:
            return self.held[variable]
        if variable.provenance.skolem_of:
            return self._hidden(variable, variable.provenance.skolem_of[0], variable.type)
        # One that has no holding is bound inside a type, and no running code gives it a value.
        holding = self.hazard.holding_of(variable)
        return self._fitting(_flow(holding.taint, holding.relying), variable) if holding else _NOTHING

    def _solution(self, term: t.Meta | t.Solved) -> _Flow:
        """An implicit argument does not run, but a pattern can show that it equals something that does."""
        flow = self._hidden(solution := term.solution or t.UNIT, solution, term.type)
        for each in term.substitution or ():
            flow |= self.term(each)
        return self._typed(flow, term.type, erased=True)

    def _hidden(self, name: t.Term | Variable, term: t.Term, type: v.Value) -> _Flow:
        if name not in self.solved:
            self.solved[name] = self._unevaluated(term) if self._can_hold(type, True) else _NOTHING
        return self._reached(self.solved[name]) if self.hazard.concerns_erased else self.solved[name]

    def _bind(self, pattern: t.Pattern, flow: _Flow, subject: t.Term, site: Site) -> None:
        for variable in t.bound_by(pattern):
            self.held[variable] = self.held.get(variable, _NOTHING) | self._fitting(flow, variable)
            if variable.mode == "&mut":
                self.lenders[variable] = _changing(subject)
        for field in _erased_fields_matched(pattern) if self.hazard.concerns_erased else ():
            self._demand(self._variable(field), Reliance(()).through(self.name), site)

    def _store(self, place: t.Term, flow: _Flow, site: Site | None) -> None:
        variables = _changing(place) if flow is not _NOTHING else []
        for variable in variables:
            variables += self.lenders.get(variable, ())
            old = self._variable(variable)
            new = old | self._fitting(flow, variable)
            if variable.owned:
                # Its `drop` is called where no term says so.
                self._meet(_NOTHING, new, site)
            if variable in self.held:
                self.held[variable], self.grew = new, self.grew or new != old
            elif new.relying and not old.relying:
                raise Failure(self.hazard.stored(site.span if site else None, variable.name, new.relying))

    def _lambda(self, term: t.Lam) -> _Flow:
        parameter, reach, returned = term.parameter, self.reach, self.returned
        self.reach = self.returned = _NOTHING
        result = self._body([parameter], term.body)
        own = (self.reach | result).sources - {parameter}
        flow = _flow(self.reach.taint or result.taint, self.relied_on.get(parameter) or result.relying)
        flow |= _Flow(sources=own) if own else _NOTHING
        # Binding a type around an expression makes no function for `?` to leave.
        self.reach, self.returned = reach | flow, returned | (self.returned if parameter.erased else _NOTHING)
        return flow

    def _call(self, term: t.App | t.Global) -> _Flow:
        head, parameters, arguments = t.unapplied(term)
        symbol, site = head.symbol if isinstance(head, t.Global) else None, term if isinstance(term, t.App) else None
        if (use := method_call(term)) and (known := known_instance(use[1])):
            # The rest of the dictionary plays no part in this call.
            symbol, arguments = implementation(known[0], use[0]), [*known[1], *use[3]]
            parameters = [*known[0].parameters[: len(known[1])], *use[2]]
        given = zip(parameters, arguments, strict=False)
        flows = [self._unevaluated(each) if parameter.erased else self.term(each) for parameter, each in given]
        if isinstance(symbol, DataType):
            return _NOTHING
        if isinstance(symbol, Constructor):
            return self._construct(symbol, _union(flows), site)
        taken = len(symbol.parameters) if symbol else 0
        result = self._direct_call(symbol, flows[:taken], site) if symbol else self.term(head)
        if symbol and symbol.known in FIXED_POINTS:
            result = self._fixed_point(arguments[taken - 1], result | _flow(self._conduct(symbol).taint))
        if flows[taken:]:
            further = _union(flows[taken:])
            self._meet(result, further, site)
            result |= further
        for parameter, argument in zip(parameters, arguments, strict=False):
            if parameter.mode == "&mut":
                self._store(argument, result, site)
        return result

    def _direct_call(self, function: Function, flows: list[_Flow], site: Site | None) -> _Flow:
        conduct, given = self._conduct(function), _union(flows)
        self._reached(_flow(conduct.taint))
        for position, reliance in conduct.relies_on.items():
            if position < len(flows):
                self._demand(flows[position], reliance, site)
        # These move their arguments about, and call none of them.
        if not function.builtin and type(function) not in (Method, Packer):
            self._meet(_flow(conduct.hands_on), given, site)
        result = _flow(conduct.gives.taint, conduct.gives.relying)
        if len(flows) == len(function.parameters):
            return _union([result, *[flows[position] for position in conduct.gives_back]])
        later = [reliance for position, reliance in conduct.relies_on.items() if position >= len(flows)]
        return _flow(conduct.taint, later[0] if later else None) | result | given

    def _fixed_point(self, function: t.Term, flow: _Flow) -> _Flow:
        """In a local function's own body, its name holds all that it does outside."""
        assert isinstance(function, t.Lam)
        old = self.held[function.parameter]
        self.held[function.parameter] = new = old | flow
        self.grew |= new != old
        return flow

    def _construct(self, constructor: Constructor, fields: _Flow, site: Site | None) -> _Flow:
        """A value holds its type's `drop`, which will be given the fields."""
        if drop := constructor.data.own_methods.get("drop"):
            conduct = self._conduct(drop)
            fields |= _flow(conduct.hands_on, next(iter(conduct.relies_on.values()), None))
            self._meet(_NOTHING, fields, site)
        return fields

    def _meet(self, callee: _Flow, arguments: _Flow, site: Site | None) -> None:
        """A callee may give any argument, or anything of its own, to any other argument."""
        both = callee | arguments
        if callee.relying:
            self._demand(arguments, callee.relying, site, lost=True)
        if arguments.relying:
            self._demand(both, arguments.relying, site, lost=True)
        if arguments.taint and not self.parameters.isdisjoint(both.sources):
            self.hands_on = self.hands_on or arguments.taint
        if callee.taint and not self.parameters.isdisjoint(arguments.sources):
            self.hands_on = self.hands_on or callee.taint

    def _demand(
        self, flow: _Flow, reliance: Reliance, site: Site | None, *, lost: bool = False, span: Span | None = None
    ) -> None:
        span = span or (site.span if site else None) or self.span
        self.sites |= {site} if site else set()
        if flow.taint and flow.taint.hole is not None and site:
            self.stops[site] = t.Hole(flow.taint.hole, span)
        elif flow.taint:
            raise Failure(self.hazard.refusal(span, reliance, flow.taint, lost))
        for parameter in flow.sources - self.relied_on.keys():
            self.relied_on[parameter], self.grew = reliance.through(self.name), True


def _erased_fields_matched(pattern: t.Pattern) -> list[Variable]:
    if not isinstance(pattern, t.Split):
        return []
    own = [pattern.variables[at] for at, _ in pattern.nested() if pattern.constructor and pattern.variables[at].erased]
    return own + [each for _, inner in pattern.nested() for each in _erased_fields_matched(inner)]


def _changing(place: t.Term) -> list[Variable]:
    parts = t.subterms(place)
    return [part.variable for part in parts if isinstance(part, t.Var | t.Free) and part.variable.changes]
