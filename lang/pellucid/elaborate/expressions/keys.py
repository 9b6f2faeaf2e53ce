"""What can be the key of a `Dict`."""

from pellucid.core import values as v
from pellucid.core.builtin.primitives import BOOL, CHAR, INT, STRING
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.owners import BadKey
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.source import Span

_KEYS = (INT.symbol, STRING.symbol, CHAR.symbol, BOOL.symbol)


def require_key(scope: Scope, key: v.Value, span: Span, *, generic: bool) -> None:
    """Generic code may use a dictionary with keys of any type, because none can be made with the wrong ones."""

    def check() -> None:
        waiting = [key]
        while waiting:
            part = scope.whnf(waiting.pop())
            if isinstance(part, v.Tuple):
                waiting += part.items
            elif isinstance(part, v.Rigid) and (generic or not part.variable.place.positional):
                continue
            elif v.data_type(part) not in _KEYS and part is not v.ANYTHING:
                raise Failure(BadKey(span, show(scope, key)))

    scope.job.tally.last_checks.insert(0, check)
