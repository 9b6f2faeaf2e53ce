"""Symbols and dictionaries, as records for the views."""

from pellucid import reports
from pellucid.core import values as v
from pellucid.core.dictionaries import builtin_behind
from pellucid.core.evaluation import eliminate, evaluate, extended, field_type, instantiate
from pellucid.core.symbols import (
    Alias,
    Class,
    Constructor,
    DataType,
    Dispatch,
    Function,
    Instance,
    Interface,
    Method,
    Protocol,
    Requirement,
    Symbol,
)
from pellucid.core.variables import Variable
from pellucid.elaborate.classes.instances import is_derived
from pellucid.elaborate.classes.search import head_of
from pellucid.elaborate.namespace import Namespace, origin_name
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import method_type, show, signature
from pellucid.lower.calling import is_constant
from pellucid.session.checking import Checked

_DEEPEST_NESTING = 6


def info(namespace: Namespace, symbol: Symbol) -> reports.Info:
    members: list[str] = []
    if isinstance(symbol, Protocol):
        members = [signature(namespace, each) for each in symbol.methods]
    elif isinstance(symbol, Interface):
        members = [f"{each.name} : {method_type(Job(namespace).scope(), each.result)}" for each in symbol.methods]
    elif isinstance(symbol, DataType) and symbol.record:
        scope = Job(namespace).scope()
        members = [
            f"{each.name} : {show(scope, each.type)}" for each in symbol.record.parameters[len(symbol.parameters) :]
        ]
    elif isinstance(symbol, DataType):
        members = [signature(namespace, each) for each in symbol.constructors]
    if isinstance(symbol, DataType):
        members += [
            signature(namespace, each) for each in symbol.own_methods.values() if not (each.private and each.module)
        ]
    location = symbol.span.location if symbol.span and not symbol.span.source.name.startswith("<") else ""
    line = f"type {symbol.name}" if isinstance(symbol, Alias) else signature(namespace, symbol)
    if type(symbol) is Function and symbol.total and not symbol.is_alias:
        line = f"@total {line}"
    return reports.Info(
        symbol.name, kind_of(symbol), line, tuple(members), symbol.documentation, origin_name(symbol.module), location
    )


def module_info(namespace: Namespace, module: Namespace) -> reports.Info:
    exported = dict.fromkeys(symbol for name in module.symbols for symbol in module.exported(name))
    members = tuple(info(namespace, each).signature for each in exported if not isinstance(each, Constructor))
    return reports.Info(module.module, "module", module.module, members, "", origin_name(module.module), "")


def kind_of(symbol: Symbol) -> str:
    match symbol:
        case Requirement() | Dispatch():
            return "requirement"
        case Instance() | Method() | Constructor():
            return type(symbol).__name__.lower()
        case Function(is_alias=False):
            return "constant" if is_constant(symbol) else "function"
        case DataType() if symbol.kind != "primitive":
            return symbol.kind
    return "type"


def variable_info(namespace: Namespace, variable: Variable) -> reports.Info:
    line = f"{'mut' if variable.mutable else 'let'} {variable.name} : {show(Job(namespace).scope(), variable.type)}"
    return reports.Info(
        variable.name, "variable", line, (), "", origin_name(""), variable.span.location if variable.span else ""
    )


def declared(namespace: Namespace, checked: Checked) -> list[reports.Declared]:
    """What a declaration answers with. A derived instance has nothing of the programmer's in it to show."""
    shown = []
    for node, symbol in checked.declaration.members.items():
        detail: reports.ClassRecord | reports.Dictionary | reports.Refinements | None = None
        if isinstance(symbol, Class):
            detail = class_record(namespace, symbol)
        elif isinstance(symbol, Instance) and not is_derived(node):
            detail = declared_dictionary(Job(namespace).scope(), symbol)
        elif isinstance(symbol, Function) and any(case.indexed for case in checked.declaration.cases.get(symbol, ())):
            detail = refinements(namespace, checked, symbol)
        shown.append(reports.Declared(info(namespace, symbol), detail))
    return shown


def refinements(namespace: Namespace, checked: Checked, function: Function) -> reports.Refinements:
    return reports.Refinements(
        signature(namespace, function), tuple(case.report() for case in checked.declaration.cases.get(function, ()))
    )


def _fields(scope: Scope, type: v.Con) -> list[tuple[Variable, v.Value]]:
    """Each field of a class's record, with its type for these arguments."""
    assert isinstance(type.symbol, Class)
    record, dictionary = type.symbol.constructors[0], v.Rigid(Variable("self", type))
    positions = range(len(type.arguments), len(record.parameters))
    return [(record.parameters[at], scope.whnf(field_type(record, type, dictionary, at))) for at in positions]


def _record_type(scope: Scope, type: v.Con) -> str:
    assert isinstance(type.symbol, Class)
    name = scope.job.namespace.name_of(type.symbol)
    return f"{name}Dict{show(scope, type).removeprefix(name)}"


def class_record(
    namespace: Namespace, owner: Class, type: v.Value | None = None, depth: int = 0
) -> reports.ClassRecord:
    scope, type = Job(namespace).scope(), type or owner.constructors[0].result
    assert isinstance(type, v.Con)
    defaults, fields = {method.name for method in owner.methods if method.default}, []
    for field, inner in _fields(scope, type):
        if field.plicity == "instance" and isinstance(inner, v.Con) and isinstance(inner.symbol, Class):
            nested = class_record(namespace, inner.symbol, inner, depth + 1) if depth < _DEEPEST_NESTING else None
            fields.append(reports.RecordField(field.name, _record_type(scope, inner), False, nested))
        else:
            fields.append(reports.RecordField(field.name, method_type(scope, inner), field.name in defaults, None))
    return reports.ClassRecord(show(scope, type), _record_type(scope, type), tuple(fields), owner.bridged)


def declared_dictionary(scope: Scope, instance: Instance) -> reports.Dictionary:
    return dictionary(scope, v.Call(instance, tuple(map(v.Rigid, instance.parameters))), instance.result)


def _built(scope: Scope, value: v.Value) -> v.Value:
    """A superclass that is read out of an instance's dictionary is whatever that instance put there."""
    value = scope.reducer.resolve(value)
    while isinstance(value, v.Call) and isinstance(value.function, Instance) and value.spine:
        first, instance = value.spine[0], value.function
        assert isinstance(first, v.Projected)
        inside = instance.superclasses[first.position - len(instance.owner.parameters)]
        value = eliminate(_built(scope, evaluate(inside, extended(v.EMPTY, value.arguments))), value.spine[1:])
    return value


def dictionary(scope: Scope, value: v.Value, type: v.Value, depth: int = 0) -> reports.Dictionary:
    """`value` is the dictionary as the checker built it: an instance with its arguments, or one to be passed in."""
    value, type = _built(scope, value), scope.whnf(type)
    assert isinstance(type, v.Con)
    head, record = show(scope, type), _record_type(scope, type)
    if (
        not isinstance(value, v.Call)
        or not isinstance(instance := value.function, Instance)
        or value.spine
        or depth > _DEEPEST_NESTING
    ):
        return reports.Dictionary(head, record, "", (), ())
    env, fields, slots = extended(v.EMPTY, value.arguments), _fields(scope, type), []
    for (field, inner), term in zip(fields, instance.superclasses, strict=False):
        assert isinstance(inner, v.Con)
        nested = dictionary(scope, evaluate(term, env), inner, depth + 1)
        slots.append(reports.Slot(field.name, _record_type(scope, inner), "dictionary", nested.head, nested))
    for (field, inner), function in zip(fields[len(slots) :], instance.methods, strict=True):
        if builtin := builtin_behind(function):
            slots.append(reports.Slot(field.name, method_type(scope, inner), "builtin", builtin, None))
        else:
            kind, held = ("default", function.inherited) if function.inherited else ("function", function)
            slots.append(reports.Slot(field.name, method_type(scope, inner), kind, held.link.title, None))  # type: ignore[arg-type]
    arguments = [
        dictionary(scope, argument, arrow.domain, depth + 1)
        for at, argument in enumerate(value.arguments)
        if isinstance(arrow := instantiate(instance.type, value.arguments[:at]), v.Pi)
        and arrow.parameter.plicity == "instance"
    ]
    return reports.Dictionary(head, record, head_of(scope, instance), tuple(slots), tuple(arguments))
