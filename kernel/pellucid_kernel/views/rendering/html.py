"""A document as HTML that survives an untrusted notebook, in a light theme or a dark one.

So every style is inline, text keeps the theme's own colour, and every tint is translucent. Many of the styles are
here only to undo what JupyterLab does to a table or a `<pre>`.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from htpy import Node, a, code, details, div, img, pre, span, summary, table, tbody, td, th, thead, tr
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
_RULE = f"1px solid {_tint('neutral', 0.25)}"
_QUIET = "opacity:0.72"
_LABEL = f"font-size:12px;font-weight:600;{_QUIET}"
_BARE = f"{_CLEAR};padding:0"
_CELL = "text-align:left;vertical-align:top;padding:4px 16px 4px 0;max-width:none"
_TABLE = "border-collapse:collapse;table-layout:auto;margin:0;font-size:13px"
_GRID = "display:grid;grid-template-columns:100%"

# Each role that has a tint has a second signal too.
_ROLES: dict[doc.Role, str] = {
    "keyword": "font-weight:700",
    "quiet": _QUIET,
    "implicit": f"font-style:italic;background:{_tint('neutral', 0.2)};border-radius:3px",
    "dictionary": f"background:{_tint('info', 0.2)};border-bottom:2px dotted {_tint('info', 1)}",
    "builtin": f"font-weight:700;background:{_tint('good', 0.24)};border-radius:3px",
    "changed": "background:rgba(160,100,240,0.2);border-bottom:1px solid rgba(160,100,240,1)",
    "error": f"font-weight:700;background:{_tint('error', 0.22)};border-radius:3px",
    "warning": f"font-weight:700;background:{_tint('warning', 0.25)};border-radius:3px",
    "info": f"background:{_tint('info', 0.2)};border-radius:3px",
}


def draw(block: doc.Block) -> str:
    return str(div(class_="pellucid-view", style="font-size:13px;line-height:1.55;max-width:960px")[_block(block)])


def _block(block: doc.Block) -> Node:
    match block:
        case doc.Line():
            return div[_line(block)]
        case doc.Note(line):
            return div(style=f"font-size:12px;{_QUIET}")[_line(line)]
        case doc.Listing():
            return _listing(block)
        case doc.Stack(blocks):
            tight = all(isinstance(each, doc.Line | doc.Note) for each in blocks)
            return div(style=f"{_GRID};gap:{1 if tight else 6}px")[[_block(each) for each in blocks]]
        case doc.Columns(columns):
            return div(style="display:flex;flex-wrap:wrap;gap:8px 12px")[
                [
                    div(style="flex:1 1 auto;min-width:40%;max-width:100%")[
                        div(style=_LABEL)[_words(title)], _block(body)
                    ]
                    for title, body in columns
                ]
            ]
        case doc.Table(headings, rows):
            return _table(headings, rows)
        case doc.Facts(facts):
            label = f"{_LABEL};white-space:nowrap;line-height:20px;flex:0 0 92px"
            return div(style=f"{_GRID};gap:3px")[
                [
                    div(style="display:flex;gap:10px")[
                        div(style=label)[_words(name)], div(style="flex:1 1 0;min-width:0")[_block(body)]
                    ]
                    for name, body in facts
                ]
            ]
        case doc.Tree(root, children):
            branch = f"margin-left:6px;padding:2px 0 0 12px;border-left:1px solid {_tint('neutral', 0.45)}"
            return div[_block(root), [div(style=branch)[_block(child)] for child in children]]
        case doc.Folded(line, body, is_open):
            return details(open=is_open)[
                summary(style="cursor:pointer;display:list-item")[_line(line)],
                div(style="margin:4px 0 4px 14px")[_block(body)],
            ]
        case doc.Card():
            return _card(block)
        case doc.Bar(fraction, label):
            filled = f"height:8px;width:{fraction:.1%};min-width:2px;border-radius:2px;background:{_tint('info', 0.9)}"
            track = f"min-width:64px;border-radius:2px;background:{_tint('neutral', 0.14)}"
            return div[div(style="white-space:nowrap")[_line(label)], div(style=track)[div(style=filled)]]
        case doc.Twofold(picture):
            return _block(picture)
        case doc.Picture(svg, description):
            # An untrusted notebook loses an inline `<svg>`, and keeps an image.
            source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
            return div[img(src=source, alt=description, style="max-width:100%;margin:0")]


def _card(card: doc.Card) -> Node:
    frame = f"border:{_RULE};border-left:3px solid {_tint(card.tone, 0.9)};border-radius:5px"
    body = div(style=f"{_GRID};gap:8px;padding:8px 12px")[[_block(each) for each in card.blocks]]
    return div(style=frame)[
        div(style=f"padding:5px 12px;background:{_tint(card.tone, 0.11)}")[
            span(style="font-weight:700;margin-right:8px")[_words(card.kind)], " ", _line(card.title)
        ],
        body if card.blocks else None,
    ]


def _table(headings: Sequence[str], rows: Sequence[Sequence[doc.Block]]) -> Node:
    head = tr(style=_CLEAR)[[th(style=f"{_CELL};{_LABEL};white-space:nowrap")[_words(each)] for each in headings]]
    ruled = f"{_CLEAR};border-top:{_RULE}"
    body = [
        tr(style=ruled if index or headings else _CLEAR)[[td(style=_CELL)[_block(cell)] for cell in row]]
        for index, row in enumerate(rows)
    ]
    return div(style="overflow-x:auto")[
        table(style=f"{_TABLE};width:100%")[thead(style="border:0")[head] if headings else None, tbody[body]]
    ]


def _line(line: doc.Line) -> Node:
    return [_inline(part) for part in line.parts]


def _inline(part: doc.Inline) -> Node:
    match part:
        case str():
            return _words(part)
        case doc.Quiet(text):
            return span(style=_QUIET)[_words(text)]
        case doc.Link(text, target):
            return a(href=target)[_words(text)]
        case doc.Code(text, role, quoted):
            shade = f"background:{_tint('neutral', 0.14)};border-radius:3px;padding:0 3px" if quoted else _BARE
            return code(style=f"font-size:13px;{shade};{_wrapping(text)}")[_piece(role, text)]
        case doc.Badge(text, tone):
            style = f"padding:1px 7px;border-radius:9px;font-size:11px;font-weight:600;background:{_tint(tone, 0.24)}"
            return span(style=f"{style};margin:0 2px;white-space:nowrap")[_words(text)]


def _wrapping(text: str) -> str:
    """A short term never breaks, a longer one would sooner move to the next line whole, and the rest break anywhere."""
    if len(text) <= 28:
        return "white-space:pre"
    if len(text) <= 72:
        return "white-space:pre-wrap;display:inline-block"
    return "white-space:pre-wrap;word-wrap:break-word"


def _words(text: str) -> Node:
    """MathJax looks for formulas within one element, so a delimiter that has an element to itself starts none."""
    return [span[piece] if index % 2 else piece for index, piece in enumerate(re.split(r"([$\\])", text))]


def _piece(role: doc.Role, text: str) -> Node:
    return span(style=_ROLES[role])[text] if role in _ROLES else text


def _listing(listing: doc.Listing) -> Node:
    style = (
        f"margin:0;padding:6px 10px;border:0;border-radius:4px;background:{_tint('neutral', 0.09)};font-size:13px;"
        f"line-height:1.45;overflow-x:auto;word-break:normal;white-space:{'pre' if listing.aligned else 'pre-wrap'}"
    )
    rows: list[list[doc.Piece]] = [[]]
    for role, text in _highlighted(listing):
        for part in text.splitlines(keepends=True):
            rows[-1].append((role, part))
            if part.endswith("\n"):
                rows.append([])
    return pre(style=style)[[_row(row) for row in rows if row]]


def _row(pieces: Sequence[doc.Piece]) -> Node:
    """What wraps hangs a little to the right of where its line starts."""
    text = "".join(text for _, text in pieces)
    drawn = [_piece(role, text) for role, text in pieces]
    if len(text) < _NEVER_WRAPS:
        return drawn
    hang = (len(text) - len(text.lstrip(" ")) + 4) * _CHARACTER_PIXELS
    return span(style=f"display:block;padding-left:{hang}px;text-indent:-{hang}px")[drawn]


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
