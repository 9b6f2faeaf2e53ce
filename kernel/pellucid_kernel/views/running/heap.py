"""The heap as a diagram, and as text.

In a diagram an object's key is `o` and its number, as in `o3`. A name's is `n0:x`, where the number counts the names
above it that are spelt the same. The code table's is `code`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from pellucid.diagnostics import counted
from pellucid.reports.heap import CodeIndex, Content, Heap, HeapObject, Kind, LeftOut, Name, Pointer, Slot
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.diagrams.boxes import Box, Port, Row
from pellucid_kernel.views.diagrams.drawing import diagram
from pellucid_kernel.views.diagrams.plan import plan_for
from pellucid_kernel.views.diagrams.svg import printable

_GREY, _GREEN, _AMBER, _VIOLET, _BLUE = "#dde1e8", "#c9e8d2", "#f9dfae", "#e2d5f6", "#c8def9"
_COLOURS: dict[Kind, str] = {
    "collection": _GREEN,
    "data": _GREEN,
    "package": _AMBER,
    "box": _VIOLET,
    "callable": _VIOLET,
    "table": _BLUE,
}


def heap_view(heap: Heap) -> doc.Block:
    if not heap.names:
        return doc.note("There are no variables yet.")
    is_cut = any(isinstance(each, LeftOut) and each.hides_objects for each in _contents(heap))
    summary = f"the first {counted(len(heap.objects), 'object')}" if is_cut else counted(len(heap.objects), "object")
    text = heap_text(heap, _shared(heap))
    (boxes,) = heap_boxes([heap], _shared(heap))
    picture = diagram(boxes, plan_for([boxes]), f"A diagram of the heap, with {summary}. Its text follows.")
    blocks: list[doc.Block] = [
        doc.Twofold(doc.Stack([picture, doc.Folded(doc.line(doc.Quiet("as text")), text)]), text)
    ]
    if heap.names_left_out:
        blocks.append(doc.note(f"… {counted(heap.names_left_out, 'more name')} left out: `%heap x` shows just `x`"))
    return doc.Card("Heap", doc.line(doc.Quiet(summary)), blocks)


def heap_pictures(heaps: Sequence[Heap]) -> Iterator[doc.Picture | None]:
    """One heap at several moments, drawn so that each object keeps its place. An empty one has no picture."""
    moments = heap_boxes(heaps)
    plan = plan_for(moments)
    for heap, boxes in zip(heaps, moments, strict=True):
        yield diagram(boxes, plan, _as_text(heap, set())) if boxes else None


def heap_boxes(heaps: Sequence[Heap], shared: set[int] | None = None) -> list[list[Box]]:
    """The boxes of one heap at each of its moments."""
    wired = all(map(_has_tables_at_its_edge, heaps))
    rows = sorted({each for heap in heaps for each in heap.code}, key=lambda each: each.index)
    code = Box("code", _BLUE, [Row("", "code table"), *[Row(str(each.index), each.function) for each in rows]])
    ports = {CodeIndex(each.index): Port("code", at) for at, each in enumerate(rows, 1)}
    return [_boxes(heap, shared or set(), ports, wired=wired) + [code] * bool(heap.code) for heap in heaps]


def heap_text(heap: Heap, shared: set[int] | None = None) -> doc.Listing:
    return doc.Listing([("plain", _as_text(heap, shared or set()))])


def _contents(heap: Heap) -> list[Content | None]:
    return [*[each.content for each in heap.names], *[slot.content for each in heap.objects for slot in each.slots]]


def _shared(heap: Heap) -> set[int]:
    pointers = Counter(each.target for each in _contents(heap) if isinstance(each, Pointer))
    return {number for number, times in pointers.items() if times > 1}


def _written(content: Content) -> str:
    match content:
        case Pointer(target):
            return f"#{target}"
        case CodeIndex(row):
            return str(row)
        case LeftOut(count=0):
            return "… left out"
        case LeftOut(count, exact):
            return f"… {'' if exact else 'over '}{count:,} more"
        case str():
            return content
        case _:
            assert_never(content)


def _title(each: HeapObject, shared: set[int]) -> str:
    return f"#{each.number} {each.title}" + " (shared)" * (each.number in shared) + " (dropped)" * each.dropped


# The picture


def _has_tables_at_its_edge(heap: Heap) -> bool:
    """Then arrows can go to the tables without crossing the rest. Otherwise a slot only gives its table's number."""
    tables = {each.number for each in heap.objects if each.kind == "table"}
    targets = {
        each.number: {slot.content.target for slot in each.slots if isinstance(slot.content, Pointer)}
        for each in heap.objects
    }
    users = {each.number for each in heap.objects if each.kind == "package" or targets[each.number] & tables}
    holders = {number for number, held in targets.items() if held & users}
    held = set[int]().union(*targets.values())
    are_leaves = all(targets[number] <= tables for number in users)
    return are_leaves and all(targets[number] <= users and number not in held for number in holders)


def _boxes(heap: Heap, shared: set[int], code: dict[CodeIndex, Port], *, wired: bool) -> list[Box]:
    tables = {Pointer(each.number) for each in heap.objects if each.kind == "table"}

    def row(slot: Slot) -> Row:
        content = slot.content
        port = code[content] if isinstance(content, CodeIndex) else _port(content)
        if not wired and (isinstance(content, CodeIndex) or content in tables):
            return Row(slot.label, _written(content), mentions=port, group=slot.part)
        return Row(slot.label, _written(content), port, group=slot.part, faint=isinstance(content, LeftOut | Pointer))

    boxes, seen = [], Counter[str]()
    for name in heap.names:
        boxes.append(_name_box(f"n{seen[name.name]}:{printable(name.name)}", name))
        seen[name.name] += 1
    for each in sorted(heap.objects, key=lambda each: each.kind == "table"):
        rows = [Row("", _title(each, shared)), *map(row, each.slots)]
        colour = _GREY if each.dropped else _COLOURS[each.kind]
        sort = "" if each.kind == "collection" else each.title
        boxes.append(Box(f"o{each.number}", colour, rows, sort, each.dropped))
    return boxes


def _port(content: Content | None) -> Port | None:
    return Port(f"o{content.target}") if isinstance(content, Pointer) else None


def _name_box(key: str, name: Name) -> Box:
    rows = [Row("", name.name, _port(name.content)), Row("", name.type, faint=True)]
    if isinstance(name.content, str | LeftOut):
        rows.append(Row("", _written(name.content)))
    if name.state != "ready":
        rows.append(Row("", name.state))
    return Box(key, _GREY, rows, struck=name.state in ("moved", "dropped"))


# The text


def _as_text(heap: Heap, shared: set[int]) -> str:
    lines = []
    for name in heap.names:
        holds = "" if name.content is None else f" {holding(name.content)}"
        lines.append(f"{name.name} : {name.type}{holds}" + f" ({name.state})" * (name.state != "ready"))
    for each in heap.objects:
        lines.append(_title(each, shared))
        width = max([len(slot.part) for slot in each.slots], default=0)
        for part, run in groupby(each.slots, lambda slot: slot.part):
            slots = [f"{slot.label} {holding(slot.content)}".lstrip() for slot in run]
            lines += [f"  {part:{width}}  {', '.join(slots)}"] if part else [f"  {slot}" for slot in slots]
    if heap.code:
        lines += ["code table", *[f"  {each.index}  {each.function}" for each in heap.code]]
    return "\n".join(lines)


def holding(content: Content) -> str:
    sign = "→ " if isinstance(content, Pointer) else "" if isinstance(content, LeftOut) else "= "
    return sign + _written(content)
