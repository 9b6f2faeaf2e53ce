"""Blocks and their statements."""

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.primitives import BOOL
from pellucid.core.variables import Variable
from pellucid.elaborate.judgements import check, check_type, coerce, infer, rule
from pellucid.elaborate.matching import destructure
from pellucid.elaborate.names import require_case
from pellucid.elaborate.scope import Scope, Typed
from pellucid.syntax import tree


@rule(tree.Block)
def _block(outer: Scope, node: tree.Block, expected: v.Value | None) -> Typed:
    # An unknown made outside the block cannot be solved with anything inside it, so nothing escapes.
    type = expected or outer.fresh_type(node.span)
    scope, steps = outer.inside_block(), []
    last = node.statements[-1] if node.statements else None
    for written in node.statements[:-1] if isinstance(last, tree.Expr) else node.statements:
        scope, step = statement(scope, written)
        steps.append(step)
    if isinstance(last, tree.Expr):
        result = check(scope, last, type)
    else:
        result = coerce(scope, Typed(t.UNIT, v.UNIT), type, (last or node).span)
    return Typed(t.Block(steps, result) if steps else result, type)


def statement(scope: Scope, node: tree.Statement) -> tuple[Scope, t.Term]:
    """A step of a block, and the scope of the steps after it."""
    if isinstance(node, tree.Let):
        return _let(scope, node)
    if isinstance(node, tree.Assert):
        return scope, _assert(scope, node)
    assert isinstance(node, tree.Expr)
    return scope, infer(scope, node).term


def _let(scope: Scope, node: tree.Let) -> tuple[Scope, t.Let]:
    written = None
    if node.type:
        written, type = check_type(scope, node.type)
        value = check(scope, node.value, type)
    else:
        value, type = infer(scope, node.value)
    if not isinstance(node.pattern, tree.NamePattern):
        return destructure(scope, node, written, Typed(value, type))
    require_case(tree.Name(node.pattern.span, node.pattern.name), "a variable", capital=False)
    variable = Variable(node.pattern.name, type, span=node.pattern.span, mutable=node.mutable)
    if not node.mutable:
        variable.definition = scope.delay(value, type, node.value.span)
    return scope.bind(variable), t.Let(t.Bind(variable), written, value, node.span)


def _assert(scope: Scope, node: tree.Assert) -> t.Term:
    condition = node.condition
    if not (isinstance(condition, tree.Binary) and condition.operator.text == "=="):
        return t.Assert(check(scope, condition, BOOL), None, node.span)
    if isinstance(condition.left, tree.Constant | tree.List):
        right, type = infer(scope, condition.right)
        return t.Assert(check(scope, condition.left, type), right, node.span)
    left, type = infer(scope, condition.left)
    return t.Assert(left, check(scope, condition.right, type), node.span)
