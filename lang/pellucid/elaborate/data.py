"""Types and records: first the header, so that the constructors can mention it, and then the constructors."""

from dataclasses import replace
from typing import Literal

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import result_of
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import PRELUDE, Constructor, DataType
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.attributes import attributes_of
from pellucid.elaborate.errors.types import WrongResult
from pellucid.elaborate.judgements import Inferred, check_type
from pellucid.elaborate.names import require_distinct
from pellucid.elaborate.problems import finish, force
from pellucid.elaborate.scope import Job, Scope, Typed
from pellucid.elaborate.showing import show
from pellucid.elaborate.signatures import FreeNames, Signature, elaborate_signature, free_variable
from pellucid.syntax import tree

DataNode = tree.TypeDeclaration | tree.RecordDeclaration


def header_of(job: Job, name: tree.Name, written: list[tree.Parameter]) -> Signature:
    """A header position with no type is a `Type`."""
    sort = Inferred(name.span, Typed(t.Sort(), v.TYPE))
    written = [each if each.type else replace(each, type=sort) for each in written]
    header = elaborate_signature(job.scope(), written or None, lambda _: v.TYPE, name.span)
    finish(job)
    return header


def declare_type(job: Job, node: DataNode) -> DataType:
    kind: Literal["type", "record"] = "type" if isinstance(node, tree.TypeDeclaration) else "record"
    attributes = attributes_of(node, f"a {kind}", "derive", "private")
    name, header = node.name, header_of(job, node.name, node.header)
    data = DataType(name.text, job.namespace.module, name.span, header.type, header.parameters, v.TYPE, kind)
    data.documentation, data.private, data.key = node.documentation, "private" in attributes, (name.text,)
    job.declare(data)
    return data


def define_constructors(job: Job, node: DataNode, data: DataType) -> None:
    if isinstance(node, tree.RecordDeclaration):
        written = [tree.Constructor(node.span, node.name, node.fields, None, documentation=node.documentation)]
    else:
        written = node.constructors
    require_distinct(each.name for each in written)
    for each in written:
        constructor = new_constructor(data, each.name, _signature(job, data, each))
        constructor.documentation = each.documentation
        if not data.record:
            job.declare(constructor)


def _signature(job: Job, data: DataType, node: tree.Constructor) -> Signature:
    """The header's names are there to be used, as the constructor's own implicit arguments."""
    given, kind = [], data.type
    while isinstance(kind, v.Pi):
        given.append(free_variable(kind.parameter.name, kind.domain))
        kind = result_of(kind, v.Rigid(given[-1]))

    def result(scope: Scope) -> v.Value:
        if node.result is None:
            return v.Con(data, tuple(map(v.Rigid, given)))
        written = check_type(scope, node.result)[1]
        force(job)
        if v.data_type(built := scope.head(written)) is not data:
            raise Failure(WrongResult(node.result.span, data.name, show(scope, written)))
        return built

    free = FreeNames(job.scope(), given, only_given=data.kind == "record")
    signature = elaborate_signature(job.scope(), node.fields or None, result, node.name.span, free)
    finish(job)
    return signature


def new_constructor(data: DataType, name: tree.Name, signature: Signature) -> Constructor:
    """Add a constructor to a type."""
    parameters, result = signature.parameters, signature.result
    assert isinstance(result, v.Con)
    forced: dict[int, int] = {}
    for position, argument in enumerate(map(Reducer().resolve, result.arguments)):
        if isinstance(argument, v.Rigid) and not argument.spine and argument.variable.plicity == "implicit":
            forced.setdefault(parameters.index(argument.variable), position)
    variant = _variant(data, name.text, [each for each in parameters if not each.erased])
    constructor = Constructor(
        name.text, data.module, name.span, signature.type, parameters, result, data, forced, variant
    )
    constructor.private, constructor.key = data.private, data.key
    data.constructors.append(constructor)
    return constructor


def _variant(data: DataType, name: str, fields: list[Variable]) -> ir.Variant:
    variant = ir.Variant(name, data.module, tuple(each.name for each in fields), "constructor")
    if data.kind != "type":
        variant.style = "record"
    elif (data.module, data.name) == (PRELUDE, "List"):
        variant.style = "cons" if fields else "nil"
    else:
        variant.hidden = frozenset(at for at, each in enumerate(fields) if each.plicity == "instance")
    return variant
