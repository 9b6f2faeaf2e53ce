"""From the calls that had to be equal to the variables whose functions those calls could run."""

from collections.abc import Iterable
from functools import cache

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.functional import holds_code, makes_type, mentions_code
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Function
from pellucid.core.variables import Variable


def variables_relied_on(calls: Iterable[v.Value]) -> list[Variable]:
    """A call may run its own function, and whatever its arguments hold."""
    reducer = Reducer()
    reader = _EachPartOnce(reducer)

    @cache
    def can_call_argument(function: Function) -> bool:
        # Code that is generic in a type cannot call a value of it, unless some other type says how.
        return any(mentions_code(reducer, each) for each in [function.result, *[p.type for p in function.parameters]])

    for call in map(reducer.resolve, calls):
        if isinstance(call, v.Call) and not call.spine and not can_call_argument(call.function):
            continue
        # No running code can look at a type, so none can tell two answers apart.
        if not isinstance(call, v.Con) and not makes_type(reducer, call):
            reader.term(call)
    return [each for each in reader.free if holds_code(reducer, each.type) != "no"]


class _EachPartOnce(ReadBack):
    """The calls lie inside one another, and only their variables are wanted."""

    keeps_skolems = True

    def __init__(self, reducer: Reducer) -> None:
        super().__init__(reducer)
        self.seen: set[v.Value] = set()

    def term(self, value: v.Value, level: int = 0) -> t.Term:
        if value in self.seen:
            return t.UNIT
        self.seen.add(value)
        # The elaborator has paid for every one of these values already.
        self.reducer.spend(-1)
        return super().term(value, level)
