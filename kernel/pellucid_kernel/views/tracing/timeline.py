"""A run as a timeline. Each step is one line, which opens on its source and on the heap at that moment.

Room goes first to the lines, from both ends of the run, then to the heaps as text, and last to their pictures.
"""

import json
from collections.abc import Iterable, Iterator

from pellucid.diagnostics import Mark, counted
from pellucid.reports import trace as t
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.messages.excerpt import excerpt
from pellucid_kernel.views.rendering import html, plain
from pellucid_kernel.views.rendering.render import LARGEST_BYTES
from pellucid_kernel.views.running.heap import heap_pictures, heap_text
from pellucid_kernel.views.tracing.words import endings, told, where

_WIDEST_LINE = 66
_MOST_PICTURES = 60
_ROOM = LARGEST_BYTES * 0.9
# The parts of the room that may be full after the first lines, after the last lines, and after the text.
_FIRST, _LAST, _TEXT = 0.35, 0.5, 0.8


class _Page:
    """The blocks that there has been room for, by the numbers of their steps."""

    def __init__(self) -> None:
        self.blocks: dict[int, doc.Block] = {}
        self._sizes: dict[int, int] = {}

    def fill(self, blocks: Iterable[tuple[int, doc.Block]], share: float) -> int:
        """Gives how many fitted. Each takes the place of any block with its number."""
        fitted = 0
        for number, block in blocks:
            sizes = self._sizes | {number: len(json.dumps([html.draw(block), plain.draw(block)]))}
            if sum(sizes.values()) > _ROOM * share:
                break
            self.blocks[number], self._sizes = block, sizes
            fitted += 1
        return fitted


def trace_view(trace: t.Trace, *, finished: bool) -> doc.Block:
    page, steps = _Page(), list(enumerate(trace.steps, 1))
    first = page.fill(((number, _line(number, step)) for number, step in steps), _FIRST)
    last = page.fill(((number, _line(number, step)) for number, step in reversed(steps[first:])), _LAST)
    listed = steps if first + last == len(steps) else steps[:first]
    opened = page.fill(((number, _folded(number, step, None)) for number, step in listed), _TEXT)
    drawn = steps[: min(opened, _MOST_PICTURES)]
    pictures = zip(drawn, heap_pictures([step.heap for _, step in drawn]), strict=True)
    page.fill(((number, _folded(number, step, picture)) for (number, step), picture in pictures), 1)

    blocks = list(_with_gaps(page.blocks, opened))
    notes = map(doc.note, endings(trace, max(page.blocks, default=0), finished=finished))
    title = doc.line(doc.Quiet(counted(len(steps), "step")))
    return doc.Card("Trace", title, [*[doc.Stack(blocks)] * bool(blocks), *notes])


def _with_gaps(blocks: dict[int, doc.Block], opened: int) -> Iterator[doc.Block]:
    previous = 0
    for number in sorted(blocks):
        if number > previous + 1:
            yield doc.note(f"… steps {previous + 1:,} to {number - 1:,} left out")
        if previous == opened:
            yield doc.note("From here on, the source and the heap are left out.")
        yield blocks[number]
        previous = number


def _line(number: int, step: t.Step) -> doc.Line:
    badge, words = told(step.event)
    place = where(step)
    return doc.Line([*doc.prose(words, doc.Quiet(str(number)), badge).parts, doc.Quiet(f" · {place}" * bool(place))])


def _folded(number: int, step: t.Step, picture: doc.Picture | None) -> doc.Block:
    body: list[doc.Block] = []
    if step.span:
        rows = excerpt([Mark(step.span, "")], "info", _WIDEST_LINE)
        body.append(doc.Listing([piece for row in rows for piece in [("plain", "\n"), *row]][1:], aligned=True))
    if step.heap.names or step.heap.objects:
        text = heap_text(step.heap)
        body.append(doc.Twofold(picture, text) if picture else text)
    return doc.Folded(_line(number, step), doc.Stack(body))
