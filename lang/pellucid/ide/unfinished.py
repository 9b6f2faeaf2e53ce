"""Making sense of text that is still being typed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

from pellucid.core.reduction import OutOfSteps
from pellucid.diagnostics import Failure
from pellucid.elaborate.cursor import Cursor
from pellucid.elaborate.scope import Scope
from pellucid.host import limits
from pellucid.session.session import Session
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.errors import Unclosed
from pellucid.syntax.layout import INFIX
from pellucid.syntax.lexer import Token, tokenize
from pellucid.syntax.parser import parse_program

_CLOSERS = {"(": ")", "[": "]", "{": "}", "do": " end", "fn": " end"}
_HEADERS = frozenset({"if", "case", "while", "for"})
_AWAITS_MORE = INFIX | {",", "=", "|", ":", "ATTRIBUTE"}
_INDENT = "  "


def code_tokens(source: Source, end: int | None = None) -> list[Token]:
    return [token for token in tokenize(source, 0, end) if token.kind not in ("COMMENT", "NEWLINE")]


def _still_open(tokens: list[Token]) -> list[str]:
    """What would close each bracket and block, innermost first."""
    closers: list[str] = []
    for token in tokens:
        if token.kind == "do" and closers and closers[-1] == " do end":
            closers.pop()
        if token.kind in _CLOSERS or token.kind in _HEADERS:
            closers.append(_CLOSERS.get(token.kind, " do end"))
        elif token.kind in (")", "]", "}", "end") and closers:
            closers.pop()
    return closers[::-1]


def _parsed(name: str, text: str) -> list[tree.Item] | None:
    try:
        return parse_program(Source(name, text))
    except Failure:
        return None


def completeness(source: Source) -> tuple[Literal["complete", "incomplete", "invalid"], str]:
    """Whether a console should run this or wait for another line, and how far to indent that line."""
    tokens = code_tokens(source)
    closers = _still_open(tokens)
    try:
        parse_program(source)
    except Failure as failure:
        error, ending = failure.diagnostics[0], tokens[-1].span.end if tokens else 0
        last_line = next((line for line in reversed(source.lines) if line.strip()), "")
        ran_out = isinstance(error, Unclosed) or bool(error.span and error.span.start >= ending)
        goes_on = closers or (tokens and tokens[-1].kind in _AWAITS_MORE) or last_line.lstrip().startswith("@")
        blocks = sum(closer != " do end" for closer in closers)
        return (
            ("incomplete", _INDENT * max(blocks, not last_line.startswith("@")))
            if ran_out and goes_on
            else ("invalid", "")
        )
    return "complete", ""


def _repaired(source: Source, end: int) -> list[tree.Item]:
    """The text as it is if that parses, or else up to `end`, with whatever is open there closed."""
    start, closers = source.text[:end], "".join(_still_open(code_tokens(source, end)))
    line_end = source.text.find("\n", end) % (len(source.text) + 1)
    on_line = _still_open(code_tokens(source, line_end))
    attempts = [source.text, source.text[:line_end] + "".join(on_line), start + closers, f"{start} -> (){closers}"]
    return next((items for text in attempts if (items := _parsed(source.name, text)) is not None), [])


@contextmanager
def checked_up_to(session: Session, source: Source, offset: int, end: int) -> Iterator[tuple[Cursor, Scope]]:
    """Check a cell up to the cursor, for as long as the block lasts. Gives what was seen, and the top-level scope."""
    cursor, cell = Cursor(offset), session.new_cell(None)
    cell.cursor = cursor
    items = [item for item in _repaired(source, end) if item.span.start <= offset]
    with session.entries.journal.rehearsal(), limits.deep_recursion():
        with suppress(Failure):
            if items:
                cell.check(items)
        with suppress(OutOfSteps):
            top = cell.job(is_statement=True).scope()
            if items and isinstance(items[-1], tree.Name) and cursor.scope is None:
                # A statement that is only a name is looked up without being inferred, so nothing saw it.
                cursor.see(top, items[-1])
            yield cursor, top
