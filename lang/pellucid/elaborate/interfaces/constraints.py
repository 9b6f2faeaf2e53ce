"""Constraints, and the type `some C`.

A constraint only lists the functions that a type must have. It declares each of them twice, as overloads: for a type
variable that the constraint bounds, and for its own packages, if those can exist.
"""

from pellucid import ir, reports
from pellucid.check.safety import object_safety
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import field_type
from pellucid.core.symbols import Constraint, DataType, Dispatch, PackageType, Packer, Requirement
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.data import header_of
from pellucid.elaborate.declarations.definitions import signature_of
from pellucid.elaborate.errors.classes import OwnSuperclass
from pellucid.elaborate.errors.interfaces import NotAConstraint, NotObjectSafe
from pellucid.elaborate.errors.names import Incomplete, Misplaced
from pellucid.elaborate.expressions.functions import function_type
from pellucid.elaborate.interfaces.selectors import define_record, new_method, selector, with_header
from pellucid.elaborate.judgements import check_type, rule
from pellucid.elaborate.names import require_case, require_distinct, resolve
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import method_type, show
from pellucid.elaborate.state import Typed
from pellucid.syntax import tree


def declare_constraint(job: Job, node: tree.Constraint) -> Constraint:
    attributes = attributes_of(node, "a constraint", "private")
    name, header = node.name, header_of(job, node.name, node.header)
    if [each.type for each in header.parameters] != [v.TYPE]:
        raise Failure(Incomplete(name.span, "a constraint", "exactly one type variable", f"constraint {name.text}(t)"))
    owner = Constraint(name.text, job.namespace.module, name.span, header.type, header.parameters, v.TYPE, "constraint")
    owner.documentation, owner.private, owner.key = node.documentation, "private" in attributes, (name.text,)
    outer, (subject,) = with_header(job, owner)
    scope, fields, sources = outer, list[Variable](), list[tuple[str, str]]()
    require_distinct(each.name for each in node.requirements)
    for written in node.requirements:
        attributes_of(written, "a requirement")
        require_case(written.name, "a requirement", capital=False)
        if written.body:
            raise Failure(Misplaced(written.body.span, "a body", "in a constraint", "only a class can have defaults"))
        fields.append(Variable(written.name.text, signature_of(scope, written).type, span=written.name.span))
        sources.append((owner.name, written.documentation))
        scope = scope.bind(fields[-1], named=False)
    for component in node.components:
        if isinstance(component, tree.Call) and component.function.span.text == name.text:
            raise Failure(OwnSuperclass(component.span, name.text, "component"))
        part = _component(outer, component, subject)
        for each in part.methods:
            assert isinstance(each, Requirement)
            fields.append(Variable(each.name, required_type(each, v.Rigid(subject)), span=each.span))
            sources.append((each.component, each.documentation))
            scope = scope.bind(fields[-1], named=False)
    define_record(scope, owner, name, [subject, *fields])
    job.declare(owner)
    _declare_overloads(outer, owner, subject, sources)
    return owner


def _component(scope: Scope, node: tree.Expr, subject: Variable) -> Constraint:
    type = scope.whnf(check_type(scope, node)[1])
    if not isinstance(type, v.Con) or not isinstance(type.symbol, Constraint):
        raise Failure(NotAConstraint(node.span, node.span.text, _instead(v.data_type(type))))
    if not isinstance(argument := scope.whnf(type.arguments[0]), v.Rigid) or argument.variable is not subject:
        raise Failure(
            Incomplete(node.span, "a component", f"`{subject.name}` as its type", f"{type.symbol.name}({subject.name})")
        )
    return type.symbol


def required_type(requirement: Requirement, subject: v.Value) -> v.Value:
    """The type that a requirement's function must have for one subject."""
    owner = requirement.owner
    return field_type(owner.constructors[0], v.Con(owner, (subject,)), v.ANYTHING, requirement.position)


def _declare_overloads(scope: Scope, owner: Constraint, subject: Variable, sources: list[tuple[str, str]]) -> None:
    job, distinct = scope.job, dict[tuple[str, str], Requirement]()
    for position, (component, documentation) in enumerate(sources, 1):
        requirement, _ = selector(Requirement, scope, owner, [subject], position)
        requirement.component, requirement.documentation = component, documentation
        # Two components may ask for the same function. Each has its slot, but a call needs only one.
        distinct.setdefault((requirement.name, show(scope, requirement.result)), requirement)
    for requirement in distinct.values():
        job.declare(requirement)
    if any(object_safety(scope.reducer, each).problem for each in owner.methods):
        return
    package = PackageType(
        f"some {owner.name}", owner.module, owner.span, v.TYPE, [], v.TYPE, "primitive", constraint=owner
    )
    package.key, package.complete, package.holds_code = owner.key, True, True
    owner.package, owner.packer = package, _packer(scope, owner, subject, package)
    for requirement in distinct.values():
        type, safety = required_type(requirement, v.Con(package)), object_safety(scope.reducer, requirement)
        dispatch = new_method(
            Dispatch, scope, owner, requirement.name, requirement.span, [], type, requirement.position
        )
        dispatch.receiver, dispatch.repacks, dispatch.documentation = (
            safety.receiver,
            safety.repacks,
            requirement.documentation,
        )
        job.declare(dispatch)


def _packer(scope: Scope, owner: Constraint, subject: Variable, package: PackageType) -> Packer:
    parameters = [
        subject,
        Variable("", v.Con(owner, (v.Rigid(subject),)), "instance"),
        Variable("payload", v.Rigid(subject)),
    ]
    for parameter in parameters[1:]:
        scope = scope.bind(parameter)
    type = function_type(scope.job.scope(), parameters, v.Con(package))
    interface = ir.Interface(owner.name, tuple(each.name for each in owner.methods))
    link = ir.Global("pack", owner.module, "pack")
    return Packer(
        "pack", scope.job.namespace.module, owner.span, type, parameters, v.Con(package), link, interface, total=True
    )


def safety_report(scope: Scope, owner: Constraint) -> reports.Safety:
    verdicts = []
    for each in owner.methods:
        assert isinstance(each, Requirement)
        safety = object_safety(scope.reducer, each)
        component = each.component if each.component != owner.name else ""
        verdicts.append(
            reports.Verdict(each.name, method_type(scope, each.result), component, not safety.problem, safety.reason)
        )
    return reports.Safety(owner.name, f"some {owner.name}", tuple(verdicts))


@rule(tree.Some)
def _some(scope: Scope, node: tree.Some, expected: v.Value | None) -> Typed:
    written = node.constraint
    if isinstance(written, tree.Call):
        raise Failure(
            Incomplete(node.span, "`some`", "a constraint's name alone", f"some {written.function.span.text}")
        )
    found = resolve(scope, written)
    owner = found[0].symbol if isinstance(found, list) else None
    if not isinstance(owner, Constraint):
        raise Failure(NotAConstraint(written.span, written.span.text, _instead(owner)))
    scope.job.findings.used.add(owner)
    if owner.package is None:
        raise Failure(NotObjectSafe(node.span, safety_report(scope, owner)))
    return Typed(t.Global(owner.package, node.span), v.TYPE)


def _instead(symbol: object) -> str:
    match symbol:
        case DataType(kind="class", name=name):
            return (
                f"`{name}` is a class: capture its dictionary in a constructor, or list its methods in a `constraint`"
            )
        case DataType(kind="protocol", name=name):
            return f"`{name}` is a protocol: write `Box({name})`"
    return ""
