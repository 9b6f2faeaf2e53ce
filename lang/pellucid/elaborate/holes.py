"""What a hole shows: its goal, and what there is to build it from."""

from pellucid.core import values as v
from pellucid.core.variables import Variable
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import binding, equations, show
from pellucid.reports import Goal


def variables_in_view(scope: Scope) -> list[Variable]:
    """The variables worth listing, outermost first: none that is shadowed, nameless or only an alias for a type."""
    seen: dict[str, Variable] = {}
    value, env = None, scope.env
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
    unsolved = [each for each in variables_in_view(scope) if not (each.erased and each in scope.reducer.refinements)]
    variables = tuple(binding(scope, variable) for variable in unsolved)
    return Goal(name, show(scope, type), show(scope, type, unfold=True), variables, equations(scope, scope.facts))
