"""Supplying the dictionary that a call needs, or saying why there is none."""

from collections.abc import Callable

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.literals import natural_constructors
from pellucid.core.builtin.primitives import STRING
from pellucid.core.readback import contents
from pellucid.core.symbols import Instance, Interface, PackageType
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.search import Search, given_for, givens_of, instances_of, instantiated, matches, search
from pellucid.elaborate.errors.classes import AmbiguousInstance, InstanceDepth, NoInstance
from pellucid.elaborate.errors.types import AmbiguousType
from pellucid.elaborate.names import unusable
from pellucid.elaborate.problems import MissingTerm, equate
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Urgency
from pellucid.source import Span

DERIVABLE = (Known.EQ, Known.ORD, Known.SHOW)


Solver = Callable[[Scope, v.Con, Span], t.Term]
_SOLVERS: dict[str, Solver] = {}


def solver(kind: str) -> Callable[[Solver], Solver]:
    """Register how evidence for a kind of structural interface is built. Building it checks calls, which need goals."""
    return lambda function: _SOLVERS.setdefault(kind, function)


def dictionary_for(scope: Scope, goal: v.Value, span: Span) -> t.Term:
    return InstanceGoal(scope, span, goal).postponed()


class InstanceGoal(MissingTerm):
    """A goal with metavariables waits for them: search never guesses."""

    urgency = Urgency.GOAL

    def __str__(self) -> str:
        return f"a dictionary for {show(self.scope, self.type)}"

    def build(self, forced: bool) -> t.Term | None:
        scope, wanted = self.scope, self.scope.whnf(self.type)
        if isinstance(wanted, v.Con) and isinstance(wanted.symbol, Interface) and wanted.symbol.kind in _SOLVERS:
            return _structural(scope, wanted, _SOLVERS[wanted.symbol.kind], self.span, forced)
        found = search(scope, wanted, self.span)
        if found.term or (found.outcome == "waiting" and not forced):
            return found.term
        if found.outcome == "waiting" and scope.job.findings.holes:
            return scope.job.findings.holes[0]
        if scope.job.mistakes.has_failed and _follows_from_error(scope, found.failing_leaf.goal):
            raise Failure()
        raise failure_of(found, self.span)


def _follows_from_error(scope: Scope, goal: v.Con) -> bool:
    return any(scope.whnf(each) is v.ANYTHING for each in goal.arguments)


def _structural(scope: Scope, goal: v.Con, solve: Solver, span: Span, forced: bool) -> t.Term | None:
    # A type has one method of each name, so a protocol's own arguments can be read off the type.
    if contents(scope.reducer, goal.arguments[-1]).metas:
        if forced and not scope.job.findings.holes:
            raise Failure(AmbiguousType(span, f"the type in `{show(scope, goal)}`, so its functions cannot be found"))
        return scope.job.findings.holes[0] if forced else None
    if given := given_for(scope, goal):
        equate(scope, given.type, goal, span)
        return given.term
    return solve(scope, goal, span)


def failure_of(found: Search, span: Span) -> Failure:
    scope, leaf = found.scope, found.failing_leaf
    if found.outcome == "waiting":
        heads = [instantiated(scope, each)[1] for each in instances_of(scope, leaf.goal, narrowed=False)]
        if any(matches(scope, head, leaf.goal) for head in [*heads, *[each.type for each in givens_of(scope)]]):
            return Failure(AmbiguousType(span, f"the type in `{show(scope, leaf.goal)}`, so no instance can be chosen"))
        leaf.outcome = "no instance"
    if found.outcome == "too deep":
        return Failure(InstanceDepth(span, found.report()))
    if found.outcome == "ambiguous":
        return Failure(AmbiguousInstance(span, found.report()))
    if (name := instance_name(leaf.goal.symbol.name)) in scope.job.around.unusable:
        return unusable(scope.job, name, span)
    return Failure(NoInstance(span, found.report(), _fix(scope, leaf.goal)))


def instance_name(class_name: str) -> str:
    """Stands for a class's instances where names are listed. No program can write it."""
    return f"instance {class_name}"


def _fix(scope: Scope, goal: v.Con) -> str:
    owner, text = goal.symbol, show(scope, goal)
    argument = scope.whnf(goal.arguments[0]) if goal.arguments else goal
    data = v.data_type(argument)
    if isinstance(argument, v.Rigid) or (len(goal.arguments) > 1 and contents(scope.reducer, goal).free):
        is_instance = any(isinstance(each, Instance) for each in scope.job.declared.symbols)
        return f"ask the caller for it: add `[{text}]` " + (
            "after the instance's head" if is_instance else "to the signature"
        )
    if owner.known is Known.NUM and data and (data is STRING.symbol or data.known is Known.LIST):
        return "strings and lists are joined with `++`"
    if isinstance(data, PackageType):
        return f"a package offers only what `{data.constraint.name}` requires; its own type is hidden"
    if data and data.owned:
        return "a class works on copyable values; for an owner, call its methods"
    if owner.known is Known.NUM and data and (naturals := natural_constructors(data)):
        return f"operators need `Num`; without it write `{naturals[1].name}(n)`, or call a function such as `add(n, m)`"
    if isinstance(argument, v.Pi):
        return "this is a function; is an argument missing?"
    if owner.known in DERIVABLE and data and not data.module and not data.indexed:
        return f"write `@derive {owner.name}` above `{data.name}`, or declare `instance {text}`"
    return f"declare `instance {text} do … end`"
