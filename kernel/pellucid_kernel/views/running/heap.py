"""The heap as a diagram. From left to right: names, what holds things, what hides a type, and tables of code."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby

from pellucid.diagnostics import counted
from pellucid.reports.heap import CodeIndex, Content, Heap, HeapObject, Kind, LeftOut, Name, Pointer, Slot
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.running.diagram import Box, Plan, Row, diagram

_NAMES, _TABLES = 0, 3
_GREY, _GREEN, _AMBER, _VIOLET, _BLUE = "#dde1e8", "#c9e8d2", "#f9dfae", "#e2d5f6", "#c8def9"
_STYLES: dict[Kind, tuple[int, str]] = {
    "collection": (1, _GREEN),
    "data": (1, _GREEN),
    "package": (2, _AMBER),
    "box": (2, _VIOLET),
    "callable": (2, _VIOLET),
    "table": (_TABLES, _BLUE),
}


def heap_view(heap: Heap) -> doc.Block:
    if not heap.names:
        return doc.note("There are no variables yet.")
    is_cut = any(isinstance(each, LeftOut) for each in _contents(heap))
    summary = f"the first {counted(len(heap.objects), 'object')}" if is_cut else counted(len(heap.objects), "object")
    text = heap_text(heap, _shared(heap))
    boxes = _boxes(heap, _shared(heap), _lanes(heap.objects))
    picture = diagram(boxes, f"A diagram of the heap, with {summary}. Its text follows.")
    blocks: list[doc.Block] = [
        doc.Twofold(doc.Stack([picture, doc.Folded(doc.line(doc.Quiet("as text")), text)]), text)
    ]
    if heap.names_left_out:
        blocks.append(doc.note(f"… {counted(heap.names_left_out, 'more name')} left out: `%heap x` shows just `x`"))
    return doc.Card("Heap", doc.line(doc.Quiet(summary)), blocks)


def heap_pictures(heaps: Sequence[Heap]) -> Iterator[doc.Picture | None]:
    """One heap at several moments, drawn so that each object keeps its place. An empty one has no picture."""
    lanes = _lanes([each for heap in heaps for each in heap.objects])
    moments = [_boxes(heap, set(), lanes) for heap in heaps]
    plan = Plan.fitting([box for boxes in moments for box in boxes])
    for heap, boxes in zip(heaps, moments, strict=True):
        yield diagram(boxes, _as_text(heap, set()), plan) if boxes else None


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


def _title(each: HeapObject, shared: set[int]) -> str:
    return f"#{each.number} {each.title}" + " (shared)" * (each.number in shared) + " (dropped)" * each.dropped


# The picture


def _boxes(heap: Heap, shared: set[int], lanes: dict[int, int]) -> list[Box]:
    boxes = [_name_box(each) for each in heap.names]
    for each in heap.objects:
        head = Row("", _title(each, shared), key=Pointer(each.number))
        colour = _GREY if each.dropped else _STYLES[each.kind][1]
        boxes.append(Box(lanes[each.number], colour, head, [_row(slot) for slot in each.slots], each.dropped))
    if heap.code:
        rows = [Row(str(each.index), each.function, key=CodeIndex(each.index)) for each in heap.code]
        boxes.append(Box(_TABLES, _BLUE, Row("", "code table"), rows))
    return boxes


def _lanes(objects: Sequence[HeapObject]) -> dict[int, int]:
    """An object goes in the lane of its kind, or further right if what points to it is there.

    When there is only plain data, the other lanes are free, and it spreads over them by depth.
    """
    lanes = {each.number: _STYLES[each.kind][0] for each in objects}
    pointers = [
        (each.number, slot.content.target)
        for each in objects
        for slot in each.slots
        if isinstance(slot.content, Pointer)
    ]
    step = int(all(each.kind in ("collection", "data") for each in objects))
    while behind := {
        target: least for source, target in pointers if lanes[target] < (least := min(lanes[source] + step, _TABLES))
    }:
        lanes |= behind
    return lanes


def _target(content: Content | None) -> Hashable:
    return content if isinstance(content, Pointer | CodeIndex) else None


def _row(slot: Slot) -> Row:
    is_faint = isinstance(slot.content, LeftOut | Pointer)
    return Row(slot.label, _written(slot.content), _target(slot.content), group=slot.part, faint=is_faint)


def _name_box(name: Name) -> Box:
    rows = [Row("", name.type, faint=True)]
    if isinstance(name.content, str | LeftOut):
        rows.append(Row("", _written(name.content)))
    if name.state != "ready":
        rows.append(Row("", name.state))
    return Box(_NAMES, _GREY, Row("", name.name, _target(name.content)), rows, name.state in ("moved", "dropped"))


# The text


def _as_text(heap: Heap, shared: set[int]) -> str:
    lines = []
    for name in heap.names:
        holds = "" if name.content is None else f" {_holding(name.content)}"
        lines.append(f"{name.name} : {name.type}{holds}" + f" ({name.state})" * (name.state != "ready"))
    for each in heap.objects:
        lines.append(_title(each, shared))
        width = max([len(slot.part) for slot in each.slots], default=0)
        for part, run in groupby(each.slots, lambda slot: slot.part):
            slots = [f"{slot.label} {_holding(slot.content)}".lstrip() for slot in run]
            lines += [f"  {part:{width}}  {', '.join(slots)}"] if part else [f"  {slot}" for slot in slots]
    if heap.code:
        lines += ["code table", *[f"  {each.index}  {each.function}" for each in heap.code]]
    return "\n".join(lines)


def _holding(content: Content) -> str:
    sign = "→ " if isinstance(content, Pointer) else "" if isinstance(content, LeftOut) else "= "
    return sign + _written(content)
