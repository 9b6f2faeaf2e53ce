"""Names and calls. A name is a call with no arguments written, since it may still need implicit ones."""

from dataclasses import dataclass, replace

from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import BOXED, known_as
from pellucid.core.readback import InScope
from pellucid.core.symbols import Function, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.declarations.methods import SELF
from pellucid.elaborate.errors.names import Incomplete, UnknownMember
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.method_calls import call_method, methods_of, refuse_private_method
from pellucid.elaborate.expressions.overloads import call_overloaded
from pellucid.elaborate.expressions.records import field_of, when_known
from pellucid.elaborate.interfaces.boxes import erasing_box, open_callable, owning_callable
from pellucid.elaborate.interfaces.protocols import boxed_type
from pellucid.elaborate.judgements import Inferred, infer, rule
from pellucid.elaborate.names import members_of, refuse_private_member, resolve, similar
from pellucid.elaborate.namespace import Origin, Visible
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree

_LONGEST_NAME = 40


def call(scope: Scope, function: tree.Expr, use: Use, expected: v.Value | None) -> Typed:
    if isinstance(function, tree.Name) and function.text == SELF and scope.job.inside.self_type:
        return apply(scope, Typed(scope.job.inside.self_type(scope), v.TYPE), use, expected)
    found = None if _starts_with_self(function) else resolve(scope, function)
    if isinstance(found, list):
        return _call_symbol(scope, found, use, expected)
    if isinstance(found, Variable):
        head = Typed(scope.mention(found, function.span), found.type)
    elif isinstance(function, tree.Field):
        return _call_member(scope, infer(scope, function.target), function, use, expected)
    else:
        head = infer(scope, function)
    return _call_value(scope, head, function.span, use, expected)


def _starts_with_self(node: tree.Expr) -> bool:
    return isinstance(node, tree.Field) and isinstance(node.target, tree.Name) and node.target.text == SELF


def _call_symbol(scope: Scope, found: list[Visible], use: Use, expected: v.Value | None) -> Typed:
    symbol, only = found[0].symbol, use.arguments[0] if len(use.arguments) == 1 else None
    if symbol.known is Known.BOX and only and (boxed := boxed_type(scope, only, use.span)):
        return boxed
    if symbol.known is Known.NEW_CALLABLE and isinstance(only, tree.Lambda):
        return owning_callable(scope, only, use.span, expected)
    return call_overloaded(scope, found, use, expected)


def _call_value(scope: Scope, function: Typed, where: Span, use: Use, expected: v.Value | None) -> Typed:
    if use.arguments and known_as(scope.whnf(function.type)) is Known.BOXED_CALLABLE:
        scope.job.tally.typed.append(function)
        return open_callable(scope, function, use, where, expected)
    return apply(scope, function, use, expected)


@dataclass(slots=True, eq=False)
class _MemberCall(tree.Expr):
    """One whose target has been elaborated."""

    target: Typed
    node: tree.Field
    use: Use


@rule(_MemberCall)
def _member_call(scope: Scope, call: _MemberCall, expected: v.Value | None) -> Typed:
    return _call_member(scope, call.target, call.node, call.use, expected)


def _call_member(scope: Scope, target: Typed, node: tree.Field, use: Use, expected: v.Value | None) -> Typed:
    name, where, type = node.name.text, node.target.span, scope.whnf(target.type)
    if isinstance(type, v.Sort):
        return _call_static(scope, scope.whnf(scope.delay(*target, where)), node, use, expected)
    if isinstance(type, v.Flex) and use.arguments:
        return when_known(scope, type, where, _MemberCall(use.span, target, node, use), None)
    methods = {} if isinstance(type, v.Flex) else methods_of(scope, type)
    if name not in methods:
        refuse_private_method(scope, type, node.name)
        return _call_value(scope, field_of(scope, target, node, list(methods)), node.span, use, expected)
    if not use.arguments and not use.named:
        raise Failure(Incomplete(node.span, f"the method `{name}`", "brackets, to call it", f"{node.span.text}()"))
    # In `x.read()` the brackets are empty because the receiver is the only argument.
    is_empty = len(use.arguments) == 1 and use.arguments[0].span == use.span
    return call_method(
        scope, target, methods[name], where, replace(use, arguments=[] if is_empty else use.arguments), expected
    )


def _call_static(scope: Scope, type: v.Value, node: tree.Field, use: Use, expected: v.Value | None) -> Typed:
    """`Box(Gauge).new(…)`, or any other method reached through a type that has arguments."""
    name, data = node.name.text, v.data_type(type)
    if isinstance(type, v.Con) and data is BOXED and name == "new":
        return erasing_box(scope, type, use)
    members: dict[str, Symbol] = {}
    if data:
        refuse_private_member(scope.job, data, node.name)
        is_own = data.module == scope.job.namespace.module
        members = {each.name: each for each in members_of(data) if is_own or not each.private}
    if name not in members or not isinstance(type, v.Con) or not data:
        raise Failure(
            UnknownMember(node.name.span, name, similar(name, members), node.target.span.text, "constructor or method")
        )
    scope.job.findings.used.add(data)
    if isinstance(members[name], Function):
        given = zip(data.parameters, InScope(scope.reducer).terms(type.arguments, scope.size), strict=True)
        header = [
            (tree.Name(node.span, each.name), Inferred(node.target.span, Typed(term, each.type)))
            for each, term in given
        ]
        use = replace(use, named=[*header, *use.named])
    return _call_symbol(scope, [Visible(members[name], Origin.OWN)], use, expected)


def _called(function: tree.Expr) -> str:
    span = function.span
    return (
        span.text
        if span.end - span.start <= _LONGEST_NAME
        else span.source.text[span.start : span.start + _LONGEST_NAME] + "…"
    )


@rule(tree.Name)
def _name(scope: Scope, node: tree.Name, expected: v.Value | None) -> Typed:
    return call(scope, node, Use(node.text, node.span), expected)


@rule(tree.Field)
def _field(scope: Scope, node: tree.Field, expected: v.Value | None) -> Typed:
    return call(scope, node, Use(node.name.text, node.span), expected)


@rule(tree.Call)
def _call(scope: Scope, node: tree.Call, expected: v.Value | None) -> Typed:
    arguments = node.arguments if node.arguments or node.named else [tree.Tuple(node.span, [])]
    return call(scope, node.function, Use(_called(node.function), node.span, arguments, node.named), expected)
