"""What classes, constraints and protocols share: each is a record of functions, with a selector for each field."""

from typing import TypeVar

from pellucid import ir
from pellucid.core import values as v
from pellucid.core.evaluation import arrows_of, instantiate, project
from pellucid.core.symbols import DataType, Interface, Method
from pellucid.core.variables import Variable
from pellucid.elaborate.declarations.data import new_constructor
from pellucid.elaborate.declarations.signatures import Signature
from pellucid.elaborate.expressions.functions import function_type
from pellucid.elaborate.problems import finish
from pellucid.elaborate.scope import Job, Scope
from pellucid.source import Span
from pellucid.syntax import tree

M = TypeVar("M", bound=Method)


def with_header(job: Job, data: DataType) -> tuple[Scope, list[Variable]]:
    """A scope in which the names of a type's header are implicit parameters."""
    scope, variables = job.scope(), list[Variable]()
    for declared in data.parameters:
        arrow = instantiate(data.type, map(v.Rigid, variables))
        assert isinstance(arrow, v.Pi)
        variables.append(Variable(declared.name, arrow.domain, "implicit", erased=True))
        scope = scope.bind(variables[-1])
    return scope, variables


def define_record(scope: Scope, owner: Interface, name: tree.Name, parameters: list[Variable]) -> None:
    """`parameters` are the header's variables and then the fields, all bound in `scope`."""
    finish(scope.job)
    result = v.Con(owner, tuple(map(v.Rigid, parameters[: len(owner.parameters)])))
    type = function_type(scope.job.scope(), parameters, result)
    new_constructor(owner, name, Signature(scope, parameters, result, type))
    owner.complete = owner.holds_code = True


def selector(kind: type[M], scope: Scope, owner: Interface, header: list[Variable], position: int) -> tuple[M, Scope]:
    """The function that reads one field, and the scope inside its parameters. `scope` has just the header."""
    record = owner.constructors[0]
    dictionary = Variable("", v.Con(owner, tuple(map(v.Rigid, header))), "instance")
    scope, parameters = scope.bind(dictionary), [*header, dictionary]
    arguments = tuple(map(v.Rigid, parameters))
    earlier = [project(arguments[-1], record, at) for at in range(len(header), position - len(owner.methods))]
    arrow = instantiate(record.type, [*arguments[:-1], *earlier, *[v.Call(each, arguments) for each in owner.methods]])
    assert isinstance(arrow, v.Pi)
    field = record.parameters[position]
    method = new_method(kind, scope, owner, field.name, field.span, parameters, arrow.domain, position)
    method.total = True
    owner.methods.append(method)
    return method, scope


def new_method(
    kind: type[M],
    scope: Scope,
    owner: Interface,
    name: str,
    span: Span | None,
    parameters: list[Variable],
    type: v.Value,
    position: int,
) -> M:
    whole, link = function_type(scope.job.scope(), parameters, type), ir.Global(name, owner.module, name)
    method = kind(name, owner.module, span, whole, parameters, type, link, owner, position, arrows_of(type)[0])
    method.private, method.key = owner.private, owner.key
    return method
