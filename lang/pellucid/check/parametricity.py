"""Sizes that follow from a total function's signature alone.

Code that is generic in `a` cannot make an `a`. So each item of `reverse(children)` is an item of `children`, and so is
each that `fold_right(children, …)` passes to its function.
"""

from collections.abc import Mapping, Sequence

from pellucid.check.sizes import Built, Filled, Part, Size, any_of, one_of
from pellucid.core import values as v
from pellucid.core.evaluation import opened
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Function
from pellucid.core.variables import Variable


class GenericCall:
    """A call of a total function, with the size of each of its arguments."""

    def __init__(self, callee: Function, arguments: Sequence[Size]) -> None:
        self.callee = callee
        self.bounds = {
            each: self._bound(each, arguments)
            for each in callee.parameters
            if isinstance(each.type, v.Sort) and any(arguments)
        }

    def _bound(self, generic: Variable, arguments: Sequence[Size]) -> Size:
        given = zip(self.callee.parameters, arguments, strict=False)
        bound = any_of([each for parameter, size in given for each in _supplied(generic, parameter.type, size)])
        # A function in the result could be given further values later.
        return bound if bound and _only_holds(self.callee.result, generic) else None

    def result(self) -> Size:
        return one_of(_shape(self.callee.result, self.bounds))

    def passed_to(self, position: int) -> list[Size]:
        """The arguments that a parameter may be called with."""
        if position >= len(self.callee.parameters) or not any(self.bounds.values()):
            return []
        return [one_of(_shape(each, self.bounds)) for each in _split(self.callee.parameters[position].type)[0]]


def child(size: Size, constructor: Constructor | None, position: int) -> Size:
    """The size of a field."""
    if isinstance(size, Built):
        return size.arguments.get(position) if size.constructor is constructor else None
    if isinstance(size, Filled) and constructor and constructor.data is size.data:
        bounds = {constructor.parameters[own]: size.items.get(at) for own, at in constructor.forced.items()}
        return one_of(_shape(constructor.parameters[position].type, bounds))
    return size.child(constructor, position) if isinstance(size, Part) else None


def _shape(type: v.Value, bounds: Mapping[Variable, Size]) -> Size:
    """What is known of any value of the type, given that of the values of its variables."""
    type = Reducer().whnf(type)
    if isinstance(type, v.Rigid) and not type.spine:
        return bounds.get(type.variable)
    if isinstance(type, v.Tuple):
        parts = dict(enumerate([_shape(each, bounds) for each in type.items]))
        return Built(None, parts) if any(parts.values()) else None
    if isinstance(type, v.Con) and isinstance(type.symbol, DataType):
        items = {at: _shape(each, bounds) for at, each in enumerate(type.arguments) if _stores(type.symbol, at)}
        return Filled(type.symbol, items) if any(items.values()) else None
    return None


def _supplied(generic: Variable, type: v.Value, size: Size) -> list[Size]:
    """The values of type `generic` that can be had from one of this type and size. `None` stands for any at all."""
    reducer = Reducer()
    if generic not in contents(reducer, type).free:
        return []
    type = reducer.whnf(type)
    if isinstance(type, v.Rigid) and type.variable is generic:
        return [size]
    if isinstance(type, v.Tuple):
        return [each for at, item in enumerate(type.items) for each in _supplied(generic, item, child(size, None, at))]
    if isinstance(type, v.Con) and isinstance(type.symbol, DataType):
        inside = [(argument, each) for at, argument in enumerate(type.arguments) for each in _items(type, at, size)]
        hidden = [each for at, each in enumerate(type.arguments) if not _stores(type.symbol, at)]
        if all(generic not in contents(reducer, each).free for each in hidden):
            return [each for argument, item in inside for each in _supplied(generic, argument, item)]
    if isinstance(type, v.Pi):
        domains, result = _split(type)
        if generic not in contents(reducer, result).free and all(_only_holds(each, generic) for each in domains):
            return []
    return [None]


def _items(type: v.Con, position: int, size: Size) -> list[Size]:
    """What a value holds of the type at a position of its header."""
    if isinstance(size, Built) and (built := size.constructor):
        generics = [built.parameters[own] for own, at in built.forced.items() if at == position]
        fields = [(built.parameters[at].type, each) for at, each in size.arguments.items()]
        return [each for generic in generics for field in fields for each in _supplied(generic, *field)]
    if isinstance(size, Filled) and size.data is type.symbol:
        return [size.items.get(position)]
    return [size.somewhere(strict=True) if isinstance(size, Part) else None]


def _stores(data: DataType, position: int) -> bool:
    """Whether the type only keeps such values in fields. An index could reveal their type, and a function make more."""
    return position in data.stores and position in data.positive_in and not data.holds_code


def _only_holds(type: v.Value, generic: Variable) -> bool:
    """Whether `generic` occurs in the type only as that of stored values."""
    reducer = Reducer()
    type = reducer.whnf(type)
    if isinstance(type, v.Tuple):
        return all(_only_holds(each, generic) for each in type.items)
    if isinstance(type, v.Con) and isinstance(data := type.symbol, DataType):
        return all(
            _only_holds(each, generic) if _stores(data, at) else generic not in contents(reducer, each).free
            for at, each in enumerate(type.arguments)
        )
    return (isinstance(type, v.Rigid) and not type.spine) or generic not in contents(reducer, type).free


def _split(type: v.Value) -> tuple[list[v.Value], v.Value]:
    """The types of a function's parameters, and of its result."""
    domains: list[v.Value] = []
    while isinstance(type := Reducer().whnf(type), v.Pi):
        domains.append(type.domain)
        type = opened(type)[1]
    return domains, type
