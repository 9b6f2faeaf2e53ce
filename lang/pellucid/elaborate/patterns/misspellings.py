"""A misspelt constructor is a variable, and so matches everything. This finds the variables that must be such."""

from dataclasses import replace

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.symbols import Constructor
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import UnknownMember
from pellucid.elaborate.patterns.coverage import DecisionTree
from pellucid.elaborate.patterns.splitting import Column
from pellucid.elaborate.scope import Scope
from pellucid.source import shared_start

_SHORTEST_NAME = 3
# One slip is allowed, and two in a name this long. Two in a short one would take `left` for `leaf`.
_LONG_NAME = 7


class MisspeltConstructor(UnknownMember):
    @property
    def notes(self) -> tuple[str, ...]:
        return (f"as a variable, `{self.name}` would match anything, and is never used; write `_` if that is meant",)


def refuse_misspellings(scope: Scope, subject: Column, branches: list[t.Branch]) -> None:
    """Refuse a variable that is never used, and is nearly the name of a constructor that it catches."""
    for number, branch in enumerate(branches):
        for variable in t.bound_by(branch.pattern):
            for meant in _near_misses(scope, variable):
                corrected = _with_constructor(branch.pattern, variable, meant)
                if not _uses(branch, variable) and _is_reached(scope, subject, branches[:number], corrected):
                    raise Failure(
                        MisspeltConstructor(variable.span, variable.name, (meant.name,), meant.data.name, "constructor")
                    )


def _near_misses(scope: Scope, variable: Variable) -> list[Constructor]:
    name = variable.name
    if len(name) < _SHORTEST_NAME or name.startswith("_") or not variable.span or variable.erased:
        return []
    data = v.data_type(scope.whnf(variable.type))
    constructors = data.by_name.values() if data and data.complete else ()
    return [
        each
        for each in constructors
        if (not each.private or each.module == scope.job.namespace.module)
        and _within(name.lower(), each.name.lower(), slips=1 + (len(each.name) >= _LONG_NAME))
    ]


def _within(one: str, other: str, slips: int) -> bool:
    """Whether so many letters added, left out, changed or swapped turn one word into the other."""
    if len(set(one) - set(other)) > slips:
        return False
    same = shared_start(one, other)
    one, other = one[same:], other[same:]
    if one == other or not slips or abs(len(one) - len(other)) > slips:
        return one == other
    mended = [(one[1:], other), (one, other[1:]), (one[1:], other[1:]), (one[1::-1] + one[2:], other)]
    return any(_within(first, second, slips - 1) for first, second in mended)


def _uses(branch: t.Branch, variable: Variable) -> bool:
    parts = [part for each in (branch.guard, branch.body) if each for part in t.subterms(each)]
    return any(isinstance(part, t.Var) and part.variable is variable for part in parts)


def _is_reached(scope: Scope, subject: Column, earlier: list[t.Branch], pattern: t.Pattern) -> bool:
    decisions = DecisionTree(subject)
    decisions.grow(scope, [*[(each.pattern, each.guard is not None) for each in earlier], (pattern, False)])
    return len(earlier) in decisions.reached


def _with_constructor(pattern: t.Pattern, variable: Variable, constructor: Constructor) -> t.Pattern:
    """The pattern, with the constructor in the variable's place."""
    if isinstance(pattern, t.Bind) and pattern.variable is variable:
        return t.Split(constructor, constructor.parameters, [None] * len(constructor.parameters))
    if not isinstance(pattern, t.Split):
        return pattern
    parts = [inner or t.Bind(each) for each, inner in zip(pattern.variables, pattern.inner, strict=True)]
    return replace(pattern, inner=[_with_constructor(part, variable, constructor) for part in parts])
