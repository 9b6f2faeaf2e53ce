"""What the check of moves and borrows knows at one point of one path through the code."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pellucid.lower.ownership.errors import BorrowConflict
from pellucid.lower.ownership.ledger import Name
from pellucid.lower.ownership.places import Step
from pellucid.source import Span


class Place(NamedTuple):
    """With no `root`, it is a part of a temporary value."""

    root: Name | None
    steps: list[Step]
    span: Span | None


@dataclass(eq=False)
class Loan:
    """A call's or a loop's loan lasts as long as that does. A branch's lasts while its `holders` are still to be used.

    `used_at` is how many entries the ledger had at their latest use, and `last_use` is where that is written.
    """

    place: Place
    mutable: bool
    lasts: str
    holders: list[Name] | None = None
    used_at: int = 0
    last_use: Span | None = None


@dataclass
class Moves:
    """Where each owner that may be gone was moved. Those in `certain` are gone on every path.

    `ended` has the loans that some access has needed to be over, each with the error for using a holder again.
    """

    at: dict[Name, Span | None] = field(default_factory=dict)
    certain: set[Name] = field(default_factory=set)
    ended: dict[Loan, BorrowConflict] = field(default_factory=dict)
    reachable: bool = True

    def copy(self) -> "Moves":
        return Moves(dict(self.at), set(self.certain), dict(self.ended), self.reachable)

    def forget(self, name: Name) -> None:
        self.at.pop(name, None)
        self.certain.discard(name)


def joined(paths: list[Moves]) -> Moves:
    """A path that has jumped elsewhere does not arrive, and so has no say."""
    arriving = [path for path in paths if path.reachable] or paths
    return Moves(
        {name: at for path in arriving for name, at in path.at.items()},
        set.intersection(*[path.certain for path in arriving]),
        {loan: conflict for path in arriving for loan, conflict in path.ended.items()},
        arriving[0].reachable,
    )
