"""What a diagram is made of, and the room that each box needs. The font is monospaced, so measuring is counting."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from typing import Literal, NamedTuple

from rich.cells import cell_len, chop_cells

from pellucid_kernel.views.diagrams.svg import printable

Direction = Literal["across", "down"]

LINE, PADDING = 14, 6
_CHARACTER, _SMALL_CHARACTER = 6.7, 5.5
_DOT = 10
_LONGEST_LINE, _LONGEST_WORD = 28, 48
_WIDEST_STRIP = 230


class Port(NamedTuple):
    """A row of the box with this key. Row 0 is the head, and stands for the whole box."""

    box: str
    row: int = 0


@dataclass(frozen=True)
class Row:
    """An arrow leaves for the `target`, unless the row only `mentions` it. `group` names a run of rows."""

    label: str
    text: str
    target: Port | None = None
    mentions: Port | None = None
    group: str = ""
    faint: bool = False


@dataclass(frozen=True)
class Box:
    """The first row is the head. Boxes of one `sort` that lead to one another make a tree or a chain."""

    key: str
    colour: str
    rows: Sequence[Row]
    sort: str = ""
    struck: bool = False


class Rectangle(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height


@dataclass(frozen=True)
class Frame:
    """Where each row lies within its box. Those in the `strip` stand side by side, along the bottom."""

    cells: dict[int, Rectangle]
    strip: list[int]
    label_at: int
    text_at: int

    @property
    def width(self) -> int:
        return self.cells[0].width

    @property
    def height(self) -> int:
        return max(each.bottom for each in self.cells.values())


def frame_for(versions: Sequence[Box], direction: Direction) -> Frame:
    """One frame that fits a box at each of its moments. Arrows that go down start in the strip."""
    rows = [{row for row in each if row} for each in zip_longest(*[box.rows for box in versions])]
    strip = _strip(rows) if direction == "down" and not any(head.target for head in rows[0]) else []
    stacked = [index for index in range(len(rows)) if index not in strip]
    body = [row for index in stacked[1:] for row in rows[index]]
    label_at = PADDING + max([_small(row.group) + PADDING for row in body if row.group], default=0)
    text_at = label_at + max([_wide(row.label) + PADDING + 2 for row in body if row.label], default=0)
    needs = [PADDING + _room(row) for row in rows[0]] + [text_at + _room(row) for row in body]
    widths = [max(map(_room_in_strip, rows[index])) for index in strip]
    width = max(*needs, sum(widths), 40)

    cells, top = {}, 0
    for index in stacked:
        lines = max(len(wrapped(text)) for row in rows[index] for text in (row.label, row.text))
        cells[index] = Rectangle(0, top, width, lines * LINE + 4)
        top = cells[index].bottom
    is_labelled = any(row.label for index in strip for row in rows[index])
    edges = [0, *[each * width // sum(widths) for each in accumulate(widths)]]
    for index, left, right in zip(strip, edges, edges[1:], strict=False):
        cells[index] = Rectangle(left, top, right - left, LINE + 6 + 10 * is_labelled)
    return Frame(cells, strip, label_at, text_at)


def wrapped(text: str, characters: int = _LONGEST_LINE) -> list[str]:
    """A line ends after a space or an opening bracket. Only a word that no name is as long as is broken."""
    lines = [""]
    for word in re.split(r"(?<= )|(?<=\S\()", printable(text)):
        if lines[-1] and cell_len(lines[-1] + word.rstrip()) > characters:
            lines.append("")
        lines[-1] += word
    return [part for line in lines for part in chop_cells(line.rstrip(), _LONGEST_WORD)] or [""]


def text_width(line: str) -> int:
    return round(cell_len(line) * _CHARACTER)


def _strip(rows: list[set[Row]]) -> list[int]:
    """A small node has all its slots there, as a textbook draws it. A larger one has only its pointers."""
    slots = range(1, len(rows))
    groups = {row.group for index in slots for row in rows[index]}
    if len(groups) == 1 and sum(max(map(_room_in_strip, rows[index])) for index in slots) <= _WIDEST_STRIP:
        return list(slots)
    return [index for index in slots if any(row.target for row in rows[index])]


def _wide(text: str) -> int:
    return max(map(text_width, wrapped(text)))


def _small(text: str) -> int:
    return round(cell_len(text) * _SMALL_CHARACTER)


def _room(row: Row) -> int:
    return _wide(row.text) + PADDING + (_DOT if row.target else 0)


def _room_in_strip(row: Row) -> int:
    return max(_small(row.label), 16, text_width(row.text)) + 8
