"""Index unification: what a pattern teaches.

Ordinary unification must make two types equal. Here they are *known* to be equal, because a constructor built the
value, and the question is what follows. So it solves the program's own variables and never a metavariable, and it has
three outcomes. Only constructors are injective, so nothing follows about the arguments of a call. The call itself is
rewritten to the other side.
"""

from dataclasses import dataclass, replace
from typing import Literal

from pellucid.core import values as v
from pellucid.core.conversion.forms import passed_alike, same_form
from pellucid.core.conversion.rewriting import goes_in_circles
from pellucid.core.conversion.solving import spine_variables
from pellucid.core.conversion.unification import Unifier, attempt
from pellucid.core.evaluation import apply, opened
from pellucid.core.readback import ReadBack, contents
from pellucid.core.reduction import Reducer
from pellucid.core.variables import Rewrite, Variable

_CONSTRUCTED = (v.Con, v.Tuple, v.Constant, v.Pi, v.Sort)


@dataclass(frozen=True, slots=True)
class Fact:
    """An equation, with what came of it. If it is `solved`, `left` is the variable, or the call of the `rewrite`.

    A `circle` is stuck because its call is inside its other side. An equation is `refuted` if it clashes only because
    of a rewrite: then a branch for it may be left out, but one that is written is kept.
    """

    left: v.Value
    right: v.Value
    outcome: Literal["solved", "stuck", "circle", "refuted", "clash", "cycle"]
    rewrite: Rewrite | None = None
    # The two sides before they were reduced.
    as_written: tuple[v.Value, v.Value] | None = None

    @property
    def impossible(self) -> bool:
        return self.outcome in ("clash", "cycle")


def unify_indices(reducer: Reducer, equations: list[tuple[v.Value, v.Value]]) -> tuple[Reducer, list[Fact]]:
    """Learn from equations that hold. If they cannot all hold, the last fact says why.

    Of two calls, the second becomes the first: in a match on `refl`, that is the left side of the `Equal`.
    """
    facts: list[Fact] = []
    work = reducer.work
    # Each equation is followed by whether it came of a rewrite.
    waiting = [(one, other, False) for one, other in equations[::-1]]
    stuck: list[tuple[v.Value, v.Value, bool]] = []
    while waiting or stuck:
        reducer.spend()
        if not waiting:
            # Calls come last, since solving a variable may get them unstuck.
            reducer, fact = _rewriting(reducer, *stuck.pop(0)[:2])
            facts.append(fact)
            if fact.rewrite:
                waiting, stuck = stuck[::-1], []
            continue
        one, other, rewritten = waiting.pop()
        before = work.rewrites_used
        outcome = _examine(reducer, one, other)
        rewritten |= work.rewrites_used != before
        if isinstance(outcome, list):
            waiting += [(left, right, rewritten) for left, right in outcome[::-1]]
        elif outcome.outcome == "stuck":
            stuck.append((one, other, rewritten))
        elif outcome.impossible and rewritten:
            facts.append(replace(outcome, outcome="refuted"))
        elif outcome.impossible:
            return reducer, [*facts, outcome]
        else:
            assert isinstance(outcome.left, v.Rigid)
            variable, sides = outcome.left.variable, _reduced(reducer, one, other)
            reducer = reducer.learning(variable, outcome.right)
            facts.append(outcome)
            waiting[:0], stuck = stuck[::-1], []
            if variable.names_call and not any(type(side) is v.Rigid and not side.spine for side in sides):
                # The call behind the name has that result too, for a type that relies on it.
                reducer, fact = _rewriting(reducer, *sides, reduced=True)
                facts[-1:] = [fact] if variable.provenance.skolem_of else [outcome] if fact.rewrite else [outcome, fact]
    return reducer, facts


def _reduced(reducer: Reducer, one: v.Value, other: v.Value) -> tuple[v.Value, v.Value]:
    return _contracted(reducer, one), _contracted(reducer, other)


def _rewriting(reducer: Reducer, one: v.Value, other: v.Value, *, reduced: bool = False) -> tuple[Reducer, Fact]:
    written = one, other
    call, result = written if reduced else _reduced(reducer, one, other)
    if v.is_call(result) or (not v.is_call(call) and isinstance(result, v.Rigid)):
        call, result, written = result, call, (other, one)
    if not v.is_call(call):
        return reducer, Fact(call, result, "stuck", None, written)
    if goes_in_circles(reducer, call, result):
        return reducer, Fact(call, result, "circle", None, written)
    rewrite = Rewrite(call)
    return reducer.learning(rewrite, result), Fact(call, result, "solved", rewrite, written)


def _examine(reducer: Reducer, one: v.Value, other: v.Value) -> Fact | list[tuple[v.Value, v.Value]]:
    """One equation's outcome, or the simpler equations that it amounts to."""
    left, right = _reduced(reducer, one, other)
    if left is right or v.ANYTHING in (left, right) or same_form(left, right) == []:
        return []
    sides = [(left, _by_name(reducer, other, right)), (right, _by_name(reducer, one, left))]
    if same_form(sides[0][1], sides[1][1]) == []:
        return []
    variables = [(a, b) for a, b in sides if isinstance(a, v.Rigid) and not a.spine]
    if not variables:
        # What is learned about the answer that one evaluation gave holds even if the function is impure.
        named = [side for _, side in sides]
        variables = [(a, b) for a, b in (named, named[::-1]) if isinstance(a, v.Rigid) and not a.spine]
    if variables:
        # Of two variables the inner one is solved, so that types keep the names they were declared with.
        variable, value = max(
            variables, key=lambda pair: (pair[0].variable.place.positional, pair[0].variable.place.level)
        )
        if not _occurs(reducer, variable, value):
            return Fact(variable, value, "solved")
        return Fact(variable, value, "cycle" if _occurs_under_constructors(reducer, variable, value) else "stuck")
    if isinstance(left, _CONSTRUCTED) and isinstance(right, _CONSTRUCTED) and not (_partial(left) or _partial(right)):
        return _constructed(reducer, left, right)
    return [] if _already_equal(reducer, left, right) else Fact(left, right, "stuck")


def _by_name(reducer: Reducer, value: v.Value, head: v.Value) -> v.Value:
    """The variable that names a stuck call, if the value came to its head through one, or else the head."""
    names = reducer.names_on_the_way(value) if v.calls_in(head) else []
    return names[-1] if names and not names[-1].spine and names[-1].variable not in reducer.refinements else head


def _contracted(reducer: Reducer, value: v.Value) -> v.Value:
    """The reduced value, with `fn(x) -> f(x) end` as the variable `f`, which an equation can solve.

    Naming a function that has implicit parameters makes such a lambda, to bind them.
    """
    body = value = reducer.whnf(value)
    parameters: list[Variable] = []
    while isinstance(body, v.Lam):
        parameters.append(body.parameter.like(body.parameter.type))
        body = reducer.whnf(apply(body, [body.parameter], (v.Rigid(parameters[-1]),)))
    if not parameters or not isinstance(body, v.Rigid) or body.variable in parameters:
        return value
    return v.Rigid(body.variable) if spine_variables(reducer, body.spine) == parameters else value


def _constructed(reducer: Reducer, left: v.Value, right: v.Value) -> Fact | list[tuple[v.Value, v.Value]]:
    match left, right:
        case v.Constant(), v.Constant() if v.same_constant(left.value, right.value):
            return []
        case v.Sort(), v.Sort() if left.owned == right.owned:
            return []
        case v.Pi(), v.Pi() if passed_alike(left.parameter, right.parameter):
            if left.parameter.mentioned or right.parameter.mentioned:
                return [] if _already_equal(reducer, left, right) else Fact(left, right, "stuck")
            return [(left.domain, right.domain), (opened(left)[1], opened(right)[1])]
    parts = same_form(left, right)
    return Fact(left, right, "clash") if parts is None else parts


def _partial(value: v.Value) -> bool:
    """A constructor short of arguments is a function, and functions do not clash."""
    return isinstance(value, v.Con) and len(value.arguments) < len(value.symbol.parameters)


def _occurs(reducer: Reducer, variable: v.Rigid, value: v.Value) -> bool:
    """Through the equations in force, and through the definitions of `let` variables."""
    waiting, seen = [value], set()
    while waiting:
        for other in contents(reducer, waiting.pop(), refine=True).free:
            if other is variable.variable:
                return True
            if other not in seen and other.definition and (definition := other.definition.computed()):
                seen.add(other)
                waiting.append(definition)
    return False


def _occurs_under_constructors(reducer: Reducer, variable: v.Rigid, value: v.Value) -> bool:
    # Erased arguments do not count: a value may well be the index of one of its own parts.
    waiting = [value]
    while waiting:
        reducer.spend()
        part = reducer.whnf(waiting.pop())
        if isinstance(part, v.Con):
            given = zip(part.symbol.parameters, part.arguments, strict=False)
            waiting += [argument for parameter, argument in given if not parameter.erased]
        elif isinstance(part, v.Tuple):
            waiting += part.items
        elif isinstance(part, v.Pi):
            waiting += [part.domain, opened(part)[1]]
        elif same_form(part, variable) == []:
            return True
    return False


def _already_equal(reducer: Reducer, left: v.Value, right: v.Value) -> bool:
    reader = ReadBack(reducer)
    reader.terms((left, right), 0)
    return not reader.metas and attempt(reducer, lambda: Unifier(reducer).unify(left, right), keep=False)
