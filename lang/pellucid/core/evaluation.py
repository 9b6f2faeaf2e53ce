"""From terms to values.

Evaluation takes time in proportion to the term, because whatever could take longer (a call, a `case`, applying a
lambda) is left in the value for `reduction` to do. Variables get their values from an environment, so nothing is
ever substituted into a term.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import assert_never

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.symbols import Constructor, Function
from pellucid.core.variables import Variable

_MAY_BE_LARGE = (t.App, t.Pi, t.Tuple, t.TupleType)


@dataclass(slots=True, eq=False)
class _Solution(v.Lazy):
    """Solutions share their parts, so to evaluate one whole could take exponential time."""

    term: t.Term
    env: v.Env
    value: v.Value | None = None

    def computed(self) -> v.Value:
        return self.force()

    def force(self) -> v.Value:
        self.value = self.value or evaluate(self.term, self.env)
        return self.value


def evaluate(term: t.Term, env: v.Env) -> v.Value:
    if type(term) is t.Var:
        index = term.index
        while index:
            env = env[1]
            index -= 1
        return env[0]
    if type(term) is t.App:
        arguments = tuple([evaluate(argument, env) for argument in term.arguments])
        return apply(evaluate(term.function, env), term.parameters, arguments)
    if type(term) is t.Global:
        return v.Call(term.symbol) if isinstance(term.symbol, Function) else v.Con(term.symbol)
    if type(term) is t.Pi:
        return v.Pi(term.parameter, evaluate(term.domain, env), env, term.codomain)
    if type(term) is t.Match or type(term) is t.Hole:
        return v.Suspended(term, env)
    if type(term) is t.Closed:
        return term.value
    if type(term) is t.Sort:
        return v.OWNED if term.owned else v.TYPE
    if type(term) is t.Solved:
        if term.substitution is None:
            env = _outwards(env, term.distance)
        else:
            env = extended(v.EMPTY, [evaluate(each, env) for each in term.substitution])
        return _Solution(term.solution, env) if type(term.solution) in _MAY_BE_LARGE else evaluate(term.solution, env)
    if type(term) is t.Meta:
        if term.substitution is None:
            return v.Flex(term.meta, _outwards(env, term.distance))
        return v.Flex(term.meta, extended(v.EMPTY, [evaluate(each, env) for each in term.substitution]))
    match term:
        case t.Constant():
            return v.Constant(term.value)
        case t.Numeral():
            return v.Numeral(term.count, term.zero, term.succ)
        case t.TupleType() if not term.items:
            return v.UNIT
        case t.Tuple() | t.TupleType():
            return v.Tuple(tuple([evaluate(item, env) for item in term.items]), isinstance(term, t.TupleType))
        case t.Lam():
            return v.Lam(term.parameter, env, term.body)
        case t.Project():
            return project(evaluate(term.target, env), term.constructor, term.position)
        case t.Ascribed():
            return evaluate(term.value, env)
        case t.Marked() | t.Unevaluated():
            return evaluate(term.term, env)
        case t.Borrow():
            return evaluate(term.target, env)
        case t.Pending():
            return evaluate(term.term, env) if term.term else v.Flex(term.placeholder, env)
        case t.Free():
            return _free(term, env)
        case t.Evidence():
            descriptor: list[t.Term] = [t.UNIT] * (term.owner.kind == "protocol")
            parts = term.header + descriptor + term.children()
            return v.Con(term.owner.constructors[0], tuple([evaluate(part, env) for part in parts]))
        case t.Block():
            for step in term.steps:
                if isinstance(step, t.Let):
                    env = _take_apart(step.pattern, evaluate(step.value, env), env)
            return evaluate(term.result, env)
        case t.Let() | t.Assert() | effects.Effect():
            raise AssertionError(f"only total terms are evaluated, and {type(term).__name__} is not one")
        case _:
            assert_never(term)


def _free(term: t.Free, env: v.Env) -> v.Value:
    # A skolem means one evaluation of its expression. Away from its own environment, the function around it is
    # being unfolded, which happens only with total arguments; so there the expression can, and must, be computed.
    variable = term.variable
    if variable.provenance.skolem_of and variable.place.level:
        expression, home = variable.provenance.skolem_of
        env = _outwards(env, term.distance)
        if env is not home:
            return evaluate(expression, env)
    return v.Rigid(variable)


def _take_apart(pattern: t.Pattern, value: v.Value, env: v.Env) -> v.Env:
    """Bind a pattern that cannot fail."""
    if isinstance(pattern, t.Bind):
        return (value, env)
    if isinstance(pattern, t.Split):
        parts = [project(value, pattern.constructor, position) for position in range(len(pattern.inner))]
        env = extended(env, parts)
        for position, inner in pattern.nested():
            env = _take_apart(inner, parts[position], env)
    elif not isinstance(pattern, t.Equals):
        assert_never(pattern)
    return env


def _outwards(env: v.Env, distance: int) -> v.Env:
    for _ in range(distance):
        env = env[1]
    return env


def extended(env: v.Env, values: Iterable[v.Value]) -> v.Env:
    for value in values:
        env = (value, env)
    return env


def entries(env: v.Env) -> list[v.Value]:
    """The values of an environment, outermost first."""
    values = []
    while env is not v.EMPTY:
        value, env = env
        values.append(value)
    return values[::-1]


def result_of(function_type: v.Pi, argument: v.Value) -> v.Value:
    return evaluate(function_type.codomain, (argument, function_type.env))


def instantiate(function_type: v.Value, arguments: Iterable[v.Value]) -> v.Value:
    """What is left of a declared type, whose arrows are all written out, after some arguments."""
    for argument in arguments:
        assert isinstance(function_type, v.Pi)
        function_type = result_of(function_type, argument)
    return function_type


def field_type(record: Constructor, type: v.Con, value: v.Value, position: int) -> v.Value:
    """The type of one field, which may mention the earlier fields of the same value."""
    earlier = [project(value, record, each) for each in range(len(type.arguments), position)]
    arrow = instantiate(record.type, [*type.arguments, *earlier])
    assert isinstance(arrow, v.Pi)
    return arrow.domain


def opened(function_type: v.Pi) -> tuple[Variable, v.Value]:
    """Look under an arrow: a new variable for its parameter, and the result type in terms of it."""
    variable = function_type.parameter.like(function_type.domain)
    return variable, result_of(function_type, v.Rigid(variable))


def arrows_of(type: v.Value) -> tuple[list[Variable], v.Value]:
    """The parameters that a type spells out, and what is left after them."""
    parameters = []
    while isinstance(type, v.Pi):
        parameter, type = opened(type)
        parameters.append(parameter)
    return parameters, type


def apply(function: v.Value, parameters: Sequence[Variable], arguments: tuple[v.Value, ...]) -> v.Value:
    if type(function) is v.Con:
        return v.Con(function.symbol, function.arguments + arguments)
    if type(function) is v.Call and len(function.arguments) + len(arguments) <= len(function.function.parameters):
        return v.Call(function.function, function.arguments + arguments)
    return eliminate(function, tuple(map(v.Applied, parameters, arguments)))


def project(value: v.Value, constructor: Constructor | None, position: int) -> v.Value:
    return eliminate(value, (v.Projected(constructor, position),))


def eliminate(value: v.Value, spine: v.Spine) -> v.Value:
    """Do to a value what the spine says, or note it for when the value is known."""
    if not spine:
        return value
    first, rest = spine[0], spine[1:]
    match value, first:
        case v.Rigid() as value, _:
            return v.Rigid(value.variable, value.spine + spine)
        case v.Flex() as value, _:
            return v.Flex(value.meta, value.env, value.spine + spine)
        case v.Suspended() as value, _:
            return v.Suspended(value.term, value.env, value.spine + spine)
        case v.Call() as value, v.Applied(_, argument) if len(value.arguments) < len(value.function.parameters):
            return eliminate(v.Call(value.function, (*value.arguments, argument)), rest)
        case v.Call() as value, _:
            return v.Call(value.function, value.arguments, value.spine + spine)
        case v.Lam() as value, v.Applied(_, argument):
            return v.Suspended(value.body, (argument, value.env), rest)
        case v.Con() as value, v.Applied(_, argument):
            return eliminate(v.Con(value.symbol, (*value.arguments, argument)), rest)
        case v.Con() as value, v.Projected(constructor, position) if value.symbol is constructor:
            return eliminate(value.arguments[position], rest)
        case v.Tuple() as value, v.Projected(None, position) if position < len(value.items):
            return eliminate(value.items[position], rest)
        case v.Lazy() | v.Numeral(), _:
            return v.Suspended(t.Closed(value), v.EMPTY, spine)
    # Only after an error, or under assumptions that no running program can meet.
    return v.ANYTHING
