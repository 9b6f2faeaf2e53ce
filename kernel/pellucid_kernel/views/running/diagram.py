"""Boxes of slots with arrows between them, as SVG.

Boxes stand in lanes, and an arrow never points to a lane on its left. It turns only in the gutters between lanes, on a
track that it shares just with arrows to the same place, so no arrow crosses a box.

A picture cannot know the notebook's theme. So all text lies on an opaque box, and arrows have middling colours.
"""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from xml.etree.ElementTree import Element

from rich.cells import cell_len, chop_cells

from pellucid_kernel.views import document as doc
from pellucid_kernel.views.running.svg import FAINT_INK, FONT, FRAME, INK, add, picture, printable

_WIDEST = 660
_CHARACTER = 6.7
_LINE = 14
_PADDING = 6
_SPACING = 14
_GUTTER = 26
_TRACK = 5
_NARROWEST_TEXT = 10
_LONGEST_LABEL = 12
_RULE, _PAPER = "#cfd5df", "#f8f9fb"
_POINTER, _SELECTOR = "#8590a3", "#3f8ce8"


@dataclass(frozen=True)
class Row:
    """An arrow leaves for the box or row whose key is `target`. `group` names the run of rows that this is in."""

    label: str
    text: str
    target: Hashable = None
    key: Hashable = None
    group: str = ""
    faint: bool = False


@dataclass(frozen=True)
class Box:
    """The `head` is a row too. Within a lane, boxes keep their order."""

    lane: int
    colour: str
    head: Row
    rows: Sequence[Row]
    struck: bool = False


@dataclass
class _PlacedRow:
    row: Row
    labels: list[str]
    lines: list[str]
    top: float = 0

    @property
    def height(self) -> float:
        return max(len(self.labels), len(self.lines), 1) * _LINE + 4

    @property
    def port(self) -> float:
        return self.top + _LINE / 2 + 2


@dataclass
class _PlacedBox:
    box: Box
    rows: list[_PlacedRow]

    @property
    def top(self) -> float:
        return self.rows[0].top

    @property
    def bottom(self) -> float:
        return self.rows[-1].top + self.rows[-1].height


@dataclass
class _Lane:
    """`tracks` are those of the gutter on its right, by target. `passes` are the heights where arrows go through."""

    boxes: list[Box]
    width: float
    placed: list[_PlacedBox] = field(default_factory=list)
    passes: dict[Hashable, float] = field(default_factory=dict)
    tracks: dict[Hashable, int] = field(default_factory=dict)
    left: float = 0

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def gutter(self) -> float:
        return _GUTTER + _TRACK * max(self.tracks.values()) if self.tracks else _GUTTER


@dataclass(frozen=True)
class _Arrow:
    """It starts in lane `start`, and changes from each of its `heights` to the next in one gutter after another."""

    target: Hashable
    start: int
    end: int
    heights: list[float]
    to_row: bool


@dataclass
class Plan:
    """The width of each lane, and the top of each box drawn so far. Diagrams that share a plan line up."""

    widths: dict[int, float]
    tops: dict[Hashable, float] = field(default_factory=dict)

    @staticmethod
    def fitting(boxes: Sequence[Box]) -> "Plan":
        """The lanes that are in use, with the longest texts wrapped until they fit side by side."""
        groups = {lane: [box for box in boxes if box.lane == lane] for lane in sorted({box.lane for box in boxes})}
        for longest in range(44, _NARROWEST_TEXT - 1, -1):
            widths = {lane: max(56, *[round(_width(box, longest) + 1) for box in groups[lane]]) for lane in groups}
            if sum(widths.values()) + (_GUTTER + _TRACK) * (len(groups) - 1) <= _WIDEST:
                break
        return Plan(dict(widths.items()))


def diagram(boxes: Sequence[Box], description: str, plan: Plan | None = None) -> doc.Picture:
    plan = plan or Plan.fitting(boxes)
    lanes = [_Lane([box for box in boxes if box.lane == lane], width) for lane, width in plan.widths.items()]
    _place(lanes, plan.tops)
    arrows = _route(lanes)
    left = 1.0
    for index, lane in enumerate(lanes):
        lane.left, lane.tracks = left, _tracks(index, arrows)
        left = lane.right + lane.gutter
    width = round(left if lanes[-1].tracks else lanes[-1].right + 1)
    height = round(
        max(y for lane in lanes for y in [*[each.bottom for each in lane.placed], *lane.passes.values()]) + 2
    )
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}", fill=INK)
    svg.attrib |= {"width": str(width), "height": str(height), "font-size": "11"}
    svg.attrib |= {"font-family": FONT, "xml:space": "preserve"}
    for lane in lanes:
        for placed in lane.placed:
            _draw_box(svg, lane, placed)
    for arrow in arrows:
        _draw_arrow(svg, lanes, arrow)
    return picture(svg, description)


# Placing


def _columns(box: Box) -> tuple[float, float]:
    """Where the labels start within a box, and where the texts do."""
    group = max([len(row.group) * 5.5 + _PADDING for row in box.rows if row.group], default=0)
    label = min(max([cell_len(row.label) for row in box.rows], default=0), _LONGEST_LABEL)
    return group + _PADDING, group + _PADDING + (label * _CHARACTER + _PADDING + 2 if label else 0)


def _margin(row: Row) -> float:
    return _PADDING + (10 if row.target is not None else 0)


def _width(box: Box, longest: int) -> float:
    """What the box needs if texts wrap at `longest` characters."""
    head = _PADDING + min(cell_len(box.head.text), longest) * _CHARACTER + _margin(box.head)
    start = _columns(box)[1]
    return max([head, *[start + min(cell_len(row.text), longest) * _CHARACTER + _margin(row) for row in box.rows]])


def _wrapped(text: str, characters: int) -> list[str]:
    """A line ends after a space or an opening bracket, if it can."""
    text = printable(text)
    lines = [""]
    for word in re.split(r"(?<= )|(?<=\S\()", text):
        if cell_len(lines[-1] + word.rstrip()) > characters:
            lines.append("")
        lines[-1] += word
    return [part for line in lines if line.strip() for part in chop_cells(line.rstrip(), characters)]


def _place(lanes: list[_Lane], tops: dict[Hashable, float]) -> None:
    """A box stands where it stood before, or else level with the first arrow to it, or as near below as it can."""
    wanted: dict[Hashable, float] = {}
    for lane in lanes:
        top = 1.0
        for box in lane.boxes:
            rows: list[_PlacedRow] = []
            for row in [box.head, *box.rows]:
                room = lane.width - (_columns(box)[1] if rows else _PADDING) - _margin(row)
                lines = _wrapped(row.text, max(int(room / _CHARACTER), 2))
                rows.append(_PlacedRow(row, _wrapped(row.label, _LONGEST_LABEL), lines))
                rows[-1].top = rows[-2].top + rows[-2].height if len(rows) > 1 else 0
            level = min([wanted[each.row.key] - each.port for each in rows if each.row.key in wanted], default=0)
            top = max(top, tops.get(box.head.key, level))
            if box.head.key is not None:
                tops[box.head.key] = top
            for each in rows:
                each.top += top
                if each.row.target is not None:
                    wanted.setdefault(each.row.target, each.port)
            lane.placed.append(_PlacedBox(box, rows))
            top = lane.placed[-1].bottom + _SPACING


# Routing


def _route(lanes: list[_Lane]) -> list[_Arrow]:
    rows = [(index, box, row) for index, lane in enumerate(lanes) for box in lane.placed for row in box.rows]
    ends = {row.row.key: (index, row.port, row is not box.rows[0]) for index, box, row in rows}
    arrows = []
    for start, _, row in rows:
        if (target := row.row.target) is not None:
            end, height, to_row = ends[target]
            passes = [_pass_through(lane, target, height) for lane in lanes[start + 1 : end]]
            arrows.append(_Arrow(target, start, end, [row.port, *passes, height], to_row))
    return arrows


def _pass_through(lane: _Lane, target: Hashable, height: float) -> float:
    """The free height that is nearest to the target's."""
    if target not in lane.passes:
        taken = [(box.top - 4, box.bottom + 4) for box in lane.placed] + [(y - 4, y + 4) for y in lane.passes.values()]
        nearby = (height + step * side for step in count() for side in (1, -1))
        lane.passes[target] = next(y for y in nearby if y > 0 and not any(low < y < high for low, high in taken))
    return lane.passes[target]


def _tracks(gutter: int, arrows: list[_Arrow]) -> dict[Hashable, int]:
    """Arrows that fan out downwards do not cross if the one that goes lowest turns first."""
    reach: dict[Hashable, list[float]] = {}
    for arrow in arrows:
        for index, heights in enumerate(pairwise(arrow.heights), arrow.start):
            if index == gutter:
                reach.setdefault(arrow.target, []).extend(heights)
    tracks: dict[Hashable, int] = {}
    for target, span in sorted(
        reach.items(), key=lambda each: -each[1][-1] if each[1][-1] >= each[1][0] else each[1][-1]
    ):
        beside = [
            tracks[other] for other in tracks if min(reach[other]) <= max(span) and min(span) <= max(reach[other])
        ]
        tracks[target] = max(beside, default=-1) + 1
    return tracks


# Drawing


def _draw_box(svg: Element, lane: _Lane, placed: _PlacedBox) -> None:
    box, (head, *rows) = placed.box, placed.rows
    label_at, text_at = (lane.left + each for each in _columns(box))

    def write(lines: list[str], x: float, row: _PlacedRow, **style: str | float) -> None:
        for index, line in enumerate(lines):
            add(svg, "text", line, x=x, y=row.port + 4 + index * _LINE, **style)

    def fill(top: float, bottom: float, width: float, **style: str | float) -> None:
        add(svg, "rect", None, x=lane.left, y=top, width=width, height=bottom - top, **style)

    fill(placed.top, placed.bottom, lane.width, fill=_PAPER)
    fill(head.top, head.top + head.height, lane.width, fill=box.colour)
    write(
        head.lines,
        lane.left + _PADDING,
        head,
        font_weight="bold",
        text_decoration="line-through" if box.struck else "none",
    )
    for above, row in pairwise([head, *rows]):
        opens = above is head or row.row.group != above.row.group
        if row.row.group:
            fill(row.top, row.top + row.height, label_at - lane.left - _PADDING, fill=box.colour, fill_opacity=0.45)
            write([row.row.group] * opens, lane.left + 3, row, font_size=9, fill=FAINT_INK)
        start = lane.left if opens or not row.row.group else label_at - _PADDING
        add(svg, "path", d=f"M{start:g} {row.top:g}H{lane.right:g}", stroke=FRAME if opens else _RULE, stroke_width=0.7)
        write(row.labels, label_at, row, fill=FAINT_INK)
        write(row.lines, text_at, row, fill=FAINT_INK if row.row.faint else INK)
    dashes = "4 3" if box.struck else "none"
    fill(placed.top, placed.bottom, lane.width, fill="none", stroke=FRAME, rx=2, stroke_dasharray=dashes)


def _draw_arrow(svg: Element, lanes: list[_Lane], arrow: _Arrow) -> None:
    """An arrow within one lane comes back to its target from the right."""
    colour, start = _SELECTOR if arrow.to_row else _POINTER, lanes[arrow.start].right - 8
    path = f"M{start:g} {arrow.heights[0]:g}"
    for lane, height in zip(lanes[arrow.start :], arrow.heights[1:], strict=False):
        path += f"H{lane.right + 12 + _TRACK * lane.tracks[arrow.target]:g}V{height:g}"
    tip, back = (lanes[arrow.end].left, -7) if arrow.end > arrow.start else (lanes[arrow.end].right, 7)
    add(svg, "path", d=f"{path}H{tip + back:g}", fill="none", stroke=colour, stroke_width=1.4, stroke_linejoin="round")
    add(svg, "path", d=f"M{tip:g} {arrow.heights[-1]:g}l{back} -3.5v7z", fill=colour)
    add(svg, "circle", cx=start, cy=arrow.heights[0], r=2.8, fill=colour)
