"""Functional dependencies: the checks that make them true of a class's instances.

In `class Collection(c, e) | c -> e`, any two instances that could be for one `c` must have the same `e`, and each must
say what its `e` is. Search can then fill in `e` from `c` without guessing.
"""

from pellucid.core import values as v
from pellucid.core.readback import contents
from pellucid.core.symbols import Class, Dependency, Instance
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.search import instances_of, require_agreement
from pellucid.elaborate.errors.classes import Undetermined
from pellucid.elaborate.errors.names import UnknownMember
from pellucid.elaborate.scope import Scope
from pellucid.syntax import tree


def dependencies_of(owner: Class, node: tree.Class) -> list[Dependency]:
    positions = {each.name: at for at, each in enumerate(owner.parameters)}

    def position(name: tree.Name) -> int:
        if name.text not in positions:
            raise Failure(UnknownMember(name.span, name.text, tuple(positions), owner.name, "parameter"))
        return positions[name.text]

    return [
        Dependency(tuple(map(position, each.given)), tuple(map(position, each.determined)))
        for each in node.dependencies
    ]


def require_dependencies_kept(scope: Scope, instance: Instance) -> None:
    head = instance.result
    assert isinstance(head, v.Con) and instance.span
    for dependency in instance.owner.dependencies:
        known = _closure(scope, _variables(scope, head, dependency.given), instance)
        if loose := sorted(each.name for each in _variables(scope, head, dependency.determined) - known):
            raise Failure(Undetermined(instance.span, instance.name, instance.owner.written(dependency), loose[0]))
        for other in instances_of(scope, head, narrowed=False):
            if other.key != instance.key:
                require_agreement(scope, instance, other, dependency, instance.span)


def _variables(scope: Scope, goal: v.Con, positions: tuple[int, ...]) -> set[Variable]:
    return {each for at in positions for each in contents(scope.reducer, goal.arguments[at]).free}


def _closure(scope: Scope, known: set[Variable], instance: Instance) -> set[Variable]:
    """With the variables that the instance's context determines, and those that their types mention."""
    context = [scope.whnf(each.type) for each in instance.parameters if each.plicity == "instance"]
    rules = [
        (_variables(scope, goal, each.given), _variables(scope, goal, each.determined))
        for goal in context
        if isinstance(goal, v.Con) and isinstance(goal.symbol, Class)
        for each in goal.symbol.dependencies
    ]
    rules += [({each}, set(contents(scope.reducer, each.type).free)) for each in instance.parameters]
    while more := {each for given, determined in rules if given <= known for each in determined} - known:
        known |= more
    return known
