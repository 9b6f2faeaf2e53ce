"""`x.name(…)`: a type's own method, one forwarded by a box, one behind `Box(P)`, or one that a bound promises."""

from dataclasses import replace
from itertools import count
from typing import NamedTuple

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import BOXED, known_as
from pellucid.core.evaluation import instantiate
from pellucid.core.readback import InScope
from pellucid.core.symbols import Function, Method, Protocol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.search import givens_of, matches
from pellucid.elaborate.errors.owners import BadDrop
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.borrows import Receiver
from pellucid.elaborate.names import mention, refuse_private_member
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.source import Span
from pellucid.syntax import tree


class Found(NamedTuple):
    """A method inside so many concrete `boxes`, with the hidden arguments that the receiver's type supplies."""

    symbol: Function
    hidden: list[t.Term]
    boxes: int

    @property
    def parameters(self) -> list[Variable]:
        return self.symbol.signature if isinstance(self.symbol, Method) else self.symbol.parameters[len(self.hidden) :]

    @property
    def receiver(self) -> Variable | None:
        first = next((each for each in self.parameters if each.plicity == "explicit"), None)
        return first if first and first.name == "self" else None


def methods_of(scope: Scope, type: v.Value) -> dict[str, Found]:
    """An outer box's own methods hide its payload's."""
    found: dict[str, Found] = {}
    for boxes in count():
        type = scope.whnf(type)
        found = {each.symbol.name: each for each in _own_methods(scope, type, boxes) if each.receiver} | found
        if known_as(type) is not Known.BOX or not isinstance(type, v.Con):
            return found
        type = type.arguments[0]
    return found


def refuse_private_method(scope: Scope, type: v.Value, name: tree.Name) -> None:
    """For a name that is no visible method or field of the type: it may be one that another module keeps private."""
    while isinstance(type := scope.whnf(type), v.Con) and (data := v.data_type(type)):
        if data.record and any(each.name == name.text for each in data.record.parameters[len(data.parameters) :]):
            return
        refuse_private_member(scope.job, data, name)
        if data.known is not Known.BOX:
            return
        type = type.arguments[0]


def _own_methods(scope: Scope, type: v.Value, boxes: int) -> list[Found]:
    reader, module = InScope(scope.reducer), scope.job.namespace.module
    if isinstance(type, v.Con) and type.symbol is BOXED:
        protocol = scope.whnf(type.arguments[0])
        assert isinstance(protocol, v.Con) and isinstance(protocol.symbol, Protocol)
        return [Found(each, reader.terms(protocol.arguments, scope.size), boxes) for each in protocol.symbol.boxed]
    if isinstance(type, v.Con) and (data := v.data_type(type)):
        own = [each for each in data.own_methods.values() if not each.private or each.module == module]
        return [Found(each, [], boxes) for each in own]
    return [
        Found(method, [*reader.terms(given.type.arguments, scope.size), given.term], boxes)
        for given in reversed(givens_of(scope))
        if isinstance(given.type.symbol, Protocol) and matches(scope, given.type.arguments[-1], type)
        for method in given.type.symbol.methods
    ]


def call_method(scope: Scope, target: Typed, found: Found, where: Span, use: Use, expected: v.Value | None) -> Typed:
    """`where` is the span of the receiver."""
    assert found.receiver
    if found.symbol.name == "drop":
        fix = "write `drop(x)`, which also ends the variable, so that it is not dropped again"
        raise Failure(BadDrop(use.span, "`drop` cannot be called as a method", fix))
    for _ in range(found.boxes):
        box = scope.whnf(target.type)
        assert isinstance(box, v.Con)
        if found.receiver.mode == "value":
            target = call_method(scope, target, methods_of(scope, box)["into_inner"], where, Use(use.name, where), None)
        else:
            target = Typed(effects.Inside(where, target.term, "contents"), box.arguments[0])
        scope.job.tally.typed.append(target)
    term, type = mention(scope.job, found.symbol, use.span)
    scope.job.findings.used.update(filter(None, [v.data_type(scope.whnf(target.type))]))
    type = instantiate(type, [scope.evaluate(each) for each in found.hidden])
    function = Typed(t.applied(term, found.symbol.parameters, found.hidden, use.span), type)
    return apply(scope, function, replace(use, arguments=[Receiver(where, target), *use.arguments]), expected)
