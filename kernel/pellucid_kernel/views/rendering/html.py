"""A document as HTML that survives an untrusted notebook, in a light theme or a dark one.

So every style is inline, text keeps the theme's own colour, and every tint is translucent. Many of the styles are
here only to undo what JupyterLab does to a table or a `<pre>`. A code host removes them all, so the tags alone must
carry the structure. Program text is a `<samp>`, because some pages paint every `<code>` red.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import htpy as h
from htpy import Node
from pygments.lexer import Lexer
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name

from pellucid_kernel.highlight import PellucidLexer
from pellucid_kernel.views import document as doc

_HUES: dict[doc.Tone, str] = {
    "neutral": "128,128,128",
    "info": "56,132,230",
    "good": "36,164,92",
    "warning": "226,156,20",
    "error": "230,72,72",
}


def _tint(tone: doc.Tone, strength: float) -> str:
    return f"rgba({_HUES[tone]},{strength})"


_CHARACTER_PIXELS = 8
_NEVER_WRAPS = 60
_CLEAR = "background:rgba(0,0,0,0)"
_MONOSPACE = "font-family:Menlo,Consolas,DejaVu Sans Mono,monospace;font-size:13px"
_RULE = f"1px solid {_tint('neutral', 0.25)}"
_QUIET = "opacity:0.72"
_LABEL = f"font-size:12px;font-weight:600;{_QUIET}"
_TOP_LEFT = "text-align:left;vertical-align:top"
_CELL = f"{_TOP_LEFT};padding:4px 16px 4px 0;max-width:none"
_TABLE = "border-collapse:collapse;margin:0;font-size:13px"
_UNQUOTED = "border:0;font-size:13px"

# Each role that has a tint has a second signal too.
_ROLES: dict[doc.Role, str] = {
    "keyword": "font-weight:700",
    "quiet": _QUIET,
    "implicit": f"font-style:italic;background:{_tint('neutral', 0.2)};border-radius:3px",
    "dictionary": f"text-decoration:none;background:{_tint('info', 0.2)};border-bottom:2px dotted {_tint('info', 1)}",
    "builtin": f"font-weight:700;background:{_tint('good', 0.24)};border-radius:3px",
    "changed": "text-decoration:none;background:rgba(160,100,240,0.2);border-bottom:1px solid rgba(160,100,240,1)",
    "error": f"font-weight:700;background:{_tint('error', 0.22)};border-radius:3px",
    "warning": f"font-weight:700;background:{_tint('warning', 0.25)};border-radius:3px",
    "info": f"background:{_tint('info', 0.2)};border-radius:3px",
}
_TAGS = {"implicit": h.i, "dictionary": h.u, "changed": h.u}
_TAGS |= dict.fromkeys(("keyword", "builtin", "error", "warning"), h.b)


def draw(block: doc.Block) -> str:
    return str(h.div(class_="pellucid-view", style="font-size:13px;line-height:1.55;max-width:960px")[_block(block)])


def _block(block: doc.Block) -> Node:
    match block:
        case doc.Line():
            return h.div[_line(block)]
        case doc.Note(line):
            return h.div(style=f"font-size:12px;{_QUIET}")[_line(line)]
        case doc.Listing():
            return _listing(block)
        case doc.Stack(blocks):
            tight = all(isinstance(each, doc.Line | doc.Note) for each in blocks)
            return h.div[_spaced(blocks, 0 if tight else 6)]
        case doc.Columns(columns):
            return _columns(columns)
        case doc.Table(headings, rows):
            return _table(headings, rows)
        case doc.Facts(facts):
            return _facts(facts)
        case doc.Tree(root, children):
            branch = f"display:block;margin:0;padding:2px 0 0 12px;border-left:1px solid {_tint('neutral', 0.45)}"
            items = [h.li(style=branch)[_block(child)] for child in children]
            return h.div[_block(root), h.ul(style="margin:0 0 0 6px;padding:0")[items] if items else None]
        case doc.Inference():
            return h.div(style="overflow-x:auto")[_inference(block)]
        case doc.Folded(line, body, is_open):
            return h.details(open=is_open)[
                h.summary(style="cursor:pointer;display:list-item")[_line(line)],
                h.blockquote(style=f"{_UNQUOTED};margin:4px 0 4px 14px;padding:0")[_block(body)],
            ]
        case doc.Card():
            return _card(block)
        case doc.Bar(fraction, label):
            return h.div[h.div(style="white-space:nowrap")[_line(label)], _bar(fraction)]
        case doc.Twofold(picture):
            return _block(picture)
        case doc.Picture(svg, description):
            return _picture(svg, description)


def _spaced(blocks: Sequence[doc.Block], pixels: int) -> Node:
    """With margins, since an older JupyterLab removes `gap`."""
    return [
        h.div(style=f"margin-top:{pixels}px")[_block(each)] if index and pixels else _block(each)
        for index, each in enumerate(blocks)
    ]


def _image(svg: str) -> str:
    """An untrusted notebook loses an inline `<svg>`, and keeps an image."""
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def _picture(svg: str, description: str) -> Node:
    """It shrinks to fit as long as it can be read, and then scrolls."""
    width = re.search(r' width="(\d+)"', svg)
    style = f"max-width:100%;min-width:{int(width[1]) * 2 // 3 if width else 0}px;margin:0"
    return h.div(style="overflow-x:auto")[h.img(src=_image(svg), alt=description, style=style)]


def _bar(fraction: float) -> Node:
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="8" viewBox="0 0 100 8" preserveAspectRatio="none">'
        f'<path d="M0 0h100v8H0" fill="{_tint("neutral", 0.14)}"/>'
        f'<path d="M0 0h{max(fraction * 100, 1):.1f}v8H0" fill="{_tint("info", 0.9)}"/></svg>'
    )
    style = "display:block;width:100%;min-width:64px;height:8px;margin:0;border-radius:2px"
    return h.img(src=_image(svg), alt=f"{fraction:.0%}", style=style)


def _columns(columns: Sequence[tuple[str, doc.Block]]) -> Node:
    # Each has its share of the width, or as much more as it needs, and goes to the next line if that is too much.
    share = 100 // min(len(columns), 2) - 1
    column = f"display:inline-block;min-width:{share}%;max-width:100%;margin:0 1% 4px 0;padding:0;{_TOP_LEFT}"
    cells = [
        h.td(style=column, valign="top")[h.div[h.b(style=_LABEL)[_words(title)]], _block(body)]
        for title, body in columns
    ]
    row = h.tr(style=f"{_CLEAR};display:block")[cells]
    return h.table(style=f"{_TABLE};display:block")[h.tbody(style="display:block")[row]]


def _facts(facts: Sequence[tuple[str, doc.Block]]) -> Node:
    cell = f"{_TOP_LEFT};padding:1px 0;max-width:none"
    label = f"{cell};{_LABEL};white-space:nowrap;line-height:20px;width:102px"
    rows = [
        h.tr(style=_CLEAR)[h.th(style=label, valign="top")[_words(name)], h.td(style=cell, valign="top")[_block(body)]]
        for name, body in facts
    ]
    return h.table(style=f"{_TABLE};table-layout:fixed;width:100%")[h.tbody[rows]]


def _inference(inference: doc.Inference) -> Node:
    cell = "padding:0 5px;max-width:none;text-align:center;vertical-align:bottom;white-space:nowrap"
    premises = [_inference(each) if isinstance(each, doc.Inference) else _block(each) for each in inference.premises]
    above = [h.td(style=cell, valign="bottom")[each] for each in premises or [None]]
    rule = h.td(style=f"{cell};padding:0 0 13px 3px;font-size:10px;{_QUIET}", rowspan=2)[_words(inference.rule)]
    bar = h.hr(style=f"margin:0 -5px;height:0;border:0;border-top:1px solid {_tint('neutral', 1)};{_CLEAR}")
    below = h.td(style=cell, colspan=len(above), align="center", nowrap=True)[bar, _line(inference.conclusion)]
    rows = [h.tr(style=_CLEAR)[above, rule], h.tr(style=_CLEAR)[below]]
    return h.table(style=f"{_TABLE};table-layout:auto;width:auto;margin:0 auto")[h.tbody[rows]]


def _card(card: doc.Card) -> Node:
    frame = f"border:{_RULE};border-left:3px solid {_tint(card.tone, 0.9)};border-radius:5px"
    body = h.blockquote(style=f"{_UNQUOTED};margin:0;padding:8px 12px")[_spaced(card.blocks, 8)]
    return h.div(style=frame)[
        h.div(style=f"padding:5px 12px;background:{_tint(card.tone, 0.11)}")[
            h.b(style="margin-right:8px")[_words(card.kind)], " ", _line(card.title)
        ],
        body if card.blocks else None,
    ]


def _table(headings: Sequence[str], rows: Sequence[Sequence[doc.Block]]) -> Node:
    head = h.tr(style=_CLEAR)[[h.th(style=f"{_CELL};{_LABEL};white-space:nowrap")[_words(each)] for each in headings]]
    ruled = f"{_CLEAR};border-top:{_RULE}"
    body = [
        h.tr(style=ruled if index or headings else _CLEAR)[
            [h.td(style=_CELL, valign="top")[_block(cell)] for cell in row]
        ]
        for index, row in enumerate(rows)
    ]
    return h.div(style="overflow-x:auto")[
        h.table(style=f"{_TABLE};table-layout:auto;width:100%")[
            h.thead(style="border:0")[head] if headings else None, h.tbody[body]
        ]
    ]


def _line(line: doc.Line) -> Node:
    return [_inline(part) for part in line.parts]


def _inline(part: doc.Inline) -> Node:
    match part:
        case str():
            return _words(part)
        case doc.Quiet(text):
            return h.span(style=_QUIET)[_words(text)]
        case doc.Link(text, target):
            return h.a(href=target)[_words(text)]
        case doc.Code(text, role, quoted):
            shade = f"background:{_tint('neutral', 0.14)};border-radius:3px;padding:0 3px" if quoted else "padding:0"
            return h.samp(style=f"{_MONOSPACE};{shade};{_wrapping(text)}")[_piece(role, _words(text))]
        case doc.Badge(text, tone):
            style = f"padding:1px 7px;border-radius:9px;font-size:11px;font-weight:600;background:{_tint(tone, 0.24)}"
            return h.b(style=f"{style};margin:0 2px;white-space:nowrap")[_words(text)]


def _wrapping(text: str) -> str:
    """A short term never breaks, a longer one would sooner move to the next line whole, and the rest break anywhere."""
    if len(text) <= 28:
        return "white-space:pre"
    if len(text) <= 72:
        return "white-space:pre-wrap;display:inline-block"
    return "white-space:pre-wrap;word-wrap:break-word"


def _words(text: str) -> Node:
    """MathJax looks for formulas within one element, so a delimiter that has an element to itself starts none."""
    return [h.span[piece] if index % 2 else piece for index, piece in enumerate(re.split(r"([$\\])", text))]


def _piece(role: doc.Role, text: Node) -> Node:
    return _TAGS.get(role, h.span)(style=_ROLES[role])[text] if role in _ROLES else text


def _listing(listing: doc.Listing) -> Node:
    style = (
        f"margin:0;padding:6px 10px;border:0;border-radius:4px;background:{_tint('neutral', 0.09)};{_MONOSPACE};"
        f"line-height:1.45;overflow-x:auto;word-break:normal;white-space:{'pre' if listing.aligned else 'pre-wrap'}"
    )
    rows: list[list[doc.Piece]] = [[]]
    for role, text in _highlighted(listing):
        for part in text.splitlines(keepends=True):
            rows[-1].append((role, part))
            if part.endswith("\n"):
                rows.append([])
    return h.pre(style=style)[[_row(row) for row in rows if row]]


def _row(pieces: Sequence[doc.Piece]) -> Node:
    """What wraps hangs a little to the right of where its line starts."""
    text = "".join(text for _, text in pieces)
    drawn = [_piece(role, text) for role, text in pieces]
    if len(text) < _NEVER_WRAPS:
        return drawn
    hang = (len(text) - len(text.lstrip(" ")) + 4) * _CHARACTER_PIXELS
    return h.span(style=f"display:block;padding-left:{hang}px;text-indent:-{hang}px")[drawn]


def _highlighted(listing: doc.Listing) -> Iterator[doc.Piece]:
    for role, text in listing.pieces:
        if role == "plain" and listing.language:
            for _, kind, word in _lexer(listing.language).get_tokens_unprocessed(text):
                yield _role_of(kind), word
        else:
            yield role, text


def _role_of(kind: Any) -> doc.Role:
    if kind in Keyword or kind in Name.Decorator:
        return "keyword"
    return "quiet" if kind in Comment else "plain"


@cache
def _lexer(language: doc.Language) -> Lexer:
    return PythonLexer() if language == "python" else PellucidLexer()
