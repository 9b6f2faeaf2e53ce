"""Undoing: a cell that does not check, or all the cells below some point."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from pellucid.host.interrupts import uninterrupted

K = TypeVar("K")
V = TypeVar("V")


class Journal:
    """Changes are made in place and noted with their opposites, so a cell costs the same in a session of any size.

    Putting an old value back does no harm if nothing has changed. So `assign` and `put` note it first, and an interrupt
    may come at any point in them.
    """

    def __init__(self) -> None:
        self._undo: list[Callable[[], object]] = []
        self.mark = 0
        """How many changes stand. Any beyond them belong to something that has not finished."""

    def change(self, do: Callable[[], object], undo: Callable[[], object]) -> None:
        with uninterrupted():
            do()
            self._undo.append(undo)

    def assign(self, owner: object, attribute: str, value: object) -> None:
        before = getattr(owner, attribute)
        if value is not before:
            self._undo.append(partial(setattr, owner, attribute, before))
            setattr(owner, attribute, value)

    def put(self, table: dict[K, V], key: K, value: V | None) -> None:
        """`None` takes the key out."""
        if value is not (before := table.get(key)):
            self._undo.append(partial(_write, table, key, before))
            _write(table, key, value)

    def undo_to(self, mark: int) -> None:
        self.mark = mark
        if len(self._undo) > mark:
            with uninterrupted():
                while len(self._undo) > mark:
                    self._undo.pop()()

    def forget(self) -> None:
        """What stands now will never be undone."""
        self.undo_to(self.mark)
        with uninterrupted():
            self._undo, self.mark = [], 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything inside happens, or nothing does."""
        with self.rehearsal():
            yield
            self.mark = len(self._undo)

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Nothing inside outlasts it."""
        # An interrupt may have come between the last failure and its undoing.
        self.undo_to(self.mark)
        try:
            yield
        finally:
            self.undo_to(self.mark)


def _write(table: dict[K, V], key: K, value: V | None) -> None:
    if value is None:
        table.pop(key, None)
    else:
        table[key] = value
