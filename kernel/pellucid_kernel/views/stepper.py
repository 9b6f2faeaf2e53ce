"""What the extension's stepper is given. It travels beside the HTML and the text, which other clients show instead.

`labextension/src/stepper/script.ts` reads this form. Notebooks store it, so a change needs a new media type.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict

from pellucid_kernel.views import document as doc
from pellucid_kernel.views.diagrams.boxes import Rectangle
from pellucid_kernel.views.rendering.render import LARGEST_BYTES

MEDIA_TYPE = "application/vnd.pellucid.stepper.v1"
_LARGEST_SCRIPT = 490_000 - LARGEST_BYTES

Words = list[tuple[str, str]]
"""Pieces of a line, each after its role. Prose has the role `words`."""


class Place(TypedDict):
    """`start` and `end` are each a line's number and a count of code points."""

    source: int
    start: tuple[int, int]
    end: tuple[int, int]


class Source(TypedDict):
    name: str
    lines: list[tuple[int, str]]


class Variable(TypedDict):
    """`key` is that of its box in the picture."""

    name: str
    type: str
    value: str
    state: str
    key: str


class Frame(TypedDict):
    title: str
    variables: list[Variable]


class Move(TypedDict):
    """`ghosts` are the pieces that show the new owner before it exists."""

    old: Rectangle
    new: Rectangle
    ghosts: list[int]


class Picture(TypedDict):
    """Pictures of one `scene` have one layout. `focus` has what should be in view, the most important last."""

    scene: int
    size: tuple[int, int]
    pieces: list[int]
    subject: str | None
    focus: list[Rectangle]
    move: Move | None


class Step(TypedDict):
    """`printed` counts the code points of the script's output that exist by now."""

    badge: str
    tone: doc.Tone
    says: Words
    notes: NotRequired[list[Words]]
    terms: NotRequired[list[Words]]
    place: NotRequired[Place | None]
    stack: NotRequired[list[Frame]]
    picture: NotRequired[Picture | None]
    printed: NotRequired[int]


class Script(TypedDict):
    """Steps refer to `sources` and to `pieces` of SVG by position. The last step is the end, and has no number."""

    kind: str
    title: str
    steps: list[Step]
    sources: NotRequired[list[Source]]
    pieces: NotRequired[list[str]]
    output: NotRequired[str]


def words(*parts: doc.Inline) -> Words:
    def piece(part: doc.Inline) -> tuple[str, str]:
        if isinstance(part, str):
            return "words", part
        return part.role if isinstance(part, doc.Code) else "quiet", part.text

    return as_words([piece(part) for part in parts])


def as_words(pieces: Sequence[tuple[str, str]]) -> Words:
    return [(role, doc.visible(text)) for role, text in pieces if text]


def packed(script_of: Callable[[int], Script], steps: int) -> dict[str, str]:
    """The script of as many of the first steps as fit. One step is much like the next, so they compress well."""
    while True:
        text = b64encode(zlib.compress(json.dumps(script_of(steps), separators=(",", ":")).encode(), 9)).decode()
        if len(text) <= _LARGEST_SCRIPT:
            return {MEDIA_TYPE: text}
        if steps == 0:
            return {}
        steps = int(steps * 0.9 * _LARGEST_SCRIPT / len(text))
