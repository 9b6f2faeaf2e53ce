"""Whether a type's values can be, or hold, functions. Only a function can answer twice differently."""

from itertools import dropwhile
from typing import Literal

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conversion.solving import Blocked, type_of_neutral
from pellucid.core.evaluation import opened
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Function


def holds_code(reducer: Reducer, type: v.Value, *, or_proofs: bool = False) -> Literal["yes", "maybe", "no"]:
    """Whether a value of this type can hold a function: "maybe" if that depends on a type variable.

    With `or_proofs`, an erased field that might have no value counts as one.
    """
    verdict: Literal["maybe", "no"] = "no"
    waiting = [type]
    while waiting:
        reducer.spend()
        part = reducer.whnf(waiting.pop())
        if isinstance(part, v.Con) and isinstance(part.symbol, DataType):
            if part.symbol.holds_code or (or_proofs and part.symbol.holds_proofs):
                return "yes"
            given = zip(part.symbol.parameters, part.arguments, strict=False)
            waiting += [argument for parameter, argument in given if _is_kind(reducer, parameter.type)]
        elif isinstance(part, v.Tuple):
            waiting += part.items
        elif isinstance(part, v.Rigid):
            verdict = "maybe"
        elif not isinstance(part, v.Anything) and not _is_kind(reducer, part):
            return "yes"
    return verdict


def _is_kind(reducer: Reducer, type: v.Value) -> bool:
    """Whether its values are types, or families of them."""
    while isinstance(type := reducer.whnf(type), v.Pi):
        type = opened(type)[1]
    return isinstance(type, v.Sort)


def makes_type(reducer: Reducer, call: v.Value) -> bool:
    """Whether a stuck call plainly gives a type, and not something that has a type inside."""
    if isinstance(call, v.Call):
        return not call.spine and _is_kind(reducer, call.function.result)
    if not isinstance(call, v.Rigid | v.Flex) or not call.spine:
        return False
    if any(isinstance(step, v.Projected) for step in dropwhile(lambda each: isinstance(each, v.Projected), call.spine)):
        return False
    try:
        return _is_kind(reducer, type_of_neutral(reducer, call))
    except Blocked:
        return False


def hides_type(reducer: Reducer, constructor: Constructor) -> bool:
    """Whether a field has a type that the header does not show, and which may therefore be a function's."""
    shown = [constructor.parameters[position] for position in constructor.forced]
    fields = [each.type for each in constructor.parameters if not each.erased]
    return any(
        isinstance(part, t.Project | t.Match)
        or (isinstance(part, t.Free) and part.variable not in shown and _is_kind(reducer, part.variable.type))
        for field in fields
        for part in t.subterms(ReadBack(reducer).term(field))
    )


def mentions_code(reducer: Reducer, type: v.Value) -> bool:
    """Whether a function type is anywhere in the type, if only as an index."""
    for part in t.subterms(ReadBack(reducer).term(type)):
        symbol = part.symbol if isinstance(part, t.Global) else None
        if isinstance(part, t.Pi) or (isinstance(symbol, DataType) and symbol.holds_code):
            return True
        if isinstance(symbol, Function) and not isinstance(reducer.whnf(symbol.result), v.Con):
            return True
    return False


def is_inhabited(reducer: Reducer, type: v.Value) -> bool:
    """Whether the type plainly has a value, so that an erased one need not be found."""
    type = reducer.whnf(type)
    while isinstance(type, v.Pi):
        type = reducer.whnf(opened(type)[1])
    if data := v.data_type(type):
        simple = [
            each for each in data.constructors if len(each.forced) == len(each.parameters) == len(data.parameters)
        ]
        return data.kind == "primitive" or bool(simple)
    return isinstance(type, v.Sort | v.Anything)


def hides_proof(reducer: Reducer, constructor: Constructor) -> bool:
    """Whether its values can hold an erased field, of their own or in a part, that might have no value."""
    own = [each for at, each in enumerate(constructor.parameters) if at not in constructor.forced]
    parts = [part for each in own for part in t.subterms(ReadBack(reducer).term(each.type))]
    named = [part.symbol for part in parts if isinstance(part, t.Global)]
    return any(each.erased and not is_inhabited(reducer, each.type) for each in own) or any(
        isinstance(each, DataType) and each.holds_proofs for each in named
    )
