"""Reading live objects into a record of the heap.

The walk is breadth first and bounded, so every name gets its turn and a huge value costs no more than a small one.
Objects are told apart by identity: two pointers to one object in the record are two references to one at run time.
"""

import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import NamedTuple, TypeGuard

from pellucid.ir import Descriptor
from pellucid.python.emit.sites import start_of
from pellucid.python.runtime.data import Data, fields
from pellucid.python.runtime.owners import Box, BoxedCallable, type_name
from pellucid.python.runtime.packages import CodeTable, Package
from pellucid.python.runtime.printing import Verbatim, as_source
from pellucid.reports.heap import (
    CodeIndex,
    CodeRow,
    Content,
    Heap,
    HeapObject,
    Kind,
    LeftOut,
    Name,
    Part,
    Pointer,
    Slot,
    State,
)

MOST_NAMES = 24
MOST_OBJECTS = 32
MOST_SLOTS = 24
# Of something that cannot be shown whole, a few slots say as much as many.
FIRST_SLOTS = 5
_MOST_SLOTS_IN_ALL = 240
_MOST_COUNTED = 100_000
_MOST_LOOKED_AT = 1_000
_LONGEST_VALUE = 32
_LONGEST_TITLE = 120
GONE = object()
"""The value of a variable that holds none any more."""


class Root(NamedTuple):
    """A place to start reading from. One with no name only keeps an object in view."""

    name: str
    type: str
    value: object
    state: State = "ready"


class Numbering:
    """Gives each object one number for life. It holds the objects, since Python reuses the `id` of a dead one."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, int]] = {}
        self._numbers = count(1)

    def number(self, value: object) -> int:
        if id(value) not in self._known:
            self._known[id(value)] = (value, next(self._numbers))
        return self._known[id(value)][1]

    def knows(self, value: object) -> bool:
        return id(value) in self._known

    def release_dead(self) -> None:
        """Let go of what nothing else holds. Tuples and lists allow no weak references, so holders are counted."""
        unheld = (object(), 0)
        while dead := [key for key, entry in self._known.items() if _holders(entry) <= _holders(unheld)]:
            for key in dead:
                del self._known[key]


def _holders(entry: tuple[object, int]) -> int:
    return sys.getrefcount(entry[0])


def snapshot(
    roots: Sequence[Root],
    code: CodeTable,
    numbering: Numbering,
    loose: Sequence[object] = (),
    dropped: Container[int] = (),
) -> Heap:
    """`loose` objects exist, though no root may lead to them. `dropped` has the `id` of each that has been dropped."""
    named = [each for each in roots if each.name]
    shown = named[:MOST_NAMES]
    walk = _walk_from([*shown, *[each for each in roots if not each.name]], loose, dropped)
    numbers = {key: numbering.number(shape.value) for key, shape in walk.shapes.items()}

    def content(value: object) -> Content:
        if isinstance(value, CodeIndex | LeftOut):
            return value
        if is_object(value):
            return Pointer(numbers[id(value)]) if id(value) in numbers else LeftOut()
        return text_of(value)

    names = [
        Name(_clipped(name), _clipped(type), state, None if value is GONE or state == "moved" else content(value))
        for name, type, value, state in shown
    ]
    objects = [
        HeapObject(
            numbers[key],
            shape.kind,
            _clipped(shape.title),
            tuple(
                Slot(_clipped(label, _LONGEST_VALUE), content(held), part)
                for label, held, part in _with_gaps(shape, is_dropped=key in dropped)
            ),
            # An owner that has a drop of its own is still there while what held it is being dropped.
            key in dropped or (key not in walk.alive and shape.kind != "table" and not has_own_drop(shape.value)),
        )
        for key, shape in walk.shapes.items()
    ]
    selected = {slot.content.row for each in objects for slot in each.slots if isinstance(slot.content, CodeIndex)}
    return Heap(
        tuple(names),
        tuple(sorted(objects, key=lambda each: each.number)),
        tuple(CodeRow(index, _clipped(code.rows[index].title)) for index in sorted(selected)),
        len(named) - len(shown),
    )


def hides_a_type(value: object) -> bool:
    """Whether a record of the value would show a package or a box."""
    return any(
        shape.kind in ("package", "box", "callable") for shape in _walk_from([Root("", "", value)]).shapes.values()
    )


# The walk

_LiveSlot = tuple[str, object, Part]


class _Shape(NamedTuple):
    """An object whose slots still hold live values."""

    value: object
    kind: Kind
    title: str
    slots: list[_LiveSlot]


@dataclass
class _Walk:
    """A list is read as one object, up to a cell in `joins`: one that something else points to as well."""

    joins: set[int]
    shapes: dict[int, _Shape] = field(default_factory=dict)
    alive: set[int] = field(default_factory=set)
    cells: set[int] = field(default_factory=set)
    room: int = _MOST_SLOTS_IN_ALL
    is_cut: bool = False

    def read(self, values: list[object], avoiding: Container[int] = ()) -> None:
        for value in values:
            self.is_cut |= isinstance(value, LeftOut)
            if not is_object(value) or id(value) in self.shapes or id(value) in avoiding:
                continue
            if len(self.shapes) >= MOST_OBJECTS or self.room <= 0:
                self.is_cut = True
            else:
                kind, title, slots = self._parts(value)
                self.shapes[id(value)] = shape = _Shape(value, kind, title, slots)
                self.room -= len(shape.slots)
                values += [held for _, held, _ in shape.slots]

    def _parts(self, value: object) -> tuple[Kind, str, list[_LiveSlot]]:
        match value:
            case Package(descriptor=descriptor, interface=interface, indices=indices):
                header = [*_described(descriptor), ("methods", len(indices))]
                slots = _slots(header, "header") + _slots(_inline(value.payload), "payload")
                slots += _slots(zip(interface.requirements, map(CodeIndex, indices), strict=True), "indices")
                return "package", f"some {interface.name}", slots
            case Box(table=table, contents=payload):
                erased = [] if table is None else _slots([("table", table)], "header")
                return "box", type_name(value), erased + _slots(_written_out(_inline(payload)), "payload")
            case BoxedCallable(function=function, contents=captured):
                maker = declared_in(function)
                code = _slots([("code", Verbatim(f"fn in {maker}" if maker else "fn"))], "header")
                return "callable", type_name(value), code + _slots(_written_out(_numbered(captured)), "captures")
            case list():
                return "collection", "Array", _slots(_numbered(value))
            case dict():
                return "collection", "Dict", _slots((text_of(key), held) for key, held in value.items())
            case Data() if isinstance(hidden := fields(value)[0], Descriptor):
                _, *entries = _named_fields(value)
                methods = [(name, Verbatim(declared_in(function) or text_of(function))) for name, function in entries]
                return "table", "method table", _slots(_described(hidden), "descriptor") + _slots(methods, "methods")
            case Data() if _is_cons(value):
                return "collection", "List", self._list(value)
            case Data(__variant__=variant):
                return "data", variant.name, _slots(_named_fields(value))
            case _:
                assert isinstance(value, tuple)
                return "data", "tuple", _slots(_numbered(value))

    def _list(self, first: Data) -> list[_LiveSlot]:
        slots = _slots(self._items(first))
        rest: object = first
        for label, _, _ in slots:
            if not _is_cons(rest) or label in ("", "rest"):
                break
            if id(rest) in self.cells:
                self.joins.add(id(rest))
                break
            self.cells.add(id(rest))
            rest = fields(rest)[1]
        return slots

    def _items(self, first: Data) -> Iterator[tuple[str, object]]:
        rest: object = first
        position = 0
        while _is_cons(rest):
            if 0 < position < MOST_SLOTS and id(rest) in self.joins:
                yield "rest", rest
                return
            item, rest = fields(rest)
            yield f"[{position}]", item
            position += 1


def _walk_from(roots: Sequence[Root], loose: Sequence[object] = (), dropped: Container[int] = ()) -> _Walk:
    """Finding that two lists share a tail splits one that was already read, so the walk then starts again."""
    joins: set[int] = set()
    while True:
        walk = _Walk(set(joins))
        walk.read([root.value for root in roots if root.state not in ("moved", "dropped")], dropped)
        # What was left out may hold a loose object, which would then be drawn as if nothing did.
        walk.read([] if walk.is_cut else list(loose), dropped)
        walk.alive = set(walk.shapes)
        held = [value for shape in walk.shapes.values() for _, value, _ in shape.slots]
        walk.read([*held, *[root.value for root in roots if root.state == "dropped"]])
        if walk.joins == joins:
            return walk
        joins = walk.joins


def _with_gaps(shape: _Shape, *, is_dropped: bool) -> list[_LiveSlot]:
    """A slot that an owner has left holds `None`, which is also `()`. But an array's items all have one type."""
    is_mixed = isinstance(shape.value, list) and any(held is not None for held in shape.value[-1:])
    if is_mixed or (is_dropped and isinstance(shape.value, list | Box)):
        return [(label, Verbatim("<empty>") if held is None else held, part) for label, held, part in shape.slots]
    return shape.slots


def _slots(labelled: Iterable[tuple[str, object]], part: Part = "") -> list[_LiveSlot]:
    """All of them if they are few, and otherwise the first ones and a count."""
    rest = iter(labelled)
    first = list(islice(rest, MOST_SLOTS + 1))
    if len(first) > MOST_SLOTS:
        hidden = [value for _, value in [*first[FIRST_SLOTS:], *islice(rest, _MOST_COUNTED)]]
        # Items have one type, so the first of many tell well enough whether they are objects.
        has_objects = any(map(is_object, hidden[:_MOST_LOOKED_AT]))
        first[FIRST_SLOTS:] = [
            ("", LeftOut(min(len(hidden), _MOST_COUNTED), len(hidden) <= _MOST_COUNTED, has_objects))
        ]
    return [(label, value, part) for label, value in first]


def _inline(payload: object) -> Iterator[tuple[str, object]]:
    """A payload's words: a record's fields lie side by side, at any depth, and anything else is one word."""
    waiting = [("", payload)]
    while waiting:
        path, value = waiting.pop()
        if isinstance(value, Data) and value.__variant__.style == "record":
            waiting += reversed([(f"{path}.{name}".lstrip("."), held) for name, held in _named_fields(value)])
        else:
            yield path or "value", value


def _written_out(slots: Iterable[tuple[str, object]]) -> Iterator[tuple[str, object]]:
    """Within a box, short data that points to nothing reads better as its text than as an arrow."""
    for label, value in slots:
        is_flat = isinstance(value, Data) and not _is_cons(value) and not any(map(is_object, fields(value)))
        text = as_source(value, _LONGEST_TITLE) if is_flat else ""
        yield label, Verbatim(text) if 0 < len(text) <= _LONGEST_VALUE else value


def declared_in(function: object) -> str:
    """The title of the declaration that a function was compiled from, if there is one."""
    site = start_of(function)
    return site.owner.name.title if site and site.owner else ""


def _described(descriptor: Descriptor) -> list[tuple[str, object]]:
    return [("type", Verbatim(descriptor.name)), ("words", descriptor.words)]


def _named_fields(value: Data) -> Iterable[tuple[str, object]]:
    variant = value.__variant__
    names = [name or ("dictionary" if at in variant.hidden else "") for at, name in enumerate(variant.fields)]
    return zip(names, fields(value), strict=True)


def _numbered(items: Iterable[object]) -> Iterator[tuple[str, object]]:
    return ((f"[{position}]", item) for position, item in enumerate(items))


def _is_cons(value: object) -> TypeGuard[Data]:
    return isinstance(value, Data) and value.__variant__.style == "cons"


def is_object(value: object) -> bool:
    """A constructor with no fields is only a name, so it is written in its slot like a number."""
    if isinstance(value, Data):
        return bool(value.__slots__)
    return isinstance(value, Package | Box | BoxedCallable | tuple | list | dict)


def has_own_drop(value: object) -> bool:
    """Whether dropping it does more than drop what it holds."""
    if isinstance(value, Data):
        return value.__variant__.drop is not None
    return isinstance(value, Box | BoxedCallable | list | dict)


def text_of(value: object) -> str:
    if isinstance(value, Verbatim):
        return _clipped(value)
    if maker := declared_in(value):
        is_whole = getattr(value, "__qualname__", "").isidentifier()
        return _clipped(f"<fn {maker}>" if is_whole else f"<fn in {maker}>")
    return as_source(value, _LONGEST_VALUE)


def _clipped(text: str, length: int = _LONGEST_TITLE) -> str:
    return str(text) if len(text) <= length else f"{text[:length]}…"
