"""The methods that a type declares. Each is a function of the type's header, its receiver and its own parameters."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import BY_NAME
from pellucid.core.symbols import DataType, Function
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.data import DataNode, tables_for
from pellucid.elaborate.declarations.definitions import signature_of
from pellucid.elaborate.errors.names import Incomplete
from pellucid.elaborate.errors.owners import BadDrop
from pellucid.elaborate.expressions.functions import check_body, function_type
from pellucid.elaborate.interfaces.selectors import with_header
from pellucid.elaborate.names import require_case, require_distinct
from pellucid.elaborate.problems import finish
from pellucid.elaborate.scope import Job, Scope
from pellucid.syntax import tree

SELF = "Self"


def has_receiver(node: tree.Def) -> bool:
    explicit = [each for each in node.parameters or () if each.plicity == "explicit"]
    return bool(explicit and explicit[0].name and explicit[0].name.text == "self")


def with_receiver(node: tree.Def) -> tree.Def:
    """`&self` is short for `self : &Self`."""
    parameters = [
        replace(each, type=tree.Name(each.span, SELF))
        if each.name and each.name.text == "self" and not each.type
        else each
        for each in node.parameters or ()
    ]
    return replace(node, parameters=parameters) if has_receiver(node) else node


@contextmanager
def _self_as(job: Job, data: DataType, header: list[Variable]) -> Iterator[None]:
    job.inside.self_type = lambda scope: t.applied(
        t.Global(data), data.parameters, [scope.mention(each) for each in header]
    )
    try:
        yield
    finally:
        job.inside.self_type = None


def declare_methods(job: Job, data: DataType, node: DataNode) -> list[tuple[Function, Callable[[], t.Term]]]:
    """Gives each method that has a body, with the work of checking it."""
    fields = [each.name for each in node.fields] if isinstance(node, tree.RecordDeclaration) else []
    require_distinct([*fields, *[each.name for each in node.methods]])
    bodies = []
    for written in node.methods:
        method = with_receiver(written)
        # A `drop` is called where no table is at hand.
        if data.bounds and method.name.text != "drop":
            method = replace(method, parameters=[*tables_for(job, node), *_or_unit(method)])
        function, body = _declare(job, data, method)
        data.own_methods[function.name] = function
        bodies += [(function, body)] if written.body else []
    return bodies


def _or_unit(node: tree.Def) -> list[tree.Parameter]:
    unit = tree.Parameter(node.name.span, None, tree.Tuple(node.name.span, []))
    return [] if node.parameters is None else node.parameters or [unit]


def _declare(job: Job, data: DataType, node: tree.Def) -> tuple[Function, Callable[[], t.Term]]:
    name, (scope, header) = node.name.text, with_header(job, data)
    attributes = attributes_of(node, "a method", "total", "private", *["builtin"] * job.namespace.library)
    require_case(node.name, "a method", capital=False)
    with _self_as(job, data, header):
        signature = signature_of(scope, node)
    finish(job)
    parameters, link = (
        header + signature.parameters,
        ir.Global(f"{data.name}_{name}", data.module, f"{data.name}.{name}"),
    )
    type = function_type(job.scope(), parameters, signature.result)
    function = Function(name, data.module, node.name.span, type, parameters, signature.result, link, key=data.key)
    function.documentation, function.total, function.private = (
        node.documentation,
        "total" in attributes,
        "private" in attributes,
    )
    if data.known:
        function.known = BY_NAME.get(link.title)
    if "builtin" in attributes:
        function.builtin = attributes["builtin"].arguments[0].text
    elif node.body is None:
        raise Failure(Incomplete(node.span, f"`{name}`", "a body", f"def {name}(&self) : … do … end"))
    if name == "drop":
        _register_drop(signature.scope, data, function, node)

    def body() -> t.Term:
        assert node.body
        with _self_as(job, data, header):
            term = check_body(signature.scope, signature.parameters, node.body, signature.result)
            finish(job)
        return term

    return function, body


def _register_drop(scope: Scope, data: DataType, function: Function, node: tree.Def) -> None:
    result = scope.whnf(function.result)
    own = function.parameters[len(data.parameters) :]
    if (
        not has_receiver(node)
        or [each.mode for each in own] != ["&mut"]
        or not isinstance(result, v.Tuple)
        or result.items
    ):
        raise Failure(
            BadDrop(node.name.span, "a method called `drop` has one signature", "write `def drop(&mut self) : Unit`")
        )
    for constructor in data.constructors:
        constructor.variant.drop = function.link
