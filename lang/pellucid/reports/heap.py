"""The heap at one moment, as plain data: what each name holds, the objects behind them, and the code they select.

Nothing here refers to a live value, so a record stays true to its moment whatever the program does next.
"""

from typing import Literal

from pellucid.reports.record import Record

State = Literal["ready", "stale", "moved", "dropped"]
Kind = Literal["collection", "data", "package", "box", "callable", "table"]
Part = Literal["", "header", "payload", "indices", "descriptor", "methods", "captures"]


class Pointer(Record):
    """`target` is the number of an object."""

    target: int


class CodeIndex(Record):
    row: int


class LeftOut(Record):
    """What the record had no room for: `count` further slots, or else one object. It may be only a lower bound."""

    count: int = 0
    exact: bool = True
    hides_objects: bool = True


Content = str | Pointer | CodeIndex | LeftOut
"""A value that needs no object of its own is given as source text."""


class Slot(Record):
    label: str
    content: Content
    part: Part = ""


class HeapObject(Record):
    """An object has the same `number` in every record. A `dropped` one no longer exists."""

    number: int
    kind: Kind
    title: str
    slots: tuple[Slot, ...]
    dropped: bool = False


class Name(Record):
    """A variable or an expression. One whose value has moved away has no `content`."""

    name: str
    type: str
    state: State
    content: Content | None


class CodeRow(Record):
    index: int
    function: str


class Heap(Record):
    """The objects are in the order of their numbers, and `code` has just the rows that they select."""

    names: tuple[Name, ...]
    objects: tuple[HeapObject, ...]
    code: tuple[CodeRow, ...]
    names_left_out: int = 0
