"""Blocks and their statements."""

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import Misplaced
from pellucid.elaborate.expressions.assertions import assertion
from pellucid.elaborate.expressions.discards import discarded
from pellucid.elaborate.expressions.mutation import assignment
from pellucid.elaborate.judgements import ERROR, Inferred, check, check_type, infer, recover, rule
from pellucid.elaborate.names import names_proof, require_case
from pellucid.elaborate.patterns.matching import column_of, destructure
from pellucid.elaborate.patterns.rewrites import as_rewrite, rewrite
from pellucid.elaborate.salvage import bound_by, with_unknown
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.syntax import tree


@rule(tree.Block)
def _block(outer: Scope, node: tree.Block, expected: v.Value | None) -> Typed:
    # A metavariable made outside the block cannot be solved with anything inside it, so nothing escapes.
    type = goal = expected or outer.fresh_type(node.span)
    scope, steps, is_whole = outer.inside_block(), [], True
    last = node.statements[-1] if node.statements else None
    for written in node.statements[:-1] if isinstance(last, tree.Expr) else node.statements:
        proof = as_rewrite(scope, written)
        try:
            scope, step = rewrite(scope, proof, type) if proof else statement(scope, written)
            steps.append(step)
        except Failure as failure:
            recover(scope, written, failure)
            is_whole = False
            pattern = written.pattern if isinstance(written, tree.Let) else None
            scope = with_unknown(scope, bound_by(pattern)) if pattern else scope
            # The result may have needed what this would have taught.
            goal = v.ANYTHING if proof or isinstance(pattern, tree.ConstructorPattern) else goal
    value = last if isinstance(last, tree.Expr) else Inferred((last or node).span, Typed(t.UNIT, v.UNIT))
    result = check(scope, value, goal)
    if not is_whole:
        # The result counts on variables that no step binds, so a type could not compute with it.
        return Typed(ERROR, type)
    return Typed(t.Block(steps, result) if steps else result, type)


def statement(scope: Scope, node: tree.Statement) -> tuple[Scope, t.Term]:
    """A step of a block, and the scope of the steps after it."""
    if isinstance(node, tree.Let):
        return _let(scope, node)
    if isinstance(node, tree.Rewrite):
        fix = "put it in a `do` block, above the code that needs the equation"
        raise Failure(Misplaced(node.span, "`rewrite`", "outside a block", fix))
    if isinstance(node, tree.Assert):
        return scope, assertion(scope, node)
    if isinstance(node, tree.Assign):
        return scope, assignment(scope, node)
    return scope, discarded(scope, node).term


def _let(scope: Scope, node: tree.Let) -> tuple[Scope, t.Let]:
    written = None
    if node.type:
        written, type = check_type(scope, node.type)
        value = check(scope, node.value, type)
    else:
        value, type = infer(scope, node.value)
    if not isinstance(node.pattern, tree.NamePattern) or (
        not node.mutable and names_proof(scope, node.pattern.name, type)
    ):
        return destructure(scope, node.pattern, column_of(scope, Typed(value, type), node.value.span), value, written)
    require_case(tree.Name(node.pattern.span, node.pattern.name), "a variable", capital=False)
    variable = Variable(node.pattern.name, type, span=node.pattern.span, mutable=node.mutable)
    if not node.mutable:
        variable.definition = scope.delay(value, type, node.value.span)
    return scope.bind(variable), t.Let(t.Bind(variable), written, value, node.span)
