"""Closing what a text has left open, so that the rest of it can still be read.

Counting says whether a closer is missing or to spare, and only then is indentation asked where. So a text that is
oddly indented is never blamed for it, and one that balances never comes here.
"""

from collections import Counter
from dataclasses import dataclass

from pellucid.source import Span
from pellucid.syntax.lexer import HEADERS, STARTS_DECLARATION, Token, indentation

CLOSERS = {"(": ")", "[": "]", "{": "}", "do": "end", "fn": "end"}
OPENERS = {")": "(", "]": "[", "}": "{", "end": "do"}
STRAY = "STRAY"
"""The kind of a closer with nothing to close."""

_CONTINUES_HEADER = frozenset({"&&", "||", ":"})


@dataclass(slots=True)
class _Open:
    closer: str
    indentation: int
    """That of the line which opens it."""
    latest: int
    """That of the latest line to start directly inside it."""
    headers: int = 0
    """How many of those directly inside it still await their `do`."""


class Balancer:
    """`tokens` balance. Each closer that has been made up is in `supplied`, with the place where it was missed."""

    def __init__(self, written: list[Token]) -> None:
        self.tokens: list[Token] = []
        self.supplied: dict[Token, Span | None] = {}
        self._open = [_Open("", -1, 0)]
        self._needed = Counter[str]()
        # The line breaks and comments since the last real token. A closer that is made up goes before them.
        self._blanks: list[Token] = []
        self._spare = _spare_closers(written)
        for position, token in enumerate(written):
            if token.kind in ("NEWLINE", "COMMENT"):
                self._blanks.append(token)
                continue
            starts_line = bool(self._blanks) or not self.tokens
            if starts_line:
                self._start_line(token, position)
            while self._surplus(position) < 0 and self._cannot_be_bracketed(token, starts_line):
                self._supply(token.span)
            if token.kind in OPENERS:
                self._close(token, position, starts_line)
            else:
                self._take(token)
        while len(self._open) > 1:
            self._supply(None)

    def _take(self, token: Token) -> None:
        self.tokens += [*self._blanks, token]
        self._blanks.clear()
        self._open[-1].headers += (token.kind in HEADERS) - (token.kind == "do")
        if closer := CLOSERS.get(token.kind):
            self._open.append(_Open(closer, self._open[-1].latest, self._open[-1].latest))
            self._needed[closer] += 1

    def _start_line(self, first: Token, position: int) -> None:
        depth, previous = indentation(first.span), self.tokens[-1].kind if self.tokens else ""
        if previous == "do" and depth == self._open[-1].indentation and first.kind not in STARTS_DECLARATION:
            # This body is not indented, so a line that is level with its header does not show its end.
            self._open[-1].indentation -= 1
        while self._surplus(position) < 0 and _is_outside(first, depth, self._open[-1]):
            self._supply(first.span)
        if previous not in _CONTINUES_HEADER:
            self._open[-1].latest = depth

    def _cannot_be_bracketed(self, token: Token, starts_line: bool) -> bool:
        """Whether it goes on with a declaration's header, as in `def f(x : Int do`."""
        innermost = self._open[-1]
        opens_body = token.kind == "do" and innermost.headers <= 0
        return innermost.closer in (")", "]") and (opens_body or (starts_line and token.kind in ("=", "|")))

    def _surplus(self, position: int) -> int:
        """How many more closers of the innermost kind are to come than are needed."""
        closer = self._open[-1].closer
        return self._spare[closer][position] - self._needed[closer] if closer else 0

    def _close(self, closer: Token, position: int, starts_line: bool) -> None:
        innermost = self._open[-1]
        if closer.kind == innermost.closer:
            is_stray = closer.kind == "end" and self._surplus(position) > 0 and _is_inside(closer, innermost)
        else:
            is_stray = self._spare[closer.kind][position] > self._needed[closer.kind]
            if is_stray and self._surplus(position) < 0 and (starts_line or innermost.closer != "end"):
                # It is the wrong kind of closer, in the right place.
                self._supply(closer.span)
                return
            is_stray = is_stray or self._surplus(position) >= 0
        if is_stray:
            self._take(Token(STRAY, closer.text, closer.span))
            return
        while self._open[-1].closer != closer.kind:
            self._supply(closer.span)
        self._needed[self._open.pop().closer] -= 1
        self._take(closer)

    def _supply(self, noticed: Span | None) -> None:
        kind, last = self._open.pop().closer, self.tokens[-1].span
        self._needed[kind] -= 1
        # It takes in the space after the last token, where a cursor is likely to be.
        end = self._blanks[0].span.start if self._blanks else noticed.start if noticed else last.end
        self.tokens.append(Token(kind, "", Span(last.source, last.end, max(end, last.end))))
        self.supplied[self.tokens[-1]] = noticed


def _spare_closers(tokens: list[Token]) -> dict[str, list[int]]:
    """For each kind and position, how many closers from there on are not opened from there on."""
    spare = {}
    for closer in OPENERS:
        counts = [0]
        for token in reversed(tokens):
            counts.append(max(0, counts[-1] + (token.kind == closer) - (CLOSERS.get(token.kind) == closer)))
        spare[closer] = counts[::-1]
    return spare


def _is_outside(first: Token, depth: int, innermost: _Open) -> bool:
    is_part = first.kind in OPENERS or (first.kind in ("else", "ELIF") and innermost.closer == "end")
    return depth < innermost.indentation or (depth == innermost.indentation and not is_part)


def _is_inside(closer: Token, innermost: _Open) -> bool:
    return indentation(closer.span) > max(innermost.indentation, 0)
