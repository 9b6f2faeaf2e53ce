"""What can be the key of a `Dict`."""

from dataclasses import dataclass

from pellucid.core import values as v
from pellucid.core.builtin.primitives import BOOL, CHAR, INT, STRING
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.owners import BadKey
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Check
from pellucid.source import Span

_KEYS = (INT.symbol, STRING.symbol, CHAR.symbol, BOOL.symbol)


@dataclass(eq=False)
class IsKey(Check):
    """Generic code may use a dictionary with keys of any type, because none can be made with the wrong ones."""

    key: v.Value
    generic: bool

    def __str__(self) -> str:
        return f"{show(self.scope, self.key)} can be a key"

    def run(self) -> None:
        waiting = [self.key]
        while waiting:
            part = self.scope.whnf(waiting.pop())
            if isinstance(part, v.Tuple):
                waiting += part.items
            elif isinstance(part, v.Rigid) and (self.generic or not part.variable.place.positional):
                continue
            elif v.data_type(part) not in _KEYS and part is not v.ANYTHING:
                raise Failure(BadKey(self.span, show(self.scope, self.key)))


def require_key(scope: Scope, key: v.Value, span: Span, *, generic: bool) -> None:
    scope.job.tally.last_checks.insert(0, IsKey(scope, span, key, generic))
