"""Judging a `case` or a `let` by its decision tree, once the types of its patterns are known."""

from dataclasses import dataclass

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.patterns import (
    MissingCases,
    RefutablePattern,
    ShadowedBranch,
)
from pellucid.elaborate.names import similar
from pellucid.elaborate.patterns.coverage import MOST_MISSING, DecisionTree
from pellucid.elaborate.patterns.erased import unevaluated
from pellucid.elaborate.patterns.misspellings import refuse_misspellings
from pellucid.elaborate.patterns.refinements import CaseRecord
from pellucid.elaborate.showing import equation, show
from pellucid.elaborate.state import Check, Coverage
from pellucid.lower.errors import ErasedUse
from pellucid.source import Span
from pellucid.syntax import tree


@dataclass(eq=False)
class CaseCovers(Check):
    record: CaseRecord
    match: t.Match

    def __str__(self) -> str:
        return f"the branches cover {show(self.scope, self.record.tree.root.type)}"

    def run(self) -> None:
        scope, record, match = self.scope, self.record, self.match
        decisions, node = record.tree, record.node
        refuse_misspellings(scope, decisions.root, match.branches)
        if self._has_a_branch_for_each_constructor():
            decisions.reached.update(range(len(match.branches)))
        else:
            decisions.grow(scope, [(branch.pattern, branch.guard is not None) for branch in match.branches])
        if decisions.missing:
            guarded = any(branch.guard for branch in match.branches)
            remarks = ("a branch with a guard never counts as covering its pattern",) if guarded else ()
            heading = Span(node.span.source, node.span.start, node.subject.span.end)
            raise Failure(missing(MissingCases, heading, decisions, remarks))
        possible = [branch.node for branch in record.branches if branch.possible]
        for number, written in enumerate(possible):
            if number not in decisions.reached:
                cause = _misspelling(record, possible[:number])
                scope.job.findings.warnings.append(ShadowedBranch(written.pattern.span, cause))
        subject = _erasing(decisions, match.subject, node.subject.span)
        scope.job.tally.coverage[match] = Coverage(decisions.reached, not decisions.ruled_out, subject)

    def _has_a_branch_for_each_constructor(self) -> bool:
        """Then the tree would only repeat the splits that checking the patterns made, unless one of those got stuck."""
        root, branches = self.record.tree.root, self.match.branches
        data = v.data_type(self.scope.whnf(root.type))
        flat = {
            each.pattern.constructor
            for each in branches
            if not each.guard and isinstance(each.pattern, t.Split) and not any(each.pattern.inner)
        }
        return (
            data is not None
            and not root.erased
            and 0 < len(flat) == len(branches) == len(data.constructors)
            and all(fact.outcome == "solved" for each in self.record.branches for fact in each.checker.facts)
        )


@dataclass(eq=False)
class LetCovers(Check):
    decisions: DecisionTree
    step: t.Let

    def __str__(self) -> str:
        return f"{self.span.text} covers {show(self.scope, self.decisions.root.type)}"

    def run(self) -> None:
        decisions, step = self.decisions, self.step
        decisions.grow(self.scope, [(step.pattern, False)])
        if decisions.missing:
            raise Failure(missing(RefutablePattern, self.span, decisions))
        value = _erasing(decisions, step.value, self.span)
        self.scope.job.tally.coverage[step] = Coverage({0}, not decisions.ruled_out, value)


def _erasing(decisions: DecisionTree, subject: t.Term, span: Span) -> t.Term:
    """If an erased subject has to be looked at, it is left for erasure to refuse: inside a type, that is allowed."""
    for column, pattern in decisions.looks_at.items():
        if column.erased == "field":
            place = getattr(pattern, "span", None) or span
            raise Failure(ErasedUse(place, "this field", place))
    return subject if decisions.looks_at else unevaluated(subject, decisions.root.erased_parts, span)


def missing(
    error: type[MissingCases], span: Span, decisions: DecisionTree, remarks: tuple[str, ...] = ()
) -> MissingCases:
    leaves = decisions.missing[:MOST_MISSING]
    stuck = [
        equation(leaf.scope, fact) for leaf in leaves for fact in leaf.facts if fact.outcome in ("stuck", "circle")
    ]
    remarks += tuple(dict.fromkeys(f"`{each}` is stuck, so it rules nothing out: {each.reason}" for each in stuck))
    calls = [fact for leaf in leaves for fact in leaf.facts if fact.rewrite and not isinstance(fact.left, v.Lazy)]
    shown = dict.fromkeys(equation(leaves[0].scope, fact).left for fact in calls)
    remarks += tuple(f"`{each}` is stuck, so it rules nothing out: it could turn out to be anything" for each in shown)
    if has_examples := any(leaf.has_example for leaf in leaves):
        remarks += ("a constant that no branch names is only an example; `_` in its place covers them all",)
    patterns = tuple(dict.fromkeys(decisions.pattern_of(leaf) for leaf in leaves))
    return error(span, patterns, len(decisions.missing) > MOST_MISSING, remarks, has_examples)


def _misspelling(record: CaseRecord, earlier: list[tree.Branch]) -> str:
    """A misspelt constructor is a variable, and matches everything."""
    data = v.data_type(record.scope.whnf(record.tree.root.type))
    names = [constructor.name for constructor in data.constructors] if data else []
    for pattern in (branch.pattern for branch in earlier):
        if isinstance(pattern, tree.NamePattern) and pattern.name not in names:
            close = similar(pattern.name, names)
            return f"`{pattern.name}` is a variable, and matches anything" + (
                f"; did you mean `{close[0]}`?" if close else ""
            )
    return ""
