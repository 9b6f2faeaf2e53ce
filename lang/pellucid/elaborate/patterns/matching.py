"""`case`, `if`, and a `let` that takes its value apart."""

from typing import Literal

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.primitives import BOOL, FALSE, TRUE
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.patterns import (
    ImpossibleBranch,
    MissingElse,
    NeverMatches,
    RefutablePattern,
)
from pellucid.elaborate.expressions.borrows import infer_subject, lend_to_pattern
from pellucid.elaborate.judgements import Inferred, check, recover, rule
from pellucid.elaborate.patterns.alternatives import SaidOnce, expanded
from pellucid.elaborate.patterns.checking import Impossible, PatternChecker
from pellucid.elaborate.patterns.coverage import DecisionTree
from pellucid.elaborate.patterns.covering import CaseCovers, LetCovers, missing
from pellucid.elaborate.patterns.erased import erased_parts
from pellucid.elaborate.patterns.refinements import BranchRecord, CaseRecord, StepRecord
from pellucid.elaborate.patterns.splitting import Column, as_written, split, subject_of, suppose_guard
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import equation, show
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree


def column_of(scope: Scope, subject: Typed, span: Span) -> Column:
    term, type = subject
    column = Column(subject_of(scope, term, type, span), type, scope.delay(term, type, span))
    return as_written(column, term, erased_parts(term))


def _computed(scope: Scope, expected: v.Value | None) -> v.Value | None:
    """A type that a branch chooses is never owned: code that cannot see which branch would copy it."""
    return v.TYPE if expected and isinstance(scope.whnf(expected), v.Sort) else expected


@rule(tree.Case)
def _case(scope: Scope, node: tree.Case, expected: v.Value | None) -> Typed:
    job, subject = scope.job, infer_subject(scope, node.subject)
    goal = _computed(scope, expected) or scope.fresh_type(node.span, "the type of this `case`")
    record = CaseRecord(scope, node, goal, DecisionTree(column_of(scope, subject, node.subject.span)))
    job.findings.cases.append(record)
    match = t.Match(subject.term, [], "case", node.span)
    branches = expanded(node.branches, lambda name: PatternChecker(scope).is_binder(name, None))
    for written in branches:
        checker = PatternChecker(scope)
        try:
            pattern = checker.check(written.pattern, record.tree.root)
        except Impossible:
            job.findings.warnings.append(
                ImpossibleBranch(written.pattern.span, str(equation(checker.scope, checker.facts[-1])))
            )
            record.branches.append(BranchRecord(written, checker, None))
            continue
        except Failure as failure:
            recover(scope, written, failure)
            continue
        lend_to_pattern(checker.scope, subject.term, pattern, copies=not isinstance(node.subject, tree.Borrow))
        outer_calls, job.findings.equal_calls = job.findings.equal_calls, []
        record.branches.append(BranchRecord(written, checker, job.findings.equal_calls))
        guard = check(checker.scope, written.guard, BOOL) if written.guard else None
        inner = suppose_guard(checker.scope, guard, written.guard.span) if guard and written.guard else checker.scope
        match.branches.append(t.Branch(pattern, guard, check(inner, written.body, goal)))
        job.findings.equal_calls = outer_calls
    if len(record.branches) == len(branches):
        job.unsolved.afterwards.append(CaseCovers(scope, node.span, record, match))
    if len(branches) > len(node.branches):
        job.unsolved.afterwards.append(SaidOnce(scope, node.span))
    return Typed(match, goal)


def destructure(
    scope: Scope, node: tree.Pattern, column: Column, value: t.Term, written: t.Term | None = None
) -> tuple[Scope, t.Let]:
    decisions, checker = DecisionTree(column), PatternChecker(scope)
    try:
        pattern = checker.check(node, column)
    except Impossible:
        decisions.grow(scope, [])
        if decisions.missing:
            raise Failure(missing(RefutablePattern, node.span, decisions)) from None
        raise Failure(NeverMatches(node.span, str(equation(checker.scope, checker.facts[-1])))) from None
    step = t.Let(pattern, written, value, node.span)
    scope.job.unsolved.afterwards.append(LetCovers(scope, node.span, decisions, step))
    return checker.scope, step


@rule(tree.If)
def _if(scope: Scope, node: tree.If, expected: v.Value | None) -> Typed:
    if node.otherwise:
        goal = _computed(scope, expected) or scope.fresh_type(node.span, "the type of this `if`")
        return conditional(scope, node.condition, node.then, node.otherwise, goal, "if", node.span)
    if expected and isinstance(scope.whnf(expected), v.Con | v.Pi | v.Rigid):
        check(scope, node.condition, BOOL)
        raise Failure(MissingElse(node.span, show(scope, expected)))
    nothing = Inferred(node.span, Typed(t.UNIT, v.UNIT))
    return conditional(scope, node.condition, node.then, nothing, v.UNIT, "if", node.span)


def conditional(
    scope: Scope,
    condition: tree.Expr,
    then: tree.Expr,
    otherwise: tree.Expr,
    goal: v.Value,
    style: Literal["if", "&&", "||"],
    span: Span,
) -> Typed:
    """Like a `case` on `Bool`, it learns what its condition is; but both sides are always checked."""
    subject = check(scope, condition, BOOL)
    column, branches = Column(subject_of(scope, subject, BOOL, condition.span), BOOL), []
    record = StepRecord(scope, "if", condition.span, BOOL, goal)
    if style == "if":
        scope.job.findings.cases.append(record)
    for constructor, body in ((TRUE, then), (FALSE, otherwise)):
        supposition = split(scope, column, constructor, {})
        inner = supposition.scope if supposition.possible else scope
        record.outcomes.append((constructor.name, inner, supposition.facts))
        branches.append(t.Branch(t.Split(constructor, [], []), None, check(inner, body, goal)))
    return Typed(t.Match(subject, branches, style, span), goal)
