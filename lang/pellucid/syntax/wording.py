"""A piece of text as its tokens alone, which stay the same when only comments and spacing change."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from pellucid.source import Span
from pellucid.syntax.layout import Layout
from pellucid.syntax.lexer import tokenize


def wording(span: Span) -> tuple[str, ...]:
    return tuple([";" if token.text == "\n" else token.text for token in Layout(tokenize(*span)).tokens])


@dataclass
class Relocation:
    """Takes a place in the `old` text to the same tokens in the `new`, which has the same wording."""

    old: Span
    new: Span

    def __call__(self, span: Span) -> Span:
        starts, tokens = self._tokens
        first, after = bisect_left(starts, span.start), bisect_left(starts, span.end)
        first, last = min(first, len(tokens) - 1), min(max(first, after - 1), len(tokens) - 1)
        return tokens[first].to(tokens[last])

    @cached_property
    def _tokens(self) -> tuple[list[int], list[Span]]:
        old, new = [
            [token.span for token in tokenize(*text) if token.kind not in ("COMMENT", "NEWLINE", ";")]
            for text in (self.old, self.new)
        ]
        return [span.start for span in old], new
