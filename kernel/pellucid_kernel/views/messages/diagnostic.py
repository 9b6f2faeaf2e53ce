"""An error or a warning: what is wrong, where, and what to do about it."""

from collections.abc import Iterator, Sequence
from typing import Literal

from rich.color import ColorSystem
from rich.style import Style

from pellucid.diagnostics import Diagnostic, Mark, counted
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.messages.excerpt import Row, excerpt, margin
from pellucid_kernel.views.rendering.shorten import clip

_LONGEST_SENTENCE = 4_000
_LONGEST_REPORT = 60_000
_MOST_PARTS = 20
_COLUMNS_IN_A_CARD = 76
_COLUMNS_IN_A_TERMINAL = 120
_COLOURS: dict[doc.Role, str] = {
    "error": "bold red",
    "warning": "bold yellow",
    "info": "blue",
    "quiet": "blue",
    "keyword": "bold",
}


def report(diagnostics: Sequence[Diagnostic], *, colour: bool = False) -> str:
    """The diagnostics as a terminal shows them, with an empty line between each two."""
    texts: list[str] = []
    room = _LONGEST_REPORT
    for diagnostic in diagnostics:
        if room <= 0:
            texts.append(f"… {counted(len(diagnostics) - len(texts), 'more message')} left out")
            break
        rows = ["".join(_painted(role, text) if colour else text for role, text in row) for row in _rows(diagnostic)]
        texts.append("\n".join(rows))
        room -= len(texts[-1])
    return "\n\n".join(texts)


def diagnostic_view(diagnostic: Diagnostic, instead_of_notes: doc.Block | None = None) -> doc.Block:
    """The same as a card. Notes only sum up an explanation, so a drawing of that may take their place."""
    blocks: list[doc.Block] = []
    if rows := list(excerpt(_marks(diagnostic), _severity(diagnostic), _COLUMNS_IN_A_CARD)):
        pieces: list[doc.Piece] = [piece for row in rows for piece in [*row, ("plain", "\n")]]
        blocks.append(doc.Listing(pieces[:-1], aligned=True))
    notes = [] if instead_of_notes else diagnostic.notes
    blocks += [instead_of_notes] if instead_of_notes else []
    blocks += map(_note, notes)
    blocks += [
        doc.prose(words, doc.Badge("hint", "info")) if kind == "hint" else _note(words)
        for kind, words in diagnostic.suggestions
    ]
    card = doc.Card(_heading(diagnostic), doc.prose(diagnostic.message), blocks, _severity(diagnostic))
    text = "\n".join("".join(text for _, text in row) for row in _rows(diagnostic, with_notes=not instead_of_notes))
    plain = doc.Listing([("plain", text)])
    return doc.Twofold(card, doc.Stack([plain, instead_of_notes]) if instead_of_notes else plain)


def _note(words: str) -> doc.Block:
    return doc.Listing([("plain", words)]) if "\n" in words else doc.prose(words)


def _rows(diagnostic: Diagnostic, with_notes: bool = True) -> Iterator[Row]:
    role = _severity(diagnostic)
    yield [(role, _heading(diagnostic)), ("keyword", f": {clip(diagnostic.message, _LONGEST_SENTENCE)}")]
    marks = _marks(diagnostic)
    yield from excerpt(marks, role, _COLUMNS_IN_A_TERMINAL)
    remarks = [("note", each) for each in diagnostic.notes[:_MOST_PARTS] if with_notes]
    if with_notes and len(diagnostic.notes) > _MOST_PARTS:
        remarks.append(("note", f"… {len(diagnostic.notes) - _MOST_PARTS:,} more left out"))
    for kind, remark in [*remarks, *diagnostic.suggestions]:
        lead = f"{'':{margin(marks)}} = {kind}: "
        yield [("quiet", lead), ("plain", clip(remark, _LONGEST_SENTENCE).replace("\n", "\n" + " " * len(lead)))]


def _marks(diagnostic: Diagnostic) -> list[Mark]:
    return [Mark(span, clip(label, _LONGEST_SENTENCE)) for span, label in diagnostic.marks[:_MOST_PARTS]]


def _heading(diagnostic: Diagnostic) -> str:
    return f"{diagnostic.severity}[{diagnostic.code}]"


def _severity(diagnostic: Diagnostic) -> Literal["warning", "error"]:
    return "warning" if diagnostic.severity == "warning" else "error"


def _painted(role: doc.Role, text: str) -> str:
    return Style.parse(_COLOURS.get(role, "none")).render(text, color_system=ColorSystem.STANDARD)
