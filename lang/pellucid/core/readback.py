"""From values back to terms.

To read back a function, apply it to a new variable and read back the result. Subclasses decide what becomes of the
free variables and the metavariables, which is all that separates printing a type from solving a metavariable with it.
"""

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import eliminate, entries, evaluate, extended, opened
from pellucid.core.reduction import Reducer
from pellucid.core.variables import Variable
from pellucid.source import Span


class ReadBack:
    """Reads a value back for showing: free variables are kept by name, and noted in `free` and `metas`.

    `refine` applies the equations in force, and `unfold` computes the normal form.
    """

    # Whether an expression that calls a variable stays behind the variable that stands for its one evaluation.
    keeps_skolems = False

    def __init__(self, reducer: Reducer, *, refine: bool = False, unfold: bool = False) -> None:
        self.reducer = reducer
        self.refine = refine
        self.unfold = unfold
        self.levels: dict[Variable, int] = {}
        self.free: dict[Variable, None] = {}
        self.metas: list[v.Flex] = []

    def term(self, value: v.Value, level: int = 0) -> t.Term:
        self.reducer.spend()
        value = self._reduced(value)
        if type(value) is v.Con:
            arguments = self.arguments(value.symbol.parameters, value.arguments, level)
            return t.applied(t.Global(value.symbol), value.symbol.parameters, arguments)
        if type(value) is v.Rigid:
            if value.variable not in self.levels:
                return self.variable(value, level)
            return self.spine(t.Var(level - self.levels[value.variable] - 1, value.variable), value.spine, level)
        match value:
            case v.Flex():
                return self.meta(value, level)
            case v.Call():
                arguments = self.arguments(value.function.parameters, value.arguments, level)
                call = t.applied(t.Global(value.function), value.function.parameters, arguments)
                return self.spine(call, value.spine, level)
            case v.Tuple():
                return (t.TupleType if value.is_type else t.Tuple)(self.terms(value.items, level))
            case v.Pi():
                parameter, result = opened(value)
                self.levels[parameter] = level
                return t.Pi(parameter, self.term(value.domain, level), self.term(result, level + 1))
            case v.Lam():
                parameter = value.parameter.like(value.parameter.type)
                self.levels[parameter] = level
                return t.Lam(parameter, self.term(evaluate(value.body, (v.Rigid(parameter), value.env)), level + 1))
            case v.Sort():
                return t.Sort(value.owned)
            case v.Constant():
                return t.Constant(value.value)
            case v.Numeral():
                return t.Numeral(value.count, value.zero, value.succ)
            case v.Suspended(t.Match() as match):
                return self.spine(self._stuck_match(match, value.env, level), value.spine, level)
            case v.Suspended():
                return self.spine(value.term, value.spine, level)
        return t.Closed(value)

    def arguments(self, parameters: list[Variable], values: tuple[v.Value, ...], level: int) -> list[t.Term]:
        return [self.term(value, level) for value in values]

    def terms(self, values: tuple[v.Value, ...], level: int) -> list[t.Term]:
        return [self.term(value, level) for value in values]

    def variable(self, value: v.Rigid, level: int) -> t.Term:
        self.free[value.variable] = None
        return self.spine(t.Free(value.variable), value.spine, level)

    def meta(self, value: v.Flex, level: int) -> t.Term:
        self.metas.append(value)
        return self.spine(t.Meta(value.meta), value.spine, level)

    def spine(self, term: t.Term, spine: v.Spine, level: int) -> t.Term:
        for step in spine:
            if isinstance(step, v.Applied):
                term = t.App(term, [step.parameter], [self.term(step.argument, level)])
            else:
                term = t.Project(term, step.constructor, step.position)
        return term

    def _reduced(self, value: v.Value) -> v.Value:
        reducer = self.reducer
        while type(value) is not v.Con:
            value = reducer.resolve(value)
            if self.unfold and type(value) is not v.Numeral:
                return reducer.whnf(value)
            refined = self.refine and type(value) is v.Rigid and value.variable in reducer.refinements
            if type(value) is v.Rigid and not (refined or self.keeps_skolems) and (call := stood_for(value)):
                self.free[value.variable], value = None, call
                continue
            if not (refined or type(value) is v.Suspended) or (reduced := reducer.step(value)) is None:
                return value
            value = reduced
        return value

    def _stuck_match(self, match: t.Match, env: v.Env, level: int) -> t.Term:
        subject = self.term(evaluate(match.subject, env), level)
        branches = []
        for branch in match.branches:
            pattern = renamed(branch.pattern)
            variables = t.bound_by(pattern)
            self.levels.update({variable: level + offset for offset, variable in enumerate(variables)})
            inner, below = extended(env, map(v.Rigid, variables)), level + len(variables)
            guard = branch.guard and self.term(evaluate(branch.guard, inner), below)
            branches.append(t.Branch(pattern, guard, self.term(evaluate(branch.body, inner), below)))
        return t.Match(subject, branches, match.style, match.span, match.complete)


class InScope(ReadBack):
    """Reads a value back as a term of the scope that it lives in, whose size is the `level` to start from."""

    keeps_skolems = True

    def __init__(self, reducer: Reducer, span: Span | None = None) -> None:
        super().__init__(reducer)
        self.span = span

    def variable(self, value: v.Rigid, level: int) -> t.Term:
        variable = value.variable
        self.free[variable] = None
        if variable.place.positional:
            return self.spine(t.Var(level - variable.place.level - 1, variable, self.span), value.spine, level)
        return self.spine(t.Free(variable, level - variable.place.level, self.span), value.spine, level)

    def meta(self, value: v.Flex, level: int) -> t.Term:
        self.metas.append(value)
        meta = value.meta
        if value.env is meta.env:
            return self.spine(t.Meta(meta, level - meta.level), value.spine, level)
        return self.spine(t.Meta(meta, 0, self.terms(tuple(entries(value.env)), level)), value.spine, level)


def stood_for(value: v.Value) -> v.Value | None:
    """The expression behind a skolem, if a type may compute it."""
    if type(value) is not v.Rigid or not value.variable.provenance.skolem_of or not value.variable.definition:
        return None
    expression = value.variable.definition.computed()
    return expression and eliminate(expression, value.spine)


def renamed(pattern: t.Pattern) -> t.Pattern:
    """The same pattern, with variables of its own."""
    if isinstance(pattern, t.Bind):
        return t.Bind(pattern.variable.like(pattern.variable.type))
    if isinstance(pattern, t.Split):
        variables = [variable.like(variable.type) for variable in pattern.variables]
        inner = [each and renamed(each) for each in pattern.inner]
        return t.Split(pattern.constructor, variables, inner, order=pattern.order)
    return pattern


def contents(reducer: Reducer, value: v.Value, *, refine: bool = False) -> ReadBack:
    """The free variables and unsolved metavariables of a value."""
    reader = ReadBack(reducer, refine=refine)
    reader.term(value)
    return reader
