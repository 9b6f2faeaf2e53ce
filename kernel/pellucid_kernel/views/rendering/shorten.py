"""Cutting a document down to size: its start is kept, and every cut says how much it left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from pellucid.diagnostics import counted
from pellucid_kernel.views import document as doc

T = TypeVar("T")

# About what one part's tags and styles take in HTML.
_PART_COST = 90
_DEEPEST = 64
# Even when the budget is spent, a row that has been started is finished with this much for each text.
_SHORTEST_TEXT = 200


def shorten(block: doc.Block, budget: int) -> doc.Block:
    """As much of the block as comes to about `budget` characters."""
    return _Shortener(budget).block(block, 0)


def clip(text: str, length: int) -> str:
    if len(text) <= length:
        return doc.visible(text)
    return f"{doc.visible(text[:length])}… ({counted(len(text) - length, 'more character')} left out)"


def _left_out(count: int, noun: str) -> list[doc.Block]:
    return [doc.note(f"… {counted(count, 'more ' + noun)} left out")] if count else []


class _Shortener:
    def __init__(self, budget: int) -> None:
        self.left = budget

    def block(self, block: doc.Block, depth: int) -> doc.Block:
        def inner(child: doc.Block) -> doc.Block:
            return self.block(child, depth + 1)

        def several(children: Sequence[doc.Block]) -> list[doc.Block]:
            kept = self.start(children, inner) if depth < _DEEPEST else []
            return kept + _left_out(len(children) - len(kept), "item")

        self.left -= _PART_COST
        match block:
            case doc.Line():
                return self.line(block)
            case doc.Note(line):
                return doc.Note(self.line(line))
            case doc.Listing(pieces):
                shown = self.start(pieces, lambda piece: (piece[0], self.text(piece[1])))
                rest = sum(len(text) for _, text in pieces[len(shown) :])
                return self.noted(replace(block, pieces=shown), rest, "character")
            case doc.Stack(blocks):
                return doc.Stack(several(blocks))
            case doc.Columns(columns):
                return doc.Columns([(self.text(title), inner(body)) for title, body in columns])
            case doc.Table(headings, rows):
                headings = [self.text(each) for each in headings]
                kept = self.start(rows, lambda row: [inner(cell) for cell in row])
                return self.noted(doc.Table(headings, kept), len(rows) - len(kept), "row")
            case doc.Facts(facts):
                return doc.Facts([(self.text(label), inner(body)) for label, body in facts])
            case doc.Tree(label, children):
                return doc.Tree(inner(label), several(children))
            case doc.Inference(premises, conclusion, rule):
                return doc.Inference(several(premises), self.line(conclusion), self.text(rule))
            case doc.Folded(summary, body, is_open):
                return doc.Folded(self.line(summary), inner(body), is_open)
            case doc.Card(kind, title, blocks, tone):
                return doc.Card(self.text(kind), self.line(title), several(blocks), tone)
            case doc.Bar(fraction, label):
                return doc.Bar(fraction, self.line(label))
            case doc.Twofold(picture, plain):
                # The two forms have the same budget, so that they are cut at about the same place.
                beside = _Shortener(self.left).block(plain, depth + 1)
                return doc.Twofold(inner(picture), beside)
            case doc.Picture(svg, description):
                if len(svg) > self.left:
                    return doc.note("… the picture is too large, and is left out")
                self.left -= len(svg)
                return doc.Picture(svg, doc.visible(description))

    def noted(self, block: doc.Block, count: int, noun: str) -> doc.Block:
        return doc.Stack([block, *_left_out(count, noun)]) if count else block

    def start(self, items: Sequence[T], shortened: Callable[[T], T]) -> list[T]:
        """The items that the budget reaches."""
        kept = []
        for item in items:
            if self.left <= 0:
                break
            kept.append(shortened(item))
        return kept

    def line(self, line: doc.Line) -> doc.Line:
        parts = [self.inline(part) for part in line.parts[:8]]
        parts += self.start(line.parts[8:], self.inline)
        if rest := sum(not isinstance(part, str) for part in line.parts[len(parts) :]):
            parts.append(doc.Quiet(f" … {rest:,} more left out"))
        return doc.Line(parts)

    def inline(self, part: doc.Inline) -> doc.Inline:
        if isinstance(part, str):
            return self.text(part)
        self.left -= _PART_COST
        return replace(part, text=self.text(part.text))

    def text(self, text: str) -> str:
        # One text takes at most half of what is left, so that whatever stands beside it is seen too.
        shown = clip(text, max(self.left // 2, _SHORTEST_TEXT))
        self.left -= len(shown)
        return shown
