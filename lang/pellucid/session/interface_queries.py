"""Questions about constraints and protocols."""

from pellucid import reports
from pellucid.core import values as v
from pellucid.core.symbols import Constraint, Protocol
from pellucid.diagnostics import Failure
from pellucid.elaborate.conformance import conformance, resolving_call
from pellucid.elaborate.constraints import safety_report
from pellucid.elaborate.errors.names import Incomplete
from pellucid.elaborate.protocols import box_report, calling_method, protocol_with_arguments
from pellucid.elaborate.scope import Scope
from pellucid.session.errors import WrongSubject
from pellucid.session.queries import asking, open_type, symbols_named
from pellucid.session.session import Session
from pellucid.source import Span
from pellucid.syntax import tree


def _interface(scope: Scope, node: tree.Expr) -> Constraint | Protocol:
    named = node.constraint if isinstance(node, tree.Some) else node.function if isinstance(node, tree.Call) else node
    symbols = symbols_named(scope, named)
    if not symbols or not isinstance(symbols[0], Constraint | Protocol):
        raise Failure(
            WrongSubject(node.span, node.span.text, "a constraint or a protocol", "for a class, use `%search`")
        )
    return symbols[0]


def conforms(session: Session, span: Span) -> reports.Conformance:
    """The span holds a type, a colon and an interface."""
    colon = span.text.rfind(":")
    if colon < 0:
        raise Failure(Incomplete(span, "this", "a type and an interface, with a colon between", "Circle : Drawable"))
    with asking(session, Span(span.source, span.start, span.start + colon)) as (scope, subject):
        type = open_type(scope, subject)
    with asking(session, Span(span.source, span.start + colon + 1, span.end)) as (scope, node):
        owner = _interface(scope, node)
        if isinstance(owner, Constraint):
            return conformance(scope, v.Con(owner, (type,)), span, resolving_call).report
        protocol = scope.evaluate(protocol_with_arguments(scope, owner, node))
        assert isinstance(protocol, v.Con)
        return conformance(scope, v.Con(owner, (*protocol.arguments, type)), span, calling_method).report


def safety(session: Session, span: Span) -> reports.Safety:
    with asking(session, span) as (scope, node):
        owner = _interface(scope, node)
        return safety_report(scope, owner) if isinstance(owner, Constraint) else box_report(scope, owner)
