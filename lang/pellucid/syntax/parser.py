"""From text to a syntax tree.

`lexer` makes tokens, `layout` finds where statements end, and lark's LALR parser reads the result by
`grammar.lark`, calling on `declarations` and `expressions` to build each node. All of it takes linear time.
"""

import hashlib
import sys
from bisect import bisect_left
from functools import cache
from importlib.resources import files
from typing import Any, cast

import lark
from platformdirs import user_cache_path

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.host import limits
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.declarations import Builder
from pellucid.syntax.explain import END_OF_TEXT, explain
from pellucid.syntax.files import check_size
from pellucid.syntax.layout import Layout
from pellucid.syntax.lexer import Token, tokenize
from pellucid.syntax.respelling import as_habit

GRAMMAR = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
START_RULES = ["program", "lone_expression"]


def parse_program(source: Source, start: int = 0, end: int | None = None) -> list[tree.Item]:
    """The declarations and statements of `source.text[start:end]`. Spans are offsets in the whole source."""
    parsed, tokens = _parse("program", source, start, end)
    items: list[tree.Item] = parsed
    for item in items:
        if isinstance(item, tree.Declaration):
            item.fingerprint = _fingerprint(tokens, item.span)
    return items


def parse_expression(source: Source, start: int = 0, end: int | None = None) -> tree.Expr:
    """The one expression that `source.text[start:end]` holds."""
    expression: tree.Expr = _parse("lone_expression", source, start, end)[0]
    return expression


def _parse(rule: str, source: Source, start: int, end: int | None) -> tuple[Any, list[Token]]:
    check_size(source)
    try:
        return _read(rule, source, start, end)
    except Failure as failure:
        within = Span(source, start, len(source.text) if end is None else end)
        raise Failure(*[as_habit(each, within, _first_mistake) for each in failure.diagnostics]) from None


def _first_mistake(source: Source) -> Diagnostic | None:
    try:
        _read("program", source, 0, None)
    except Failure as failure:
        return failure.diagnostics[0]
    return None


def _read(rule: str, source: Source, start: int, end: int | None) -> tuple[Any, list[Token]]:
    layout = Layout(tokenize(source, start, end))
    tokens = layout.tokens
    grammar, terminals = _tables()
    parser = grammar.parse_interactive("", start=rule)
    feed = parser.parser_state.feed_token
    position = 0
    try:
        with limits.deep_recursion():
            for token in tokens:
                token.type = terminals.get(token.kind, token.kind)
                feed(cast(lark.Token, token))
                position += 1
            if layout.fault:
                raise Failure(layout.fault)
            return feed(lark.Token(END_OF_TEXT, ""), is_end=True), tokens
    except lark.UnexpectedToken:
        kinds = {terminal: kind for kind, terminal in terminals.items()}
        accepted = {kinds.get(terminal, terminal) for terminal in parser.accepts()}  # type: ignore[no-untyped-call]
    ending = tokens[-1].span.end if tokens else start
    raise Failure(explain(layout, position, accepted, Span(source, ending, ending)))


def _fingerprint(tokens: list[Token], span: Span) -> str:
    first, last = [bisect_left(tokens, offset, key=lambda token: token.span.start) for offset in (span.start, span.end)]
    return _digest("\n".join([";" if token.text == "\n" else token.text for token in tokens[first:last]]))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


@cache
def _tables() -> tuple[lark.Lark, dict[str, str]]:
    """The parser, and its name for each keyword and symbol."""
    grammar = lark.Lark(
        GRAMMAR,
        parser="lalr",
        lexer="basic",
        start=START_RULES,
        keep_all_tokens=True,
        transformer=Builder(),
        cache=_cache_file(),
    )
    return grammar, {terminal.pattern.value: terminal.name for terminal in grammar.terminals}


def _cache_file() -> str | bool:
    """The tables are a pickle, so they stay out of lark's default, the temporary directory that all users share."""
    directory = user_cache_path("pellucid")
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return False
    return str(directory / f"grammar-{_digest(GRAMMAR + lark.__version__)}.{sys.implementation.cache_tag}")
