"""A `def` inside a block, which is a `let` of a `fn` with a signature.

One that calls itself is a fixed point, `recursive(fn(go) -> fn(n) -> … end end)`, which erasure makes plain recursion.
"""

from dataclasses import dataclass, replace

from pellucid import ir
from pellucid.check.termination import endless_call, local_calls
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.readback import InScope
from pellucid.core.symbols import Function
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.definitions import signature_of
from pellucid.elaborate.errors.names import Incomplete
from pellucid.elaborate.expressions.functions import Bound, bind_parameters, check_body, lambda_term
from pellucid.elaborate.judgements import check, rule
from pellucid.elaborate.names import require_case
from pellucid.elaborate.problems import require_total
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Check, Typed
from pellucid.syntax import tree
from pellucid.syntax.walking import children


@rule(tree.LocalDef)
def _local_def(outer: Scope, node: tree.LocalDef, expected: v.Value | None) -> Typed:
    definition, name = node.definition, node.definition.name
    attributes = attributes_of(definition, "a local function", "total")
    require_case(name, "a local function", capital=False)
    if definition.body is None or definition.parameters is None:
        lacks = "a body" if definition.parameters is not None else "parameters; a local constant is a `let`"
        raise Failure(Incomplete(name.span, f"`{name.text}`", lacks, f"def {name.text}(…) : … do … end"))
    goal, scope = expected or outer.fresh_type(node.span), outer.inside_block()
    type = _type_of(scope, definition)
    written = InScope(scope.reducer).term(type, scope.size)
    if _may_mention(definition, name.text):
        function = _fixed_point(scope, definition, type, written)
    else:
        bound, body = _checked(scope, definition, type)
        function = lambda_term(bound.parameters, body)
    if "total" in attributes:
        scope.job.unsolved.afterwards.append(MarkedTotal(scope, name.span, function))
    variable = Variable(name.text, type, span=name.span)
    variable.definition = scope.delay(function, type, name.span)
    step = t.Let(t.Bind(variable), written, function, definition.span)
    return Typed(t.Block([step], check(scope.bind(variable), node.rest, goal)), goal)


def _may_mention(definition: tree.Def, name: str) -> bool:
    """Whether the body has the name, other than as a field or where a parameter, a `let` or a `def` hides it."""
    waiting: list[tree.Node] = [definition]
    for node in waiting:
        match node:
            case tree.Name() if node.text == name:
                return True
            case tree.Def() | tree.Lambda():
                is_hidden = any(each.name and each.name.text == name for each in node.parameters or ())
                waiting += [node.body] if node.body and not is_hidden else []
            case tree.LocalDef() if node.definition.name.text == name:
                pass
            case tree.Field():
                waiting.append(node.target)
            case tree.Block():
                for statement in node.statements:
                    waiting.append(statement)
                    pattern = statement.pattern if isinstance(statement, tree.Let) else None
                    if isinstance(pattern, tree.NamePattern) and pattern.name == name:
                        break
            case _:
                waiting += children(node)
    return False


def _type_of(scope: Scope, node: tree.Def) -> v.Value:
    """A signature settles its own problems, and must leave those of the code around it waiting."""
    job = scope.job
    waiting, job.unsolved.problems = job.unsolved.problems, []
    try:
        return signature_of(scope, node).type
    finally:
        job.unsolved.problems = waiting + job.unsolved.problems


def _checked(scope: Scope, node: tree.Def, type: v.Value) -> tuple[Bound, t.Term]:
    assert node.body and node.parameters is not None
    untyped = [replace(each, type=None) for each in node.parameters if each.name or each.plicity == "explicit"]
    bound = bind_parameters(scope, untyped, type, node.name.span, named=True)
    return bound, check_body(bound.scope, bound.parameters, node.body, bound.result)


def _fixed_point(scope: Scope, node: tree.Def, type: v.Value, written: t.Term) -> t.Term:
    job, name = scope.job, node.name
    itself = Variable(name.text, type, span=name.span)
    bound, body = _checked(scope.bind(itself), node, type)
    recursive = job.library(Known.RECURSIVE)
    assert isinstance(recursive, Function)
    head = t.Global(recursive, name.span)
    job.unsolved.afterwards.append(Descent(scope, name.span, itself, bound, body, head))
    return t.App(head, recursive.parameters, [written, t.Lam(itself, lambda_term(bound.parameters, body))], name.span)


@dataclass(eq=False)
class MarkedTotal(Check):
    """`span` is that of the function's name."""

    function: t.Term

    def __str__(self) -> str:
        return f"{self.span.text} is total"

    def run(self) -> None:
        require_total(self.scope, self.function, self.span, f"`{self.span.text}` is marked `@total`")


@dataclass(eq=False)
class Descent(Check):
    """If every call of `itself` descends, `head` becomes the fixed point that is total."""

    itself: Variable
    bound: Bound
    body: t.Term
    head: t.Global

    def __str__(self) -> str:
        return f"whether {self.itself.name} ends"

    def run(self) -> None:
        name, descending = self.itself.name, self.scope.job.library(Known.DESCENDING)
        assert isinstance(descending, Function)
        link = ir.Global(name, "", name)
        function = Function(name, "", self.span, self.itself.type, self.bound.parameters, self.bound.result, link)
        if not endless_call(local_calls(self.itself, function, self.body), self.scope.reducer):
            self.head.symbol = descending
