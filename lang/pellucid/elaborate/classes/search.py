"""Instance search: finding the dictionary for a goal such as `Eq(List(Int))`.

The dictionaries in scope come first, with the superclasses inside them. Then come the declared instances whose
heads match; the most specific one is chosen, for good, and its context gives the next goals. A goal that comes up
again is answered from a table, as in Lean. The search keeps a record of what it tried, for `%search` and
the errors to show.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, NamedTuple

from pellucid import reports
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conversion.solving import Different
from pellucid.core.conversion.unification import Unifier, attempt
from pellucid.core.evaluation import evaluate, field_type, result_of
from pellucid.core.readback import contents
from pellucid.core.symbols import Class, Dependency, Instance
from pellucid.core.variables import Metavariable, Place, Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.classes import ConflictingInstances
from pellucid.elaborate.namespace import first_form
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show, signature
from pellucid.host import limits
from pellucid.source import Span

_MOST_GROWTH = 2_000
# A small dictionary reads better written out twice than named.
_MOST_GOALS_REPEATED = 8


class Given(NamedTuple):
    """A dictionary in scope. `inside` lists those that it was taken out of, outermost first."""

    term: t.Term
    type: v.Con
    inside: tuple[v.Con, ...]


@dataclass(eq=False)
class Search:
    """Only the root has a `term`. `weight` is how many goals it would have, if none were answered from the table."""

    scope: Scope
    goal: v.Con
    depth: int
    outcome: Literal["found", "no instance", "ambiguous", "too deep", "waiting"] = "no instance"
    term: t.Term | None = None
    givens: list[Given] = field(default_factory=list)
    given: Given | None = None
    matching: list[Instance] = field(default_factory=list)
    best: list[Instance] = field(default_factory=list)
    # The dependencies that filled in unknown arguments of the goal.
    improved_by: list[Dependency] = field(default_factory=list)
    arguments: list[Search | Metavariable] = field(default_factory=list)
    repeats: Search | None = None
    weight: int = 1

    @property
    def subgoals(self) -> list[Search]:
        return [each for each in self.arguments if isinstance(each, Search)]

    @property
    def failing_leaf(self) -> Search:
        return self.subgoals[-1].failing_leaf if self.subgoals else self

    @cached_property
    def _arguments(self) -> list[tuple[v.Value, str]]:
        return [(argument, show(self.scope, argument)) for argument in self.goal.arguments]

    def report(self) -> reports.SearchTree:
        if self.repeats:
            return reports.SearchTree(show(self.scope, self.goal), self.depth, self.outcome, (), is_repeated=True)
        candidates = [self._given(each) for each in self.givens]
        if not self.given and (self.best or self.outcome == "no instance"):
            candidates += [self._instance(each) for each in instances_of(self.scope, self.goal, narrowed=False)]
        determined = tuple(self._determined(each) for each in self.improved_by)
        goal = show(self.scope, self.goal)
        return reports.SearchTree(goal, self.depth, self.outcome, tuple(candidates), determined=determined)

    def _determined(self, dependency: Dependency) -> str:
        owner = self.goal.symbol
        assert isinstance(owner, Class)
        found = [f"`{owner.parameters[at].name} = {self._arguments[at][1]}`" for at in dependency.determined]
        return f"the dependency `{owner.written(dependency)}` determined {' and '.join(found)}"

    def _given(self, given: Given) -> reports.Candidate:
        path = " ".join(f"inside {show(self.scope, each)}" for each in reversed(given.inside))
        text, chosen = show(self.scope, given.type), given is self.given
        reason = path if chosen else f"{path} but is for other arguments".strip().removeprefix("but ")
        return reports.Candidate(
            text, "superclass" if path else "scope", "chosen" if chosen else "no match", reason, ()
        )

    def _instance(self, instance: Instance) -> reports.Candidate:
        text = head_of(self.scope, instance)
        if self.best == [instance]:
            subgoals = tuple([each.report() for each in self.subgoals])
            if self.outcome == "found":
                return reports.Candidate(text, "instance", "chosen", "", subgoals)
            return reports.Candidate(
                text, "instance", "failed", "its head matches, but its context is not met", subgoals
            )
        if instance in self.best:
            return reports.Candidate(text, "instance", "tied", "it matches, and no other is more specific", ())
        if instance in self.matching:
            better = next(each for each in self.best if _more_specific(self.scope, each, instance))
            return reports.Candidate(
                text, "instance", "less specific", f"{head_of(self.scope, better)} is more specific", ()
            )
        return reports.Candidate(text, "instance", "no match", _difference(self.scope, instance, self._arguments), ())


def head_of(scope: Scope, instance: Instance) -> str:
    return signature(scope.job.namespace, instance).removeprefix("instance ")


def search(scope: Scope, goal: v.Value, span: Span) -> Search:
    table = _Table(span)
    root = _search(scope, goal, 1, table)
    if root.outcome == "found":
        root.term = _dictionary(root, table.shared, span)
    return root


@dataclass
class _Table:
    """The goals of one search that took some work, by class and size. Those that came up again are `shared`.

    A goal that doubles at each step would never reach the depth bound, so its size has one too: `largest`.
    """

    span: Span
    largest: int = 0
    solved: dict[tuple[object, int], list[Search]] = field(default_factory=dict)
    in_order: list[Search] = field(default_factory=list)
    repeated: set[Search] = field(default_factory=set)

    @property
    def shared(self) -> list[Search]:
        return [each for each in self.in_order if each in self.repeated]


def _search(scope: Scope, goal: v.Value, depth: int, table: _Table) -> Search:
    goal = scope.whnf(goal)
    assert isinstance(goal, v.Con)
    node = Search(scope, goal, depth)
    node.improved_by = _improve(scope, goal, table.span, depth)
    steps = scope.job.work.steps
    metas, size = contents(scope.reducer, goal).metas, steps - scope.job.work.steps
    table.largest = table.largest or size + _MOST_GROWTH
    alike = table.solved.setdefault((goal.symbol, size), [])
    if depth > limits.INSTANCE_DEPTH or size > table.largest:
        node.outcome = "too deep"
    elif metas:
        node.outcome = "waiting"
    elif earlier := next((each for each in alike if matches(scope, each.goal, goal)), None):
        node.outcome, node.repeats, node.weight = "found", earlier, earlier.weight
        table.repeated.add(earlier)
    elif not _from_scope(node):
        _from_instances(node, table)
        if node.outcome == "found" and node.weight > _MOST_GOALS_REPEATED:
            alike.append(node)
            table.in_order.append(node)
    return node


def _dictionary(root: Search, shared: list[Search], span: Span) -> t.Term:
    """A shared dictionary is built once, by a `let`, so the term is as small as the search was."""
    variables: dict[Search, Variable] = {}

    def term(node: Search) -> t.Term:
        node, below = node.repeats or node, len(variables)
        if variable := variables.get(node):
            return t.Var(root.scope.size + below - variable.place.level - 1, variable)
        if node.given:
            return _shifted(node.given.term, below)
        (instance,) = node.best
        arguments = [term(each) if isinstance(each, Search) else t.Meta(each, below) for each in node.arguments]
        return t.applied(t.Global(instance, span), instance.parameters, arguments, span)

    steps: list[t.Term] = []
    for node in shared:
        variable = Variable("", node.goal, "instance", place=Place(root.scope.size + len(steps), root.scope.depth))
        steps.append(t.Let(t.Bind(variable), None, term(node), span))
        variables[node] = variable
    return t.Block(steps, term(root)) if steps else term(root)


def _shifted(given: t.Term, distance: int) -> t.Term:
    if isinstance(given, t.Project):
        return replace(given, target=_shifted(given.target, distance))
    assert isinstance(given, t.Var)
    return replace(given, index=given.index + distance)


def _improve(scope: Scope, goal: v.Con, span: Span, depth: int) -> list[Dependency]:
    """Solve the metavariables that the class's dependencies determine, and give those that did."""
    useful: list[Dependency] = []
    dependencies = goal.symbol.dependencies if isinstance(goal.symbol, Class) else []
    waiting = list(dependencies) if depth <= limits.INSTANCE_DEPTH else []
    for dependency in waiting:
        before = len(_unknowns(scope, goal))
        is_blank = any(isinstance(scope.whnf(goal.arguments[at]), v.Flex) for at in dependency.given)
        if not is_blank and _unknowns(scope, _at(goal, dependency.given + dependency.determined)):
            _determine(scope, goal, dependency, span, depth)
            if len(_unknowns(scope, goal)) < before:
                useful += [dependency] * (dependency not in useful)
                waiting += [each for each in dependencies if each is not dependency]
    return useful


def _determine(scope: Scope, goal: v.Con, dependency: Dependency, span: Span, depth: int) -> None:
    """Whatever matches on the given arguments will do, since all such agree on the determined ones."""
    given, both = dependency.given, dependency.given + dependency.determined
    for each in givens_of(scope):
        if each.type.symbol is goal.symbol and _subsumes(scope, _at(each.type, given), _at(goal, given)):
            attempt(scope.reducer, partial(Unifier(scope.reducer).unify, _at(each.type, both), _at(goal, both)))
            return
    instances = instances_of(scope, goal, narrowed=False)
    matching = [one for one in instances if _subsumes(scope, _at(instantiated(scope, one)[1], given), _at(goal, given))]
    for other in matching[1:]:
        # Two modules that do not import each other may each have declared one.
        require_agreement(scope, other, matching[0], dependency, span)
    for instance in matching[:1]:
        metas, head = instantiated(scope, instance)
        Unifier(scope.reducer).unify(_at(head, given), _at(goal, given))
        context = [scope.whnf(each.meta.type) for each in metas]
        context = [each for each in context if isinstance(v.data_type(each), Class)]
        for needed in context * len(context):
            if isinstance(needed, v.Con) and not _is_determined(scope, head, dependency):
                _improve(scope, needed, span, depth + 1)
        if _is_determined(scope, head, dependency):
            scope.job.findings.used.add(instance)
            attempt(scope.reducer, partial(Unifier(scope.reducer).unify, _at(head, both), _at(goal, both)))


def require_agreement(scope: Scope, one: Instance, other: Instance, dependency: Dependency, span: Span) -> None:
    heads = [instantiated(scope, each)[1] for each in (one, other)]
    overlap = partial(Unifier(scope.reducer).unify, *[_at(each, dependency.given) for each in heads])
    if not attempt(scope.reducer, overlap):
        return
    determined = [_at(each, dependency.determined) for each in heads]
    # They have to be equal as they stand, so making them equal must solve nothing more.
    before = [_unknowns(scope, each) for each in determined]
    are_equal = attempt(scope.reducer, partial(Unifier(scope.reducer).unify, *determined))
    if not are_equal or any(meta.solution for meta in before[0] | before[1]):
        raise Failure(ConflictingInstances(span, one.name, other.name, one.owner.written(dependency)))


def _at(goal: v.Value, positions: tuple[int, ...]) -> v.Value:
    assert isinstance(goal, v.Con)
    return v.Tuple(tuple([goal.arguments[at] for at in positions]))


def _unknowns(scope: Scope, value: v.Value) -> set[Metavariable]:
    return {flex.meta for flex in contents(scope.reducer, value).metas}


def _is_determined(scope: Scope, head: v.Value, dependency: Dependency) -> bool:
    return _unknowns(scope, _at(head, dependency.determined)) <= _unknowns(scope, _at(head, dependency.given))


def _subsumes(scope: Scope, pattern: v.Value, goal: v.Value) -> bool:
    """Whether the pattern matches whatever the goal's metavariables turn out to be."""
    unifier, unknowns = Unifier(scope.reducer), _unknowns(scope, goal)

    def only_rename() -> None:
        unifier.unify(pattern, goal)
        after = [scope.whnf(v.Flex(each, each.env)) for each in unknowns]
        if len({each.meta for each in after if isinstance(each, v.Flex) and not each.spine}) < len(unknowns):
            raise Different(pattern, goal)

    return attempt(scope.reducer, only_rename, keep=False) and not unifier.blocked


def _from_scope(node: Search) -> bool:
    scope = node.scope
    for given in givens_of(scope):
        if given.type.symbol is node.goal.symbol:
            node.givens.append(given)
            if matches(scope, given.type, node.goal):
                node.outcome, node.given = "found", given
                _mark_mentioned(given.term)
                return True
    return False


def given_for(scope: Scope, goal: v.Con) -> Given | None:
    """The dictionary in scope that meets a goal."""
    node = Search(scope, goal, 1)
    return node.given if _from_scope(node) else None


def givens_of(scope: Scope) -> list[Given]:
    types = [(each, scope.whnf(each.type)) for each in scope.dictionaries]
    givens = [
        Given(t.Var(scope.size - each.place.level - 1, each), type, ())
        for each, type in types
        if isinstance(type, v.Con)
    ]
    for given in givens:
        owner = given.type.symbol
        if isinstance(owner, Class) and owner.complete:
            scope.reducer.spend()
            record = owner.constructors[0]
            for position in owner.superclass_positions:
                inner = scope.whnf(field_type(record, given.type, evaluate(given.term, scope.env), position))
                assert isinstance(inner, v.Con)
                givens.append(Given(t.Project(given.term, record, position), inner, (*given.inside, given.type)))
    return givens


def _mark_mentioned(term: t.Term) -> None:
    while isinstance(term, t.Project):
        term = term.target
    if isinstance(term, t.Var):
        term.variable.mentioned |= term.variable.in_type


def _from_instances(node: Search, table: _Table) -> None:
    scope, goal = node.scope, node.goal
    node.matching = [each for each in instances_of(scope, goal) if matches(scope, instantiated(scope, each)[1], goal)]
    node.best = [one for one in node.matching if not any(_more_specific(scope, other, one) for other in node.matching)]
    if len(node.best) != 1:
        node.outcome = "ambiguous" if node.best else "no instance"
        return
    (instance,) = node.best
    metas, head = instantiated(scope, instance)
    Unifier(scope.reducer).unify(head, goal)
    for parameter, meta in zip(instance.parameters, metas, strict=True):
        if parameter.plicity == "implicit":
            node.arguments.append(meta.meta)
            continue
        node.arguments.append(below := _search(scope, meta.meta.type, node.depth + 1, table))
        node.weight += below.weight
        if below.outcome != "found":
            node.outcome = below.outcome
            return
    scope.job.findings.used.add(instance)
    node.outcome = "found"


def instances_of(scope: Scope, goal: v.Con, *, narrowed: bool = True) -> list[Instance]:
    """The instances of the goal's class; if `narrowed`, only those whose first argument has the right form."""
    job, owner = scope.job, goal.symbol
    assert isinstance(owner, Class)
    job.findings.sought.add(owner.name)
    form, found = first_form(scope.reducer, goal), []
    # An alias that still needs arguments shows its form only once it has them.
    narrowed &= not (form is None and goal.arguments and isinstance(scope.whnf(goal.arguments[0]), v.Lam | v.Call))
    for namespace in reversed(job.namespace.reachable()):
        by_form = namespace.instances.get(owner, {})
        groups = [by_form.get(each, []) for each in dict.fromkeys((form, None))] if narrowed else by_form.values()
        found += [each for group in groups for each in group if namespace is not job.namespace or job.may_use(each)]
    return found + job.declared_instances(owner)


def instantiated(scope: Scope, instance: Instance) -> tuple[list[v.Flex], v.Value]:
    """An instance's head, with a metavariable for each of its parameters."""
    metas, type = [], instance.type
    while isinstance(type, v.Pi):
        metas.append(v.Flex(scope.meta(type.domain), scope.env))
        type = result_of(type, metas[-1])
    return metas, type


def matches(scope: Scope, pattern: v.Value, goal: v.Value, *, or_may: bool = False) -> bool:
    """With `or_may`, an equation that waits on a metavariable counts as a match."""
    unifier = Unifier(scope.reducer)
    return attempt(scope.reducer, lambda: unifier.unify(pattern, goal), keep=False) and (or_may or not unifier.blocked)


def covers(scope: Scope, general: Instance, specific: Instance) -> bool:
    """Whether `general` matches every goal that `specific` does."""
    type = specific.type
    while isinstance(type, v.Pi):
        scope = scope.bind(variable := type.parameter.like(type.domain), named=False)
        type = result_of(type, v.Rigid(variable))
    return matches(scope, instantiated(scope, general)[1], type)


def _more_specific(scope: Scope, one: Instance, other: Instance) -> bool:
    return one is not other and covers(scope, other, one) and not covers(scope, one, other)


def _difference(scope: Scope, instance: Instance, shown: list[tuple[v.Value, str]]) -> str:
    assert isinstance(instance.result, v.Con)
    head = instantiated(scope, instance)[1]
    assert isinstance(head, v.Con)
    for written, pattern, argument in zip(instance.result.arguments, head.arguments, shown, strict=True):
        if not matches(scope, pattern, argument[0]):
            return f"{argument[1]} is not {show(scope, written)}"
    return "its arguments cannot all match at once"
