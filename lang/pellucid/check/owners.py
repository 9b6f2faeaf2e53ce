"""Which types are owned.

A box, an `Array`, a `Dict` and a type with a `drop` method are, and so is whatever stores one. Every other value is
copied freely. A type variable counts as owned only if it is declared `Owned`, so generic code that copies is safe.
"""

from collections.abc import Container

from pellucid.core import values as v
from pellucid.core.evaluation import apply, opened
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Interface
from pellucid.core.variables import Variable


def is_owned(reducer: Reducer, type: v.Value, also: Container[Variable] | None = None) -> bool:
    """With `also`, those variables count as owned and no others do. A family of types is judged by its members."""
    waiting = [type]
    seen: set[v.Value] = set()
    while waiting:
        part = reducer.whnf(waiting.pop())
        if part in seen:
            continue
        seen.add(part)
        if isinstance(part, v.Con) and isinstance(data := part.symbol, DataType) and not isinstance(data, Interface):
            if data.owned:
                return True
            waiting += [each for at, each in enumerate(part.arguments) if at in data.stores]
        elif isinstance(part, v.Tuple) and part.is_type:
            waiting += part.items
        elif isinstance(part, v.Rigid) and (takes_owners(part.variable) if also is None else part.variable in also):
            return True
        elif isinstance(part, v.Lam):
            waiting.append(apply(part, [part.parameter], (v.Rigid(Variable("", v.TYPE)),)))
    return False


def takes_owners(parameter: Variable) -> bool:
    return isinstance(parameter.type, v.Sort) and parameter.type.owned


def classify_owners(group: list[DataType], with_drop: Container[DataType], reducer: Reducer) -> None:
    """Work out which of some types are owned, and which of their parameters accept an owner."""
    for data in group:
        data.owned |= data in with_drop
        # A `drop` method is generic code, which could copy a parameter that is not declared `Owned`.
        if data not in with_drop and data.kind != "primitive":
            data.stores |= {at for at in data.uniform if isinstance(data.parameters[at].type, v.Sort)}
    while any([_give_up_an_assumption(data, reducer) for data in group]):  # noqa: C419
        pass
    for constructor in (each for data in group for each in data.constructors):
        stored = {
            constructor.parameters[own] for own, at in constructor.forced.items() if at in constructor.data.stores
        }
        kept = [each for each in constructor.parameters if not each.erased]
        constructor.variant.owning = tuple(at for at, each in enumerate(kept) if is_owned(reducer, each.type, stored))


def _give_up_an_assumption(data: DataType, reducer: Reducer) -> bool:
    before = data.owned, data.stores
    for constructor in data.constructors:
        data.owned |= any(is_owned(reducer, each.type, ()) for each in constructor.parameters if not each.erased)
        for own, position in constructor.forced.items():
            if not takes_owners(data.parameters[position]) and not _only_stored(reducer, constructor, own, position):
                data.stores -= {position}
    return before != (data.owned, data.stores)


def _only_stored(reducer: Reducer, constructor: Constructor, own: int, position: int) -> bool:
    assert isinstance(constructor.result, v.Con)
    waiting = [each.type for each in constructor.parameters if not each.erased]
    used = [each.type for each in constructor.parameters if each.erased]
    used += [each for at, each in enumerate(constructor.result.arguments) if at != position]
    while waiting:
        part = reducer.resolve(waiting.pop())
        if isinstance(part, v.Tuple):
            waiting += part.items
        elif isinstance(part, v.Con) and isinstance(part.symbol, DataType):
            for at, argument in enumerate(part.arguments):
                (waiting if at in part.symbol.stores else used).append(argument)
        elif not isinstance(part, v.Rigid) or part.spine:
            used.append(part)
    return not any(constructor.parameters[own] in contents(reducer, each).free for each in used)


def at_once(reducer: Reducer, arrow: v.Pi) -> bool:
    """Whether a function type has an owned or a borrowed parameter, and so is not curried."""
    while True:
        if arrow.parameter.mode != "value" or (not arrow.parameter.erased and is_owned(reducer, arrow.domain)):
            return True
        if not arrow.continues or not isinstance(rest := opened(arrow)[1], v.Pi):
            return False
        arrow = rest
