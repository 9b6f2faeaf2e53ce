"""Feeding tokens to the parser, and going on after one that it refuses.

This is yacc's panic mode. Tokens are skipped up to one that ends something, the parser's stack is cut back until an
`ERROR` followed by that token fits the grammar, and the `ERROR` stands for all that was dropped. Brackets and blocks
balance by now, so they are dropped whole or not at all.
"""

from collections.abc import Iterator
from copy import copy
from typing import Any, cast

import lark
from lark.parsers.lalr_parser_state import ParserState

from pellucid.diagnostics import Diagnostic
from pellucid.source import Span
from pellucid.syntax.balancing import CLOSERS, OPENERS, STRAY
from pellucid.syntax.explain import END_OF_TEXT, SEPARATORS, explain
from pellucid.syntax.layout import Layout
from pellucid.syntax.lexer import Token, indentation
from pellucid.syntax.mistakes import MOST_MISTAKES, Mistakes

ERROR = "ERROR"

_ENDS_STATEMENT = SEPARATORS | {"else", "ELIF", END_OF_TEXT, *OPENERS}
_ENDS_PART = _ENDS_STATEMENT | {",", "do", "THEN", "BRANCH_ARROW"}
_MOST_ERRORS_IN_A_ROW = 4
"""`if p.` lacks both a name and a body, and each takes an `ERROR`."""


class Reader:
    """One run of the parser. `terminals` has the grammar's name for each keyword and symbol."""

    def __init__(
        self, state: ParserState[Any], terminals: dict[str, str], layout: Layout, within: Span, mistakes: Mistakes
    ) -> None:
        self._state, self._terminals, self._layout, self._mistakes = state, terminals, layout, mistakes
        ending = layout.tokens[-1].span.end if layout.tokens else within.start
        self._tokens = [*layout.tokens, Token(END_OF_TEXT, "", Span(within.source, ending, ending))]
        self._passed_over: set[Token] = set()

    def read(self) -> Any:
        tokens, terminals, feed, faults = self._tokens, self._terminals, self._state.feed_token, self._layout.faults
        position, last = 0, len(tokens) - 1
        while True:
            try:
                for position in range(position, last + 1):  # noqa: B020
                    token = tokens[position]
                    token.type = terminals.get(token.kind, token.kind)
                    if faults and token in faults:
                        self._mistakes.found.append(faults.pop(token))
                        self._passed_over.add(token)
                    built = feed(cast(lark.Token, token), position == last)
                return built
            except lark.UnexpectedToken:
                if tokens[position] not in self._passed_over:
                    self._mistakes.found.append(explain(tokens, position, self._accepted()))
                position = self._recover(position)

    def mistakes(self) -> list[Diagnostic]:
        if not self._mistakes.found:
            return []
        read = [each for each in self._tokens if each not in self._passed_over]
        quotes = [each.span for each in self._tokens if each.kind == "OPEN_STRING"]
        return self._mistakes.independent([each.span.start for each in read if each.kind in SEPARATORS], quotes)

    def _accepted(self) -> set[str]:
        states, kinds = self._state.state_stack, {terminal: kind for kind, terminal in self._terminals.items()}
        offered = [each for each in self._state.parse_conf.states[states[-1]] if each.isupper() and each != ERROR]
        return {kinds.get(each, each) for each in offered if self._after(states, each)}

    def _after(self, states: list[Any], terminal: str) -> list[Any] | None:
        """The parser's states if it were fed this, which builds nothing. `None` if it would refuse."""
        configuration = copy(self._state.parse_conf)
        configuration.callbacks = {}
        trial = ParserState(configuration, self._state.lexer, list(states), [None] * len(states))
        try:
            trial.feed_token(lark.Token(terminal, ""), terminal == END_OF_TEXT)
        except lark.UnexpectedToken:
            return None
        return trial.state_stack

    def _recover(self, refused: int) -> int:
        """Give the position to go on from."""
        tokens, height = self._tokens, len(self._state.value_stack)
        gives_up = len(self._mistakes.skipped) > 2 * MOST_MISTAKES
        heights, tried = list(self._heights(height)), set[str]()
        for position in self._resumptions(refused):
            kind = tokens[position].kind
            if kind not in tried and (kind == END_OF_TEXT or not gives_up):
                tried.add(kind)
                if fit := self._fit(heights, self._terminals.get(kind, kind)):
                    self._put_errors(*fit, refused, position)
                    return position
            if kind in OPENERS:
                heights, tried = list(self._heights(heights[-1] - 1)), set()
        raise AssertionError("any text can be one error")

    def _resumptions(self, refused: int) -> Iterator[int]:
        """The tokens that may end the damage, outside any brackets and blocks that open after it starts."""
        tokens, depth, ends = self._tokens, 0, _ENDS_PART
        margin = indentation(tokens[refused].span)
        for position in range(refused, len(tokens)):
            token = tokens[position]
            if not depth and token.kind in ends and not self._hangs(position, margin):
                yield position
            elif not depth and token.kind in SEPARATORS:
                ends = _ENDS_STATEMENT
            depth = max(0, depth + (token.kind in CLOSERS) - (token.kind in OPENERS))

    def _hangs(self, position: int, margin: int) -> bool:
        """Whether it leads to what was meant as the body of a refused header, as under `if x > 0:`."""
        token = self._tokens[position]
        if token.kind in ("else", "ELIF"):
            return indentation(token.span) >= margin and token.span.line > self._tokens[position - 1].span.line
        if token.kind not in SEPARATORS or token.text == ";":
            return False
        following = self._tokens[position + 1]
        return following.kind == STRAY or following.text in ("elif", "elsif") or indentation(following.span) > margin

    def _heights(self, height: int) -> Iterator[int]:
        """The heights that the stack can be cut to, down to its innermost open bracket or block."""
        values, closed = self._state.value_stack, 0
        while True:
            if not closed:
                yield height
            kind = values[height - 1].kind if height and isinstance(values[height - 1], Token) else ""
            closed += (kind in OPENERS) - (kind in CLOSERS)
            if not height or closed < 0:
                return
            height -= 1

    def _fit(self, heights: list[int], terminal: str) -> tuple[int, int] | None:
        """The greatest height, and the fewest errors on top of it, after which the parser takes the terminal."""
        stack, seen = self._state.state_stack, set[Any]()
        for height in heights:
            # A long chain of operators repeats its states, and each would fail as the first did.
            states = None if stack[height] in seen else stack[: height + 1]
            seen.add(stack[height])
            for count in range(1, _MOST_ERRORS_IN_A_ROW + 1):
                if (states := states and self._after(states, ERROR)) and self._after(states, terminal):
                    return height, count
        return None

    def _put_errors(self, height: int, count: int, refused: int, resumed: int) -> None:
        state, tokens = self._state, self._tokens
        dropped = [*_spans(state.value_stack[height:]), *[each.span for each in tokens[refused:resumed]]]
        following = tokens[resumed].span
        end = tokens[resumed - 1].span.end if resumed else following.start
        del state.value_stack[height:], state.state_stack[height + 1 :]
        self._passed_over.update(tokens[refused:resumed])
        for number in range(count):
            span = Span(following.source, dropped[0].start if dropped and not number else end, end)
            self._mistakes.skipped.append(span)
            state.feed_token(cast(lark.Token, Token(ERROR, "", span, ERROR)))


def _spans(values: list[Any]) -> Iterator[Span]:
    """The places of what is on the stack, where lark keeps the parts of an unfinished repetition in a tree."""
    for value in values:
        if isinstance(value, lark.Tree | list | tuple):
            yield from _spans(value.children if isinstance(value, lark.Tree) else list(value))
        elif value is not None:
            yield value.span
