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
    """A call whose function the compiler knew. A tail call `replaces` the call that is running."""

    function: str
    replaces: bool = False


class Returned(Record):
    """The `value` is given as source text, unless it is an object."""

    function: str
    value: str | Subject


class Branched(Record):
    """The branches of a `case` are counted from 1."""

    pattern: str
    position: int
    branches: int


class Ended(Record):
    """The cell is over."""


Event = (
    Packed
    | Allocated
    | AllocationFailed
    | Moved
    | Borrowed
    | Dispatched
    | Dropped
    | Called
    | Returned
    | Branched
    | Ended
)


class Frame(Record):
    """A running function, or with no name the cell itself. `positions` are those of its names in the heap."""

    function: str
    positions: range


class Stack(Record):
    """The cell comes first, and the innermost call last. `left_out` counts the outer calls that had no room."""

    frames: tuple[Frame, ...]
    left_out: int = 0


class Step(Record):
    """`span` is in the user's own code, in `function` unless it is a statement's. `library` is what that had called.

    There is no span for what the session does between statements. A move is `leaving` the name at that position.
    `printed` counts the characters of output so far.
    """

    event: Event
    span: Span | None
    function: str
    library: str
    heap: Heap
    stack: Stack
    leaving: int | None
    printed: int


class Trace(Record):
    """The `steps` are the first ones, with no gap, and `left_out` counts those from there to the `end`.

    If the run was not `watched_to_end`, there may have been more. `output` is the start of what it printed.
    """

    steps: tuple[Step, ...]
    end: Step
    output: str
    left_out: int = 0
    watched_to_end: bool = True
