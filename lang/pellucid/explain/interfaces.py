"""Questions about constraints and protocols."""

from pellucid import reports
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.symbols import Constraint, Protocol
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import Incomplete
from pellucid.elaborate.interfaces.conformance import conformance, resolving_call
from pellucid.elaborate.interfaces.constraints import safety_report
from pellucid.elaborate.interfaces.protocols import box_report, calling_method, protocol_with_arguments
from pellucid.elaborate.scope import Scope
from pellucid.explain.asking import asking, open_type, split_at, symbols_named
from pellucid.session.errors import WrongSubject
from pellucid.session.session import Session
from pellucid.source import Span
from pellucid.syntax import tree


def interface_named(scope: Scope, node: tree.Expr) -> tuple[Constraint | Protocol, tree.Expr]:
    """The interface, and the part of the text that names it: `some C` and `Box(P)` stand for `C` and `P`."""
    if isinstance(node, tree.Some):
        node = node.constraint
    elif isinstance(node, tree.Call) and len(node.arguments) == 1 and _is_box(scope, node.function):
        node = node.arguments[0]
    symbols = symbols_named(scope, node.function if isinstance(node, tree.Call) else node)
    if not symbols or not isinstance(symbols[0], Constraint | Protocol):
        fix = "for a class, use `%search`, or list its methods in a `constraint`"
        raise Failure(WrongSubject(node.span, node.span.text, "a constraint or a protocol", fix))
    return symbols[0], node


def _is_box(scope: Scope, node: tree.Expr) -> bool:
    return any(each.known is Known.BOX for each in symbols_named(scope, node)[:1])


def conformance_to(session: Session, type: v.Value, span: Span) -> tuple[Constraint | Protocol, reports.Conformance]:
    """The interface that the span names, and how the type meets it."""
    with asking(session, span) as (scope, written):
        owner, node = interface_named(scope, written)
        if isinstance(owner, Constraint):
            return owner, conformance(scope, v.Con(owner, (type,)), node.span, resolving_call).report
        protocol = scope.evaluate(protocol_with_arguments(scope, owner, node))
        assert isinstance(protocol, v.Con)
        return owner, conformance(scope, v.Con(owner, (*protocol.arguments, type)), node.span, calling_method).report


def conforms(session: Session, span: Span) -> reports.Conformance:
    """The span holds a type, a colon and an interface."""
    *before, interface = split_at(span, ":")
    if not before:
        raise Failure(Incomplete(span, "this", "a type and an interface, with a colon between", "Circle : Drawable"))
    with asking(session, span._replace(end=before[-1].end)) as (scope, subject):
        type = open_type(scope, subject)
    return conformance_to(session, type, interface)[1]


def safety(session: Session, span: Span) -> reports.Safety:
    with asking(session, span) as (scope, node):
        owner, _ = interface_named(scope, node)
        return safety_report(scope, owner) if isinstance(owner, Constraint) else box_report(scope, owner)
