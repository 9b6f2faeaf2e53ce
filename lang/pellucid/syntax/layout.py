"""The post-lexer, which decides what line breaks and arrows mean.

It keeps a stack of the brackets and blocks that are open. With it, one pass puts exactly one `SEPARATOR` between
two statements, and finds the branches of a `case`: a statement directly inside `case … do` that reaches a `->` was
a pattern all along, so that arrow and the separator before the statement are given new kinds.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.host import limits
from pellucid.source import Span
from pellucid.syntax import errors
from pellucid.syntax.lexer import DECLARATION_KEYWORDS, Token

INFIX = frozenset({"->", "|>", "||", "&&", "==", "!=", "<", "<=", ">", ">=", "++", "+", "-", "*", "/"})
STARTS_DECLARATION = DECLARATION_KEYWORDS | {"ATTRIBUTE"}

_CLOSERS = {"(": ")", "[": "]", "{": "}", "do": "end", "fn": "end"}
_OPENERS = {")": "(", "]": "[", "}": "{", "end": "do"}
_HEADERS = frozenset({"if", "case", "while", "for"})
_PREFIX = frozenset({"-", "not", "&", "&mut"})
_ENDS_OPERAND = frozenset({"NAME", "NUMBER", "STRING", "HOLE", "_", "?", *_OPENERS})
_CONTINUES_LINE = INFIX | {",", "=", "|", "&", "BRANCH_ARROW"}
_CONTINUES_PREVIOUS_LINE = frozenset({"|", "|>", "="})
_INDENTATION = re.compile(r"\s*")


@dataclass(slots=True)
class _Frame:
    """Something that is open. An `if` or the like has no closer until its `do` arrives."""

    opener: Token | None
    closer: str | None
    has_lines: bool
    depth: int
    prefixes: int = 0
    """How many prefix operators are waiting for the current operand to end."""
    first: Token | None = None
    """The first token of the current statement."""
    separator: Token | None = None
    """The one before the current statement."""
    may_be_pattern: bool = False


class Layout:
    """The tokens for the grammar, up to the first `fault`.

    A fault is kept, not raised, because the parser may find an earlier mistake that caused it.
    """

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.tokens: list[Token] = []
        self.fault: Diagnostic | None = None
        self._frames = [_Frame(None, "", has_lines=True, depth=0)]
        self._blocks: list[tuple[Token, Token]] = []
        gap: Token | None = None
        for token in tokens:
            kind = token.kind
            if kind == "NEWLINE":
                if gap is None and self._line_may_end():
                    gap = token
            elif kind == ";":
                gap = token
            elif kind != "COMMENT":
                if gap is not None:
                    self._separate(gap, token)
                    gap = None
                self._take(token)
                if self.fault:
                    return
        self._abandon_headers()
        if len(self._frames) > 1:
            self.fault = self._unclosed(None)

    def _line_may_end(self) -> bool:
        return self._frames[-1].has_lines and bool(self.tokens) and self.tokens[-1].kind not in _CONTINUES_LINE

    def _separate(self, gap: Token, following: Token) -> None:
        frame = self._frames[-1]
        if frame.has_lines and frame.closer is not None and frame.first is None:
            return
        if following.kind in ("end", "else") or (gap.kind == "NEWLINE" and following.kind in _CONTINUES_PREVIOUS_LINE):
            return
        if frame.first and frame.first.kind == "ATTRIBUTE" and following.kind in STARTS_DECLARATION:
            return
        self._abandon_headers()
        frame = self._frames[-1]
        frame.first, frame.prefixes = None, 0
        line_end = self.tokens[-1].span.end
        span = gap.span if gap.kind == ";" else Span(gap.span.source, line_end, line_end)
        frame.separator = Token("SEPARATOR", gap.text, span)
        self.tokens.append(frame.separator)

    def _take(self, token: Token) -> None:
        kind, frame = token.kind, self._frames[-1]
        if frame.first is None:
            frame.first = token
            in_case = frame.closer == "end" and frame.opener is not None and frame.opener.kind == "case"
            frame.may_be_pattern = in_case and kind not in ("let", "mut", "assert")
        if kind == "NAME":
            pass
        elif kind in _OPENERS:
            self._close(token)
        elif kind == "do":
            self._open_block(token, frame)
        elif kind in _CLOSERS:
            self._open(token, _CLOSERS[kind], has_lines=kind == "fn")
        elif kind in _HEADERS:
            self._open(token, None, frame.has_lines)
        elif kind in _PREFIX and not self._after_operand():
            frame.prefixes += 1
            self._check_depth(token, frame.depth + frame.prefixes)
        elif kind in DECLARATION_KEYWORDS:
            frame.first = token
        elif kind == "INVALID":
            self.fault = errors.UnknownCharacter(token.span, token.text)
        elif kind == "OPEN_STRING":
            self.fault = errors.UnclosedString(token.span._replace(end=token.span.start + 1))
        elif kind == "else":
            frame.first, frame.prefixes = None, 0
        elif kind in _CONTINUES_LINE or kind in (":", "when"):
            frame.prefixes = 0
            if frame.may_be_pattern:
                self._find_branch(token, frame)
        if not self.fault:
            self.tokens.append(token)

    def _after_operand(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].kind in _ENDS_OPERAND

    def _find_branch(self, token: Token, frame: _Frame) -> None:
        if token.kind in ("->", "when") and frame.separator:
            frame.separator.kind = "NEXT_BRANCH"
        if token.kind in ("->", "="):
            frame.may_be_pattern = False
        if token.kind == "->":
            token.kind = "BRANCH_ARROW"

    def _open(self, opener: Token, closer: str | None, has_lines: bool) -> None:
        outer = self._frames[-1]
        depth = outer.depth + outer.prefixes + 1
        self._check_depth(opener, depth)
        self._frames.append(_Frame(opener, closer, has_lines, depth))

    def _open_block(self, do: Token, frame: _Frame) -> None:
        """A block is known by the keyword of its header, if it has one."""
        if frame.closer is None and self._after_operand():
            self._frames[-1] = _Frame(frame.opener, "end", has_lines=True, depth=frame.depth)
        else:
            declaration = frame.first if frame.first and frame.first.kind in DECLARATION_KEYWORDS else None
            self._open(declaration or do, "end", has_lines=True)

    def _check_depth(self, token: Token, depth: int) -> None:
        if depth > limits.NESTING:
            raise Failure(errors.NestedTooDeeply(token.span))

    def _abandon_headers(self) -> None:
        """The parser reports a header without its `do`."""
        while self._frames[-1].closer is None:
            self._frames.pop()

    def _close(self, closer: Token) -> None:
        if self._frames[-1].closer is None:
            self._abandon_headers()
            if self._frames[-1].closer != closer.kind:
                return
        frame = self._frames[-1]
        if frame.opener and frame.closer == closer.kind:
            self._frames.pop()
            if closer.kind == "end":
                self._blocks.append((frame.opener, closer))
        elif frame.closer not in ("", "end") or any(each.closer == closer.kind for each in self._frames):
            self.fault = self._unclosed(closer.span)
        else:
            self.fault = errors.Unopened(closer.span, _OPENERS[closer.kind], closer.kind)

    def _unclosed(self, noticed: Span | None) -> errors.Unclosed:
        """Blame the innermost open thing, unless indentation shows that a block inside it took its `end`."""
        opener, closer = self._frames[-1].opener, self._frames[-1].closer
        assert opener and closer
        if closer == "end":
            for inner, end in self._blocks:
                inside = inner.span.start > opener.span.start and end.span.line > inner.span.line
                if inside and _indentation(end) < _indentation(inner):
                    return errors.Unclosed(inner.span, inner.text, closer, end.span)
        pairs = pairwise(self.tokens[self.tokens.index(opener) :])
        has_else_if = closer == "end" and any((one.kind, other.kind) == ("else", "if") for one, other in pairs)
        return errors.Unclosed(opener.span, opener.text, closer, noticed, has_else_if)


def _indentation(token: Token) -> int:
    found = _INDENTATION.match(token.span.source.lines[token.span.line - 1])
    return found.end() if found else 0
