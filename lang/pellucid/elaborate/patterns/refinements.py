"""What each `case` learned, kept as it was checked and put into words only if someone asks."""

from __future__ import annotations

from dataclasses import dataclass, field

from pellucid import reports
from pellucid.core import values as v
from pellucid.core.readback import contents
from pellucid.elaborate.expressions.holes import variables_in_view
from pellucid.elaborate.patterns.checking import PatternChecker
from pellucid.elaborate.patterns.coverage import DecisionTree, Leaf
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import binding, equations, show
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
        return any(
            not isinstance(f.left, v.Rigid) or f.left.variable.erased or f.left.variable in in_types for f in facts
        )

    def report(self) -> reports.CaseRefinement:
        written = {_text(branch.node.pattern).partition("(")[0] for branch in self.branches if not branch.possible}
        ruled_out = [possibility(self.tree, leaf) for leaf in self.tree.ruled_out]
        return reports.CaseRefinement(
            _text(self.node.subject),
            show(self.scope, self.tree.root.type),
            self.node.span,
            self.indexed,
            tuple(self._branch(branch) for branch in self.branches),
            tuple(each for each in ruled_out if each.pattern.partition("(")[0] not in written),
        )

    def _branch(self, branch: BranchRecord) -> reports.BranchRefinement:
        outer, inner, pattern = self.scope, branch.checker.scope, branch.node.pattern
        learned = tuple(each for each in equations(inner, branch.checker.facts) if each.left != "_")
        if branch.equal_calls is None:
            return reports.BranchRefinement(_text(pattern), pattern.span, False, learned, (), "", "", "", ())
        stuck = [call for call in map(inner.head, branch.equal_calls) if isinstance(call, v.Call)]
        changed = [each for each in variables_in_view(outer) if binding(outer, each) != binding(inner, each)]
        return reports.BranchRefinement(
            _text(pattern),
            pattern.span,
            True,
            learned,
            tuple(binding(inner, variable) for variable in [*branch.checker.named.values(), *changed]),
            show(outer, self.goal),
            show(inner, self.goal),
            show(inner, self.goal, unfold=True),
            tuple(dict.fromkeys(show(inner, call, unfold=True) for call in stuck)),
        )


def possibility(decisions: DecisionTree, leaf: Leaf) -> reports.Possibility:
    builds = show(leaf.scope, leaf.builds, refine=False) if leaf.builds else ""
    return reports.Possibility(
        decisions.pattern_of(leaf), builds, not leaf.impossible, equations(leaf.scope, leaf.facts)
    )


def _text(node: tree.Node) -> str:
    return " ".join(node.span.text.split())
