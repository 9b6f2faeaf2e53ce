"""Making sense of text that is still being typed."""

from typing import Literal

from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.balancing import CLOSERS, OPENERS
from pellucid.syntax.errors import Unclosed
from pellucid.syntax.layout import INFIX
from pellucid.syntax.lexer import HEADERS, Token, tokenize
from pellucid.syntax.parser import parse_tolerantly

_AWAITS_MORE = INFIX | {",", "=", "|", ":", "ATTRIBUTE"}
_INDENT = "  "


def code_tokens(source: Source, end: int | None = None) -> list[Token]:
    return [token for token in tokenize(source, 0, end) if token.kind not in ("COMMENT", "NEWLINE")]


def completeness(source: Source) -> tuple[Literal["complete", "incomplete", "invalid"], str]:
    """Whether a console should run this or wait for another line, and how far to indent that line."""
    parsed, tokens = parse_tolerantly(source), code_tokens(source)
    if not (mistakes := parsed.diagnostics):
        has_empty_line = len(source.lines) > 1 and not source.lines[-1].strip()
        awaits = parsed.items and _may_have_more_constructors(parsed.items[-1]) and not has_empty_line
        return ("incomplete", _INDENT) if awaits else ("complete", "")
    ending = tokens[-1].span.end if tokens else 0
    ran_out = all(isinstance(each, Unclosed) or (each.span and each.span.start >= ending) for each in mistakes)
    still_open = sum((token.kind in CLOSERS) - (token.kind in OPENERS) for token in tokens)
    last_line = [token.kind for token in tokens if token.span.line == tokens[-1].span.line]
    is_attribute = last_line[:1] == ["ATTRIBUTE"]
    awaits_do = sum((kind in HEADERS) - (kind == "do") for kind in last_line) > 0
    if ran_out and (still_open > 0 or is_attribute or awaits_do or _AWAITS_MORE.intersection(last_line[-1:])):
        return "incomplete", _INDENT * max(still_open, not is_attribute)
    return "invalid", ""


def _may_have_more_constructors(item: tree.Item) -> bool:
    """A next line could start with `=` or `|`. A type that lists several on its first line is taken to be whole."""
    if not isinstance(item, tree.TypeDeclaration) or item.span.text.split()[-1] == "end":
        return False
    return len(item.constructors) < 2 or item.constructors[-1].span.line > item.name.span.line
