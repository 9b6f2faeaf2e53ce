"""What the check of moves and borrows found about each variable, in the order that it found it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pellucid import ir
from pellucid.reports.owners import Standing
from pellucid.source import Span

Name = ir.Local | ir.Global
LOANS = ("lent", "lent mutably")


class Entry(NamedTuple):
    """It holds from the end of `span`, or with none from where the entry before it does."""

    name: Name
    standing: Standing
    span: Span | None


class Exit(NamedTuple):
    """A jump, which `is_certain`, or a `?`, and what becomes of the owners that are still there when it is taken."""

    span: Span
    fates: dict[Name, Standing]
    is_certain: bool


@dataclass(eq=False)
class Ledger:
    """Of one `function`, or else one statement. `fates` has each owner whose scope has ended, and its drop."""

    function: ir.Global | None = None
    span: Span | None = None
    entries: list[Entry] = field(default_factory=list)
    declared: set[Name] = field(default_factory=set)
    fates: dict[Name, Standing | None] = field(default_factory=dict)
    exits: list[Exit] = field(default_factory=list)

    def copy(self) -> "Ledger":
        return Ledger(self.function, self.span, [*self.entries], {*self.declared}, {**self.fates}, [*self.exits])

    def touched_since(self, start: int) -> list[Name]:
        """Not those that were declared since, whose scopes are over."""
        inner = {each.name for each in self.entries[start:] if each.span is each.name.span}
        return list(dict.fromkeys(each.name for each in self.entries[start:] if each.name not in inner))

    def end_loan(self, position: int, rest: Entry) -> None:
        """A loan has turned out to end at `position`, so the entries since then should not have counted it."""
        later = [
            each._replace(standing=rest.standing) if each.name is rest.name and each.standing in LOANS else each
            for each in self.entries[position:]
        ]
        self.entries[position:] = [rest, *later]
