"""Names and calls. A name is a call with no arguments written, since it may still need implicit ones."""

from pellucid.core import values as v
from pellucid.core.variables import Variable
from pellucid.elaborate.application import Use, apply
from pellucid.elaborate.judgements import infer, rule
from pellucid.elaborate.names import resolve
from pellucid.elaborate.overloads import call_overloaded
from pellucid.elaborate.records import field_of
from pellucid.elaborate.scope import Scope, Typed
from pellucid.syntax import tree

_LONGEST_NAME = 40


def call(scope: Scope, function: tree.Expr, use: Use, expected: v.Value | None) -> Typed:
    found = resolve(scope, function)
    if isinstance(found, list):
        return call_overloaded(scope, found, use, expected)
    if isinstance(found, Variable):
        head = Typed(scope.mention(found, function.span), found.type)
    elif isinstance(function, tree.Field):
        head = field_of(scope, infer(scope, function.target), function)
    else:
        head = infer(scope, function)
    return apply(scope, head, use, expected)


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
