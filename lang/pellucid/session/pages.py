"""One cell's text, and the parts of it that bring something into scope."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from pellucid.session.entries import introduced_by
from pellucid.source import Source, Span
from pellucid.syntax.parser import Parsed, parse_tolerantly


@dataclass(frozen=True)
class Code:
    """The cell's code from `start` on, or with an `end` the statement that a magic runs."""

    source: Source
    start: int
    end: int | None = None
    may_fail: bool = False

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, len(self.source.text) if self.end is None else self.end)

    @cached_property
    def parsed(self) -> Parsed:
        return parse_tolerantly(*self.span)


@dataclass(frozen=True)
class Reset:
    """Nothing above this is in scope below it."""


Part = Code | Reset
Reader = Callable[[Source], list[Part]]


@dataclass(frozen=True, eq=False)
class Page:
    id: str
    source: Source
    reader: Reader

    @cached_property
    def parts(self) -> list[Part]:
        return self.reader(self.source)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.source.text))

    @property
    def has_magics(self) -> bool:
        return self.parts != [Code(self.source, 0)]

    @cached_property
    def introduced(self) -> dict[str, Span]:
        """Where it declares or binds each name."""
        names: dict[str, Span] = {}
        for part in [each for each in self.parts if isinstance(each, Code) and not each.may_fail]:
            names |= {name.text: name.span for name in introduced_by(part.parsed.items)}
        return names
