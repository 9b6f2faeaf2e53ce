"""`assert`. One of `==` or `!=` keeps its two sides apart, to show them, and needs no instance of `Eq`."""

from dataclasses import dataclass

from pellucid.check.owners import is_owned
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import BOOL, BOXED
from pellucid.core.readback import InScope, ReadBack
from pellucid.core.symbols import Class
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import failure_of
from pellucid.elaborate.classes.search import search
from pellucid.elaborate.errors.owners import Unsuitable
from pellucid.elaborate.expressions.application import need_for_context
from pellucid.elaborate.judgements import check, infer
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Check
from pellucid.source import Span
from pellucid.syntax import tree


def assertion(scope: Scope, node: tree.Assert) -> t.Assert:
    condition = node.condition
    if not (isinstance(condition, tree.Binary) and condition.operator.text in ("==", "!=")):
        return t.Assert(check(scope, condition, BOOL), None, node.span)
    differ = condition.operator.text == "!="
    sides = [each.operand if isinstance(each, tree.Borrow) else each for each in (condition.left, condition.right)]
    is_literal = not differ and isinstance(sides[0], tree.Constant | tree.List)
    order = -1 if is_literal or need_for_context(scope, sides[0]) > need_for_context(scope, sides[1]) else 1
    first, second = sides[::order]
    known, type = infer(scope, first)
    left, right = [known, check(scope, second, type)][::order]
    term = t.Assert(left, right, node.span, differ)
    scope.job.tally.last_checks.append(Comparable(scope, condition.span, type, term, condition))
    return term


@dataclass(eq=False)
class Comparable(Check):
    """Gives the assertion its type's `eq`, or else sees that it can go by structure."""

    type: v.Value
    term: t.Assert
    condition: tree.Binary

    def __str__(self) -> str:
        return f"values of {show(self.scope, self.type)} can be compared"

    def run(self) -> None:
        scope, type, term = self.scope, self.type, self.term
        if not scope.job.namespace.is_check and not is_owned(scope.reducer, type):
            term.eq = _eq_of(scope, type, self.span, term.differ)
        if not term.eq:
            _require_structure(scope, type, self.condition)


def _eq_of(scope: Scope, type: v.Value, span: Span, differ: bool) -> t.Term | None:
    """The type's `eq`, if it has an instance."""
    job, owner = scope.job, scope.job.library(Known.EQ)
    assert isinstance(owner, Class)
    (eq,) = owner.methods
    before, job.findings.used = job.findings.used, set()
    found = search(scope, v.Con(owner, (type,)), span)
    needed, job.findings.used = job.findings.used, before
    if found.outcome in ("ambiguous", "too deep"):
        raise failure_of(found, span)
    if not found.term:
        return None
    if differ:
        needed |= {eq, job.library(Known.NOT)}
        job.findings.unsealed -= needed
    else:
        job.findings.unsealed |= needed - job.findings.used
    job.findings.used |= needed
    return t.App(t.Global(eq, span), eq.parameters, [InScope(scope.reducer).term(type, scope.size), found.term], span)


def _require_structure(scope: Scope, type: v.Value, condition: tree.Binary) -> None:
    parts = t.subterms(ReadBack(scope.reducer).term(type))
    if any(isinstance(part, t.Global) and part.symbol is BOXED for part in parts):
        fix = "two boxes may hide different types; compare what their methods return"
        operator = f"`{condition.operator.text}`"
        raise Failure(Unsuitable(condition.span, operator, "values that can be compared", show(scope, type), fix))
