"""Protocols, as bounds and behind `Box(P)`.

A protocol is the type of a method table: a record of the implementing type's descriptor and then its methods. The
bound `{t : P}` passes such a table beside the value, and `Box(P)` points to one.
"""

from dataclasses import dataclass

from pellucid import reports
from pellucid.check.safety import box_problem
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.primitives import BOXED
from pellucid.core.evaluation import field_type
from pellucid.core.symbols import Dispatch, Method, Protocol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import solver
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.data import header_of
from pellucid.elaborate.declarations.definitions import signature_of
from pellucid.elaborate.declarations.methods import SELF, has_receiver, with_receiver
from pellucid.elaborate.errors.interfaces import NotBoxable, NotConforming
from pellucid.elaborate.errors.names import Incomplete, Misplaced
from pellucid.elaborate.errors.owners import BadDrop
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.functions import Bounded, owned_sort, protocol_named
from pellucid.elaborate.expressions.method_calls import Found, call_method, methods_of
from pellucid.elaborate.interfaces.conformance import Unmet, conformance
from pellucid.elaborate.interfaces.selectors import define_record, new_method, selector, with_header
from pellucid.elaborate.judgements import Mention, coerce, infer, rule
from pellucid.elaborate.names import require_case, require_distinct
from pellucid.elaborate.problems import finish
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import method_type, show, signature
from pellucid.elaborate.state import Check, Typed
from pellucid.source import Span
from pellucid.syntax import tree


def declare_protocol(job: Job, node: tree.Protocol) -> Protocol:
    attributes, name = attributes_of(node, "a protocol", "private"), node.name
    implementer = tree.Parameter(name.span, None, owned_sort(name.span))
    header = header_of(job, name, [*node.header, implementer])
    owner = Protocol(name.text, job.namespace.module, name.span, header.type, header.parameters, v.TYPE, "protocol")
    owner.parameters[-1].name, owner.stores = SELF, header.taking_owners
    owner.documentation, owner.private, owner.key = node.documentation, "private" in attributes, (name.text,)
    job.declare(owner)
    return owner


def define_protocol(job: Job, owner: Protocol, node: tree.Protocol) -> None:
    require_distinct(each.name for each in node.methods)
    outer, header = with_header(job, owner)
    fields = [Variable("descriptor", v.UNIT, span=node.name.span)]
    scope = outer.bind(fields[0], named=False)
    owner.being_defined = True
    for written in node.methods:
        _require_plain(written)
        fields.append(
            Variable(written.name.text, signature_of(scope, with_receiver(written)).type, span=written.name.span)
        )
        scope = scope.bind(fields[-1], named=False)
    define_record(scope, owner, node.name, header + fields)
    owner.being_defined = False
    erased = v.Con(BOXED, (v.Con(owner, tuple(map(v.Rigid, header[:-1]))),))
    for position, written in enumerate(node.methods, len(header) + 1):
        selector(Method, outer, owner, header, position)[0].documentation = written.documentation
        type = field_type(
            owner.constructors[0], v.Con(owner, (*map(v.Rigid, header[:-1]), erased)), v.ANYTHING, position
        )
        owner.boxed.append(
            new_method(Dispatch, outer, owner, written.name.text, written.name.span, header[:-1], type, position)
        )
        owner.boxed[-1].documentation = written.documentation


def _require_plain(node: tree.Def) -> None:
    name = node.name
    attributes_of(node, "a protocol's method")
    require_case(name, "a method", capital=False)
    if name.text == "drop":
        raise Failure(
            BadDrop(name.span, "a protocol cannot require `drop`", "remove it: every box drops its payload anyway")
        )
    if node.body:
        raise Failure(Misplaced(node.body.span, "a body", "in a protocol", "each conforming type has its own"))
    if not has_receiver(node):
        raise Failure(Incomplete(name.span, "a protocol's method", "a receiver", f"def {name.text}(&self, …) : …"))


def protocol_with_arguments(scope: Scope, owner: Protocol, node: tree.Expr) -> t.Term:
    """`P` or `P(a)`, still without the implementing type."""
    arguments = node.arguments if isinstance(node, tree.Call) else []
    names = [each.name for each in owner.parameters[:-1] if each.plicity == "explicit"]
    if len(arguments) != len(names):
        example = owner.name + (f"({', '.join(names)})" if names else "")
        raise Failure(Incomplete(node.span, f"`{owner.name}`", "exactly its own arguments", example))
    scope.job.findings.used.add(owner)
    return apply(scope, Typed(t.Global(owner, node.span), owner.type), Use(owner.name, node.span, arguments), None).term


@rule(Bounded)
def _bounded(scope: Scope, node: Bounded, expected: v.Value | None) -> Typed:
    protocol = protocol_with_arguments(scope, node.owner, node.protocol)
    return Typed(t.App(protocol, node.owner.parameters[-1:], [infer(scope, node.subject).term], node.span), v.TYPE)


def boxed_type(scope: Scope, node: tree.Expr, span: Span) -> Typed | None:
    """`Box(node)`, if the node names a protocol."""
    owner = protocol_named(scope, node)
    if owner is None:
        return None
    boxable = Boxable(scope, span, owner)
    # A protocol may mention its own box, and so be a bound and no more.
    if owner.complete and owner not in scope.job.declared.symbols:
        boxable.run()
    elif not owner.being_defined:
        scope.job.tally.last_checks.insert(0, boxable)
    return Typed(t.App(t.Global(BOXED), BOXED.parameters, [protocol_with_arguments(scope, owner, node)], span), v.TYPE)


@dataclass(eq=False)
class Boxable(Check):
    protocol: Protocol

    def __str__(self) -> str:
        return f"{self.protocol.name} can be boxed"

    def run(self) -> None:
        report = box_report(self.scope, self.protocol)
        if not all(verdict.safe for verdict in report.verdicts):
            raise Failure(NotBoxable(self.span, report))


def box_report(scope: Scope, owner: Protocol) -> reports.Safety:
    verdicts = []
    for each in owner.methods:
        problem = box_problem(scope.reducer, each)
        reason = problem or "it reaches the payload through its receiver alone"
        verdicts.append(reports.Verdict(each.name, method_type(scope, each.result), "", not problem, reason))
    return reports.Safety(owner.name, f"Box({owner.name})", tuple(verdicts))


def calling_method(scope: Scope, required: Method, parameters: list[Variable], result: v.Value, span: Span) -> t.Term:
    """The call of the type's own method, if that matches exactly."""
    receiver, *others = [each for each in parameters if each.plicity == "explicit"]
    type, name = scope.whnf(receiver.type), required.name
    if v.data_type(type) is BOXED or isinstance(type, v.Rigid):
        inside = scope.whnf(type.arguments[0]) if isinstance(type, v.Con) else None
        if not inside or v.data_type(inside) is not required.owner:
            raise Unmet(
                f"all that is known of `{show(scope, type)}` is its own protocol, and no table converts to another"
            )
    found = methods_of(scope, type).get(name)
    if found is None:
        raise Unmet(f"`{show(scope, type)}` has no method `{name}`")
    different = f"its method is `{signature(scope.job.namespace, found.symbol)}`"
    own = found.parameters[0 if found.hidden or isinstance(found.symbol, Method) else _header(type, found, scope) :]
    if [(each.plicity, each.mode, each.erased) for each in own] != [
        (each.plicity, each.mode, each.erased) for each in parameters
    ]:
        raise Unmet(f"{different}, and receivers and parameters must match exactly")
    try:
        use = Use(name, span, [Mention(span, each) for each in others])
        call = coerce(
            scope, call_method(scope, infer(scope, Mention(span, receiver)), found, span, use, None), result, span
        )
        finish(scope.job)
    except Failure:
        raise Unmet(f"{different}, and the types must match exactly") from None
    scope.job.tally.typed.append(Typed(call, result))
    return call


def _header(type: v.Value, method: Found, scope: Scope) -> int:
    """How many of a method's parameters come from the header of its type."""
    for _ in range(method.boxes):
        assert isinstance(type, v.Con)
        type = scope.whnf(type.arguments[0])
    data = v.data_type(type)
    assert data
    return len(data.parameters) + len(data.bounds)


@solver("protocol")
def _table(scope: Scope, goal: v.Con, span: Span) -> t.Term:
    attempt = conformance(scope, goal, span, calling_method)
    if attempt.evidence:
        return attempt.evidence
    subject, report = scope.whnf(goal.arguments[-1]), attempt.report
    data = v.data_type(subject)
    fix = f"`{report.type}` cannot be given methods; wrap it in a record that has them"
    if data and not data.module and data.kind != "primitive":
        fix = f"a type's methods stand inside its own declaration: add or correct them in `{data.name}`"
    if isinstance(subject, v.Rigid):
        fix = f"ask the caller for it: declare `{{{report.type} : {report.interface}}}`"
    raise Failure(NotConforming(span, report, fix))
