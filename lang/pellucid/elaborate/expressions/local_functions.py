"""A `def` inside a block, which is a `let` of a `fn` with a signature.

One that calls itself is a fixed point, `recursive(fn(go) -> fn(n) -> … end end)`, which erasure makes plain recursion.
"""

from dataclasses import replace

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
from pellucid.elaborate.state import Typed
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
        subject = f"`{name.text}` is marked `@total`"
        scope.job.unsolved.afterwards.append(lambda: require_total(scope, function, name.span, subject))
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
    recursive, descending = job.library(Known.RECURSIVE), job.library(Known.DESCENDING)
    assert isinstance(recursive, Function) and isinstance(descending, Function)
    head = t.Global(recursive, name.span)

    def see_whether_it_ends() -> None:
        link = ir.Global(name.text, "", name.text)
        function = Function(name.text, "", name.span, type, bound.parameters, bound.result, link)
        if not endless_call(local_calls(itself, function, body), scope.reducer):
            head.symbol = descending

    job.unsolved.afterwards.append(see_whether_it_ends)
    return t.App(head, recursive.parameters, [written, t.Lam(itself, lambda_term(bound.parameters, body))], name.span)
