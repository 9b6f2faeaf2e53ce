"""Keeping what is not total away from the erased proofs that are matched.

A proof that runs needs no trust: if it never ends, the code after it never starts. An erased one is believed without
being run, so it has to be total, and so has whatever it is made from. `flows` follows that demand to the callers.

A hole is allowed, since a proof is written a step at a time. The program then stops where the proof would be believed.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import assert_never

from pellucid.check.flows import Flows, Hazard, Site, Types
from pellucid.check.purity import obstacle_in
from pellucid.check.universes.consistency import cycle_as_obstacle
from pellucid.check.universes.levels import in_words
from pellucid.check.universes.reach import reach_of
from pellucid.check.universes.schemes import cycle_in, has_levels
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conduct import Conduct, Holding, Reliance, Taint
from pellucid.core.functional import holds_code, is_inhabited
from pellucid.core.levels import Bound
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Function, Method, Packer
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.source import Span


class UntrustedProof(Diagnostic):
    code = "not-total"
    says = "{relier} an erased proof, which never runs and so must be total, but {culprit}"
    points = "the proof could come from here"
    advises = "mark what it calls `@total`, or match a proof that is not erased, which runs first"
    reliance: Reliance
    taint: Taint
    lost: bool

    @property
    def relier(self) -> str:
        return f"`{self.reliance.names[-1]}` matches" if self.reliance.names else "this matches"

    @property
    def culprit(self) -> str:
        return self.taint.cause

    @property
    def notes(self) -> tuple[str, ...]:
        handed = [f"`{caller}` hands it to `{callee}`" for caller, callee in pairwise(self.reliance.names)]
        held = [f"`{user}` uses `{used}`" for user, used in pairwise(self.taint.names)]
        lost = ["the function that matches it is used as a value, so its calls cannot be followed"] * self.lost
        return (*[", and ".join(chain) for chain in (handed, held) if chain], *lost)


class MatcherStored(Diagnostic):
    code = "not-total"
    says = "`{variable}` cannot be given a function that matches an erased proof, since it was made without one"
    advises = "later statements would not know that the proof must be total; bind a new variable instead"
    variable: str
    reliance: Reliance


class LevelsLost(Diagnostic):
    code = "not-total"
    says = "`{variable}` is a `mut` variable, so it cannot be given code whose erased proofs depend on universes"
    advises = "later statements would not know which levels it needs; bind a new variable with `let` instead"
    variable: str


def check_proofs(bodies: Mapping[Function, t.Term], types: Types, span: Span) -> Flows:
    """Check the functions of one declaration, and note what each demands of its callers."""
    flows = Flows(_partiality_in(bodies.values()), types, span)
    for function, conduct in flows.of_functions(bodies).items():
        function.trust = conduct
    partial = {function: body for function, body in bodies.items() if not function.total}
    if partial and _depends_on_levels(flows, partial, [], lambda again: again.of_functions(bodies)):
        for function in partial:
            function.needs_levels = has_levels(function.type)
    _stop_at_holes(flows.stops)
    return flows


def check_statement_proofs(statement: t.Term, types: Types, span: Span) -> Flows:
    flows = Flows(_partiality_in([statement]), types, span)
    holdings = flows.of_statement(statement)
    for index, (variable, holding) in enumerate(reversed(holdings.items())):
        variable.top = variable.top._replace(trust=holding, origin=t.Block([statement], t.Var(index, variable)))
    if _depends_on_levels(flows, {}, [statement], lambda again: again.of_statement(statement)):
        for variable in [*holdings, *_changed_by(statement)]:
            if _can_hold(variable.type, False) and has_levels(variable.type):
                if variable.mutable:
                    raise Failure(LevelsLost(span, variable.name))
                variable.top = variable.top._replace(needs_levels=True)
    _stop_at_holes(flows.stops)
    return flows


def _depends_on_levels(
    flows: Flows, bodies: Mapping[Function, t.Term], statements: Sequence[t.Term], follow: Callable[[Flows], object]
) -> bool:
    """Refuse a paradox that could reach an erased proof, and say whether a user of this code could still make one."""
    needing = [each.name for each in flows.consulted if each.needs_levels]
    if needing := needing + [each.name for each in flows.mentions if each.top.needs_levels]:
        _require_levels(reach_of(bodies, statements).cycle, flows.span, (min(needing),))
        return True
    if not flows.sites or (reach := reach_of(bodies, statements)).is_plain:
        return False
    _require_levels(cycle_in(bodies, statements), flows.span)
    if cycle := reach.cycle:
        follow(Flows(_distrusting(cycle), flows.types.items(), flows.span))
    return True


def _changed_by(statement: t.Term) -> list[Variable]:
    """The top-level variables."""
    parts = t.subterms(statement)
    places = [each.target for each in parts if isinstance(each, effects.Assign)]
    places += [each.target for each in parts if isinstance(each, t.Borrow) and each.mode == "&mut"]
    return [each.variable for each in t.subterms(t.Tuple(places)) if isinstance(each, t.Free) and each.variable.mutable]


def _partiality_in(terms: Iterable[t.Term]) -> Hazard:
    """A total function may leave early. An erased term that would leave has no value, yet the code after it runs."""
    if not (exits := _erased_exits(terms)):
        return _PARTIALITY
    taint = Taint((), "it could leave early, and then there would be no proof; name it with `let` first")
    return replace(_PARTIALITY, of_construct=lambda term: taint if term in exits else _of_construct(term))


def _erased_exits(terms: Iterable[t.Term]) -> set[t.Term]:
    exits, waiting = set[t.Term](), [(each, False) for each in terms]
    for term, erased in waiting:
        if type(term) is t.App:
            given = zip(term.parameters, term.arguments, strict=False)
            waiting += [(term.function, erased), *[(each, erased or parameter.erased) for parameter, each in given]]
        elif type(term) is not t.Var:
            if erased and isinstance(term, effects.Try | effects.Jump):
                exits.add(term)
            is_function = isinstance(term, t.Lam) and not term.parameter.erased
            erased = isinstance(term, t.Unevaluated) or (erased and not is_function)
            waiting += [(each, erased) for each in term.children()]
    return exits


def _require_levels(cycle: Sequence[Bound], span: Span, matchers: tuple[str, ...] = ()) -> None:
    """Code that is not total may ignore universes, unless it could build an erased proof out of doing so."""
    if cycle:
        obstacle = cycle_as_obstacle(cycle)
        raise Failure(UntrustedProof(obstacle.span or span, Reliance(matchers), Taint((), obstacle.reason), False))


def _distrusting(cycle: Sequence[Bound]) -> Hazard:
    """Where levels were ignored, a value that is made of total parts may still be a paradox."""
    taint = Taint((), f"it comes from code that ignores universes: {in_words(cycle)}")

    def conduct_of(function: Function) -> Conduct:
        conduct = _conduct_of(function)
        if function.total or not function.body:
            return conduct
        return replace(conduct, hands_on=taint, gives=Holding(taint, conduct.gives.relying))

    def holding_of(variable: Variable) -> Holding | None:
        return Holding(taint, held.relying) if (held := _holding_of(variable)) else None

    return replace(_PARTIALITY, conduct_of=conduct_of, holding_of=holding_of)


def _stop_at_holes(stops: Mapping[Site, t.Hole]) -> None:
    for site, hole in stops.items():
        match site:
            case t.Unevaluated():
                site.stops_at = hole
            case t.App():
                site.function = t.Unevaluated(site.function, hole.span, hole)
            case t.Match() | effects.For():
                site.subject = t.Unevaluated(site.subject, hole.span, hole)
            case t.Let() | effects.Assign():
                site.value = t.Unevaluated(site.value, hole.span, hole)
            case _:
                assert_never(site)


def _own_taint(function: Function) -> Taint | None:
    if function.total:
        return Taint((function.link.title,), "", function.hole) if function.hole else None
    obstacle = obstacle_in(t.Global(function))
    return Taint((function.link.title,), obstacle.reason) if obstacle else None


def _conduct_of(function: Function) -> Conduct:
    if function.trust:
        return function.trust
    taint, every = _own_taint(function), frozenset(range(len(function.parameters)))
    if function.builtin or type(function) in (Method, Packer):
        return Conduct(taint, gives_back=every)
    return Conduct(taint, hands_on=taint, gives=Holding(taint), gives_back=every)


def _holding_of(variable: Variable) -> Holding | None:
    if not variable.top.trust or not variable.mutable:
        return variable.top.trust
    return Holding(
        Taint((), f"`{variable.name}` is a `mut` variable, and could hold anything"), variable.top.trust.relying
    )


def _of_construct(term: t.Term) -> Taint | None:
    if isinstance(term, t.Hole):
        return Taint((), "", term.name)
    obstacle = obstacle_in(term)
    return Taint((), obstacle.reason) if obstacle else None


def _can_hold(type: v.Value, erased: bool) -> bool:
    """An erased value that does not exist misleads nobody if some other value of its type could take its place."""
    reducer = Reducer()
    return holds_code(reducer, type, or_proofs=True) != "no" or (erased and not is_inhabited(reducer, type))


_PARTIALITY = Hazard(
    conduct_of=_conduct_of,
    to_start_with=lambda function: Conduct(_own_taint(function)),
    holding_of=_holding_of,
    of_construct=_of_construct,
    can_hold=_can_hold,
    refusal=UntrustedProof,
    stored=MatcherStored,
    concerns_erased=True,
)
