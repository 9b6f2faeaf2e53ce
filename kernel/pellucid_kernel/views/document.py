"""The parts that every view is made of. They say what something is, and the renderers decide how it looks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pellucid import reports

Tone = Literal["neutral", "info", "good", "warning", "error"]
Role = reports.Role | Literal["quiet", "warning", "error", "info"]
Piece = tuple[Role, str]
Language = Literal["pellucid", "python"]

# Within a line


@dataclass(frozen=True)
class Code:
    """Program text. It is never reworded, and in plain text never wrapped. Among words, it is `quoted` there."""

    text: str
    role: Role = "plain"
    quoted: bool = False


@dataclass(frozen=True)
class Badge:
    """A verdict in a word or two. The words carry the meaning, and the tone only repeats it."""

    text: str
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Quiet:
    text: str


@dataclass(frozen=True)
class Link:
    """`target` is a URL, usually relative to the notebook."""

    text: str
    target: str


Inline = str | Code | Badge | Quiet | Link

# Blocks


@dataclass(frozen=True)
class Line:
    parts: Sequence[Inline]


@dataclass(frozen=True)
class Note:
    """A remark that helps to read what is around it."""

    line: Line


@dataclass(frozen=True)
class Listing:
    """Lines of program text. With a `language`, its plain pieces are highlighted.

    Lines that are `aligned` with each other scroll when they are too long, and others wrap.
    """

    pieces: Sequence[Piece]
    language: Language | None = None
    aligned: bool = False


@dataclass(frozen=True)
class Stack:
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Columns:
    """Titled blocks, side by side as far as the width allows."""

    columns: Sequence[tuple[str, Block]]


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[Block]]


@dataclass(frozen=True)
class Facts:
    """Labels on the left, and what they label on the right."""

    facts: Sequence[tuple[str, Block]]


@dataclass(frozen=True)
class Tree:
    label: Block
    children: Sequence[Block]


@dataclass(frozen=True)
class Inference:
    """Premises above a line, and below it what the `rule` concludes from them."""

    premises: Sequence[Block]
    conclusion: Line
    rule: str


@dataclass(frozen=True)
class Folded:
    """Detail that opens on a click. Plain text shows it open."""

    summary: Line
    body: Block
    is_open: bool = False


@dataclass(frozen=True)
class Card:
    """A frame around one subject. `kind` is a word or two for what sort of thing the title names."""

    kind: str
    title: Line
    blocks: Sequence[Block]
    tone: Tone = "info"


@dataclass(frozen=True)
class Twofold:
    """Something that has a plain form of its own, instead of the one that would follow from its `picture`."""

    picture: Block
    plain: Block


@dataclass(frozen=True)
class Picture:
    """A drawing. Plain text has only its `description`, so it belongs in a `Twofold`."""

    svg: str
    description: str


@dataclass(frozen=True)
class Bar:
    """A bar that fills a `fraction` of its room, with a `label` that says the same in words."""

    fraction: float
    label: Line


Block = (
    Line | Note | Listing | Stack | Columns | Table | Facts | Tree | Inference | Folded | Card | Twofold | Picture | Bar
)


def line(*parts: Inline) -> Line:
    """The parts that have any text, with a space between each two."""
    shown = [part for part in parts if (part if isinstance(part, str) else part.text)]
    return Line([each for part in shown for each in (" ", part)][1:])


def code(text: object) -> Line:
    return line(Code(str(text)))


def codes(texts: Iterable[object]) -> Stack:
    """Pieces of program text, one to a line."""
    return Stack([code(text) for text in texts])


def series(texts: Iterable[str]) -> Line:
    """Pieces of program text, with commas between them."""
    return Line([each for text in texts for each in (", ", Code(text))][1:])


# A backtick inside one of the program's strings is the program's own, and neither starts nor ends anything.
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_WORDS_OR_CODE = re.compile(rf"`(?P<code>(?:{_STRING}|[^`\n])++)`|(?:{_STRING}|[^`])++|`")


def prose(text: str, *before: Inline) -> Line:
    """Words in which program text stands between backticks, as it does in a diagnostic."""
    words = [Code(each["code"], quoted=True) if each["code"] else each[0] for each in _WORDS_OR_CODE.finditer(text)]
    return Line([*line(*before).parts, " ", *words] if before and words else [*line(*before).parts, *words])


def note(text: str) -> Note:
    return Note(prose(text))


def listing(text: str, language: Language = "pellucid") -> Listing:
    return Listing([("plain", text.strip("\n"))], language)


def facts(*pairs: tuple[str, Block]) -> Facts:
    """The pairs that have something to say."""
    return Facts([(label, block) for label, block in pairs if block not in (Line([]), Stack([]))])


# Control characters would act on a terminal, and half a surrogate pair cannot be sent at all.
_STAND_INS = {point: 0x2400 + point for point in range(0x20) if chr(point) not in "\n\t"}
_STAND_INS |= dict.fromkeys([*range(0x7F, 0xA0), 0x2028, 0x2029, *range(0xD800, 0xE000)], 0xFFFD)


def visible(text: str) -> str:
    """The text, with a printable character for each one that is not."""
    return text.translate(_STAND_INS)
