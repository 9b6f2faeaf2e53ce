"""Operators. They always mean the prelude's functions, whatever else a program calls `add` or `Eq`."""

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.operations import METHODS, ORDERINGS, UNORDERED
from pellucid.core.builtin.primitives import BOOL, FALSE, INT, STRING, TRUE
from pellucid.core.symbols import Method
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.overloads import call_overloaded
from pellucid.elaborate.judgements import CompareOr, Inferred, check, elaborate, infer, rule
from pellucid.elaborate.names import mention, resolve
from pellucid.elaborate.namespace import Origin, Visible
from pellucid.elaborate.patterns.matching import conditional
from pellucid.elaborate.salvage import may_be_bind
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree


def call_prelude(scope: Scope, name: str, use: Use, expected: v.Value | None) -> Typed:
    candidates = [Visible(symbol, Origin.PRELUDE) for symbol in scope.job.prelude(name)]
    return call_overloaded(scope, candidates, use, expected)


@rule(tree.Binary)
def _binary(scope: Scope, node: tree.Binary, expected: v.Value | None) -> Typed:
    operator, span = node.operator.text, node.span
    use = Use(operator, span, [node.left, node.right])
    if operator in METHODS:
        return call_prelude(scope, METHODS[operator], use, expected)
    if operator in ORDERINGS:
        return _ordering(scope, node)
    if operator == "!=":
        return _not(scope, Inferred(span, call_prelude(scope, "eq", use, None)), span)
    if operator == "|>":
        return elaborate(scope, _piped(node), expected)
    if operator == "++":
        return _joined(scope, node, expected)
    decided = Inferred(span, Typed(t.Global(TRUE if operator == "||" else FALSE), BOOL))
    if operator == "||":
        return conditional(scope, node.left, decided, node.right, BOOL, "||", span)
    return conditional(scope, node.left, node.right, decided, BOOL, "&&", span)


def _ordering(scope: Scope, node: tree.Binary) -> Typed:
    operator, span = node.operator.text, node.span
    if may_be_bind(node):
        # A name that is unknown here was meant as a pattern, and then nothing on the right is a second mistake.
        resolve(scope, node.left)
    arguments = [node.left, node.right, tree.Constant(span, UNORDERED[operator])]
    order = apply(scope, infer(scope, CompareOr(span)), Use(operator, span, arguments), INT)
    test = Use(operator, span, [Inferred(span, order), tree.Constant(span, 0)])
    return call_prelude(scope, ORDERINGS[operator], test, None)


@rule(CompareOr)
def _compare_or(scope: Scope, node: CompareOr, expected: v.Value | None) -> Typed:
    """It counts as a use of `compare`, which is the name that programs, the editor and seals know the order by."""
    mention(scope.job, scope.job.library(Known.COMPARE), node.span)
    method = scope.job.library(Known.COMPARE_OR)
    assert isinstance(method, Method)
    return Typed(t.Global(method, node.span), method.type)


def _piped(node: tree.Binary) -> tree.Call:
    right = node.right
    if isinstance(right, tree.Call):
        return tree.Call(node.span, right.function, [node.left, *right.arguments], right.named)
    return tree.Call(node.span, right, [node.left])


def _joined(scope: Scope, node: tree.Binary, expected: v.Value | None) -> Typed:
    """`++` joins strings or lists. Once either the result or the left side says which, the rest is checked as that."""
    strings, lists = scope.job.prelude("joined")
    left, known = node.left, expected and scope.whnf(expected)
    if not _is_joinable(known, lists.result) and not isinstance(left, tree.List):
        left = Inferred(left.span, typed := infer(scope, left))
        known = scope.whnf(typed.type)
    use = Use("++", node.span, [left, node.right])
    if isinstance(known, v.Flex) and not isinstance(left, tree.List):
        return call_prelude(scope, "joined", use, expected)
    is_text = known is not None and v.data_type(known) is STRING.symbol
    is_list = not is_text and (isinstance(left, tree.List) or _is_joinable(known, lists.result))
    return apply(scope, mention(scope.job, lists if is_list else strings, node.span), use, expected)


def _is_joinable(type: v.Value | None, list_type: v.Value) -> bool:
    return type is not None and v.data_type(type) in (STRING.symbol, v.data_type(list_type))


@rule(tree.Unary)
def _unary(scope: Scope, node: tree.Unary, expected: v.Value | None) -> Typed:
    if node.operator == "not":
        return _not(scope, node.operand, node.span)
    return call_prelude(scope, "negated", Use("-", node.span, [node.operand]), expected)


def _not(scope: Scope, operand: tree.Expr, span: Span) -> Typed:
    negation = scope.job.library(Known.NOT)
    function = mention(scope.job, negation, span).term
    return Typed(t.App(function, negation.parameters, [check(scope, operand, BOOL)], span), BOOL)
