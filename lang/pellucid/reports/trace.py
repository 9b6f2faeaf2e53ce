"""What a program did while it ran, step by step, as plain data."""

from typing import Literal

from pellucid.reports.heap import Heap
from pellucid.reports.record import Record
from pellucid.source import Span

Through = Literal["package", "bound", "box", "callable", "dictionary", "captured dictionary"]


class Subject(Record):
    """The value that an event is about. It has a `number` if it is an object on the heap."""

    type: str
    number: int | None = None


class Packed(Record):
    """A requirement's result is packed `again`, with the indices of the package that it came from."""

    package: Subject
    hidden: str
    indices: tuple[int, ...]
    again: bool = False


class Allocated(Record):
    box: Subject
    payload: str


class AllocationFailed(Record):
    payload: str


class Moved(Record):
    place: str
    value: Subject


class Borrowed(Record):
    place: str
    mode: str
    value: Subject


class Dispatched(Record):
    """A call whose `function` was found at run time. Only a constraint's slot holds an `index` into the code table."""

    method: str
    through: Through
    slot: int | None
    index: int | None
    function: str
    source: Subject


class Dropped(Record):
    """`variable` owned the value itself, if any did. A box is `emptied` if its payload was taken out first."""

    value: Subject
    variable: str = ""
    method: str = ""
    emptied: bool = False


class Called(Record):
    """A call whose function the compiler knew."""

    function: str


class Branched(Record):
    """The branches of a `case` are counted from 1."""

    pattern: str
    position: int
    branches: int


Event = Packed | Allocated | AllocationFailed | Moved | Borrowed | Dispatched | Dropped | Called | Branched


class Step(Record):
    """`span` is in the user's own code, in `function` unless it is a statement's. `library` is what that had called.

    There is no span for what the session does between statements.
    """

    event: Event
    span: Span | None
    function: str
    library: str
    heap: Heap


class Trace(Record):
    """`left_out` counts the events that have no step. If the run was not `watched_to_end`, there may have been more."""

    steps: tuple[Step, ...]
    left_out: int = 0
    watched_to_end: bool = True
