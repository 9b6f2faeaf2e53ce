"""`pattern <- action`, which is a call of whichever `bind` is in scope."""

from pellucid.core import values as v
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.errors.names import Misplaced
from pellucid.elaborate.expressions.application import Use
from pellucid.elaborate.expressions.calls import call
from pellucid.elaborate.judgements import rule
from pellucid.elaborate.library_names import import_for
from pellucid.elaborate.names import is_bound
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.syntax import tree
from pellucid.syntax.walking import children


class NoBind(Diagnostic):
    code = "unknown-name"
    says = "`<-` needs a function called `bind`, and there is none"
    advises = "write `import Control.Monad, open: true`, or declare a `bind` of your own"


@rule(tree.Bind)
def _bind(scope: Scope, node: tree.Bind, expected: v.Value | None) -> Typed:
    line = node.span.to(node.action.span)
    if not is_bound(scope, "bind"):
        raise Failure(NoBind(line, replacements=(import_for("Control.Monad", line),)))
    is_result = expected is not None and expected is scope.returns
    if not is_result and not is_bound(scope, "return"):
        _refuse_returns(node.continuation.body)
    use = Use("<-", line, [node.action, node.continuation], in_order=True)
    return call(scope, tree.Name(line._replace(end=line.start), "bind"), use, expected)


def _refuse_returns(rest: tree.Block) -> None:
    """The statements after a `<-` are a function. Leaving that is no way out of the one that was written."""
    waiting: list[tree.Node] = [rest]
    for node in waiting:
        if isinstance(node, tree.Jump) and node.kind == "return":
            where = "after a `<-`, unless their block gives the function's result"
            raise Failure(Misplaced(node.span, "`return`", where, "`pure(x)` is the action that gives `x`"))
        if isinstance(node, tree.Bind):
            waiting += [node.action, node.continuation.body]
        elif not isinstance(node, tree.Lambda | tree.Def):
            waiting += children(node)
