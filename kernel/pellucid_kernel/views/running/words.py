"""Blocks of words as SVG: a column for each language, and a band across them for each place that a word can be in.

Every word has the same height, so sizes can be compared by eye. Arrows run down the right of their own column. The
picture cannot know the notebook's theme, so it has no background, and each text lies on a small opaque patch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from pellucid.diagnostics import counted
from pellucid.explain.models.records import Block, Layout, Place
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.diagrams.boxes import LINE, text_width, wrapped
from pellucid_kernel.views.diagrams.svg import FRAME, INK, add, canvas, element, picture

PLACES: dict[Place, str] = {"variable": "in the variable", "allocated": "allocated", "shared": "shared"}

_PAGE, _MARGIN, _GUTTER, _TRACK, _GAP = 660, 24, 21, 4, 8
_ROW = LINE + 4
_NARROWEST_BAND = 108
_SHORTEST_LINE, _LONGEST_LINE = 15, 28
_MOST_ROWS = 20
_ARROW, _SLATE = "#3f8ce8", "#5b6577"
_FILLS = {"payload": "#fde7b0", "pointer": "#d6e6fb", "code": "#d5f0dd", "bookkeeping": "#f1f3f7", "unused": "#c9ced8"}


@dataclass(frozen=True)
class _Grid:
    """Texts wrap at `characters`, and each word is as tall as the tallest must be."""

    characters: int
    word: int

    def lines(self, text: str) -> list[str]:
        return wrapped(text, self.characters)

    def width(self, layout: Layout | None) -> int:
        texts = [text for block in layout.blocks for text in _texts(block)] if layout else []
        return max(text_width(line) for text in ["no such value", *texts] for line in self.lines(text)) + 10

    def height(self, block: Block) -> int:
        return min(len(block.words), _MOST_ROWS + 1) * self.word + _is_titled(block) * _ROW + _GAP


def words_picture(columns: Sequence[tuple[str, Layout | None]], description: str) -> doc.Picture:
    """A column with no layout says that there is no such value."""
    layouts = [layout for _, layout in columns if layout]
    grid = _grid_for(layouts, (_PAGE - _MARGIN) // len(columns) - _GUTTER)
    drawn = element("g", fill=INK)
    width = _MARGIN + sum(grid.width(layout) + _GUTTER for _, layout in columns)
    tops: dict[Place, int] = {}
    top = _ROW + _GAP
    for place, said in PLACES.items():
        tallest = max(sum(map(grid.height, _blocks(each, place))) for each in layouts)
        height = max(_NARROWEST_BAND, _ROW + _GAP + tallest)
        add(drawn, "path", d=f"M0 {top}H{width}", stroke=FRAME)
        _caption(add(drawn, "g", transform=f"translate(0 {top + height}) rotate(-90)"), said, 0, 0, height)
        tops[place], top = top + _GAP // 2, top + height
    left = _MARGIN
    for name, layout in columns:
        _caption(drawn, name, left, 0, grid.width(layout))
        if layout:
            _draw_layout(add(drawn, "g", transform=f"translate({left} 0)"), layout, grid, tops)
        else:
            _caption(drawn, "no such value", left, tops["variable"], grid.width(layout))
        left += grid.width(layout) + _GUTTER
    svg = canvas(0, 0, width, top)
    svg.append(drawn)
    return picture(svg, description)


def _grid_for(layouts: Sequence[Layout], room: int) -> _Grid:
    characters = min(max((room - 10) // text_width("x"), _SHORTEST_LINE), _LONGEST_LINE)
    texts = [text for layout in layouts for block in layout.blocks for text in _texts(block)]
    return _Grid(characters, max(len(wrapped(text, characters)) for text in texts) * LINE + 4)


def _texts(block: Block) -> list[str]:
    return [block.name, *[word.text for word in block.words[:_MOST_ROWS]]]


def _blocks(layout: Layout, place: Place) -> list[Block]:
    return [block for block in layout.blocks if block.place == place]


def _is_titled(block: Block) -> bool:
    return block.place != "variable"


def _caption(parent: Element, text: str, left: int, top: int, width: int) -> None:
    add(parent, "rect", x=left, y=top, width=width, height=_ROW, rx=2, fill=_SLATE)
    add(parent, "text", text, x=left + width // 2, y=top + LINE - 1, text_anchor="middle", fill="#ffffff")


def _draw_layout(column: Element, layout: Layout, grid: _Grid, tops: dict[Place, int]) -> None:
    right = grid.width(layout)
    titles: dict[str, int] = {}
    pointers: list[tuple[int, str]] = []
    for place, top in tops.items():
        size = counted(words, "word") if (words := layout.words(place)) else "nothing"
        _caption(column, size, 0, top, text_width(size) + 10)
        top += _ROW + _GAP // 2
        for block in _blocks(layout, place):
            titles[block.name] = top + _ROW // 2
            pointers += _draw_block(column, block, grid, top, right)
            top += grid.height(block)
    # The nearest target has the innermost track.
    targets = sorted({target for _, target in pointers}, key=titles.__getitem__)
    for y, target in pointers:
        track, end = right + 9 + _TRACK * targets.index(target), titles[target]
        add(column, "path", d=f"M{right} {y}H{track}V{end}H{right}", fill="none", stroke=_ARROW, stroke_width=1.1)
        add(column, "path", d=f"M{right} {end}l6 -3v6z", fill=_ARROW)
        add(column, "circle", cx=right, cy=y, r=2.4, fill=_ARROW)


def _draw_block(column: Element, block: Block, grid: _Grid, top: int, width: int) -> list[tuple[int, str]]:
    """Gives the height and the target of each pointer."""

    def row(text: str, height: int, fill: str, **style: str) -> None:
        lines = grid.lines(text)
        add(column, "rect", y=top, width=width, height=height, fill=fill, stroke=FRAME, stroke_width=0.7)
        for number, line in enumerate(lines, 1):
            add(column, "text", line, x=4, y=top + (height - len(lines) * LINE) // 2 + number * LINE - 3, **style)

    if _is_titled(block):
        row(block.name, _ROW, "#dde1e8", font_weight="bold")
        top += _ROW
    pointers = []
    for word in block.words[:_MOST_ROWS]:
        row(word.text, grid.word, _FILLS[word.kind])
        pointers += [(top + grid.word // 2, word.target)] * bool(word.target)
        top += grid.word
    if rest := sum(word.count for word in block.words[_MOST_ROWS:]):
        row(f"… {rest:,} more", grid.word, _FILLS["unused"])
    return pointers
