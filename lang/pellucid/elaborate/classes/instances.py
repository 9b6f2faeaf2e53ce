"""Instances. Each method becomes a function of its own, and the instance a function that gathers them in a record."""

import re

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.evaluation import instantiate, result_of
from pellucid.core.printing import Printer
from pellucid.core.readback import InScope, ReadBack
from pellucid.core.symbols import Class, DataType, Function, Implementation, Instance, Key
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.dependencies import require_dependencies_kept
from pellucid.elaborate.classes.goals import dictionary_for
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.signatures import elaborate_signature
from pellucid.elaborate.errors.classes import CannotDerive, MissingMethod
from pellucid.elaborate.errors.names import ImportedInstance, MethodOfSuperclass, UnknownMember
from pellucid.elaborate.errors.types import NotAClass
from pellucid.elaborate.expressions.functions import function_type
from pellucid.elaborate.judgements import check_type
from pellucid.elaborate.names import require_distinct, similar
from pellucid.elaborate.namespace import first_form, origin_name
from pellucid.elaborate.problems import finish, force
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import method_type, show
from pellucid.syntax import tree


def declare_instance(job: Job, node: tree.Instance) -> tuple[Instance, Scope]:
    """The instance, and the scope of its methods."""
    attributes = attributes_of(node, "an instance", "total")

    def head(scope: Scope) -> v.Value:
        written = check_type(scope, node.head)[1]
        force(job)
        if not isinstance(v.data_type(reduced := scope.whnf(written)), Class):
            raise Failure(NotAClass(node.head.span, show(scope, written)))
        return reduced

    signature = elaborate_signature(job.scope(), node.context or None, head, node.head.span)
    finish(job)
    scope, result, module = signature.scope, signature.result, job.namespace.module
    owner, name = v.data_type(result), show(scope, result)
    assert isinstance(owner, Class)
    if is_derived(node) and isinstance(data := first_form(scope.reducer, result), DataType) and data.indexed:
        raise Failure(CannotDerive(node.span, owner.name, f" for `{data.name}`, which has indices"))
    link = ir.Global("_".join(re.findall(r"\w+", name)[:4]), module, name)
    instance = Instance(name, module, node.head.span, signature.type, signature.parameters, result, link, owner)
    instance.documentation, instance.total, instance.key = (
        node.documentation,
        "total" in attributes,
        _key(scope, result),
    )
    _require_new(scope, instance)
    require_dependencies_kept(scope, instance)
    job.declare(instance)
    return instance, scope


def is_derived(node: tree.Declaration) -> bool:
    """Every part of a derived instance has one span, that of its name in `@derive`."""
    return isinstance(node, tree.Instance) and node.span == node.head.span


def _key(scope: Scope, head: v.Value) -> Key:
    """The head, whatever its variables are called."""
    reader, printer = ReadBack(scope.reducer, unfold=True), Printer(lambda symbol: f"{symbol.module}.{symbol.name}")
    term = reader.term(head)
    printer.names = {variable: f"_{number}" for number, variable in enumerate(reader.free)}
    printer.term(term)
    return ("instance", str(printer.text))


def _require_new(scope: Scope, instance: Instance) -> None:
    form = first_form(scope.reducer, instance.result)
    for namespace in scope.job.namespace.reachable()[1:]:
        if any(each.key == instance.key for each in namespace.instances.get(instance.owner, {}).get(form, ())):
            raise Failure(ImportedInstance(instance.span, instance.name, origin_name(namespace.module)))


def lay_out(
    scope: Scope, instance: Instance, node: tree.Instance
) -> list[tuple[Implementation, tree.Def | None, v.Value]]:
    """Build the dictionary. Gives each method's function, with what was written for it and the type it must have."""
    owner, head, span = instance.owner, instance.result, node.head.span
    assert isinstance(head, v.Con)
    require_distinct(each.name for each in node.methods)
    written, names = {each.name.text: each for each in node.methods}, [method.name for method in owner.methods]
    for each in node.methods:
        attributes_of(each, "a method", "total")
        if each.name.text not in names:
            if above := _superclass_with(owner, each.name.text):
                raise Failure(MethodOfSuperclass(each.name.span, each.name.text, (), owner.name, "method", above.name))
            close = similar(each.name.text, names) or tuple(name for name in names if name not in written)
            raise Failure(UnknownMember(each.name.span, each.name.text, close, owner.name, "method"))
    record, methods = owner.constructors[0], []
    fields, rest = InScope(scope.reducer).terms(head.arguments, scope.size), instantiate(record.type, head.arguments)
    while isinstance(rest, v.Pi):
        if len(fields) in owner.superclass_positions:
            fields.append(dictionary_for(scope, rest.domain, span))
            instance.superclasses.append(fields[-1])
            finish(scope.job)
            value: v.Value = scope.delay(fields[-1], rest.domain, span)
        else:
            name = rest.parameter.name
            function = _implementation(scope, instance, name, rest.domain, written.get(name))
            methods.append((function, written.get(name), rest.domain))
            fields.append(_with_own_parameters(scope, function, instance.parameters))
            value = scope.evaluate(fields[-1])
        rest = result_of(rest, value)
    missing = [
        (method.name, method_type(scope, type))
        for method, (_, definition, type) in zip(owner.methods, methods, strict=True)
        if not definition and not method.default
    ]
    if missing:
        raise Failure(MissingMethod(span, instance.name, tuple(missing)))
    instance.body = t.applied(t.Global(record), record.parameters, fields, span)
    return methods


def _superclass_with(owner: Class, method: str) -> Class | None:
    classes = [owner]
    for each in classes:
        above = [v.data_type(each.constructors[0].parameters[at].type) for at in each.superclass_positions]
        classes += [one for one in above if isinstance(one, Class) and one not in classes]
    return next((each for each in classes if any(one.name == method for one in each.methods)), None)


def _implementation(
    scope: Scope, instance: Instance, name: str, type: v.Value, node: tree.Def | None
) -> Implementation:
    link = ir.Global(f"{instance.link.name}_{name}", instance.module, f"{instance.name}.{name}")
    whole, span = function_type(scope.job.scope(), instance.parameters, type), node.name.span if node else instance.span
    function = Implementation(name, instance.module, span, whole, instance.parameters, type, link)
    function.total = instance.total or bool(node and node.attributes)
    instance.methods.append(function)
    return function


def _with_own_parameters(scope: Scope, function: Function, parameters: list[Variable]) -> t.Term:
    return t.applied(t.Global(function), parameters, [scope.mention(each) for each in parameters])


def inherit(scope: Scope, instance: Instance, function: Implementation, type: v.Value) -> t.Term:
    """The body of a method that the instance leaves out: the default, given this very dictionary."""
    method, head = instance.owner.methods[instance.methods.index(function)], instance.result
    assert method.default and isinstance(head, v.Con)
    own: list[Variable] = []
    for _ in method.signature:
        assert isinstance(type, v.Pi)
        own.append(type.parameter.like(type.domain, type.parameter.name or _unless_unit(type, len(own))))
        scope, type = scope.bind(own[-1]), result_of(type, v.Rigid(own[-1]))
    function.parameters, function.result, function.inherited = instance.parameters + own, type, method.default
    if method.known is Known.COMPARE_OR:
        function.shortcut = instance.methods[0]
    arguments = InScope(scope.reducer).terms(head.arguments, scope.size)
    arguments += [_with_own_parameters(scope, instance, instance.parameters), *map(scope.mention, own)]
    return t.applied(t.Global(method.default, instance.span), method.parameters + own, arguments, instance.span)


def _unless_unit(arrow: v.Pi, position: int) -> str:
    return "" if arrow.domain is v.UNIT else f"x{position}"
