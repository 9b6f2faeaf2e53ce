"""The mistakes of one parse, without those that follow from another."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from pellucid.diagnostics import Diagnostic
from pellucid.source import Span
from pellucid.syntax import tree

MOST_MISTAKES = 50

_CLOSING_QUOTE = re.compile(r'"[ )\]]*(?:#.*)?$', re.MULTILINE)


@dataclass
class Mistakes:
    """`found` is in the order of finding. `skipped` has the places of the error nodes that stand for refused text."""

    found: list[Diagnostic] = field(default_factory=list)
    skipped: list[Span] = field(default_factory=list)

    def independent(self, separators: list[int], quotes: list[Span]) -> list[Diagnostic]:
        """One slip often upsets the rest of its statement, so each line of a statement gets only its first.

        `separators` are where statements end, and `quotes` where a string opens that its line does not close.
        """
        firsts: dict[tuple[int, int], Diagnostic] = {}
        for mistake in self.found:
            assert mistake.span
            firsts.setdefault((mistake.span.line, bisect_left(separators, mistake.span.start)), mistake)
        return _outside_strings([firsts[place] for place in sorted(firsts)[:MOST_MISTAKES]], quotes)


def _outside_strings(kept: list[Diagnostic], quotes: list[Span]) -> list[Diagnostic]:
    """A string that was meant to run over several lines is one mistake, whatever its words look like as code."""
    while len(quotes) > 1:
        opening = quotes.pop(0)
        if _CLOSING_QUOTE.match(opening.source.text, quotes[0].start):
            inside = range(opening.line + 1, quotes.pop(0).line + 1)
            kept = [each for each in kept if each.span and each.span.line not in inside]
    return kept


# lark calls one builder for every parse, and hands it nothing but the parts of a rule.
_current = ContextVar[Mistakes]("mistakes")


@contextmanager
def collecting() -> Iterator[Mistakes]:
    token = _current.set(mistakes := Mistakes())
    try:
        yield mistakes
    finally:
        _current.reset(token)


def note(mistake: Diagnostic) -> None:
    """For the builder, which finds what the grammar lets through. Text that has a part missing is not judged."""
    mistakes, span = _current.get(), mistake.span
    if span and not any(span.start <= each.start and each.end <= span.end for each in mistakes.skipped):
        mistakes.found.append(mistake)


def refuse(mistake: Diagnostic, span: Span | None = None) -> tree.Error:
    """Note a mistake, and give the node that takes the place of its text, or of all of `span`."""
    note(mistake)
    place = span or mistake.span
    assert place
    return tree.Error(place)
