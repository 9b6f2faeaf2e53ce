"""What a running program tells whoever observes it.

An event comes with live values, and with facts that the compiler knew. It is told at a moment when the program's
variables are consistent, so the observer may look at them. How many events to keep is the observer's own affair.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, SupportsIndex

from pellucid import ir
from pellucid.reports.trace import Branched, Through
from pellucid.source import Span

# A function, and then the arguments that it is about to be given.
Call = tuple[Any, ...]


class Scope(NamedTuple):
    """The variables that some code can see, latest first, each with the name that it has in Python's frame."""

    variable: ir.Local
    name: str
    outer: "Scope | None"


class Use(NamedTuple):
    """A move, if the mode is `value`, or a borrow, of a variable or a part of it."""

    span: Span
    mode: ir.Mode
    variable: ir.Local | ir.Global
    scope: Scope | None


class Branch(NamedTuple):
    span: Span | None
    taken: Branched
    scope: Scope | None = None


class DirectCall(NamedTuple):
    span: Span | None
    function: ir.Global


class IndirectCall(NamedTuple):
    span: Span | None
    method: str
    through: Through
    slot: int | None


class Drop(NamedTuple):
    """The variable that holds each owner, if one does."""

    span: Span | None
    holders: list[ir.Local | ir.Global | None]


class Observer:
    """This one ignores everything. Uses, branches, direct calls and releases are told only of the user's own code."""

    def uses(self, use: Use, value: object) -> None:
        """A variable that is moved from has not been emptied yet."""

    def takes(self, branch: Branch) -> None:
        """A `case` has chosen."""

    def calls(self, direct: DirectCall, call: Call) -> None:
        """A function that the compiler knew is about to be called."""

    def returned(self, direct: DirectCall, value: object, function: object) -> None:
        """Such a call, made inside a function, has given its value."""

    def dispatches(self, indirect: IndirectCall, call: Call, source: object = None) -> None:
        """The function was found at run time, in `source`."""

    def turned(self, direct: DirectCall, function: object, *arguments: object) -> None:
        """A tail call has taken the place of the running one, in the same frame."""

    def packed(self, again: bool, package: Any) -> None:
        """A requirement's result is packed `again`."""

    def asked(self, is_granted: bool, table_or_code: object, payload: object) -> None:
        """The heap has been asked for room for a box."""

    def allocated(self, box: Any) -> None:
        """A `Box` or a `BoxedCallable` has been made."""

    def unboxes(self, call: Call) -> None:
        """A box is about to give its payload back."""

    def releases(self, drop: Drop, call: Call) -> None:
        """Owners are about to be dropped. An empty variable gives `None`."""

    def drops(self, value: object, owner: object) -> None:
        """The heap has reached a value, which is `owner` or lies inside it. Its `drop` method has not run yet."""


class ObservedDrops(list[Any]):
    """Stands in for the list of what `Heap.drop` has yet to reach, so that the heap itself needs no hook."""

    def __init__(self, observer: Observer, owners: Iterable[object]) -> None:
        super().__init__(owners)
        self._observer, self._owners_left = observer, len(self)
        self._owner: object = None

    def pop(self, index: SupportsIndex = -1) -> Any:
        value = super().pop(index)
        if len(self) < self._owners_left:
            self._owner, self._owners_left = value, len(self)
        self._observer.drops(value, self._owner)
        return value
