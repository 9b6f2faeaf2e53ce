"""A typing derivation, in the order in which the checker found it. An unknown is written `?a`."""

from typing import Literal

from pellucid.reports.record import Record
from pellucid.reports.terms import Binding


class Event(Record):
    """`text` is a term, an equation or a signature. A problem that is put off or taken up is told in words."""

    kind: Literal["uses", "makes", "equates", "clashes", "solves", "puts off", "takes up"]
    text: str


class Judgement(Record):
    """One rule, applied to one expression among the local variables of `context`.

    It was checked against `expected`, or with none inferred, and came to the type `found`. Those two are as they stood
    at the time, and `final` is the judgement's type as it turned out in the end. `work` has its premises and events.
    """

    rule: str
    context: tuple[Binding, ...]
    expression: str
    expected: str | None
    work: "tuple[Judgement | Event, ...]"
    found: str | None
    final: str | None
    failed: bool
