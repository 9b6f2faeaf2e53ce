"""Classes. A class is a record type, whose values are dictionaries, and a method is a function that reads one field."""

from dataclasses import dataclass

from pellucid import ir
from pellucid.check.positivity import classify
from pellucid.core import values as v
from pellucid.core.printing import unused_name
from pellucid.core.symbols import Class, Function, Method
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.dependencies import dependencies_of
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.data import header_of
from pellucid.elaborate.declarations.definitions import signature_of
from pellucid.elaborate.errors.classes import CannotBridge, OwnSuperclass
from pellucid.elaborate.errors.types import NotAClass
from pellucid.elaborate.expressions.functions import declare_parameter
from pellucid.elaborate.interfaces.selectors import define_record, selector, with_header
from pellucid.elaborate.names import require_case, require_distinct
from pellucid.elaborate.scope import Job, Scope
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
    owner.stores = header.taking_owners
    owner.dependencies = dependencies_of(owner, node)
    job.declare(owner)
    # A default may stand apart from its method's signature.
    signed = {each.name.text for each in node.methods if each.body is None}
    declared = [each for each in node.methods if each.body is None or each.name.text not in signed]
    bodies = [each for each in node.methods if each.body]
    require_distinct(each.name for each in declared)
    require_distinct(each.name for each in bodies)
    scope, variables = with_header(job, owner)
    _define_record(scope, owner, variables, node, declared)
    classify([owner], scope.reducer)
    scopes = {}
    for position, written in enumerate(declared, len(variables) + len(node.superclasses)):
        own = attributes_of(written, "a method", "total", *["private"] * job.namespace.library)
        method, scopes[written.name.text] = selector(Method, scope, owner, variables, position)
        method.documentation = written.documentation
        method.private |= "private" in own
        job.declare(method)
    if "protocol" in attributes:
        _require_bridgeable(owner, attributes["protocol"])
    methods = {method.name: method for method in owner.methods}
    return owner, [_default(scopes[each.name.text], methods[each.name.text], each) for each in bodies]


def _define_record(
    scope: Scope, owner: Class, header: list[Variable], node: tree.Class, methods: list[tree.Def]
) -> None:
    fields: list[Variable] = []
    taken = {each.name.text for each in methods}
    for written in node.superclasses:
        field, _ = declare_parameter(scope, tree.Parameter(written.span, None, written, "instance"))
        superclass = v.data_type(scope.whnf(field.type))
        if not isinstance(superclass, Class):
            raise Failure(NotAClass(written.span, written.span.text))
        if superclass is owner:
            raise Failure(OwnSuperclass(written.span, owner.name))
        field.name = unused_name(f"{superclass.name.lower()}_dict", taken.__contains__)
        taken.add(field.name)
        fields.append(field)
        scope = scope.bind(field, named=False)
    for method in methods:
        require_case(method.name, "a method", capital=False)
        # A later method's type may state a law about an earlier one.
        fields.append(Variable(method.name.text, signature_of(scope, method).type, span=method.name.span))
        scope = scope.bind(fields[-1], named=len(method.name.text) > 1)
    define_record(scope, owner, tree.Name(node.name.span, owner.record_name), header + fields)


def _default(scope: Scope, method: Method, node: tree.Def) -> Default:
    title = f"{method.owner.name}.{method.name}"
    link = ir.Global(f"{method.owner.name}_default_{method.name}", method.module, title)
    method.default = Function(title, method.module, node.name.span, method.type, method.parameters, method.result, link)
    method.default.is_default = True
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
