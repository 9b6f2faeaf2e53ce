"""From text to a syntax tree.

`lexer` makes tokens, `layout` finds where statements end, and lark's LALR parser reads the result by
`grammar.lark`, calling on `declarations` and `expressions` to build each node. After a mistake, `recovery` finds
a place to go on from. All of it takes linear time.
"""

import hashlib
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import lark

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.host import limits
from pellucid.host.caches import cache_folder
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.declarations import DeclarationBuilder
from pellucid.syntax.expressions import ExpressionBuilder
from pellucid.syntax.files import check_size
from pellucid.syntax.layout import lay_out
from pellucid.syntax.lexer import Token
from pellucid.syntax.mistakes import collecting
from pellucid.syntax.recovery import Reader

GRAMMAR = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
START_RULES = ["program", "lone_expression"]


@dataclass(frozen=True)
class Parsed:
    """A tree, with error nodes for what could not be read, and each mistake that does not follow from another."""

    items: list[tree.Item]
    diagnostics: tuple[Diagnostic, ...]


class _Reading(NamedTuple):
    built: Any
    tokens: list[Token]
    mistakes: list[Diagnostic]


def parse_tolerantly(source: Source, start: int = 0, end: int | None = None) -> Parsed:
    """Whatever can be read of `source.text[start:end]`, which may be any text. Spans are offsets in the source."""
    within = Span(source, start, len(source.text) if end is None else end)
    try:
        items, tokens, mistakes = _read("program", within)
    except Failure as over_a_limit:
        return Parsed([tree.Error(within)], over_a_limit.diagnostics)
    for item in items:
        if isinstance(item, tree.Declaration):
            item.fingerprint = _fingerprint(tokens, item.span)
    return Parsed(items, _explained(mistakes, within, items))


def parse_program(source: Source, start: int = 0, end: int | None = None) -> list[tree.Item]:
    """The declarations and statements of `source.text[start:end]`, or a `Failure` with all its mistakes."""
    parsed = parse_tolerantly(source, start, end)
    if parsed.diagnostics:
        raise Failure(*parsed.diagnostics)
    return parsed.items


def parse_expression(source: Source, start: int = 0, end: int | None = None) -> tree.Expr:
    """The one expression that `source.text[start:end]` holds."""
    within = Span(source, start, len(source.text) if end is None else end)
    reading = _read("lone_expression", within)
    if reading.mistakes:
        raise Failure(*_explained(reading.mistakes, within))
    expression: tree.Expr = reading.built
    return expression


def _explained(mistakes: list[Diagnostic], within: Span, items: Sequence[tree.Item] = ()) -> tuple[Diagnostic, ...]:
    if not mistakes:
        return ()
    from pellucid.syntax.habits.respelling import as_habit

    def around(mistake: Diagnostic) -> Span:
        """From the last item that starts a line before it, to the first that starts a line after it."""
        after = bisect_right(starts, mistake.span.start if mistake.span else 0)
        return Span(within.source, starts[max(after - 1, 0)], starts[after] - 1 if after < len(starts) else within.end)

    text = within.source.text
    starts = [within.start, *[each.span.start for each in items if text[each.span.start - 1 : each.span.start] == "\n"]]
    # Mistakes that one replacement mends are one habit.
    explained: dict[object, Diagnostic] = {}
    for each in [as_habit(mistake, around(mistake), _mistakes_in) for mistake in mistakes]:
        explained.setdefault(each.replacements or id(each), each)
    return tuple(explained.values())


def _mistakes_in(source: Source) -> list[Diagnostic]:
    return _read("program", Span(source, 0, len(source.text))).mistakes


def _read(rule: str, within: Span) -> _Reading:
    check_size(within.source)
    layout = lay_out(within)
    grammar, terminals = _tables()
    with collecting() as mistakes, limits.deep_recursion():
        reader = Reader(grammar.parse_interactive("", start=rule).parser_state, terminals, layout, within, mistakes)
        built = reader.read()
    return _Reading(built, layout.tokens, reader.mistakes())


def _fingerprint(tokens: list[Token], span: Span) -> str:
    first, last = [bisect_left(tokens, offset, key=lambda token: token.span.start) for offset in (span.start, span.end)]
    return _digest("\n".join([";" if token.text == "\n" else token.text for token in tokens[first:last]]))


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


@cache
def _tables() -> tuple[lark.Lark, dict[str, str]]:
    """The parser, and its name for each keyword and symbol."""
    builders = ExpressionBuilder(), DeclarationBuilder()
    rules = {rule: getattr(each, rule) for each in builders for rule in dir(each) if not rule.startswith("_")}
    grammar = lark.Lark(
        GRAMMAR,
        parser="lalr",
        lexer="basic",
        start=START_RULES,
        keep_all_tokens=True,
        transformer=SimpleNamespace(**rules),
        cache=_cache_file(),
    )
    return grammar, {terminal.pattern.value: terminal.name for terminal in grammar.terminals}


def _cache_file() -> str | bool:
    name = f"grammar-{_digest(GRAMMAR + lark.__version__)}.{sys.implementation.cache_tag}"
    return str(folder / name) if (folder := cache_folder()) else False
