"""The post-lexer, which decides what line breaks and arrows mean.

It keeps a stack of the brackets and blocks that are open. With it, one pass puts exactly one `SEPARATOR` between
two statements, and finds the branches of a `case`: a statement directly inside `case … do` that reaches a `->` was
a pattern all along, so that arrow and the separator before the statement are given new kinds.

Two more tokens get their kinds in hindsight. The `<` of `x <- action` is a `BIND` once another statement follows, and
the `=` of a `type` is an `ALIAS` once it is plain that no constructors do.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.host import limits
from pellucid.source import Span
from pellucid.syntax import errors
from pellucid.syntax.balancing import CLOSERS, OPENERS, STRAY, Balancer
from pellucid.syntax.lexer import DECLARATION_KEYWORDS, ENDS_OPERAND, HEADERS, STARTS_DECLARATION, Token, tokenize

INFIX = frozenset({"->", "|>", "||", "&&", "==", "!=", "<", "<=", ">", ">=", "++", "+", "-", "*", "/"})

_PREFIX = frozenset({"-", "not", "&", "&mut"})
_ENDS_HEADER = ENDS_OPERAND | {".", "INVALID", STRAY}
_CONTINUES_LINE = INFIX | {",", "=", "|", "&", "BRANCH_ARROW"}
_CONTINUES_PREVIOUS_LINE = frozenset({"|", "|>", "="})
_ONLY_STARTS_LINE = STARTS_DECLARATION | {"let", "mut", "assert", "REWRITE", "RETURN"}
# What makes a `<` the start of a `<-`. No action starts with a digit, so `x <-1` compares wherever it stands.
_REST_OF_BIND = re.compile(r"-(?![>0-9])")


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
    has_else_if: bool = False
    may_bind: bool = False
    """Whether the statement so far could stand before a `<-`."""
    binder: Token | None = None
    """The `<` of the current statement's `<-`, and then of the one before it."""
    earlier_binder: Token | None = None
    type_name: str = ""
    equals: Token | None = None
    """The `=` of a `type`, while it could be either kind."""


def lay_out(within: Span) -> "Layout":
    layout = Layout(tokenize(*within))
    if layout.balances:
        return layout
    # A layout changes the kinds of its tokens, so the second needs fresh ones.
    balanced = Balancer(list(tokenize(*within)))
    return Layout(balanced.tokens, balanced.supplied)


class Layout:
    """The tokens for the grammar, if the text `balances`. `supplied` are the closers among them that it lacked.

    A token's fault is kept in `faults`, not raised, because the parser may find an earlier mistake that caused it.
    """

    def __init__(self, tokens: Iterable[Token], supplied: Mapping[Token, Span | None] | None = None) -> None:
        self.tokens: list[Token] = []
        self.faults: dict[Token, Diagnostic] = {}
        self.balances = True
        self._supplied = supplied or {}
        self._frames = [_Frame(None, "", has_lines=True, depth=0)]
        gap: Token | None = None
        for token in tokens:
            kind = token.kind
            if kind == "NEWLINE":
                if gap is None and self._frames[-1].has_lines and self.tokens:
                    gap = token
            elif kind == ";":
                gap = token
            elif kind != "COMMENT":
                if gap is not None:
                    if gap.kind == ";" or self._line_ends_before(token):
                        self._separate(gap, token)
                    gap = None
                self._take(token)
        self._abandon_headers()
        self.balances &= len(self._frames) == 1

    def _line_ends_before(self, following: Token) -> bool:
        last = self.tokens[-1].kind
        if last not in _CONTINUES_LINE:
            return True
        # An unfinished line does not take the next one down with it.
        return following.kind in _ONLY_STARTS_LINE and last not in ("->", "BRANCH_ARROW")

    def _separate(self, gap: Token, following: Token) -> None:
        frame = self._frames[-1]
        if frame.has_lines and frame.closer is not None and frame.first is None:
            return
        if following.kind in ("end", "else", "ELIF"):
            return
        if gap.kind == "NEWLINE" and following.kind in _CONTINUES_PREVIOUS_LINE:
            return
        if frame.first and frame.first.kind == "ATTRIBUTE" and following.kind in STARTS_DECLARATION:
            return
        self._abandon_headers()
        frame = self._frames[-1]
        frame.first, frame.prefixes = None, 0
        if frame.binder:
            frame.binder.kind = "BIND"
        frame.earlier_binder, frame.binder, frame.equals, frame.type_name = frame.binder, None, None, ""
        line_end = self.tokens[-1].span.end
        span = gap.span if gap.kind == ";" else Span(gap.span.source, line_end, line_end)
        frame.separator = Token("SEPARATOR", gap.text, span)
        self.tokens.append(frame.separator)

    def _take(self, token: Token) -> None:
        kind, frame = token.kind, self._frames[-1]
        if frame.first is None:
            frame.first = token
            in_case = frame.closer == "end" and frame.opener is not None and frame.opener.kind == "case"
            frame.may_be_pattern = in_case and kind not in _ONLY_STARTS_LINE
            frame.may_bind = frame.closer == "end"
        if frame.first.kind == "type":
            self._find_alias(token, frame)
        if kind != "NAME":
            self._find_bind(token, frame)
        if kind == "NAME":
            pass
        elif kind in OPENERS:
            self._close(token)
        elif kind == "do":
            self._open_block(token, frame)
        elif kind in CLOSERS:
            self._open(token, CLOSERS[kind], has_lines=kind == "fn")
        elif kind in HEADERS:
            frame.has_else_if |= kind == "if" and frame.first is token and self._follows("else")
            self._open(token, None, frame.has_lines)
        elif kind in _PREFIX and not self._after_operand():
            frame.prefixes += 1
            self._check_depth(token, frame.depth + frame.prefixes)
        elif kind in DECLARATION_KEYWORDS:
            frame.first = token
        elif kind == "INVALID":
            self.faults[token] = errors.UnknownCharacter(token.span, token.text)
        elif kind == STRAY:
            self.faults[token] = errors.Unopened(token.span, OPENERS[token.text], token.text)
        elif kind == "OPEN_STRING":
            self.faults[token] = errors.UnclosedString(token.span._replace(end=token.span.start + 1))
        elif kind in ("else", "THEN"):
            frame.first, frame.prefixes = None, 0
        elif kind in _CONTINUES_LINE or kind in (":", "when"):
            frame.prefixes = 0
            if frame.may_be_pattern:
                self._find_branch(token, frame)
        self.tokens.append(token)

    def _follows(self, kind: str) -> bool:
        return bool(self.tokens) and self.tokens[-1].kind == kind

    def _after_operand(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].kind in ENDS_OPERAND

    def _find_branch(self, token: Token, frame: _Frame) -> None:
        if token.kind in ("->", "when") and frame.separator:
            frame.separator.kind = "NEXT_BRANCH"
            if frame.earlier_binder:
                frame.earlier_binder.kind = "<"
        if token.kind in ("->", "="):
            frame.may_be_pattern = False
        if token.kind == "->":
            token.kind = "BRANCH_ARROW"

    def _find_bind(self, token: Token, frame: _Frame) -> None:
        source, _, end = token.span
        if token.kind in ("->", "else", "ELIF"):
            frame.may_bind, frame.binder = token.kind != "ELIF" and frame.closer == "end", None
        elif token.kind == "<" and frame.may_bind and _REST_OF_BIND.match(source.text, end):
            frame.may_bind, frame.binder = False, token
        elif token.kind in _CONTINUES_LINE or token.kind in _ONLY_STARTS_LINE or token.kind == "when":
            frame.may_bind = False

    def _find_alias(self, token: Token, frame: _Frame) -> None:
        """`type Id = Id(Int)` and `type Shape = Dot | Line` are constructors, for the parser to ask for small ones."""
        if self._follows("type"):
            frame.type_name = token.text
        elif token.kind == "=" and frame.type_name and not frame.equals:
            frame.equals = token
        elif frame.equals and token.kind in ("|", ":", "do"):
            frame.equals.kind, frame.equals, frame.type_name = "=", None, ""
        elif frame.equals and (token.kind == "->" or self.tokens[-1] is frame.equals):
            is_constructor = token.kind == "NAME" and (not token.text[0].isupper() or token.text == frame.type_name)
            frame.equals.kind = "=" if is_constructor else "ALIAS"

    def _open(self, opener: Token, closer: str | None, has_lines: bool) -> None:
        outer = self._frames[-1]
        depth = outer.depth + outer.prefixes + 1
        self._check_depth(opener, depth)
        self._frames.append(_Frame(opener, closer, has_lines, depth))

    def _open_block(self, do: Token, frame: _Frame) -> None:
        """A block is known by the keyword of its header, if it has one."""
        if frame.closer is None and self.tokens[-1].kind in _ENDS_HEADER:
            self._frames[-1] = _Frame(frame.opener, "end", has_lines=True, depth=frame.depth)
        else:
            declaration = frame.first if frame.first and frame.first.kind in DECLARATION_KEYWORDS else None
            self._open(declaration or do, "end", has_lines=True)

    def _check_depth(self, token: Token, depth: int) -> None:
        if depth > limits.NESTING and self.balances:
            raise Failure(errors.NestedTooDeeply(token.span))

    def _abandon_headers(self) -> None:
        """The parser reports a header without its `do`."""
        while self._frames[-1].closer is None:
            self._frames.pop()

    def _close(self, closer: Token) -> None:
        self._abandon_headers()
        frame = self._frames[-1]
        if not frame.opener or frame.closer != closer.kind:
            self.balances = False
            return
        self._frames.pop()
        self._frames[-1].has_else_if |= frame.has_else_if
        if closer in self._supplied:
            opener, noticed = frame.opener, self._supplied[closer]
            has_else_if = frame.has_else_if and closer.kind == "end"
            self.faults[closer] = errors.Unclosed(opener.span, opener.text, closer.kind, noticed, has_else_if)
