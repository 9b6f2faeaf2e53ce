"""`return`, `break` and `continue`. Each is a name wherever the program has bound it.

That a `break` has a loop to leave is checked by erasure, which sees the functions that the checker writes as well.
"""

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import Misplaced
from pellucid.elaborate.judgements import check, elaborate, rule
from pellucid.elaborate.names import is_bound
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_expression


@rule(tree.Jump)
def _jump(scope: Scope, node: tree.Jump, expected: v.Value | None) -> Typed:
    keyword = node.span._replace(end=node.span.start + len(node.kind))
    if is_bound(scope, node.kind):
        if node.otherwise:
            return elaborate(scope, node.otherwise, expected)
        fix = "this program has a `return` of its own, and the arguments of a call go in parentheses"
        raise Failure(Misplaced(keyword, "the keyword `return`", "here", fix))
    operand: t.Term = t.UNIT
    if node.kind == "return":
        if scope.returns is None:
            raise Failure(Misplaced(keyword, "`return`", "outside a function", "a cell shows its last expression"))
        operand = check(scope, node.value or _value_after(keyword, node), scope.returns)
    return Typed(effects.Jump(node.span, node.kind, operand), expected or v.UNIT)


def _value_after(keyword: Span, node: tree.Jump) -> tree.Expr:
    """`return (a + b) * 2` was parsed as if it started with a call."""
    if keyword.end == node.span.end:
        return tree.Tuple(keyword, [])
    return parse_expression(keyword.source, keyword.end, node.span.end)
