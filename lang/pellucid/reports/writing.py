"""Laying out program text: brackets, indentation, and the role of each piece."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from pellucid.reports import Role, Text

T = TypeVar("T")

LONGEST_MESSAGE_PART = 1_500
LONGEST_LISTING = 40_000


class TextWriter:
    """Collects text up to a limit. Unless it is `multiline`, blocks stay on one line."""

    def __init__(self, *, multiline: bool) -> None:
        self.multiline = multiline
        self._room = LONGEST_LISTING if multiline else LONGEST_MESSAGE_PART
        self._pieces: list[tuple[Role, str]] = []
        self._role: Role | None = None
        self._indent = ""

    @property
    def full(self) -> bool:
        return self._room <= 0

    @property
    def text(self) -> Text:
        return Text(tuple(self._pieces) + ((("plain", " …"),) if self.full else ()))

    def write(self, text: str, role: Role = "plain") -> None:
        if self.full or not text:
            return
        self._room -= len(text)
        role = self._role or role
        if self._pieces and self._pieces[-1][0] == role:
            text = self._pieces.pop()[1] + text
        self._pieces.append((role, text))

    @contextmanager
    def playing(self, role: Role | None) -> Iterator[None]:
        """Give everything written inside one role, unless it has one already."""
        outer, self._role = self._role, self._role or role
        yield
        self._role = outer

    @contextmanager
    def parenthesised(self, needed: bool) -> Iterator[None]:
        self.write("(" if needed else "")
        yield
        self.write(")" if needed else "")

    def separated(self, items: Sequence[T], write: Callable[[T], object], separator: str = ", ") -> None:
        for position, item in enumerate(items):
            self.write(separator if position else "")
            write(item)

    def bracketed(self, opening: str, items: Sequence[T], write: Callable[[T], object], closing: str) -> None:
        self.write(opening)
        self.separated(items, write)
        self.write(closing)

    def lines(self, items: Sequence[T], write: Callable[[T], object]) -> None:
        """The inside of a block, up to where its closing word goes."""
        self._indented(items, write)
        self.write(f"\n{self._indent}" if self.multiline else " ")

    def arm(self, items: Sequence[T], write: Callable[[T], object], tall: bool) -> None:
        """What follows the arrow of a branch: on the same line if it is one short thing."""
        if len(items) == 1 and not tall:
            self.write(" ")
            write(items[0])
        else:
            self._indented(items, write)

    def _indented(self, items: Sequence[T], write: Callable[[T], object]) -> None:
        outer = self._indent
        self._indent += "  "
        for position, item in enumerate(items):
            self.write(f"\n{self._indent}" if self.multiline else "; " if position else " ")
            write(item)
        self._indent = outer
