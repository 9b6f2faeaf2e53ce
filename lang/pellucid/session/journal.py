"""Undoing a cell that does not check."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pellucid.host.interrupts import uninterrupted


class Journal:
    """Changes are made in place and noted with their opposites, so a cell costs the same in a session of any size."""

    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []

    def change(self, do: Callable[[], object], undo: Callable[[], object]) -> None:
        with uninterrupted():
            do()
            self._undo.append(undo)

    def assign(self, owner: object, attribute: str, value: object) -> None:
        before = getattr(owner, attribute)
        self.change(lambda: setattr(owner, attribute, value), lambda: setattr(owner, attribute, before))

    def roll_back(self) -> None:
        with uninterrupted():
            while self._undo:
                self._undo.pop()()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything inside happens, or nothing does."""
        # An interrupt may have come between the last failure and its rolling back.
        self.roll_back()
        try:
            yield
        except BaseException:
            self.roll_back()
            raise
        self._undo.clear()

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Nothing inside outlasts it."""
        self.roll_back()
        try:
            yield
        finally:
            self.roll_back()
