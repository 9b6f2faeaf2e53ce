"""Solving one metavariable.

`?u(x, y) = value` has the one solution `fn(x, y) -> value end` if `x` and `y` are distinct variables, and if the
value mentions neither `?u` nor a variable from outside the scope of `?u`. Reading the value back checks both, and
that check is what keeps a constructor's hidden type from escaping its branch.
"""

from dataclasses import dataclass, replace

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import eliminate, entries, evaluate, field_type, result_of
from pellucid.core.readback import ReadBack, contents, stood_for
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Function
from pellucid.core.variables import Metavariable, Rewrite, Variable


class Mismatch(Exception):
    """Two values are not equal. Each subclass is a reason."""


@dataclass
class Different(Mismatch):
    found: v.Value
    expected: v.Value


class ComputeDifferently(Different):
    """Compiled code has found so, and the reducer would take long to show where."""


@dataclass
class Escapes(Mismatch):
    variable: Variable


@dataclass
class FitsOnlyHere(Mismatch):
    """The solution might not be well typed if this variable, or this call, had another value."""

    subject: v.Value


@dataclass
class Infinite(Mismatch):
    meta: Metavariable


class Blocked(Exception):
    """The equation cannot be decided until some other metavariable is solved."""


def assign(reducer: Reducer, meta: Metavariable, solution: t.Term) -> None:
    meta.solution = solution
    meta.value = evaluate(solution, meta.env)
    if reducer.work.trial is not None:
        reducer.work.trial.append(meta)


def narrow(reducer: Reducer, meta: Metavariable, level: int, depth: int, env: v.Env) -> Metavariable:
    """Confine a metavariable to a scope around its own."""
    if meta.level <= level:
        meta.depth = min(meta.depth, depth)
        return meta
    outer = Metavariable(meta.name, meta.type, level, min(meta.depth, depth), env, meta.refinements)
    assign(reducer, meta, t.Meta(outer, meta.level - level))
    return outer


def spine_variables(reducer: Reducer, spine: v.Spine) -> list[Variable] | None:
    """The arguments, if they are distinct variables."""
    variables: list[Variable] = []
    for step in spine:
        argument = reducer.resolve(step.argument) if isinstance(step, v.Applied) else None
        if not isinstance(argument, v.Rigid) or argument.spine or argument.variable in variables or stood_for(argument):
            return None
        variables.append(argument.variable)
    return variables


def solve(reducer: Reducer, flex: v.Flex, parameters: list[Variable], value: v.Value) -> None:
    """Solve `flex`, as a function of `parameters`, with `value`."""
    meta = flex.meta
    reader = _Solution(reducer, flex)
    # A parameter has to be found inside the calls that mention it.
    reader.keeps_skolems = not parameters
    reader.levels.update({parameter: meta.level + offset for offset, parameter in enumerate(parameters)})
    solution = reader.term(value, meta.level + len(parameters))
    if parameters or (reducer.refinements is not meta.refinements and type(solution) is not t.Closed):
        _require_typed_elsewhere(reducer, meta, parameters, solution, reader)
    for parameter in reversed(parameters):
        solution = t.Lam(Variable(parameter.name or "x", parameter.type), solution)
    assign(reducer, meta, solution)


def _require_typed_elsewhere(
    reducer: Reducer, meta: Metavariable, parameters: list[Variable], solution: t.Term, reader: ReadBack
) -> None:
    """A solution is also used with other values for its parameters, and outside the branch that found it.

    So no part of it may owe its type to what a parameter is here, or to what only this branch has learned.
    """
    news = [each for each in reducer.refinements if each not in meta.refinements]
    used = [each for each in news if isinstance(each, Rewrite) and each.used]
    if used and _typing_computes(reducer, solution, reader):
        raise FitsOnlyHere(used[-1].call)
    learned = {each for each in news if isinstance(each, Variable)}
    varying = learned.union(parameters)
    if not varying:
        return
    types = [each.type for each in reader.free if each not in parameters]
    for type in types + [each.meta.type for each in reader.metas]:
        if found := _reached(reducer, type) & varying:
            raise FitsOnlyHere(v.Rigid(min(found, key=lambda each: each.place.level)))
    assumed = learned | {each for each in parameters if each.definition or each in reducer.refinements}
    for part in t.subterms(t.Tuple(_typing_others(solution))) if assumed else ():
        if isinstance(part, t.Var | t.Free) and _reached(reducer, v.Rigid(part.variable)) & assumed:
            raise FitsOnlyHere(v.Rigid(part.variable))


def _typing_computes(reducer: Reducer, solution: t.Term, reader: ReadBack) -> bool:
    """Whether some type that the solution's parts have, or must have, holds a call."""
    symbols = {part.symbol for part in t.subterms(solution) if isinstance(part, t.Global)}
    types = [each.type for each in reader.free] + [each.type for each in symbols]
    types += [each.meta.type for each in reader.metas]
    terms, reading = _typing_others(solution), ReadBack(reducer, refine=True)
    types += [v.Rigid(part.variable) for part in t.subterms(t.Tuple(terms)) if isinstance(part, t.Var | t.Free)]
    terms += reading.terms(tuple(types), 0)
    return has_call(t.Tuple(terms)) or any(variable.definition for variable in reading.free)


def has_call(term: t.Term) -> bool:
    return any(
        isinstance(part, t.Match | t.Project)
        or (isinstance(part, t.Global) and isinstance(part.symbol, Function))
        or (isinstance(part, t.App) and not isinstance(part.function, t.Global))
        for part in t.subterms(term)
    )


def _typing_others(term: t.Term) -> list[t.Term]:
    """The parts of a term on which the types of other parts depend."""
    parts = []
    for part in t.subterms(term):
        if isinstance(part, t.App):
            parts += [value for each, value in zip(part.parameters, part.arguments, strict=True) if each.mentioned]
        elif isinstance(part, t.Pi) and part.parameter.mentioned:
            parts.append(part.domain)
        elif isinstance(part, t.Project) and part.constructor and part.constructor.variant.tied:
            parts.append(part.target)
    return parts


def _reached(reducer: Reducer, value: v.Value) -> set[Variable]:
    """The variables that a value mentions, also through the definitions of others."""
    waiting, seen = [value], set[Variable]()
    for each in waiting:
        new = contents(reducer, each).free.keys() - seen
        seen |= new
        waiting += filter(None, [variable.definition and variable.definition.computed() for variable in new])
    return seen


def type_of_neutral(reducer: Reducer, value: v.Rigid | v.Flex) -> v.Value:
    part: v.Value = replace(value, spine=())
    type = value.variable.type if isinstance(value, v.Rigid) else value.meta.type
    for step in value.spine:
        match reducer.whnf(type), step:
            case v.Pi() as arrow, v.Applied(_, argument):
                type = result_of(arrow, argument)
            case v.Con() as data, v.Projected(record, position) if record and record.data.record:
                type = field_type(record, data, part, position)
            case v.Tuple(items), v.Projected(None, position):
                type = items[position]
            case _:
                raise Blocked
        part = eliminate(part, (step,))
    return type


class _Solution(ReadBack):
    def __init__(self, reducer: Reducer, flex: v.Flex) -> None:
        super().__init__(reducer)
        self.target = flex.meta
        self.at_home = flex.env is flex.meta.env
        if not self.at_home:
            for level, entry in enumerate(entries(flex.env)):
                if isinstance(entry, v.Rigid) and not entry.spine:
                    self.levels[entry.variable] = level

    def term(self, value: v.Value, level: int = 0) -> t.Term:
        value = self.reducer.resolve(value)
        if type(value) is v.Con or type(value) is v.Tuple:
            if not value.closed:
                term = super().term(value, level)
                parts = term.arguments if isinstance(term, t.App) else term.children()
                if not all(type(part) is t.Closed for part in parts):
                    return term
                value.closed = self.reducer.work.trial is None
                return t.Closed(evaluate(term, v.EMPTY))
            return t.Closed(value)
        if type(value) is v.Numeral or type(value) is v.Constant:
            return t.Closed(value)
        relied_on = self.reducer.work.relied_on
        noted = len(relied_on)
        try:
            return super().term(value, level)
        except Mismatch:
            del relied_on[noted:]
            # What is out of reach may go away: a `let` has a definition, and a call may ignore an argument.
            if (reduced := self.reducer.step(value)) is None:
                raise
            return self.term(reduced, level)

    def _reduced(self, value: v.Value) -> v.Value:
        # A solution can serve many evaluations of one call, as the type of a list serves all of its items.
        value = super()._reduced(value)
        if v.calls_in(value):
            self.reducer.work.relied_on.append(value)
        return value

    def variable(self, value: v.Rigid, level: int) -> t.Term:
        variable, target = value.variable, self.target
        self.free[variable] = None
        head: t.Term
        if variable.place.positional and self.at_home and variable.place.level < target.level:
            variable.mentioned |= variable.in_type
            head = t.Var(level - variable.place.level - 1, variable)
        elif variable.place.positional or variable.place.depth > target.depth:
            raise Escapes(variable)
        elif variable.place.level == 0 or (self.at_home and variable.place.level <= target.level):
            head = t.Free(variable, level - variable.place.level)
        else:
            raise Escapes(variable)
        return self.spine(head, value.spine, level)

    def meta(self, value: v.Flex, level: int) -> t.Term:
        other, target = value.meta, self.target
        if other is target:
            raise Infinite(target)
        self.metas.append(value)
        if value.env is other.env and (self.at_home or other.level == 0) and not self._may_use_parameter(other):
            other = narrow(self.reducer, other, target.level, target.depth, target.env)
            other.refinements = min(other.refinements, target.refinements, key=len)
            return self.spine(t.Meta(other, level - other.level), value.spine, level)
        other.depth = min(other.depth, target.depth)
        try:
            substitution = [self.term(entry, level) for entry in entries(value.env)]
        except Escapes:
            raise Blocked from None
        return self.spine(t.Meta(other, 0, substitution), value.spine, level)

    def _may_use_parameter(self, other: Metavariable) -> bool:
        """Whether all that it sees beyond the target's scope are parameters, of which narrowing would rob it."""
        beyond = range(self.target.level, other.level)
        return bool(beyond) and set(beyond) <= {each.place.level for each in self.levels}
