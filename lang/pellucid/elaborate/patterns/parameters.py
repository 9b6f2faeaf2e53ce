"""A pattern in place of a parameter, which is a `let` at the top of the function's body."""

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import Repeated
from pellucid.elaborate.expressions.borrows import infer_subject, lend_to_pattern
from pellucid.elaborate.judgements import check, rule
from pellucid.elaborate.patterns.matching import column_of, destructure
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.syntax import tree


@rule(tree.Unpacking)
def _unpacking(scope: Scope, node: tree.Unpacking, expected: v.Value | None) -> Typed:
    goal, subject = expected or scope.fresh_type(node.span), infer_subject(scope, node.parameter)
    inner, step = destructure(scope, node.branch.pattern, column_of(scope, subject, node.parameter.span), subject.term)
    for variable in t.bound_by(step.pattern):
        if variable.span and variable.name in node.taken:
            raise Failure(Repeated(variable.span, variable.name, node.taken[variable.name]))
    lend_to_pattern(inner, subject.term, step.pattern, copies=True)
    body = check(inner, node.branch.body, goal)
    if isinstance(subject.term, t.Borrow):
        # Only a `case` can lend the parts of an owner.
        return Typed(t.Match(subject.term, [t.Branch(step.pattern, None, body)], "case", node.span), goal)
    return Typed(t.Block([step], body), goal)
