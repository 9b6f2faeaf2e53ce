"""The places that are on loan, and the accesses that conflict with them.

A branch's loan ends at the last use of what its pattern bound. Finding that use needs no look ahead: a conflicting
access ends the loan, and the conflict is reported only if a holder is then used after all.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from pellucid.diagnostics import Failure
from pellucid.lower.ownership.errors import BorrowConflict
from pellucid.lower.ownership.ledger import Name
from pellucid.lower.ownership.paths import Loan, Moves, Place
from pellucid.lower.ownership.places import are_items_of_one_array, overlap
from pellucid.source import Span

Action = Literal["read", "borrowed", "borrowed mutably", "changed", "moved"]


class Loans(list[Loan]):
    """Outermost first."""

    def behind(self, name: Name | None) -> Iterator[Loan]:
        """The loan that a pattern's variable holds, the one that holds what that was matched in, and so on."""
        for loan in reversed(self):
            if loan.holders and name in loan.holders:
                yield loan
                name = loan.place.root

    def use(self, name: Name, span: Span | None, moves: Moves, entries: int) -> None:
        for loan in self.behind(name):
            if loan in moves.ended:
                raise Failure(_still_needed(moves.ended[loan], name.name, span))
            loan.used_at, loan.last_use = entries, span

    def access(self, place: Place, action: Action, moves: Moves) -> None:
        for loan in self:
            if loan.place.root is not place.root or not overlap(loan.place.steps, place.steps):
                continue
            if not loan.mutable and action in ("read", "borrowed"):
                continue
            assert place.root
            lasting = next((each for each in self if each.holders is None and self._needs(each, loan)), None)
            borrowed = "borrowed mutably" if loan.mutable else "borrowed"
            fix = f"do this before or after the {(lasting or loan).lasts}, or work on a copy"
            if loan.mutable and action == "borrowed mutably" and are_items_of_one_array(loan.place.steps, place.steps):
                fix = "two positions may be the same; to exchange two items, call the array's method `swap(i, j)`"
            conflict = BorrowConflict(place.span, place.root.name, loan.place.span, action, borrowed, fix)
            if lasting:
                raise Failure(conflict)
            moves.ended.setdefault(loan, conflict)

    def _needs(self, loan: Loan, other: Loan) -> bool:
        return loan is other or other in self.behind(loan.place.root)


def _still_needed(conflict: BorrowConflict, holder: str, use: Span | None) -> BorrowConflict:
    line = f", on line {use.line}" if use else ""
    return replace(conflict, fix=f"the borrow lasts until the last use of `{holder}`{line}; do this after that")
