"""Checking moves and borrows.

The checker walks erased code in the order that it runs, and keeps two things: which owners may have been moved, and
which places are on loan. A borrow is only ever an argument or the subject of a `case` or `for`, so a loan ends where
that call or block does, and there are no lifetimes to infer.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple, assert_never

from pellucid import ir
from pellucid.diagnostics import Failure
from pellucid.lower.ownership import errors
from pellucid.lower.ownership.ledger import Entry, Ledger
from pellucid.lower.ownership.ledger import Name as Name
from pellucid.lower.ownership.places import (
    Step,
    captured_by,
    dropped_by,
    is_place,
    names_in,
    operands,
    overlap,
    parts_of,
    plain,
    unrolled,
)
from pellucid.reports.owners import Standing
from pellucid.source import Span

Action = Literal["read", "borrowed", "borrowed mutably", "changed", "moved"]
_AT_REST: dict[ir.Mode, Standing] = {"value": "owns", "&": "borrows", "&mut": "borrows mutably"}


class _Place(NamedTuple):
    """With no `root`, it is a part of a temporary value."""

    root: Name | None
    steps: list[Step]
    span: Span | None


class _Loan(NamedTuple):
    place: _Place
    mutable: bool
    lasts: str


@dataclass
class Moves:
    """Where each owner that may be gone was moved. Those in `certain` are gone on every path."""

    at: dict[Name, Span | None] = field(default_factory=dict)
    certain: set[Name] = field(default_factory=set)

    def copy(self) -> "Moves":
        return Moves(dict(self.at), set(self.certain))

    def forget(self, name: Name) -> None:
        self.at.pop(name, None)
        self.certain.discard(name)


def _joined(paths: list[Moves]) -> Moves:
    return Moves(
        {name: at for path in paths for name, at in path.at.items()}, set.intersection(*[p.certain for p in paths])
    )


class Ownership:
    """What the check finds is what placing the drops needs, and what a session needs to follow its variables."""

    def __init__(self, moves: Moves | None = None, ledger: Ledger | None = None) -> None:
        self.moves, self.ledger = moves or Moves(), ledger or Ledger()
        self.changed: set[Name] = set()
        # The last expressions of functions at which some owner is still to be dropped.
        self.before_a_drop: set[ir.Erased] = set()
        self.drops = False
        self._loans: list[_Loan] = []
        self._owners: list[Name] = []
        self._parameters: set[Name] = set()
        self._captured: set[Name] = set()
        self._given_to_drop: set[Span | None] = set()
        # When each local was declared, and when the innermost `fn` and guard began.
        self._age: dict[Name, int] = {}
        self._lambda_start = self._guard_start = -1

    @contextmanager
    def accounting(self) -> Iterator[None]:
        """A refusal takes the ledger with it."""
        try:
            yield
        except Failure as failure:
            (refusal,) = failure.diagnostics
            assert isinstance(refusal, errors.OwnershipError)
            raise Failure(replace(refusal, ledger=self.ledger)) from None

    def function(self, parameters: list[ir.Local], body: ir.Erased) -> None:
        outer, self._owners = self._owners, []
        with self._scope():
            self._declare(parameters)
            self._parameters.update(parameters)
            self.value(body, last=True)
        self._owners = outer

    def statement(self, statement: ir.ErasedStatement) -> None:
        if isinstance(statement, ir.Let):
            self.value(statement.value)
            self._bind(statement.pattern, statement.value, statement.span)
        else:
            self.drops |= isinstance(statement, ir.Owning)
            self.value(statement)

    def value(self, expr: ir.Erased, *, last: bool = False) -> None:
        start = len(self.ledger.entries)
        self._value(expr, last)
        if isinstance(inner := plain(expr), ir.If | ir.Match | ir.While | ir.For):
            for name in self.ledger.touched_since(start):
                self._note(name, inner.span)

    def _value(self, expr: ir.Erased, last: bool) -> None:
        match inner := plain(expr):
            case ir.Block():
                with self._scope():
                    for statement in inner.statements:
                        self.statement(statement)
                    return self.value(inner.result, last=last)
            case ir.If():
                self.value(inner.condition)
                return self._either([partial(self.value, each, last=last) for each in (inner.then, inner.otherwise)])
            case ir.Match():
                with self._subject(
                    inner.subject, "`case`", [name for arm in inner.arms for name in names_in(arm.pattern)]
                ):
                    return self._either([partial(self._arm, arm, inner, last) for arm in inner.arms])
            case ir.Read() | ir.Field() | ir.Index() | ir.Slot():
                place = self._prepare(expr)
                self._move(place) if isinstance(expr, ir.Owning) else self._access(place, "read")
            case ir.Assign():
                place = self._prepare(inner.target)
                self.value(inner.value)
                was_there = place.root not in self.moves.certain
                self._access(place, "changed")
                if place.root and place.root.owned and not place.steps:
                    self.ledger.entries += [Entry(place.root, "dropped", inner.span)] * was_there
                    self._note(place.root, inner.span)
            case ir.While():
                self._loop(partial(self.value, inner.condition), partial(self.statement, inner.body))
            case ir.For():
                with self._subject(inner.subject, "loop", None):
                    self._loop(lambda: None, partial(self._arm, ir.Arm(inner.pattern, None, inner.body), inner, False))
            case ir.Lambda():
                self._lambda(inner)
            case ir.Strict():
                self._captured.update(captured_by(inner))
                self._given_to_drop.update(dropped_by(inner))
                self._call(operands(inner), getattr(inner, "span", None))
            case ir.Borrow():
                self._call([inner], inner.span)
            case ir.Constant() | ir.ErasedType() | ir.Numeral() | ir.Hole() | ir.Static() | ir.Code():
                pass
            case _:
                assert_never(inner)
        if last and any(owner not in self.moves.certain for owner in self._owners):
            self.before_a_drop.add(inner)

    def _call(self, arguments: list[ir.Erased], span: Span | None) -> None:
        """Each borrow lasts until the call ends. A receiver's begins only once the arguments have been evaluated."""
        start, receivers = len(self._loans), []
        for argument in arguments:
            if not isinstance(argument, ir.Borrow):
                self.value(argument)
            elif argument.kind == "receiver":
                receivers.append((argument, self._prepare(argument.target)))
            else:
                self._lend(argument, self._prepare(argument.target), "call")
        for receiver, place in receivers:
            self._lend(receiver, place, "call")
        self._end_loans(start, span)

    def _end_loans(self, start: int, span: Span | None) -> None:
        ended, self._loans[start:] = self._loans[start:], []
        for loan in ended:
            self._note(loan.place.root, span)

    def _note(self, name: Name | None, span: Span | None) -> None:
        if name is None:
            return
        standing = _AT_REST[name.mode]
        if name in self.moves.certain:
            standing = "dropped" if self.moves.at.get(name) in self._given_to_drop else "moved"
        elif name in self.moves.at:
            standing = "maybe moved"
        elif loans := [loan.mutable for loan in self._loans if loan.place.root is name]:
            standing = "lent mutably" if any(loans) else "lent"
        self.ledger.entries.append(Entry(name, standing, span))

    @contextmanager
    def _subject(self, subject: ir.Erased, lasts: str, bound: list[Name] | None) -> Iterator[None]:
        start = len(self._loans)
        if isinstance(subject, ir.Borrow):
            self._lend(subject, self._prepare(subject.target), lasts)
            # Matching on a variable that was a borrow already holds on to it only if a pattern does.
            if subject.kind == "passed on" and bound is not None and all(name.mode == "value" for name in bound):
                self._end_loans(start, None)
        else:
            self.value(subject)
        yield
        del self._loans[start:]

    def _arm(self, arm: ir.Arm[ir.Erased], around: ir.Match[ir.Erased] | ir.For, last: bool) -> None:
        with self._scope():
            self._bind(arm.pattern, around.subject, around.span)
            if arm.guard:
                outer, self._guard_start = self._guard_start, len(self._age)
                self.value(arm.guard)
                self._guard_start = outer
            self.value(arm.body, last=last)

    def _bind(self, pattern: ir.Pattern, subject: ir.Erased, span: Span | None) -> None:
        self._declare(names_in(pattern))
        for part, _ in parts_of(pattern, ir.UNIT) if isinstance(subject, ir.Owning) else ():
            if isinstance(part, ir.IsVariant) and part.variant.drop:
                if taken := [name for name in names_in(part) if name.owned and name.name != "_"]:
                    raise Failure(errors.MoveOutOfDropped(taken[0].span or span, part.variant.type_name, None))
                # It is kept whole, as if by `_`.
                self._declare([ir.Local("_", owned=True)])

    def _lambda(self, expr: ir.Lambda[ir.Erased]) -> None:
        parameters, body = ir.uncurried(expr)
        outer = self._lambda_start, self._guard_start
        self._lambda_start, self._guard_start = len(self._age), -1
        self.function(parameters, body)
        self._lambda_start, self._guard_start = outer

    def _either(self, paths: list[Callable[[], None]]) -> None:
        before, after = self.moves, []
        for path in paths:
            self.moves = before.copy()
            path()
            after.append(self.moves)
        self.moves = _joined(after) if after else before

    def _loop(self, condition: Callable[[], None], body: Callable[[], None]) -> None:
        """One turn is enough to check, provided that it ends with no more moved than it began with."""
        before = self.moves.copy()
        condition()
        leaving = self.moves.copy()
        body()
        for name, at in self.moves.at.items():
            if name not in before.at:
                raise Failure(errors.MoveInLoop(at, name.name, name.span))
        self.moves = Moves(leaving.at, leaving.certain & self.moves.certain)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        start = len(self._owners)
        yield
        for owner in self._owners[start:]:
            self.drops |= owner not in self.moves.certain
            fate: Standing = "maybe dropped" if owner in self.moves.at else "dropped"
            self.ledger.fates[owner] = None if owner in self.moves.certain else fate
            self.moves.forget(owner)
        del self._owners[start:]

    def _declare(self, names: Sequence[Name]) -> None:
        for name in names:
            self._age[name] = len(self._age)
            self.ledger.declared.add(name)
            self._note(name, name.span)
            if name.owned and name.mode == "value":
                self._owners.append(name)

    def _prepare(self, expr: ir.Erased) -> _Place:
        """Evaluate what a place depends on, without touching the place."""
        base, steps = unrolled(expr)
        if not is_place(base):
            self.statement(base)
        for step in steps:
            if isinstance(step, ir.Index):
                self.value(step.index)
        root = plain(base)
        spans = [each.span for each in (root, *steps) if isinstance(each, ir.Read | ir.Field | ir.Index) and each.span]
        return _Place(root.name if isinstance(root, ir.Read) else None, steps, spans[-1] if spans else None)

    def _lend(self, borrow: ir.Borrow, place: _Place, lasts: str) -> None:
        place, mutable = place._replace(span=borrow.span), borrow.mode == "&mut"
        self._access(place, "borrowed mutably" if mutable and borrow.kind != "passed on" else "borrowed")
        self._loans.append(_Loan(place, mutable, lasts))
        self._note(place.root, place.span)

    def _move(self, place: _Place) -> None:
        root, span = place.root, place.span
        if place.steps or root is None:
            is_item = isinstance(place.steps[-1], ir.Index)
            fix = "take it out with `pop` or `remove`" if is_item else "take the whole value apart with `case` or `let`"
            whole = "its collection" if is_item else "the value around it"
            raise Failure(errors.MoveOutOfPart(span, span.text if span else "this", None, whole, fix))
        self._access(place, "moved")
        if root.mode != "value":
            error = errors.MoveOutOfCallable if root in self._captured else errors.MoveOutOfBorrow
            raise Failure(error(span, root.name, root.span))
        if self._is_older(root, self._guard_start):
            raise Failure(errors.MoveInGuard(span, root.name, root.span))
        self.moves.at[root] = span
        self.moves.certain.add(root)
        self._note(root, span)

    def _is_older(self, name: Name, start: int) -> bool:
        return self._age.get(name, -1) < start

    def _access(self, place: _Place, action: Action) -> None:
        root, span = place.root, place.span
        if action in ("changed", "borrowed mutably"):
            self._require_mutable(place)
        if root is None:
            return
        if self._is_older(root, self._lambda_start) and (root.mode != "value" or root.owned):
            raise Failure(
                (errors.CapturedOwner if root.mode == "value" else errors.CapturedBorrow)(span, root.name, root.span)
            )
        for loan in self._loans:
            if loan.place.root is root and overlap(loan.place.steps, place.steps):  # noqa: SIM102
                if loan.mutable or action not in ("read", "borrowed"):
                    borrowed = "borrowed mutably" if loan.mutable else "borrowed"
                    fix = f"do this before or after the {loan.lasts}, or work on a copy"
                    raise Failure(errors.BorrowConflict(span, root.name, loan.place.span, action, borrowed, fix))
        if action == "changed" and not place.steps:
            self.moves.forget(root)
        elif root in self.moves.at:
            raise Failure(errors.UseAfterMove(span, root.name, self.moves.at[root], root in self.moves.certain))

    def _require_mutable(self, place: _Place) -> None:
        root, span = place.root, place.span
        for step in place.steps:
            if isinstance(step, ir.Field) and step.variant and step.position in step.variant.tied:
                raise Failure(errors.ChangeOfDependency(span, step.variant.fields[step.position], None))
        if root is None:
            return
        error: type[errors.NotMutable] | None = None
        if root.mode == "&":
            error = errors.ChangeInCallable if root in self._captured else errors.ChangeThroughSharedBorrow
        elif not root.mutable and root.mode == "value":
            error = errors.ChangeOfParameter if root in self._parameters else errors.NotMutable
        elif self._is_older(root, self._guard_start):
            error = errors.ChangeInGuard
        elif self._is_older(root, self._lambda_start) and root.mode == "value" and not root.owned:
            error = errors.ChangeOfCapture
        if error:
            raise Failure(error(span, root.name, root.span))
        self.changed.add(root)
