"""What each `case` learned, kept as it was checked and put into words only if someone asks."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from pellucid import reports
from pellucid.core import values as v
from pellucid.core.conversion.indices import Fact
from pellucid.core.readback import contents
from pellucid.core.variables import Variable
from pellucid.elaborate.expressions.holes import variables_in_view
from pellucid.elaborate.patterns.checking import PatternChecker
from pellucid.elaborate.patterns.coverage import DecisionTree, Leaf
from pellucid.elaborate.patterns.wording import PatternWording
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import binding, equations, show, shows_helper
from pellucid.source import Span
from pellucid.syntax import tree


@dataclass(frozen=True)
class BranchRecord:
    """`equal_calls` fills up as the body is checked. An impossible branch has none."""

    node: tree.Branch
    checker: PatternChecker
    equal_calls: list[v.Call] | None

    @property
    def possible(self) -> bool:
        return self.equal_calls is not None


@dataclass(frozen=True)
class CaseRecord:
    scope: Scope
    node: tree.Case
    goal: v.Value
    tree: DecisionTree
    branches: list[BranchRecord] = field(default_factory=list)

    @property
    def indexed(self) -> bool:
        """Whether it taught something about a type, and not only about the value matched."""
        if self.tree.ruled_out:
            return True
        reducer = self.scope.reducer
        types = [self.goal, *[entry.variable.type for entry in self.scope.entries()]]
        in_types = {variable for type in types for variable in contents(reducer, type).free}
        facts = [fact for branch in self.branches for fact in branch.checker.facts]
        return any(_bears_on_types(fact, in_types) for fact in facts)

    def report(self) -> reports.CaseRefinement:
        written = {_text(branch.node.pattern).partition("(")[0] for branch in self.branches if not branch.possible}
        ruled_out = [self._ruled_out(leaf) for leaf in self.tree.ruled_out]
        return reports.CaseRefinement(
            _text(self.node.subject),
            show(self.scope, self.tree.root.type),
            self.node.span,
            self.indexed,
            tuple(self._branch(branch) for branch in self.branches),
            tuple(each for each in ruled_out if each.pattern.partition("(")[0] not in written),
        )

    def _ruled_out(self, leaf: Leaf) -> reports.Possibility:
        learned = PatternWording(self.scope, leaf.scope, leaf.facts).equations()
        return replace(possibility(self.tree, leaf), equations=learned)

    def _branch(self, branch: BranchRecord) -> reports.BranchRefinement:
        outer, inner, pattern = self.scope, branch.checker.scope, branch.node.pattern
        worded = PatternWording(outer, inner, branch.checker.facts)
        learned = worded.equations()
        if branch.equal_calls is None:
            return reports.BranchRefinement(_text(pattern), pattern.span, False, learned, (), "", "", "", ())
        stuck = [call for call in map(inner.whnf, branch.equal_calls) if isinstance(call, v.Call)]
        bindings = [binding(inner, each) for each in [*branch.checker.named.values(), *_changed(outer, inner)]]
        stuck = [call for call in stuck if not shows_helper(inner, call)]
        return reports.BranchRefinement(
            _text(pattern),
            pattern.span,
            True,
            learned,
            tuple(replace(each, type=worded(each.type)) for each in bindings),
            show(outer, self.goal),
            worded(show(inner, self.goal)),
            worded(show(inner, self.goal, unfold=True)),
            tuple(dict.fromkeys(worded(show(inner, call, unfold=True)) for call in stuck)),
        )


@dataclass(frozen=True)
class StepRecord:
    """An `if`, with an outcome for each side, or a `rewrite`, with one for the rest of its block."""

    scope: Scope
    keyword: str
    subject: Span
    type: v.Value
    goal: v.Value
    outcomes: list[tuple[str, Scope, list[Fact]]] = field(default_factory=list)

    @property
    def indexed(self) -> bool:
        return any(fact.rewrite and fact.rewrite.used for _, _, facts in self.outcomes for fact in facts)

    def report(self) -> reports.CaseRefinement:
        outer, goal = self.scope, self.goal
        branches = [
            reports.BranchRefinement(
                pattern,
                self.subject,
                True,
                equations(inner, facts),
                tuple(binding(inner, variable) for variable in _changed(outer, inner)),
                show(outer, goal),
                show(inner, goal),
                show(inner, goal, unfold=True),
                (),
            )
            for pattern, inner, facts in self.outcomes
        ]
        subject, type = " ".join(self.subject.text.split()), show(outer, self.type)
        return reports.CaseRefinement(subject, type, self.subject, self.indexed, tuple(branches), (), self.keyword)


def _bears_on_types(fact: Fact, in_types: set[Variable]) -> bool:
    if fact.rewrite and isinstance(fact.left, v.Lazy):
        return fact.rewrite.used
    return not isinstance(fact.left, v.Rigid) or fact.left.variable.erased or fact.left.variable in in_types


def _changed(outer: Scope, inner: Scope) -> list[Variable]:
    return [each for each in variables_in_view(outer) if binding(outer, each) != binding(inner, each)]


def possibility(decisions: DecisionTree, leaf: Leaf) -> reports.Possibility:
    builds = show(leaf.scope, leaf.builds, refine=False) if leaf.builds else ""
    return reports.Possibility(
        decisions.pattern_of(leaf), builds, not leaf.needs_no_branch, equations(leaf.scope, leaf.facts)
    )


def _text(node: tree.Node) -> str:
    return " ".join(node.span.text.split())
