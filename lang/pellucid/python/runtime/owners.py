"""Owned values at run time. An `Array` is a Python list, and a `Dict` a dict.

The compiler decides when each owner is dropped, and calls `Heap.drop` there. A variable that has been moved from holds
`None`, for which dropping does nothing; so a value that only some paths move needs no flag beside it.
"""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from pellucid.diagnostics import Failure
from pellucid.python.runtime import faults
from pellucid.python.runtime.data import Data, elements, fields, linked
from pellucid.python.runtime.printing import Printable, Verbatim, as_source
from pellucid.syntax.characters import Char

_PLAIN = {int: "Int", float: "Float", str: "String", Char: "Char", bool: "Bool", type(None): "Unit"}


class Ref:
    """A place that can be changed: what `&mut` passes, and where a top-level `mut` variable or owner lives."""

    __slots__ = ("contents",)

    def __init__(self, contents: object) -> None:
        self.contents = contents


class Box(Printable):
    """A box serves as the `Ref` to its own payload. Its `table` is `None` unless it has erased the payload's type."""

    __slots__ = ("contents", "table")

    def __init__(self, table: Any, contents: object) -> None:
        self.table = table
        self.contents = contents

    def printed_parts(self) -> Iterable[object]:
        return [Verbatim(f"<{type_name(self)}>")]

    def compared_parts(self) -> list[object]:
        return [id(self.table), self.contents]


class BoxedCallable(Printable):
    """`function` has been given the values in `contents`, which the callable owns."""

    __slots__ = ("contents", "function")

    def __init__(self, function: Any, contents: tuple[object, ...] | None) -> None:
        for captured in contents or ():
            function = function(captured)
        self.function = function
        self.contents = contents or ()

    def printed_parts(self) -> Iterable[object]:
        return [Verbatim("<BoxedCallable>")]

    def compared_parts(self) -> list[object]:
        return [id(self)]


def type_name(value: object) -> str:
    """As much of a value's type as the value itself shows."""
    boxes = 0
    while isinstance(value, Box) and value.table is None:
        value, boxes = value.contents, boxes + 1
    if isinstance(value, Box):
        name = f"Box({fields(value.table)[0].interface})"  # type: ignore[attr-defined]
    elif isinstance(value, Data):
        name = value.__variant__.type_name
    else:
        name = (_PLAIN | {list: "Array", dict: "Dict", BoxedCallable: "BoxedCallable"}).get(type(value), "…")
    return "Box(" * boxes + name + ")" * boxes


class Heap:
    """One program's boxes: how many there are, and how many more may be made."""

    def __init__(self) -> None:
        self.boxes = 0
        self.allowance: int | None = None
        self.worklist: Callable[[Iterable[object]], list[Any]] = list

    def may_allocate(self) -> bool:
        if self.allowance is None:
            return True
        self.allowance -= 1
        return self.allowance >= 0

    def allocate(self, table: object, contents: object) -> Box:
        self.boxes += 1
        return Box(table, contents)

    def allocate_callable(self, function: object, captured: tuple[object, ...] | None) -> BoxedCallable:
        self.boxes += 1
        return BoxedCallable(function, captured)

    def unbox(self, box: Box) -> object:
        self.boxes -= 1
        return box.contents

    def live(self) -> int:
        return self.boxes

    def fail_after(self, count: int) -> None:
        self.allowance = count

    def restore(self) -> None:
        self.allowance = None

    def drop(self, *owners: object) -> None:
        """Drop each in turn, and what it holds. If a `drop` method fails, the rest are still dropped."""
        pending = self.worklist(owners[::-1])
        failure = None
        while pending:
            value = pending.pop()
            if value is None:
                continue
            kind = type(value)
            if kind is Box or kind is BoxedCallable:
                self.boxes -= 1
                pending.append(value.contents)
            elif kind is list or kind is tuple or kind is dict:
                pending += [
                    each for each in reversed(value.values() if kind is dict else value) if type(each) not in _PLAIN
                ]
            elif isinstance(value, Data):
                if kind.__drop__:
                    cell = Ref(value)
                    try:
                        kind.__drop__(cell)
                    except BaseException as error:
                        failure = failure or error
                    value = cell.contents
                for at in value.__variant__.owning[::-1]:
                    pending.append(getattr(value, value.__slots__[at]))
        if failure:
            raise failure

    def clear(self, collection: list[object] | dict[object, object]) -> None:
        discarded = tuple(collection.values() if isinstance(collection, dict) else collection)
        collection.clear()
        self.drop(discarded)

    def insert(self, pairs: dict[object, object], key: object, value: object) -> None:
        discarded, pairs[key] = pairs.get(key), value
        self.drop(discarded)

    def dict_of(self, items: list[object]) -> dict[object, object]:
        """Keys and values alternate. A later value for a key takes the place of an earlier one."""
        pairs, discarded = dict[object, object](), []
        for key, value in zip(items[::2], items[1::2], strict=True):
            discarded.append(pairs.get(key))
            pairs[key] = value
        try:
            self.drop(tuple(discarded))
        except BaseException:
            self.drop(tuple(pairs.values()))
            raise
        return pairs

    def unhandled(self, error: object) -> NoReturn:
        shown = as_source(error, faults.SHOWN_CHARACTERS)
        self.drop(error)
        raise Failure(faults.UnhandledError(None, shown))


def append_text(cell: Any, more: str) -> None:
    """Python lengthens a string in place if only a local variable holds it, and otherwise copies it."""
    text, cell.contents = cell.contents, ""
    text += more
    cell.contents = text


def item(items: list[object], index: int) -> object:
    if 0 <= index < len(items):
        return items[index]
    raise Failure(faults.IndexOutOfRange(None, as_source(index, faults.SHOWN_CHARACTERS), len(items)))


def set_item(items: list[object], index: int, value: object) -> None:
    item(items, index)
    items[index] = value


def swap_items(items: list[object], one: int, other: int) -> None:
    items[other], items[one] = item(items, one), item(items, other)


def lookup(pairs: dict[object, object], key: object) -> object:
    if key in pairs:
        return pairs[key]
    raise Failure(faults.MissingKey(None, as_source(key, faults.SHOWN_CHARACTERS)))


def pairs_of(pairs: dict[object, object]) -> list[object]:
    return list(pairs.items())


def replace(place: Ref, value: object) -> object:
    old, place.contents = place.contents, value
    return old


def swap(one: Ref, other: Ref) -> None:
    one.contents, other.contents = other.contents, one.contents


TAKING_CELLS = frozenset({"replace", "swap"})
"""Any other builtin with a `&mut` parameter is given the collection itself, which it changes in place."""

OPERATIONS: dict[str, Callable[..., object]] = {
    "Ref": Ref,
    "item": item,
    "set_item": set_item,
    "lookup": lookup,
    "pairs_of": pairs_of,
    "elements": elements,
    "linked": linked,
    "replace": replace,
    "swap": swap,
    "as_it_is": lambda value: value,
    "len": len,
    "range": range,
    "push": list.append,
    "pop": list.pop,
    "reverse": list.reverse,
    "swap_items": swap_items,
    "copy": list.copy,
    "remove": dict.pop,
    "contains": dict.__contains__,
}
"""The builtins for owners that need no heap. The others are the public methods of `Heap`."""
