"""Mistakes in moving, borrowing and changing. Each marks the other place that matters, and names the fix."""

from dataclasses import field
from itertools import pairwise
from typing import ClassVar

from pellucid.diagnostics import ExplainedDiagnostic, Mark
from pellucid.lower.ownership.ledger import Ledger
from pellucid.reports.owners import OwnerChart
from pellucid.source import Span
from pellucid.syntax.lexer import tokenize


class OwnershipError(ExplainedDiagnostic):
    """The `ledger` is what the check had found so far. The `chart` is made from it once the whole cell is known."""

    there: ClassVar[str] = ""
    name: str
    other: Span | None
    ledger: Ledger | None = field(default=None, kw_only=True, compare=False)
    chart: OwnerChart | None = field(default=None, kw_only=True, compare=False)

    @property
    def explanation(self) -> OwnerChart | None:
        return self.chart

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.other, self.worded(self.there)),) if self.other and self.other != self.span else ()


class CaptureError(OwnershipError):
    """The `fn` may be one that the program did not write."""

    @property
    def notes(self) -> tuple[str, ...]:
        use, binder = self.span, self.other
        between = tokenize(use.source, binder.end, use.start) if use and binder and use.source is binder.source else ()
        is_after_bind = any(one.text + other.text == "<-" for one, other in pairwise(between))
        return ("the statements after a `<-` are a `fn` too, which `bind` calls",) * is_after_bind


class UseAfterMove(OwnershipError):
    code = "use-after-move"
    says = "`{name}` is used after it {was} moved"
    points = "used here"
    there = "moved here"
    advises = "use it before the move, or use its new owner; a call, `for` or `case` can borrow `&{name}` instead"
    certain: bool

    @property
    def was(self) -> str:
        return "was" if self.certain else "may have been"


class CannotMove(OwnershipError):
    code = "cannot-move"
    points = "moved here"


class MoveOutOfBorrow(CannotMove):
    says = "`{name}` is only borrowed, so it cannot be moved"
    there = "borrowed here"
    advises = "pass it on to a `&` parameter, or take it by value instead of borrowing it"


class MoveOutOfCallable(CannotMove):
    says = "a boxed callable cannot give up `{name}`: its next call needs it too"
    there = "captured here"
    advises = "lend it with `&{name}`, or keep it in a record with a method that takes `self`"


class MoveOutOfPart(CannotMove):
    says = "`{name}` cannot be moved out of {whole}, which would be left with a gap"
    advises = "use it where it is, lend it to a call as `&{name}`, or {fix}"
    whole: str
    fix: str


class MoveInLoop(CannotMove):
    says = "`{name}` is moved inside a loop, so the next turn would find it gone"
    there = "declared outside the loop"
    advises = "lend it with `&{name}`, or assign it again before the turn ends"


class MoveInGuard(CannotMove):
    says = "a guard cannot move `{name}`: if it is false, a later branch needs the value whole"
    there = "bound here"
    advises = "lend it with `&{name}`"


class MoveOutOfDropped(CannotMove):
    says = "a `{name}` cannot be taken apart or updated, because its `drop` needs it whole"
    advises = "match on a borrow, as in `case &x do`, or assign the field of a `mut` variable"


class NotMutable(OwnershipError):
    code = "not-mutable"
    says = "`{name}` cannot be changed, because it is not declared `mut`"
    points = "changed here"
    there = "declared here"
    advises = "declare it with `mut {name} = …`"


class ChangeOfParameter(NotMutable):
    says = "the parameter `{name}` cannot be changed, because it is taken by value"
    advises = "take it by `&mut` to change the caller's value, or move it into a variable: `mut changed = {name}`"


class ChangeInCallable(NotMutable):
    says = "a boxed callable cannot change `{name}`, which it has captured"
    there = "captured here"
    advises = "keep it in a record with a `&mut self` method, and box that behind a protocol"


class ChangeThroughSharedBorrow(NotMutable):
    says = "`{name}` cannot be changed, because it is borrowed with `&`"
    there = "borrowed here"
    advises = "borrow it with `&mut` instead"


class ChangeOfCapture(CaptureError, NotMutable):
    says = "a `fn` cannot change `{name}`: it has only a copy"
    advises = "return the new value, or pass `&mut {name}` as an argument"


class ChangeInGuard(NotMutable):
    says = "a guard cannot change `{name}`"
    advises = "make the change in the body of the branch"


class ChangeOfDependency(NotMutable):
    says = "the field `{name}` cannot be changed alone, because a type ties it to another"
    advises = "assign the whole value"


class BorrowConflict(OwnershipError):
    code = "borrow-conflict"
    says = "`{name}` cannot be {action} while it is {borrowed}"
    points = "{action} here"
    there = "{borrowed} here"
    advises = "{fix}"
    action: str
    borrowed: str
    fix: str


class CapturedOwner(CaptureError):
    code = "not-copyable"
    says = "a plain `fn` cannot capture the owner `{name}`, because it captures by copying"
    points = "captured here"
    there = "declared here"
    advises = "move it into a callable that owns it: `BoxedCallable.new(fn [{name}](…) -> … end)`"


class CapturedBorrow(CaptureError):
    code = "borrow-escape"
    says = "a `fn` cannot capture `{name}`, which is borrowed: the function could outlive the borrow"
    points = "captured here"
    there = "borrowed here"
    advises = "copy what it needs into a `let` first, or pass it as an argument"
