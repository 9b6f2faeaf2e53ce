"""Choosing among functions that share a name.

There is no backtracking. Each argument is looked at once, for its outermost type alone, and only the chosen
candidate is really checked. So the cost is never exponential, and an error is about one definite function.
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from pellucid.check.safety import is_exactly
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.literals import list_constructors, natural_constructors, position_constructors
from pellucid.core.builtin.primitives import INT
from pellucid.core.evaluation import opened
from pellucid.core.outlines import FUNCTION, SORT, Form, form_of, outline_of, tuple_form
from pellucid.core.readback import contents
from pellucid.core.symbols import Constructor, DataType, Dispatch, PackageType, Requirement, Symbol
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import dictionary_for
from pellucid.elaborate.classes.search import givens_of, matches
from pellucid.elaborate.errors.classes import AmbiguousOverload, NoOverload
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.evident import evident_forms
from pellucid.elaborate.expressions.payloads import innermost
from pellucid.elaborate.interfaces.mapping import map_requirement
from pellucid.elaborate.judgements import Inferred, coerce, infer
from pellucid.elaborate.names import mention, resolve, unusable
from pellucid.elaborate.namespace import Visible, origin_name
from pellucid.elaborate.problems import MissingTerm, retry
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show, signature
from pellucid.elaborate.state import Typed, Urgency
from pellucid.syntax import tree

_TAKE_THEIR_TYPE = (tree.Lambda, tree.List, tree.Hole, tree.Wildcard, tree.Tuple, Inferred)


class Fit(IntEnum):
    """How well an argument suits a parameter. Lower is better."""

    DEFAULT = 0
    CONCRETE = 1
    GENERIC = 2
    PACKING = 3


class Ranked(NamedTuple):
    candidate: Visible
    fits: tuple[Fit, ...]


@dataclass(frozen=True)
class Verdict:
    """The candidates that nothing beats. It is `blocked` if solving a metavariable could change them."""

    best: list[Symbol]
    blocked: bool


def call_overloaded(scope: Scope, candidates: list[Visible], use: Use, expected: v.Value | None) -> Typed:
    candidates = _without_yielding(scope, candidates, use, expected)
    is_structural = any(isinstance(each.symbol, Requirement | Dispatch) for each in candidates)
    if len(candidates) > 1 and not is_structural:
        candidates = _by_result(scope, _by_arity(candidates, len(use.arguments)), len(use.arguments), expected)
    if len(candidates) == 1 and use.name not in scope.job.around.unusable and not is_structural:
        return apply(scope, mention(scope.job, candidates[0].symbol, use.span), use, expected)
    use = replace(use, arguments=[_look_at(scope, argument) for argument in use.arguments])
    if typed := _decide(scope, candidates, use, expected, False):
        return typed
    result = expected or scope.fresh_type(use.span)
    return Typed(Overload(scope, use.span, result, candidates, use).postponed(), result)


@dataclass(eq=False)
class Overload(MissingTerm):
    urgency = Urgency.CHOICE
    candidates: list[Visible]
    use: Use

    def __str__(self) -> str:
        return f"which {self.use.name} gives {show(self.scope, self.type)}"

    def build(self, forced: bool) -> t.Term | None:
        typed = _decide(self.scope, self.candidates, self.use, self.type, forced)
        return coerce(self.scope, typed, self.type, self.span) if typed else None


def _decide(scope: Scope, candidates: list[Visible], use: Use, type: v.Value | None, forced: bool) -> Typed | None:
    verdict = choose(scope, candidates, use, type)
    if len(verdict.best) == 1 and (forced or not verdict.blocked):
        return apply(scope, mention(scope.job, verdict.best[0], use.span), use, type)
    if verdict.best and verdict.blocked and not forced:
        return None
    dispatches = [each.symbol for each in candidates if isinstance(each.symbol, Dispatch)]
    seen, mapped = map_requirement(scope, [] if verdict.best or scope.job.inside.conforming else dispatches, use)
    if mapped:
        return mapped
    raise _undecided(scope, seen, candidates, verdict.best)


def _without_yielding(scope: Scope, candidates: list[Visible], use: Use, expected: v.Value | None) -> list[Visible]:
    """Unless the program's own functions plainly do not fit, the call means what it would if the library had none."""
    firm = [each for each in candidates if each.symbol.standing != "yielding"]
    if len(firm) == len(candidates) or scope.job.namespace.library:
        return candidates
    own = [each.symbol for each in firm if each.symbol.standing == "program"]
    return firm if any(_may_fit(scope, each, use, expected) for each in own) else candidates


def _may_fit(scope: Scope, symbol: Symbol, use: Use, expected: v.Value | None) -> bool:
    if isinstance(symbol, Requirement | Dispatch):
        return True
    outline, count = outline_of(symbol), len(use.arguments)
    if count > len(outline.parameters) and outline.result is not None:
        return False
    wanted, result = expected and form_of(scope.reducer, expected), outline.result_after(count)
    if wanted and result and wanted != result and not isinstance(wanted, PackageType):
        return False
    for parameter, argument in zip(outline.parameters, map(_unborrowed, use.arguments), strict=False):
        if parameter is None or isinstance(parameter, PackageType):
            continue
        if isinstance(argument, tree.Lambda | tree.List | tree.Tuple) or _is_integer(argument):
            if _fit(scope, parameter, argument) is None:
                return False
        elif evident_forms(scope, argument).isdisjoint({parameter, None, scope.job.library_type(Known.BOX)}):
            return False
    return True


def _is_integer(node: tree.Expr) -> bool:
    return isinstance(node, tree.Constant) and isinstance(node.value, int)


def choose(scope: Scope, candidates: list[Visible], use: Use, expected: v.Value | None) -> Verdict:
    arguments, span = [_unborrowed(each) for each in use.arguments], use.span
    written = len(arguments)
    candidates = _by_result(scope, candidates, written, expected)
    # A function that is passed on is chosen by the arguments that it will be given.
    rest = expected and scope.whnf(expected)
    while isinstance(rest, v.Pi) and len(arguments) < max(outline_of(each.symbol).arity for each in candidates):
        arguments = [*arguments, Inferred(span, Typed(t.UNIT, rest.domain))]
        rest = scope.whnf(opened(rest)[1])
    ranked = [Ranked(each, fits) for each in candidates if (fits := _fits(scope, each.symbol, arguments)) is not None]
    ranked = [each for each in ranked if outline_of(each.candidate.symbol).arity == len(arguments)] or ranked
    winners = [one for one in ranked if all(_at_least_as_good(one, other) for other in ranked)]
    if winners:
        nearest = min(each.candidate.origin for each in winners)
        winners = [each for each in winners if each.candidate.origin == nearest]
    best = [each.candidate.symbol for each in winners or ranked]
    if all(isinstance(each, Requirement) for each in best) and len({outline_of(each) for each in best}) == 1:
        best = best[:1]
    meta = [
        at for at, each in enumerate(arguments) if isinstance(each, Inferred) and _is_unknown(scope, each.typed.type)
    ]
    blocked = any(len({_parameter(each.candidate.symbol, at) for each in ranked}) > 1 for at in meta)
    undetermined = expected is None or _is_unknown(scope, expected)
    awaits_arguments = len(ranked) > 1 and not written and any(outline_of(each).arity for each in best)
    return Verdict(best, blocked or (undetermined and (len(best) > 1 or awaits_arguments)))


def _unborrowed(node: tree.Expr) -> tree.Expr:
    return node.operand if isinstance(node, tree.Borrow) else node


def _at_least_as_good(one: Ranked, other: Ranked) -> bool:
    return all(mine <= theirs for mine, theirs in zip(one.fits, other.fits, strict=True))


def _is_unknown(scope: Scope, type: v.Value) -> bool:
    return isinstance(scope.whnf(type), v.Flex)


def _by_arity(candidates: list[Visible], count: int) -> list[Visible]:
    outlines = [(each, outline_of(each.symbol)) for each in candidates]
    if exact := [each for each, outline in outlines if outline.arity == count and count]:
        return exact
    possible = [each for each, outline in outlines if count <= len(outline.parameters) or outline.result is None]
    return possible or candidates


def _by_result(scope: Scope, candidates: list[Visible], count: int, expected: v.Value | None) -> list[Visible]:
    wanted = expected and form_of(scope.reducer, expected)
    if wanted is None or isinstance(wanted, PackageType):
        return candidates
    return [each for each in candidates if outline_of(each.symbol).result_after(count) in (wanted, None)] or candidates


def _look_at(scope: Scope, node: tree.Expr) -> tree.Expr:
    """Infer an argument, unless what it means depends on the parameter that it is passed to."""
    if isinstance(node, tree.Borrow):
        return replace(node, operand=_look_at(scope, node.operand))
    if _is_integer(node) or isinstance(node, _TAKE_THEIR_TYPE):
        return node
    return (
        node
        if _possible_forms(scope, node) and not _is_plain_value(scope, node)
        else Inferred(node.span, infer(scope, node))
    )


def _is_plain_value(scope: Scope, node: tree.Expr) -> bool:
    """One constructor, of a type with no arguments: no parameter could make it mean anything else."""
    found = resolve(scope, node.function if isinstance(node, tree.Call) else node)
    return (
        isinstance(found, list)
        and len(found) == 1
        and isinstance(one := found[0].symbol, Constructor)
        and not one.data.parameters
    )


def _possible_forms(scope: Scope, node: tree.Expr) -> set[Form] | None:
    """For a constructor with its arguments, or for an overloaded name: the outermost types that it could have."""
    found = resolve(scope, node.function if isinstance(node, tree.Call) else node)
    if not isinstance(found, list):
        return None
    count = len(node.arguments) if isinstance(node, tree.Call) else 0
    if all(isinstance(each.symbol, Constructor) for each in found) or (len(found) > 1 and isinstance(node, tree.Name)):
        return {outline_of(each.symbol).result_after(count) for each in found}
    return None


def _parameter(symbol: Symbol, position: int) -> Form:
    parameters = outline_of(symbol).parameters
    return parameters[position] if position < len(parameters) else None


def _fits(scope: Scope, symbol: Symbol, arguments: list[tree.Expr]) -> tuple[Fit, ...] | None:
    outline = outline_of(symbol)
    if len(arguments) > len(outline.parameters) and outline.result is not None:
        return None
    if isinstance(symbol, Requirement) and not _is_bounded(scope, symbol, arguments):
        return None
    fits = [_fit(scope, _parameter(symbol, position), argument) for position, argument in enumerate(arguments)]
    modes = [each.mode for each in symbol.parameters if each.plicity == "explicit"]
    for at, (mode, argument) in enumerate(zip(modes, arguments, strict=False)):
        if fits[at] is None and mode != "value" and isinstance(argument, Inferred):
            lends_payload = form_of(scope.reducer, innermost(scope, argument.typed.type)) == _parameter(symbol, at)
            fits[at] = Fit.PACKING if lends_payload else None
    if not isinstance(symbol, Dispatch) and not scope.job.inside.conforming:
        fits = [
            _packing(scope, _parameter(symbol, at), arguments[at]) if fit is None else fit
            for at, fit in enumerate(fits)
        ]
    return None if None in fits else tuple(fit for fit in fits if fit is not None)


def _is_bounded(scope: Scope, requirement: Requirement, arguments: list[tree.Expr]) -> bool:
    """A requirement is an overload only for the types that a bound in scope names."""
    subject = requirement.parameters[0]
    explicit = [each for each in requirement.signature if each.plicity == "explicit"]
    own = [
        argument
        for each, argument in zip(explicit, arguments, strict=False)
        if is_exactly(scope.reducer, each.type, subject)
    ]
    if not all(isinstance(each, Inferred | tree.Hole) for each in own):
        return False
    types = [each.typed.type for each in own if isinstance(each, Inferred)]
    bounded = [each.type.arguments[0] for each in givens_of(scope) if each.type.symbol is requirement.owner]
    return any(all(matches(scope, type, one) for type in types) for one in bounded)


def _packing(scope: Scope, parameter: Form, argument: tree.Expr) -> Fit | None:
    if not isinstance(parameter, PackageType):
        return None
    type = (
        argument.typed.type if isinstance(argument, Inferred) else INT if isinstance(argument, tree.Constant) else None
    )
    if type and not contents(scope.reducer, type).metas:
        try:
            start = len(scope.job.unsolved.problems)
            with scope.job.mistakes.trying():
                dictionary_for(scope, v.Con(parameter.constraint, (type,)), argument.span)
                retry(scope.job, start)
        except Failure:
            return None
    return Fit.PACKING


def _fit(scope: Scope, parameter: Form, argument: tree.Expr) -> Fit | None:
    if parameter is None:
        return Fit.GENERIC
    data = parameter if isinstance(parameter, DataType) else None
    match argument:
        case Inferred(typed=Typed(type=type)):
            suits = isinstance(scope.whnf(type), v.Flex | v.Anything) or form_of(scope.reducer, type) == parameter
        case tree.Constant(value=int(number)):
            if data is INT.symbol:
                return Fit.DEFAULT
            suits = bool(data and number >= 0 and (natural_constructors(data) or position_constructors(data)))
        case tree.List():
            if data and data.known is Known.LIST:
                return Fit.DEFAULT
            suits = bool(data and (list_constructors(data) or data.known is Known.ARRAY))
        case tree.Lambda():
            suits = parameter == FUNCTION
        case tree.Tuple():
            suits = parameter in (tuple_form(len(argument.items)), SORT)
        case tree.Hole() | tree.Wildcard():
            suits = True
        case _:
            suits = not (_possible_forms(scope, argument) or set()).isdisjoint({parameter, None})
    return Fit.CONCRETE if suits else None


def _undecided(scope: Scope, use: Use, candidates: list[Visible], best: list[Symbol]) -> Failure:
    namespace = scope.job.namespace
    if use.name in scope.job.around.unusable:
        return unusable(scope.job, use.name, use.span)
    arguments = tuple(_describe(scope, _unborrowed(argument)) for argument in use.arguments)
    listed = tuple(
        signature(namespace, symbol) + (f"    # from {origin_name(symbol.module)}" if symbol.module else "")
        for symbol in best or [each.symbol for each in candidates]
    )
    return Failure((AmbiguousOverload if best else NoOverload)(use.span, use.name, arguments, listed))


def _describe(scope: Scope, argument: tree.Expr) -> str:
    match argument:
        case Inferred():
            return show(scope, argument.typed.type)
        case tree.Constant():
            return "Int"
        case tree.List():
            return "List(_)"
        case tree.Lambda():
            return "_ -> _"
        case tree.Tuple():
            return f"({', '.join('_' * len(argument.items))})"
    names = sorted(form.name for form in _possible_forms(scope, argument) or () if isinstance(form, DataType))
    return " or ".join(names) or "_"
