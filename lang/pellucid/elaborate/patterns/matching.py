"""`case`, `if`, and a `let` that takes its value apart."""

from typing import Literal

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.primitives import BOOL, FALSE, TRUE
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.patterns import (
    ImpossibleBranch,
    MissingCases,
    MissingElse,
    NeverMatches,
    RefutablePattern,
    ShadowedBranch,
)
from pellucid.elaborate.expressions.borrows import infer_subject, lend_to_pattern
from pellucid.elaborate.judgements import Inferred, check, recover, rule
from pellucid.elaborate.names import similar
from pellucid.elaborate.patterns.alternatives import expanded, without_repeats
from pellucid.elaborate.patterns.checking import Impossible, PatternChecker
from pellucid.elaborate.patterns.coverage import MOST_MISSING, DecisionTree
from pellucid.elaborate.patterns.erased import erased_parts, unevaluated
from pellucid.elaborate.patterns.misspellings import refuse_misspellings
from pellucid.elaborate.patterns.refinements import BranchRecord, CaseRecord, StepRecord
from pellucid.elaborate.patterns.splitting import Column, as_written, split, subject_of, suppose_guard
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import equation, show
from pellucid.elaborate.state import Coverage, Typed
from pellucid.lower.errors import ErasedUse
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
        job.unsolved.afterwards.append(lambda: _cover(record, match))
    if len(branches) > len(node.branches):
        job.unsolved.afterwards.append(lambda: without_repeats(job.findings.warnings))
    return Typed(match, goal)


def _cover(record: CaseRecord, match: t.Match) -> None:
    decisions, node = record.tree, record.node
    refuse_misspellings(record.scope, decisions.root, match.branches)
    decisions.grow(record.scope, [(branch.pattern, branch.guard is not None) for branch in match.branches])
    if decisions.missing:
        guarded = any(branch.guard for branch in match.branches)
        remarks = ("a branch with a guard never counts as covering its pattern",) if guarded else ()
        heading = Span(node.span.source, node.span.start, node.subject.span.end)
        raise Failure(_missing(MissingCases, heading, decisions, remarks))
    possible = [branch.node for branch in record.branches if branch.possible]
    for number, written in enumerate(possible):
        if number not in decisions.reached:
            record.scope.job.findings.warnings.append(
                ShadowedBranch(written.pattern.span, _misspelling(record, possible[:number]))
            )
    subject = _erasing(decisions, match.subject, node.subject.span)
    record.scope.job.tally.coverage[match] = Coverage(decisions.reached, not decisions.ruled_out, subject)


def _erasing(decisions: DecisionTree, subject: t.Term, span: Span) -> t.Term:
    """If an erased subject has to be looked at, it is left for erasure to refuse: inside a type, that is allowed."""
    for column, pattern in decisions.looks_at.items():
        if column.erased == "field":
            place = getattr(pattern, "span", None) or span
            raise Failure(ErasedUse(place, "this field", place))
    return subject if decisions.looks_at else unevaluated(subject, decisions.root.erased_parts, span)


def _missing(error: type[MissingCases], span: Span, decisions: DecisionTree, remarks: tuple[str, ...]) -> MissingCases:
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


def destructure(
    scope: Scope, node: tree.Pattern, column: Column, value: t.Term, written: t.Term | None = None
) -> tuple[Scope, t.Let]:
    decisions, checker = DecisionTree(column), PatternChecker(scope)
    try:
        pattern = checker.check(node, column)
    except Impossible:
        decisions.grow(scope, [])
        if decisions.missing:
            raise Failure(_missing(RefutablePattern, node.span, decisions, ())) from None
        raise Failure(NeverMatches(node.span, str(equation(checker.scope, checker.facts[-1])))) from None
    step = t.Let(pattern, written, value, node.span)

    def cover() -> None:
        decisions.grow(scope, [(pattern, False)])
        if decisions.missing:
            raise Failure(_missing(RefutablePattern, node.span, decisions, ()))
        scope.job.tally.coverage[step] = Coverage({0}, not decisions.ruled_out, _erasing(decisions, value, node.span))

    scope.job.unsolved.afterwards.append(cover)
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
