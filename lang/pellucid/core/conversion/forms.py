"""Whether two values have the same outermost form, and if so, which of their parts correspond."""

from collections.abc import Sequence

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import evaluate, extended, project
from pellucid.core.symbols import Constructor
from pellucid.core.variables import Variable


def passed_alike(one: Variable, other: Variable) -> bool:
    return (one.plicity, one.erased, one.mode) == (other.plicity, other.erased, other.mode)


def same_form(left: v.Value, right: v.Value) -> list[tuple[v.Value, v.Value]] | None:
    """If both apply the same name in the same way, the pairs of arguments."""
    if type(left) is v.Con and type(right) is v.Con:
        if left.symbol is right.symbol and len(left.arguments) == len(right.arguments):
            return list(zip(left.arguments, right.arguments, strict=True))
    elif type(left) is v.Rigid and type(right) is v.Rigid:
        if left.variable is right.variable:
            return spine_pairs(left.spine, right.spine)
    elif type(left) is v.Call and type(right) is v.Call:
        spines = spine_pairs(left.spine, right.spine)
        if left.function is right.function and len(left.arguments) == len(right.arguments) and spines is not None:
            return [*zip(left.arguments, right.arguments, strict=True), *spines]
    elif type(left) is v.Tuple and type(right) is v.Tuple:
        if left.is_type == right.is_type and len(left.items) == len(right.items):
            return list(zip(left.items, right.items, strict=True))
    elif type(left) is v.Flex and type(right) is v.Flex:
        if left.meta is right.meta and left.env is right.env:
            return spine_pairs(left.spine, right.spine)
    elif type(left) is v.Suspended and type(right) is v.Suspended and left.term is right.term and left.env is right.env:
        return spine_pairs(left.spine, right.spine)
    return None


def spine_pairs(left: v.Spine, right: v.Spine) -> list[tuple[v.Value, v.Value]] | None:
    if len(left) != len(right):
        return None
    pairs = []
    for one, other in zip(left, right, strict=True):
        if isinstance(one, v.Applied) and isinstance(other, v.Applied):
            pairs.append((one.argument, other.argument))
        elif one != other:
            return None
    return pairs


def next_parameter(value: v.Value) -> Variable | None:
    """The parameter that a lambda or a partial call still lacks."""
    if isinstance(value, v.Lam):
        return value.parameter
    if isinstance(value, v.Call | v.Con):
        parameters = (value.function if isinstance(value, v.Call) else value.symbol).parameters
        return parameters[len(value.arguments)] if len(value.arguments) < len(parameters) else None
    return None


def as_projections(built: v.Value, neutral: v.Value) -> tuple[Sequence[v.Value], Sequence[v.Value]] | None:
    """A tuple or a record equals whatever has the same fields."""
    if isinstance(built, v.Tuple) and not built.is_type:
        return built.items, [project(neutral, None, position) for position in range(len(built.items))]
    if isinstance(built, v.Con) and isinstance(record := built.symbol, Constructor) and record.data.record:
        fields = range(len(record.data.parameters), len(built.arguments))
        return [built.arguments[each] for each in fields], [project(neutral, record, each) for each in fields]
    return None


def case_parts(left: v.Suspended, right: v.Suspended) -> list[tuple[v.Value, v.Value]] | None:
    """If two stuck `case`s have the same patterns: their subjects, guards, branches and arguments, in pairs."""
    one, other = left.term, right.term
    assert isinstance(one, t.Match) and isinstance(other, t.Match)
    spines = spine_pairs(left.spine, right.spine)
    if spines is None or len(one.branches) != len(other.branches):
        return None
    parts = [(evaluate(one.subject, left.env), evaluate(other.subject, right.env))]
    for mine, theirs in zip(_in_order(one), _in_order(other), strict=True):
        if not _same_pattern(mine.pattern, theirs.pattern) or (mine.guard is None) != (theirs.guard is None):
            return None
        variables = [v.Rigid(each.like(each.type)) for each in t.bound_by(mine.pattern)]
        here, there = extended(left.env, variables), extended(right.env, variables)
        if mine.guard and theirs.guard:
            parts.append((evaluate(mine.guard, here), evaluate(theirs.guard, there)))
        parts.append((evaluate(mine.body, here), evaluate(theirs.body, there)))
    return parts + spines


def _in_order(match: t.Match) -> list[t.Branch]:
    """Branches for different constructors mean the same in any order."""
    named = [(each.pattern.constructor, each) for each in match.branches if isinstance(each.pattern, t.Split)]
    by_position = {built.data.constructors.index(built): branch for built, branch in named if built}
    return (
        [by_position[at] for at in sorted(by_position)] if len(by_position) == len(match.branches) else match.branches
    )


def _same_pattern(one: t.Pattern | None, other: t.Pattern | None) -> bool:
    if isinstance(one, t.Split) and isinstance(other, t.Split):
        if one.constructor is not other.constructor or len(one.inner) != len(other.inner) or one.order != other.order:
            return False
        return False not in [_same_pattern(mine, theirs) for mine, theirs in zip(one.inner, other.inner, strict=True)]
    if isinstance(one, t.Equals) and isinstance(other, t.Equals):
        return one.value == other.value
    return type(one) is type(other)
