"""The lines of a program that a diagnostic points at, with marks under them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from pellucid.diagnostics import Mark
from pellucid.source import Source
from pellucid_kernel.views.document import Piece, Role, visible

_LEAD_IN = 30
_LINES_OF_ONE_MARK = 4
_TAB = "    "

Row = list[Piece]


class _Underline(NamedTuple):
    """The part of a mark that lies on one line. Columns count from 0."""

    line: int
    start: int
    end: int
    label: str
    main: bool


def margin(marks: Sequence[Mark]) -> int:
    """The width that the line numbers need."""
    return max((len(str(mark.span.source.position(mark.span.end)[0])) for mark in marks), default=1)


def excerpt(marks: Sequence[Mark], role: Role, widest: int) -> Iterator[Row]:
    """The first mark is the main one: it comes first, and is drawn with `^` in `role`. The others get `-`."""
    width = margin(marks)
    for cell in dict.fromkeys(map(_cell_of, marks)):
        here = [mark for mark in marks if _cell_of(mark) == cell]
        yield [("quiet", f"{'':{width}}--> {visible(here[0].span.location)}")]
        sources = {}
        underlines: dict[int, list[_Underline]] = {}
        for mark in here:
            for underline in _underlines(mark, main=mark is marks[0]):
                underlines.setdefault(underline.line, []).append(underline)
                sources[underline.line] = mark.span.source
        previous = min(underlines)
        for number in sorted(underlines):
            if number > previous + 1:
                yield [("quiet", f"{'':{width}} ⋮")]
            yield from _rows(sources[number], sorted(underlines[number]), width, role, widest)
            previous = number


def _cell_of(mark: Mark) -> tuple[str, int]:
    """A cell's code and its magics are two sources of one name and length. Two cells may show the same number."""
    return mark.span.source.name, len(mark.span.source.text)


def _underlines(mark: Mark, main: bool) -> Iterator[_Underline]:
    span = mark.span
    first, start = span.source.position(span.start)
    last, end = span.source.position(span.start + len(span.text.rstrip()))
    numbers: Sequence[int] = range(first, last + 1)
    if len(numbers) > _LINES_OF_ONE_MARK:
        numbers = [first, first + 1, last]
    for number in numbers:
        text = span.source.lines[number - 1]
        left = start - 1 if number == first else len(text) - len(text.lstrip())
        right = end - 1 if number == last else len(text.rstrip())
        if right > left or number == last:
            yield _Underline(number, left, right, mark.label if number == last else "", main)


def _rows(source: Source, underlines: list[_Underline], width: int, role: Role, widest: int) -> Iterator[Row]:
    """One line with its marks. A long line is shown through a window, which moves on for a mark that it misses."""
    text = source.lines[underlines[0].line - 1]
    left, right = 0, -1
    for underline in underlines:
        if underline.start > right or underline.start == right < len(text):
            left = max(0, underline.start - _LEAD_IN) if len(text) > widest else 0
            right = min(left + widest, len(text))
            shown = "…" * (left > 0) + _printable(text[left:right]) + "…" * (right < len(text))
            yield [("quiet", f"{underline.line:>{width}} | "), ("plain", shown.rstrip())]
        indent = (left > 0) + cell_len(_printable(text[left : underline.start]))
        length = max(1, cell_len(_printable(text[underline.start : min(underline.end, right)])))
        strokes = ("^" if underline.main else "-") * length
        yield [
            ("quiet", f"{'':{width}} | "),
            ("plain", " " * indent),
            (role if underline.main else "info", f"{strokes} {visible(underline.label)}".rstrip()),
        ]


def _printable(text: str) -> str:
    return visible(text).replace("\t", _TAB)
