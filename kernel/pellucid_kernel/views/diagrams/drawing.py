"""Boxes and arrows as SVG, in the places that a plan gives them.

Each is a group that a page can find. A box has `data-key`, and each of its rows `data-row`. An arrow has `data-from`,
`data-row` and `data-to`, and a row that only mentions a box has `data-to` as well.

A picture cannot know the notebook's theme. So all text lies on an opaque box, and arrows have middling colours.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from pellucid_kernel.views import document as doc
from pellucid_kernel.views.diagrams.boxes import LINE, PADDING, Box, Frame, Port, Rectangle, Row, wrapped
from pellucid_kernel.views.diagrams.graphviz import Arrow, Point
from pellucid_kernel.views.diagrams.plan import Plan, arrows_from
from pellucid_kernel.views.diagrams.svg import FAINT_INK, FRAME, INK, add, canvas, element, picture, printable

_RULE, _PAPER = "#cfd5df", "#f8f9fb"
_POINTER, _SELECTOR, _MENTION = "#8590a3", "#3f8ce8", "#1760b8"
_MARGIN = 3


def diagram(boxes: Sequence[Box], plan: Plan, description: str) -> doc.Picture:
    """The part of the plan that these boxes take up."""
    corners = [corner for box in boxes for corner in _corners(box, plan)]
    corners += [point for box in boxes for arrow in arrows_from(box) for point in _route(arrow, plan)]
    xs, ys = zip(*corners, strict=True)
    left, top = min(xs) - _MARGIN, min(ys) - _MARGIN
    svg = canvas(left, top, max(xs) + _MARGIN - left, max(ys) + _MARGIN - top)
    svg.extend(pieces(boxes, plan))
    return picture(svg, description)


def pieces(boxes: Sequence[Box], plan: Plan) -> list[Element]:
    """A group for each box, and then for each arrow. What has not changed between two moments is drawn the same."""
    boxes = uncrowded(boxes, plan)
    arrows = [_arrow(arrow, plan) for box in boxes for arrow in arrows_from(box)]
    return [*[_box(box, plan) for box in boxes], *arrows]


def outline(key: str, plan: Plan) -> Rectangle:
    """All the room that the box ever takes."""
    layout, start = plan.structures[key]
    place, frame = layout.places[key], layout.frames[key]
    return Rectangle(start.x + place.x, start.y + place.y, frame.width, frame.height)


def uncrowded(boxes: Sequence[Box], plan: Plan) -> list[Box]:
    """Of two arrows that share a stretch, one gives way, and its row only mentions its target."""
    arrows = {arrow for box in boxes for arrow in arrows_from(box)}
    incoming = Counter(arrow.target for arrow in arrows)
    layouts = {id(layout): layout for layout, _ in plan.structures.values()}
    for pair in [pair for layout in layouts.values() for pair in layout.clashes]:
        # A head does not say where it points, so its arrow stays.
        if arrows.issuperset(pair) and (from_slots := [arrow for arrow in pair if arrow.source.row]):
            arrows.remove(spare := max(from_slots, key=lambda arrow: incoming[arrow.target]))
            incoming[spare.target] -= 1
    sources = {arrow.source for arrow in arrows}

    def drawn(port: Port, row: Row) -> Row:
        return replace(row, target=None, mentions=row.target) if row.target and port not in sources else row

    return [replace(box, rows=[drawn(Port(box.key, at), row) for at, row in enumerate(box.rows)]) for box in boxes]


def _corners(box: Box, plan: Plan) -> list[Point]:
    room = outline(box.key, plan)
    return [Point(room.x, room.y), Point(room.right, room.y + _height(box, plan))]


def _height(box: Box, plan: Plan) -> int:
    """It may have fewer rows now than it has room for. But an arrow that goes down starts at the very bottom."""
    layout = plan.structures[box.key][0]
    frame = layout.frames[box.key]
    return frame.height if layout.direction == "down" else frame.cells[len(box.rows) - 1].bottom


def _box(box: Box, plan: Plan) -> Element:
    room, frame = outline(box.key, plan), plan.structures[box.key][0].frames[box.key]
    group = element("g", data_key=box.key, transform=f"translate({room.x} {room.y})", fill=INK)
    size = {"width": room.width, "height": _height(box, plan)}
    add(group, "rect", fill=_PAPER, **size)
    add(group, "rect", width=room.width, height=frame.cells[0].height, fill=box.colour)
    head = add(group, "g", data_row=0, font_weight="bold")
    _write(head, box.rows[0].text, PADDING, 0, text_decoration="line-through" if box.struck else None)
    above = None
    for index, row in enumerate(box.rows[1:], 1):
        ink = _MENTION if row.mentions else FAINT_INK if row.faint else None
        cell = add(group, "g", data_row=index, data_to=row.mentions and row.mentions.box, fill=ink)
        if index in frame.strip:
            _slot_in_strip(cell, row, frame.cells[index])
        else:
            _slot(cell, row, frame.cells[index], frame, box.colour, opens=row.group != above)
            above = row.group
    add(group, "rect", fill="none", stroke=FRAME, rx=2, stroke_dasharray="4 3" if box.struck else None, **size)
    return group


def _slot(parent: Element, row: Row, cell: Rectangle, frame: Frame, colour: str, *, opens: bool) -> None:
    """The first row of a group `opens` it, and has its name."""
    margin = frame.label_at - PADDING if row.group else 0
    if row.group:
        add(parent, "rect", y=cell.y, width=margin, height=cell.height, fill=colour, fill_opacity=0.45)
        if opens:
            add(parent, "text", row.group, x=3, y=cell.y + LINE - 1, font_size=9, fill=FAINT_INK)
    add(parent, "path", d=f"M{0 if opens else margin} {cell.y}H{cell.right}", stroke=FRAME if opens else _RULE)
    _write(parent, row.label, frame.label_at, cell.y, fill=FAINT_INK)
    _write(parent, row.text, frame.text_at, cell.y)


def _slot_in_strip(parent: Element, row: Row, cell: Rectangle) -> None:
    middle = cell.x + cell.width // 2
    add(parent, "path", d=f"M{cell.right} {cell.y}H{cell.x}V{cell.bottom}", fill="none", stroke=_RULE)
    if row.label:
        label = printable(row.label)
        add(parent, "text", label, x=middle, y=cell.y + 10, text_anchor="middle", font_size=9, fill=FAINT_INK)
    if not row.target:
        add(parent, "text", printable(row.text), x=middle, y=cell.bottom - 6, text_anchor="middle")


def _write(parent: Element, text: str, x: int, top: int, **style: str | None) -> None:
    for number, line in enumerate(wrapped(text) if text else [], 1):
        add(parent, "text", line, x=x, y=top + number * LINE - 1, **style)


def _route(arrow: Arrow, plan: Plan) -> list[Point]:
    layout, start = plan.structures[arrow.source.box]
    return [Point(start.x + x, start.y + y) for x, y in layout.routes[arrow]]


def _arrow(arrow: Arrow, plan: Plan) -> Element:
    """It starts at a dot inside its row."""
    source, target = arrow
    route = _route(arrow, plan)
    first = route[0]
    if plan.structures[source.box][0].direction == "across":
        dot = Point(first.x - 9, first.y)
    else:
        dot = Point(first.x, first.y - (10 if source.row else 1))
    colour = _SELECTOR if target.box == "code" else _POINTER
    group = element("g", data_from=source.box, data_row=source.row, data_to=target.box, fill=colour)
    add(group, "polyline", points=_points([dot, *route]), fill="none", stroke=colour, stroke_width=1.4)
    add(group, "circle", cx=dot.x, cy=dot.y, r=2.8)
    before, tip = complex(*route[-2]), complex(*route[-1])
    head = [tip + corner * (tip - before) / abs(tip - before) for corner in (1, -7 + 3.5j, -7 - 3.5j)]
    add(group, "polygon", points=_points([(round(each.real, 1), round(each.imag, 1)) for each in head]))
    return group


def _points(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)
