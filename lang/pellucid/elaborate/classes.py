"""Classes. A class is a record type, whose values are dictionaries, and a method is a function that reads one field."""

from dataclasses import dataclass

from pellucid import ir
from pellucid.analysis.positivity import classify
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import instantiate, project
from pellucid.core.printing import unused_name
from pellucid.core.readback import ReadBack
from pellucid.core.symbols import PRELUDE, Class, Function, Method
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.attributes import attributes_of
from pellucid.elaborate.data import header_of, new_constructor
from pellucid.elaborate.definitions import signature_of
from pellucid.elaborate.errors.classes import CannotBridge, OwnSuperclass
from pellucid.elaborate.functions import declare_parameter, function_type
from pellucid.elaborate.names import require_case, require_distinct
from pellucid.elaborate.operators import METHODS
from pellucid.elaborate.problems import finish
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.signatures import Signature
from pellucid.syntax import tree


@dataclass(frozen=True)
class Default:
    """A method's body, to be checked in a scope that has the class's own dictionary."""

    function: Function
    scope: Scope
    node: tree.Def
    type: v.Value


def declare_class(job: Job, node: tree.Class) -> tuple[Class, list[Default]]:
    attributes = attributes_of(node, "a class", "protocol", "private")
    name, header = node.name, header_of(job, node.name, node.header)
    owner = Class(name.text, job.namespace.module, name.span, header.type, header.parameters, v.TYPE, "class")
    owner.documentation, owner.private, owner.key = node.documentation, "private" in attributes, (name.text,)
    job.declare(owner)
    # A default may stand apart from its method's signature.
    signed = {each.name.text for each in node.methods if each.body is None}
    declared = [each for each in node.methods if each.body is None or each.name.text not in signed]
    bodies = [each for each in node.methods if each.body]
    require_distinct(each.name for each in declared)
    require_distinct(each.name for each in bodies)
    scope, variables = _with_header(job, owner)
    _define_record(scope, owner, variables, node, declared)
    classify([owner], scope.reducer)
    scopes = {}
    for written in declared:
        dictionary = Variable("", v.Con(owner, tuple(map(v.Rigid, variables))), "instance")
        scopes[written.name.text] = inner = scope.bind(dictionary)
        job.declare(_method(inner, owner, [*variables, dictionary], written))
        dictionary.vouched = dictionary.mentioned
    if "protocol" in attributes:
        _require_bridgeable(owner, attributes["protocol"])
    methods = {method.name: method for method in owner.methods}
    return owner, [_default(scopes[each.name.text], methods[each.name.text], each) for each in bodies]


def _with_header(job: Job, owner: Class) -> tuple[Scope, list[Variable]]:
    scope, variables = job.scope(), list[Variable]()
    for declared in owner.parameters:
        arrow = instantiate(owner.type, map(v.Rigid, variables))
        assert isinstance(arrow, v.Pi)
        variables.append(Variable(declared.name, arrow.domain, "implicit", erased=True, vouched=True))
        scope = scope.bind(variables[-1])
    return scope, variables


def _define_record(
    scope: Scope, owner: Class, header: list[Variable], node: tree.Class, methods: list[tree.Def]
) -> None:
    job, fields = scope.job, list[Variable]()
    taken = {each.name.text for each in methods}
    for written in node.superclasses:
        field, _ = declare_parameter(scope, tree.Parameter(written.span, None, written, "instance"))
        superclass = v.data_type(scope.head(field.type))
        assert superclass
        if superclass is owner:
            raise Failure(OwnSuperclass(written.span, owner.name))
        field.name, field.vouched = unused_name(f"{superclass.name.lower()}_dict", taken.__contains__), True
        taken.add(field.name)
        fields.append(field)
        scope = scope.bind(field, named=False)
    for method in methods:
        require_case(method.name, "a method", capital=False)
        # A later method's type may state a law about an earlier one.
        fields.append(Variable(method.name.text, signature_of(scope, method).type, span=method.name.span, vouched=True))
        scope = scope.bind(fields[-1], named=len(method.name.text) > 1)
    finish(job)
    result = v.Con(owner, tuple(map(v.Rigid, header)))
    type = function_type(job.scope(), header + fields, result)
    new_constructor(
        owner, tree.Name(node.name.span, owner.record_name), Signature(scope, header + fields, result, type)
    )


def _method(scope: Scope, owner: Class, parameters: list[Variable], node: tree.Def) -> Method:
    attributes_of(node, "a method", "total")
    name, record = node.name.text, owner.constructors[0]
    position = next(at for at, each in enumerate(record.parameters) if each.name == name and each.plicity == "explicit")
    arguments = tuple(map(v.Rigid, parameters))
    superclasses = [
        project(arguments[-1], record, at) for at in range(len(parameters) - 1, position - len(owner.methods))
    ]
    arrow = instantiate(
        record.type, [*arguments[:-1], *superclasses, *[v.Call(each, arguments) for each in owner.methods]]
    )
    assert isinstance(arrow, v.Pi)
    type = function_type(scope.job.scope(), parameters, arrow.domain)
    link = ir.Global(name, owner.module, name)
    method = Method(
        name, owner.module, node.name.span, type, parameters, arrow.domain, link, owner, position, [], total=True
    )
    method.documentation, method.private, method.key = node.documentation, owner.private, owner.key
    written = ReadBack(scope.reducer).term(arrow.domain)
    while isinstance(written, t.Pi):
        method.signature.append(written.parameter)
        written = written.codomain
    if owner.module == PRELUDE:
        method.operator = next((operator for operator, called in METHODS.items() if called == name), None)
    owner.methods.append(method)
    return method


def _default(scope: Scope, method: Method, node: tree.Def) -> Default:
    title = f"{method.owner.name}.{method.name}"
    link = ir.Global(f"{method.owner.name}_default_{method.name}", method.module, title)
    method.default = Function(title, method.module, node.name.span, method.type, method.parameters, method.result, link)
    return Default(method.default, scope, node, method.result)


def _require_bridgeable(owner: Class, attribute: tree.Attribute) -> None:
    if len(owner.parameters) != 1:
        raise Failure(CannotBridge(attribute.span, "a class of one parameter"))
    for method in owner.methods:
        first = next((each.type for each in method.signature if each.plicity == "explicit"), None)
        if not (isinstance(first, v.Rigid) and first.variable is method.parameters[0] and not first.spine):
            needs = f"the first parameter of `{method.name}` to have type `{owner.parameters[0].name}`"
            raise Failure(CannotBridge(method.span, needs))
    owner.bridged = True
