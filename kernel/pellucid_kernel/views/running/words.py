"""Blocks of words as SVG: a column for each language, and a band across them for each place that a word can be in.

Every word has the same height, so sizes can be compared by eye. Arrows run down the right of their own column. The
picture cannot know the notebook's theme, so it has a background of its own.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from rich.cells import cell_len, set_cell_size

from pellucid.diagnostics import counted
from pellucid.explain.models.records import Block, Layout, Place
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.running.svg import FAINT_INK, FONT, FRAME, INK, add, picture, printable

PLACES: dict[Place, str] = {"variable": "in the variable", "allocated": "allocated", "shared": "shared"}

_WIDTH, _MARGIN, _HEADING = 660, 24, 26
_WIDEST_COLUMN, _GUTTER, _TRACK = 210, 21, 4
_WORD, _GAP, _COUNT, _CHARACTER = 17, 8, 22, 6.35
_MOST_ROWS = 20
_ARROW = "#2f6fc0"
_BANDS = ("#f8f9fb", "#edf0f5")
_FILLS = {"payload": "#fde7b0", "pointer": "#d6e6fb", "code": "#d5f0dd", "bookkeeping": "#ffffff", "unused": "none"}


def words_picture(columns: Sequence[tuple[str, Layout | None]], description: str) -> doc.Picture:
    """A column with no layout says that there is no such value."""
    step = min((_WIDTH - _MARGIN) // len(columns), _WIDEST_COLUMN)
    layouts = [layout for _, layout in columns if layout]
    width, top = _MARGIN + step * len(columns) + 1, _HEADING
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", fill=INK)
    add(svg, "rect", width=width, height=_HEADING, fill=_BANDS[1])
    tops: dict[Place, int] = {}
    for index, (place, said) in enumerate(PLACES.items()):
        height = max(96, _COUNT + max(sum(map(_height, _blocks(each, place))) for each in layouts))
        add(svg, "rect", y=top, width=width, height=height, fill=_BANDS[index % 2])
        turned = f"translate(14 {top + height // 2}) rotate(-90)"
        add(svg, "text", said, transform=turned, text_anchor="middle", font_size=10, fill=FAINT_INK)
        tops[place], top = top, top + height
    for index, (name, layout) in enumerate(columns):
        left = _MARGIN + index * step
        add(svg, "text", name, x=left, y=18, font_weight="bold", font_size=13)
        if layout:
            _draw_layout(svg, layout, left, step - _GUTTER, tops)
        else:
            add(svg, "text", "no such value", x=left, y=_HEADING + 15, fill=FAINT_INK, font_style="italic")
    svg.attrib |= {"width": str(width), "height": str(top), "viewBox": f"0 0 {width} {top}", "font-size": "10.5"}
    svg.attrib["font-family"] = FONT
    return picture(svg, description)


def _blocks(layout: Layout, place: Place) -> list[Block]:
    return [block for block in layout.blocks if block.place == place]


def _is_titled(block: Block) -> bool:
    return block.place != "variable"


def _height(block: Block) -> int:
    return (min(len(block.words), _MOST_ROWS + 1) + _is_titled(block)) * _WORD + _GAP


def _draw_layout(svg: Element, layout: Layout, left: int, width: int, tops: dict[Place, int]) -> None:
    titles: dict[str, int] = {}
    pointers: list[tuple[int, str]] = []
    for place, top in tops.items():
        size = counted(words, "word") if (words := layout.words(place)) else "nothing"
        add(svg, "text", size, x=left, y=top + 15, font_weight="bold")
        top += _COUNT
        for block in _blocks(layout, place):
            titles[block.name] = top + _WORD // 2
            pointers += _draw_block(svg, block, left, top, width)
            top += _height(block)
    right = left + width
    # The nearest target has the innermost track.
    targets = sorted({target for _, target in pointers}, key=titles.__getitem__)
    for y, target in pointers:
        track, end = right + 7 + _TRACK * targets.index(target), titles[target]
        add(svg, "path", d=f"M{right} {y}H{track}V{end}H{right}", fill="none", stroke=_ARROW, stroke_width=1.1)
        add(svg, "path", d=f"M{right - 3} {end}l6 -3v6z", fill=_ARROW)
        add(svg, "circle", cx=right, cy=y, r=2.4, fill=_ARROW)


def _draw_block(svg: Element, block: Block, left: int, top: int, width: int) -> list[tuple[int, str]]:
    """Gives the height and the target of each pointer."""

    def write(text: str, **style: str) -> None:
        add(svg, "text", _fitted(text, int((width - 8) / _CHARACTER)), x=left + 4, y=top + 12, **style)

    if _is_titled(block):
        write(block.name, font_style="italic", fill=FAINT_INK)
        top += _WORD
    pointers = []
    for word in block.words[:_MOST_ROWS]:
        is_unused = word.kind == "unused"
        frame = {"fill": _FILLS[word.kind], "stroke": FRAME, "stroke_dasharray": "3 2" if is_unused else "none"}
        add(svg, "rect", None, x=left, y=top, width=width, height=_WORD, stroke_width=0.7, **frame)
        write(word.text, fill=FAINT_INK if is_unused else INK)
        pointers += [(top + _WORD // 2, word.target)] * bool(word.target)
        top += _WORD
    if rest := sum(word.count for word in block.words[_MOST_ROWS:]):
        write(f"… {rest:,} more", fill=FAINT_INK)
    return pointers


def _fitted(text: str, characters: int) -> str:
    """What is too long first loses the spaces around its `=`, and then its end."""
    text = printable(text)
    text = text if cell_len(text) <= characters else text.replace(" = ", "=", 1)
    return text if cell_len(text) <= characters else f"{set_cell_size(text, characters - 1)}…"
