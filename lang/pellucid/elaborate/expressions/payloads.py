"""Reaching through a concrete box to its payload. `Box(P)` is another type, and stays shut."""

from pellucid.core import effects
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import known_as
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.source import Span


def payload_type(scope: Scope, type: v.Value) -> v.Value | None:
    type = scope.whnf(type)
    return type.arguments[0] if isinstance(type, v.Con) and known_as(type) is Known.BOX else None


def through_boxes(scope: Scope, typed: Typed, span: Span, leaving: int = 0) -> Typed:
    """The place of the payload, inside all the boxes around it but the innermost `leaving`."""
    for _ in range(boxes_around(scope, typed.type) - leaving):
        payload = payload_type(scope, typed.type)
        assert payload
        typed = Typed(effects.Inside(span, typed.term, "contents"), payload)
        scope.job.tally.typed.append(typed)
    return typed


def boxes_around(scope: Scope, type: v.Value) -> int:
    count = 0
    while payload := payload_type(scope, type):
        count, type = count + 1, payload
    return count


def innermost(scope: Scope, type: v.Value) -> v.Value:
    while payload := payload_type(scope, type):
        type = payload
    return scope.whnf(type)
