"""Data at run time: one small class for each constructor.

Numbers, strings, booleans and tuples are Python's own, and `()` is `None`. A constructor with no fields has a single
value, so it is recognised with `is`.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from pellucid.ir import Variant


class Data:
    """The base of every constructor's class. Its own names all start with `__`, so no field can hide one."""

    __slots__: tuple[str, ...] = ()
    __variant__: ClassVar[Variant]
    __drop__: ClassVar[Callable[[object], object] | None] = None

    # Printing and equality are written in terms of this class, so they are imported on use.

    def __repr__(self) -> str:
        from pellucid.python.runtime.printing import as_source

        return as_source(self, 10_000)

    def __eq__(self, other: object) -> bool:
        from pellucid.python.runtime.equality import equal

        return equal(self, other) if isinstance(other, Data) else NotImplemented


def fields(value: Data) -> list[object]:
    return [getattr(value, name) for name in value.__slots__]


def visible_fields(value: Data) -> list[object]:
    """The fields that the program wrote, without captured dictionaries."""
    hidden = value.__variant__.hidden
    return [getattr(value, name) for position, name in enumerate(value.__slots__) if position not in hidden]


def elements(value: object) -> list[object]:
    """The items of one of the prelude's lists."""
    items = []
    if isinstance(value, Data) and value.__variant__.style == "cons":
        cell: Any = value
        cons: Any = type(value)
        while type(cell) is cons:
            items.append(cell.head)
            cell = cell.tail
    return items


def singleton(constructor: type[Data]) -> Data:
    """The one value of a class with no fields. Calling the class gives that value from now on."""
    value = constructor()
    constructor.__new__ = lambda _: value  # type: ignore[assignment, method-assign, return-value]
    return value


def linked(link: Callable[[object, object], object], items: Sequence[object], end: object) -> object:
    """`link(items[0], link(items[1], ... end))`, without the nesting."""
    for item in reversed(items):
        end = link(item, end)
    return end


def numeral(succ: Callable[[object], object], count: int, zero: object) -> object:
    for _ in range(count):
        zero = succ(zero)
    return zero
