"""Grouping a row of infix operators by precedence, with Dijkstra's shunting yard."""

from collections.abc import Iterable

from pellucid.syntax import errors, tree
from pellucid.syntax.cover import Cover, expression
from pellucid.syntax.mistakes import refuse

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LOOSEST_FIRST = [("|>",), ("||",), ("&&",), _COMPARISONS, ("++",), ("+", "-"), ("*", "/")]
_PRECEDENCE = {operator: level for level, operators in enumerate(_LOOSEST_FIRST) for operator in operators}
_GROUPS_RIGHT = "++"


def grouped(first: Cover, rest: Iterable[tuple[tree.Name, Cover]]) -> Cover:
    waiting: list[tuple[Cover, tree.Name]] = []
    right = first
    for operator, operand in rest:
        finishes_from = _PRECEDENCE[operator.text] + (operator.text == _GROUPS_RIGHT)
        while waiting and _PRECEDENCE[waiting[-1][1].text] >= finishes_from:
            right = _binary(*waiting.pop(), right)
        waiting.append((right, operator))
        right = operand
    while waiting:
        right = _binary(*waiting.pop(), right)
    return right


def _binary(left: Cover, operator: tree.Name, right: Cover) -> tree.Expr:
    span = left.span.to(right.span)
    if operator.text in _COMPARISONS and isinstance(left, tree.Binary) and left.operator.text in _COMPARISONS:
        return refuse(errors.ChainedComparison(operator.span, left.operator.text, operator.text), span)
    return tree.Binary(span, operator, expression(left), expression(right))
