"""What each variable may do on each line, as plain data."""

from typing import Literal

from pellucid.reports.record import Record

Standing = Literal[
    "owns",
    "borrows",
    "borrows mutably",
    "lent",
    "lent mutably",
    "moved",
    "maybe moved",
    "dropped",
    "maybe dropped",
    "refused",
]


class OnLine(Record):
    """What `happens` to a variable on a line, in order. It `stays` as it was if that is nothing, or only a refusal."""

    happens: tuple[Standing, ...] = ()
    stays: Standing | None = None


class ChartLine(Record):
    """`refused` has the columns of the text, counted from 0, that an error points at."""

    number: int
    text: str
    variables: tuple[OnLine, ...]
    refused: range = range(0)


class OwnerChart(Record):
    """A `function`'s chart, or with no name that of a cell's statements. The check ends where it refuses."""

    function: str
    variables: tuple[str, ...]
    lines: tuple[ChartLine, ...]
    is_refused: bool = False
    variables_left_out: int = 0
    lines_left_out: int = 0
