"""Passing an argument by value, by `&` or by `&mut`. A borrow is a way of passing, and never a value."""

from dataclasses import dataclass

from pellucid.check.owners import is_owned
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.owners import BorrowEscapes, WrongMode
from pellucid.elaborate.expressions.payloads import boxes_around, innermost, through_boxes
from pellucid.elaborate.judgements import Inferred, check, coerce, elaborate, infer, rule
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.syntax import tree


@dataclass(slots=True, eq=False)
class Receiver(Inferred):
    """What stands before the dot of a method call. It is borrowed if the method asks, with no `&` written."""


@rule(Receiver)
def _receiver(scope: Scope, node: Receiver, expected: v.Value | None) -> Typed:
    return node.typed


@rule(tree.Borrow)
def _borrow(scope: Scope, node: tree.Borrow, expected: v.Value | None) -> Typed:
    is_type = expected is not None and isinstance(scope.whnf(expected), v.Sort)
    if is_type:
        check(scope, node.operand, v.OWNED)
    raise Failure(
        BorrowEscapes(node.span, "a type: it could not be returned or stored" if is_type else "kept or returned")
    )


def check_argument(scope: Scope, node: tree.Expr, mode: tree.Mode, type: v.Value) -> t.Term:
    if mode == "value":
        if isinstance(node, tree.Borrow) and not isinstance(scope.whnf(type), v.Sort):
            raise Failure(WrongMode(node.span, "takes its argument by value", "a borrow", node.operand.span.text))
        return check(scope, node, type)
    if isinstance(node, Receiver):
        return t.Borrow(mode, check(scope, node, type), node.span, "receiver")
    operand = node.operand if isinstance(node, tree.Borrow) else node
    term = _lendable(scope, operand, type)
    given = node.mode if isinstance(node, tree.Borrow) else _mode_of(term)
    if given == "value" or (given != mode and isinstance(node, tree.Borrow)):
        if isinstance(node, tree.Hole):
            return term
        better = f"{'&' if mode == '&' else '&mut '}{operand.span.text}"
        raise Failure(
            WrongMode(
                node.span,
                f"borrows with `{mode}`",
                "a value" if given == "value" else f"borrowed with `{given}`",
                better,
            )
        )
    return t.Borrow(mode, term, node.span, "written")


def _lendable(scope: Scope, node: tree.Expr, type: v.Value) -> t.Term:
    """A box lends its payload, where that is what is known to be wanted."""
    may_be_box = isinstance(node, tree.Name | tree.Field | tree.Index | tree.Call | Inferred)
    if not may_be_box or not isinstance(innermost(scope, type), v.Con | v.Tuple | v.Rigid):
        return check(scope, node, type)
    found = elaborate(scope, node, type)
    return coerce(scope, through_boxes(scope, found, node.span, boxes_around(scope, type)), type, node.span)


def _mode_of(term: t.Term) -> tree.Mode:
    while isinstance(term := t.bare(term), effects.Inside):
        term = term.target
    return term.variable.mode if isinstance(term, t.Var) else "value"


def infer_subject(scope: Scope, node: tree.Expr) -> Typed:
    """The subject of a `case` or a `for`. An owner that is borrowed already stays borrowed."""
    if isinstance(node, tree.Borrow):
        term, type = infer(scope, node.operand)
        return Typed(t.Borrow(node.mode, term, node.span, "written"), type)
    term, type = infer(scope, node)
    if (mode := _mode_of(term)) != "value" and is_owned(scope.reducer, type):
        return Typed(t.Borrow(mode, term, node.span, "passed on"), type)
    return Typed(term, type)


def lend_to_pattern(scope: Scope, subject: t.Term, pattern: t.Pattern | None, *, copies: bool) -> None:
    """The variables of a pattern are borrowed as its subject is. With `copies`, only the owners are."""
    if isinstance(subject, t.Borrow) and pattern:
        tied = _tied(pattern)
        for variable in t.bound_by(pattern):
            if (
                not variable.erased
                and variable.plicity == "explicit"
                and (not copies or is_owned(scope.reducer, variable.type))
            ):
                variable.mode = "&" if variable in tied else subject.mode


def _tied(pattern: t.Pattern) -> set[Variable]:
    """The variables in fields that a type ties to other fields, which therefore cannot change."""
    tied: set[Variable] = set()
    if isinstance(pattern, t.Split):
        for position, (variable, inner) in enumerate(zip(pattern.variables, pattern.inner, strict=True)):
            if pattern.constructor and pattern.constructor.is_tied(position):
                tied.update([variable, *(t.bound_by(inner) if inner else ())])
            elif inner:
                tied |= _tied(inner)
    return tied
