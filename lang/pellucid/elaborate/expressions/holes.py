"""What a hole shows: its goal, what there is to build it from, and some ways to go on."""

from pellucid.core import values as v
from pellucid.core.evaluation import result_of
from pellucid.core.printing import unused_name
from pellucid.core.symbols import Constructor, DataType, Function
from pellucid.core.variables import Variable
from pellucid.elaborate.classes.search import matches
from pellucid.elaborate.patterns.coverage import DecisionTree
from pellucid.elaborate.patterns.splitting import Column
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import binding, equations, show
from pellucid.reports import Goal

_MOST_FITS = 8
_MOST_SKELETONS = 3
_MOST_BRANCHES = 20


def variables_in_view(scope: Scope) -> list[Variable]:
    """The variables worth listing, outermost first: none that is shadowed, nameless or only an alias for a type."""
    seen: dict[str, Variable] = {}
    env = scope.env
    for entry in scope.entries():
        value, env = env
        variable = entry.variable
        is_alias = not (isinstance(value, v.Rigid) and value.variable is variable)
        if variable.plicity == "instance":
            seen[f"[{variable.level}]"] = variable
        elif variable.name not in ("", "_") and (entry.name or not is_alias):
            seen.setdefault(variable.name, variable)
    return list(seen.values())[::-1]


def goal_of(scope: Scope, name: str, type: v.Value) -> Goal:
    shown = [each for each in variables_in_view(scope) if not (each.erased and each in scope.reducer.refinements)]
    usable = [each for each in reversed(shown) if not each.erased and each.plicity == "explicit"]
    skeletons = [text for each in usable if (text := _skeleton(scope, name, each))]
    return Goal(
        name,
        show(scope, type),
        show(scope, type, unfold=True),
        tuple(binding(scope, variable) for variable in shown),
        equations(scope, scope.facts),
        tuple(_fits(scope, type, usable)[:_MOST_FITS]),
        tuple(skeletons[:_MOST_SKELETONS]),
    )


def _fits(scope: Scope, goal: v.Value, variables: list[Variable]) -> list[str]:
    """What has the goal's type, or would have once it is given arguments."""
    wanted, job = scope.head(goal), scope.job
    if isinstance(wanted, v.Flex | v.Anything):
        return []
    data = v.data_type(wanted)
    symbols: list[Constructor | Function] = [*data.constructors] if data and data.kind == "type" else []
    symbols += [each for each in job.declared if type(each) is Function and each.parameters]
    candidates = [*variables, *(job.variables.values() if job.sees_variables else ()), *symbols]
    found = [
        (count, each.name) for each in candidates if (count := _arguments_needed(scope, each.type, goal)) is not None
    ]
    return [
        name + f"({', '.join('_' * count)})" * bool(count)
        for count, name in sorted(found, key=lambda each: bool(each[0]))
    ]


def _arguments_needed(scope: Scope, type: v.Value, goal: v.Value) -> int | None:
    count = 0
    while True:
        arrow = scope.head(type)
        is_hidden = isinstance(arrow, v.Pi) and arrow.parameter.plicity != "explicit"
        if not is_hidden and matches(scope, type, goal, or_may=True):
            return count
        if not isinstance(arrow, v.Pi):
            return None
        type, count = result_of(arrow, v.Flex(scope.unknown(arrow.domain), scope.env)), count + (not is_hidden)


def _skeleton(scope: Scope, hole: str, variable: Variable) -> str | None:
    """A `case` on a variable that has not been taken apart yet, with a hole for each constructor that is possible."""
    data = v.data_type(scope.head(variable.type))
    if (
        not data
        or data.kind != "type"
        or variable in scope.reducer.refinements
        or len(data.constructors) > _MOST_BRANCHES
    ):
        return None
    leaves = DecisionTree(Column(None, variable.type)).each_constructor(scope, data)
    possible = [constructor for constructor, leaf in zip(data.constructors, leaves, strict=True) if not leaf.impossible]
    branches = [f"  {_pattern(scope, data, variable, each)} -> ?{hole}_{each.name}" for each in possible]
    return "\n".join([f"case {variable.name} do", *branches, "end"])


def _pattern(scope: Scope, data: DataType, subject: Variable, constructor: Constructor) -> str:
    names: list[str] = []
    for field in (constructor.parameters[position] for position in constructor.fields):
        hint = field.name or (subject.name if v.data_type(field.type) is data else "x")
        names.append(
            unused_name(hint, lambda name: name in names or scope.shows(name) or bool(scope.job.visible(name)))
        )
    return constructor.name + f"({', '.join(names)})" * bool(names)
