"""Functions and constants: first the signature, so that the body can be recursive, and then the body."""

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.outlines import SORT, form_name, form_of, outline_of
from pellucid.core.symbols import Function, Key
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.externs import check_extern
from pellucid.elaborate.declarations.signatures import (
    Signature,
    elaborate_signature,
    free_variable,
    stands_for_parameter,
)
from pellucid.elaborate.errors.names import Incomplete, Misplaced, PythonDisabled
from pellucid.elaborate.expressions.functions import Bound, bind_parameters, check_body, function_type
from pellucid.elaborate.judgements import check_type
from pellucid.elaborate.names import is_capitalised, require_case
from pellucid.elaborate.problems import equate
from pellucid.elaborate.scope import Job, Scope
from pellucid.source import Span
from pellucid.syntax import tree


def signature_of(scope: Scope, node: tree.Def) -> Signature:
    if (result := node.result) is None:
        example = f"def {node.name.text}{'' if node.parameters is None else '(…)'} : Int do … end"
        raise Failure(Incomplete(node.name.span, f"`{node.name.text}`", "a result type", example))
    return elaborate_signature(scope, node.parameters, lambda inner: check_type(inner, result)[1], node.name.span)


def declare_function(job: Job, node: tree.Def) -> tuple[Function, Scope]:
    """The function, and the scope of its body."""
    namespace, name = job.namespace, node.name.text
    attributes = attributes_of(node, "a function", "total", "private", "extern", *["builtin"] * namespace.library)
    signature = signature_of(job.scope(), node)
    link = ir.Global(name, namespace.module, name)
    function = Function(
        name, namespace.module, node.name.span, signature.type, signature.parameters, signature.result, link
    )
    function.documentation, function.private = node.documentation, "private" in attributes
    function.total, function.key = "total" in attributes, _key(signature, name)
    if outline_of(function).result not in (SORT, None):
        require_case(node.name, "a function that does not return a type", capital=False)
    if foreign := attributes.get("extern") or attributes.get("builtin"):
        _declare_foreign(signature.scope, node, function, foreign)
    elif node.body is None:
        raise Failure(Incomplete(node.span, f"`{name}`", "a body", f"def {name}(…) : … do … end"))
    job.declare(function)
    return function, signature.scope


def _declare_foreign(scope: Scope, node: tree.Def, function: Function, attribute: tree.Attribute) -> None:
    if node.body:
        raise Failure(Misplaced(node.body.span, "a body", f"under `@{attribute.name}`", "remove one or the other"))
    if attribute.name == "builtin":
        function.builtin = attribute.arguments[0].text
    elif not scope.job.namespace.allow_python:
        raise Failure(PythonDisabled(attribute.span, "`@extern`"))
    else:
        function.extern = attribute.arguments[0].text
        check_extern(scope, function)


def _key(signature: Signature, name: str) -> Key:
    explicit = [each for each in signature.parameters if each.plicity == "explicit" and not is_capitalised(name)]
    return (name, *[form_name(form_of(signature.scope.reducer, each.type)) for each in explicit])


def define_against(scope: Scope, function: Function, node: tree.Def, type: v.Value) -> t.Term:
    """Check a method whose type its class has fixed. `function` has the parameters of `scope`, and gains its own."""
    job, aliases = scope.job, dict[str, Variable]()
    names_hidden = any(each.plicity != "explicit" for each in node.parameters or ())
    hidden = Bound(scope, [], type) if names_hidden else bind_parameters(scope, None, type, node.name.span, named=True)
    inside = hidden.scope

    def alias(name: str, span: Span) -> Variable | None:
        # An annotation may call the method's type variables by names of its own.
        if name not in aliases and stands_for_parameter(scope, name):
            aliases[name] = variable = free_variable(name, scope.fresh_type(span))
            variable.definition = v.known(v.Flex(inside.meta(variable.type), inside.env))
        return aliases.get(name)

    job.inside.implicit_parameter = alias
    try:
        bound = bind_parameters(inside, node.parameters, hidden.result, node.name.span, named=True)
        if node.result:
            equate(bound.scope, check_type(bound.scope, node.result)[1], bound.result, node.result.span)
    finally:
        job.inside.implicit_parameter = None
    function.parameters, function.result = function.parameters + hidden.parameters + bound.parameters, bound.result
    function.type = function_type(job.scope(), function.parameters, bound.result)
    if node.body is None:
        raise Failure(Incomplete(node.span, f"`{node.name.text}`", "a body", f"def {node.name.text}(…) do … end"))
    return check_body(bound.scope, bound.parameters, node.body, bound.result)
