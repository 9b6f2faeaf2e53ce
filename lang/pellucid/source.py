"""Program text, and places in it."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class Source:
    """A file or a cell. Lines end in a single `\\n`, and offsets count code points."""

    name: str
    text: str
    moved: dict[range, "Callable[[Span], Span]"] = field(default_factory=dict, repr=False)
    """The parts that have since been laid out anew, or put in another cell, and the way to where they are now."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines[:-1]), initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1


class Span(NamedTuple):
    """The text from `start` up to, but not including, `end`."""

    source: Source
    start: int
    end: int

    @property
    def now(self) -> "Span":
        """Where this text stands today. Whatever is shown to the user has to go through this."""
        for part, follow in self.source.moved.items():
            if self.start in part:
                return follow(self)
        return self

    @property
    def text(self) -> str:
        source, start, end = self.now if self.source.moved else self
        return source.text[start:end]

    @property
    def line(self) -> int:
        source, start, _ = self.now
        return source.position(start)[0]

    @property
    def location(self) -> str:
        source, start, _ = self.now
        line, column = source.position(start)
        return f"{source.name}:{line}:{column}"

    def to(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)


def shared_start(one: str, other: str) -> int:
    """How many characters two texts have in common at their start."""
    differences = (at for at, (mine, theirs) in enumerate(zip(one, other, strict=False)) if mine != theirs)
    return next(differences, min(len(one), len(other)))
