"""What a hole shows: its goal, what there is to build it from, and some ways to go on."""

from itertools import count

from pellucid.core import values as v
from pellucid.core.evaluation import result_of
from pellucid.core.printing import unused_name
from pellucid.core.readback import contents
from pellucid.core.symbols import Constructor, DataType, Function, Symbol
from pellucid.core.variables import Variable
from pellucid.elaborate.classes.search import matches
from pellucid.elaborate.expressions.solutions import is_statement, lemmas, solutions
from pellucid.elaborate.patterns.coverage import DecisionTree
from pellucid.elaborate.patterns.splitting import Column
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import binding, equations, show
from pellucid.reports import Goal

_MOST_FITS = 8
_MOST_SOLUTIONS = 3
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
            seen[f"[{variable.place.level}]"] = variable
        elif variable.name not in ("", "_") and (entry.name or not is_alias):
            seen.setdefault(variable.name, variable)
    return list(seen.values())[::-1]


def goal_of(scope: Scope, name: str, type: v.Value) -> Goal:
    shown = [each for each in variables_in_view(scope) if not (each.erased and each in scope.reducer.refinements)]
    usable = [each for each in reversed(shown) if not each.erased and each.plicity == "explicit"]
    skeletons = [text for each in usable if (text := _skeleton(scope, name, each))]
    whole = _solutions(scope, type, shown)
    return Goal(
        name,
        show(scope, type),
        show(scope, type, unfold=True),
        tuple(binding(scope, variable) for variable in shown),
        equations(scope, scope.facts),
        tuple(dict.fromkeys([*whole, *_fits(scope, type, usable)]))[:_MOST_FITS],
        tuple(skeletons),
        tuple(whole),
    )


def _solutions(scope: Scope, goal: v.Value, shown: list[Variable]) -> list[str]:
    if not is_statement(scope, goal):
        return []
    variables = [each for each in shown if scope.find(each.name) is each and each.mode == "value" and not each.changes]
    usable = [each for each in reversed(variables) if not each.erased]
    data, in_scope = v.data_type(scope.whnf(goal)), {entry.variable for entry in scope.entries()}
    constructors = [each for each in data.by_name.values() if not each.private] if data and data.complete else []
    own = [each for each in scope.job.declared.symbols if type(each) is Function and each.total and each.parameters]
    callees: list[Variable | Symbol] = [
        *usable,
        *constructors,
        *[each for each in own if in_scope.issuperset(each.parameters)],
        *lemmas(scope),
    ]
    found: dict[str, None] = {}
    for callee in callees:
        for given in _ways_to_call(scope, callee, usable) if len(found) < _MOST_SOLUTIONS else ():
            found |= dict.fromkeys(solutions(scope, goal, callee, given, variables))
    return list(found)[:_MOST_SOLUTIONS]


def _fits(scope: Scope, goal: v.Value, variables: list[Variable]) -> list[str]:
    """What has the goal's type, or would have once it is given arguments."""
    wanted, job = scope.whnf(goal), scope.job
    if isinstance(wanted, v.Flex | v.Anything):
        return []
    data = v.data_type(wanted)
    symbols: list[Constructor | Function] = [*data.constructors] if data and data.kind == "type" else []
    symbols += [each for each in job.declared.symbols if type(each) is Function and each.parameters]
    candidates = [*variables, *(job.around.variables.values() if job.around.sees_variables else ()), *symbols]
    found = [
        (each.name, arguments)
        for each in candidates
        for given in _ways_to_call(scope, each, variables)
        if (arguments := _arguments_needed(scope, each.type, goal, given)) is not None
    ]
    return [
        name + f"({', '.join(arguments)})" * bool(arguments)
        for name, arguments in sorted(found, key=lambda each: bool(each[1]))
    ]


def _ways_to_call(scope: Scope, callee: Variable | Symbol, variables: list[Variable]) -> list[dict[int, Variable]]:
    """The arguments that are not free to choose, by position. A total function calls itself on a part of one."""
    in_scope = {entry.variable for entry in scope.entries()}
    if not (isinstance(callee, Function) and callee.total and in_scope.issuperset(callee.parameters)):
        return [{}]
    return [
        {position: part}
        for position, parameter in enumerate(callee.parameters)
        if parameter.plicity == "explicit" and isinstance(whole := scope.whnf(v.Rigid(parameter)), v.Con)
        for part in variables
        if part in contents(scope.reducer, whole).free
        and v.data_type(scope.whnf(part.type)) is v.data_type(scope.whnf(parameter.type))
    ]


def _arguments_needed(scope: Scope, type: v.Value, goal: v.Value, given: dict[int, Variable]) -> list[str] | None:
    arguments: list[str] = []
    for position in count():
        arrow = scope.whnf(type)
        is_hidden = isinstance(arrow, v.Pi) and arrow.parameter.plicity != "explicit"
        if not is_hidden and position > max(given, default=-1) and matches(scope, type, goal, or_may=True):
            return arguments
        if not isinstance(arrow, v.Pi):
            break
        part = given.get(position)
        type = result_of(arrow, v.Rigid(part) if part else v.Flex(scope.meta(arrow.domain), scope.env))
        arguments += [] if is_hidden else [part.name if part else "_"]
    return None


def _skeleton(scope: Scope, hole: str, variable: Variable) -> str | None:
    """A `case` on a variable that has not been taken apart yet, with a hole for each constructor that is possible."""
    data = v.data_type(scope.whnf(variable.type))
    if (
        not data
        or data.kind != "type"
        or variable in scope.reducer.refinements
        or len(data.constructors) > _MOST_BRANCHES
    ):
        return None
    leaves = DecisionTree(Column(None, variable.type)).each_constructor(scope, data)
    possible = [
        constructor for constructor, leaf in zip(data.constructors, leaves, strict=True) if not leaf.needs_no_branch
    ]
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
