"""Types and records: first the header, so that the constructors can mention it, and then the constructors."""

from dataclasses import replace
from typing import Literal

from pellucid import ir
from pellucid.check.owners import takes_owners
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.evaluation import result_of
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.copying import require_copyable
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.signatures import FreeNames, Signature, elaborate_signature, free_variable
from pellucid.elaborate.errors.names import Misplaced
from pellucid.elaborate.errors.owners import BorrowEscapes, MisplacedOwned
from pellucid.elaborate.errors.types import WrongResult
from pellucid.elaborate.expressions.functions import lambda_term, owned_sort, protocol_named, with_bounds
from pellucid.elaborate.judgements import Inferred, check_type
from pellucid.elaborate.names import require_distinct
from pellucid.elaborate.problems import finish, force
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.syntax import tree

DataNode = tree.TypeDeclaration | tree.RecordDeclaration


def header_of(job: Job, name: tree.Name, written: list[tree.Parameter]) -> Signature:
    """A header position with no type is a `Type`."""
    sort = Inferred(name.span, Typed(t.Sort(), v.TYPE))
    written = [each if each.type else replace(each, type=sort) for each in written]
    for each in written:
        if protocol_named(job.scope(), each.type) and each.type:
            raise Failure(
                Misplaced(each.type.span, "a bound", "in this header", "write `Owned` here, and bound the functions")
            )
    header = elaborate_signature(job.scope(), written or None, lambda _: v.TYPE, name.span)
    for parameter in header.parameters:
        fix = "store the owner in a field, and index the type by something copyable"
        require_copyable(
            header.scope, parameter.type, parameter.span or name.span, "an index is copied into types", fix
        )
    finish(job)
    return header


def declare_type(job: Job, node: DataNode) -> DataType:
    kind: Literal["type", "record"] = "type" if isinstance(node, tree.TypeDeclaration) else "record"
    attributes = attributes_of(node, f"a {kind}", "derive", "private", *["builtin"] * job.namespace.library)
    bounded = bounded_in(job, node)
    unbounded = [replace(each, type=owned_sort(each.span)) if each in bounded else each for each in node.header]
    name, header = node.name, header_of(job, node.name, unbounded)
    data = DataType(name.text, job.namespace.module, name.span, header.type, header.parameters, v.TYPE, kind)
    data.documentation, data.private, data.key = node.documentation, "private" in attributes, (name.text,)
    data.stores = header.taking_owners
    if "builtin" in attributes:
        data.kind, data.owned = "primitive", True
    job.declare(data)
    for table in tables_for(job, node):
        goal = check_type(header.scope, table.type or node.name)[0]
        finish(job)
        data.bounds.append(job.scope().evaluate(lambda_term(header.parameters, goal)))
    return data


def bounded_in(job: Job, node: DataNode) -> list[tree.Parameter]:
    return [each for each in node.header if each.name and protocol_named(job.scope(), each.type)]


def tables_for(job: Job, node: DataNode) -> list[tree.Parameter]:
    """The parameters by which a type's methods are passed what the bounds in its header promise."""
    return with_bounds(job.scope(), [replace(each, plicity="implicit") for each in bounded_in(job, node)])[1::2]


def define_constructors(job: Job, node: DataNode, data: DataType) -> None:
    if isinstance(node, tree.RecordDeclaration):
        written = [tree.Constructor(node.span, node.name, node.fields, None, documentation=node.documentation)]
    else:
        written = node.constructors
    require_distinct(each.name for each in written)
    for each in written:
        constructor = new_constructor(data, each.name, _signature(job, data, each))
        constructor.documentation = each.documentation
        # No program can name a primitive's constructor. A pattern that looks into a box is given it.
        constructor.private |= data.kind == "primitive"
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
        if v.data_type(built := scope.whnf(written)) is not data:
            raise Failure(WrongResult(node.result.span, data.name, show(scope, written)))
        return built

    free = FreeNames(job.scope(), given, only_given=data.kind == "record")
    signature = elaborate_signature(job.scope(), node.fields or None, result, node.name.span, free)
    finish(job)
    _require_plain_fields(data, signature, node)
    return signature


def _require_plain_fields(data: DataType, signature: Signature, node: tree.Constructor) -> None:
    assert isinstance(signature.result, v.Con)
    shown = [signature.scope.whnf(each) for each in signature.result.arguments]
    in_header = [each.variable if isinstance(each, v.Rigid) and not each.spine else None for each in shown]
    for field in signature.parameters:
        if field.mode != "value":
            raise Failure(BorrowEscapes(field.span, "stored in a field"))
        if takes_owners(field) and field not in in_header:
            raise Failure(MisplacedOwned(field.span or node.span, "as the sort of a hidden type"))
    if any(in_header[at] is None or in_header.count(in_header[at]) > 1 for at in data.stores):
        raise Failure(MisplacedOwned(node.span, f"as the sort of an index of `{data.name}`"))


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
    variant = ir.Variant(name, data.module, tuple(each.name for each in fields), "constructor", type_name=data.name)
    depends = [
        at for at, each in enumerate(fields) if not contents(Reducer(), each.type).free.keys().isdisjoint(fields)
    ]
    variant.tied = frozenset([*depends, *[at for at, each in enumerate(fields) if each.mentioned]])
    if data.known is Known.BOX:
        variant.style = "box"
    elif data.kind != "type":
        variant.style = "record"
    elif data.known is Known.LIST:
        variant.style = "cons" if fields else "nil"
    else:
        variant.hidden = frozenset(at for at, each in enumerate(fields) if each.plicity == "instance")
    return variant
