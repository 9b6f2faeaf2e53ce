"""Literals and ascriptions: the expressions whose meaning the expected type decides."""

from dataclasses import dataclass

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.literals import natural_constructors, position_constructors
from pellucid.core.builtin.primitives import type_of_constant
from pellucid.core.symbols import Constructor, DataType
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.types import OutOfRange, PositionTooLarge
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.judgements import check, check_type, infer, rule
from pellucid.elaborate.names import mention
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.host.limits import NESTING
from pellucid.source import Span
from pellucid.syntax import tree


def expected_data(scope: Scope, expected: v.Value | None) -> DataType | None:
    return v.data_type(scope.whnf(expected)) if expected else None


@rule(tree.Error)
def _error(scope: Scope, node: tree.Error, expected: v.Value | None) -> Typed:
    raise Failure()


@rule(tree.Constant)
def _constant(scope: Scope, node: tree.Constant, expected: v.Value | None) -> Typed:
    data = expected_data(scope, expected) if isinstance(node.value, int) and node.value >= 0 else None
    if data and (naturals := natural_constructors(data)):
        scope.job.findings.used.add(data)
        return Typed(t.Numeral(int(node.value), *naturals, node.span), v.Con(data))
    if data and expected and (shape := position_constructors(data)):
        return _position(scope, int(node.value), shape, expected, node.span)
    return Typed(t.Constant(node.value), type_of_constant(node.value))


def _position(scope: Scope, count: int, shape: tuple[Constructor, Constructor], expected: v.Value, span: Span) -> Typed:
    """Each constructor has an index of its own, so the numeral is written out."""
    if count > NESTING:
        raise Failure(PositionTooLarge(span))
    first, further = (mention(scope.job, each, span) for each in shape)
    written: tree.Expr = _Counted(span, first, [])
    for _ in range(count):
        written = _Counted(span, further, [written])
    try:
        with scope.job.mistakes.trying():
            return Typed(check(scope, written, expected), expected)
    except Failure:
        raise Failure(OutOfRange(span, count, show(scope, expected))) from None


@dataclass(slots=True, eq=False)
class _Counted(tree.Expr):
    constructor: Typed
    arguments: list[tree.Expr]


@rule(_Counted)
def _counted(scope: Scope, node: _Counted, expected: v.Value | None) -> Typed:
    return apply(scope, node.constructor, Use(node.span.text, node.span, node.arguments), expected)


@rule(tree.Tuple)
def _tuple(scope: Scope, node: tree.Tuple, expected: v.Value | None) -> Typed:
    wanted = expected and scope.whnf(expected)
    if expected and isinstance(wanted, v.Sort):
        return Typed(t.TupleType([check(scope, item, wanted) for item in node.items]), expected)
    if expected and isinstance(wanted, v.Tuple) and len(wanted.items) == len(node.items):
        pairs = zip(node.items, wanted.items, strict=True)
        return Typed(t.Tuple([check(scope, item, type) for item, type in pairs]), expected)
    items = [infer(scope, item) for item in node.items]
    return Typed(t.Tuple([item.term for item in items]), v.Tuple(tuple(item.type for item in items), is_type=True))


@rule(tree.Ascription)
def _ascription(scope: Scope, node: tree.Ascription, expected: v.Value | None) -> Typed:
    written, type = check_type(scope, node.type)
    return Typed(t.Ascribed(check(scope, node.value, type), written), type)
