"""Whether a type's values can be, or hold, functions. Only a function can fail to end, or answer twice differently."""

from typing import Literal

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import DataType, Function


def holds_code(reducer: Reducer, type: v.Value) -> Literal["yes", "maybe", "no"]:
    """Whether a value of this type can hold a function: "maybe" if that depends on a type variable."""
    verdict: Literal["maybe", "no"] = "no"
    waiting = [type]
    while waiting:
        reducer.spend()
        part = reducer.head(waiting.pop())
        if isinstance(part, v.Con) and isinstance(part.symbol, DataType) and not part.symbol.holds_code:
            given = zip(part.symbol.parameters, part.arguments, strict=False)
            waiting += [argument for parameter, argument in given if isinstance(parameter.type, v.Sort | v.Pi)]
        elif isinstance(part, v.Tuple):
            waiting += part.items
        elif isinstance(part, v.Rigid):
            verdict = "maybe"
        elif not isinstance(part, v.Sort | v.Anything):
            return "yes"
    return verdict


def mentions_code(reducer: Reducer, type: v.Value) -> bool:
    """Whether a function type is anywhere in the type, if only as an index."""
    for part in t.subterms(ReadBack(reducer).term(type)):
        symbol = part.symbol if isinstance(part, t.Global) else None
        if isinstance(part, t.Pi) or (isinstance(symbol, DataType) and symbol.holds_code):
            return True
        if isinstance(symbol, Function) and not isinstance(reducer.head(symbol.result), v.Con):
            return True
    return False
