"""Why recursion ends, or may not."""

from typing import Literal

from pellucid.reports.record import Record
from pellucid.source import Span

Relation = Literal["smaller", "same", "unknown"]


class Descent(Record):
    """How the `argument` for the callee's `parameter` compares with the caller's parameter `of`, if any."""

    parameter: str
    argument: str
    relation: Relation
    of: str


class RecursiveCall(Record):
    caller: str
    callee: str
    text: str
    span: Span | None
    arguments: tuple[Descent, ...]


class Totality(Record):
    """`promised` is whether it is marked `@total`. With no `obstacles`, it is total or could be so marked."""

    signature: str
    promised: bool
    calls: tuple[RecursiveCall, ...]
    obstacles: tuple[str, ...]
