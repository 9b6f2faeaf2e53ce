"""Checking moves and borrows.

The checker walks erased code in the order that it runs, and keeps two things: which owners may have been moved, and
which places are on loan. A borrow is only ever an argument or the subject of a `case` or `for`, so a loan ends no
later than that call or block does, and there are no lifetimes to infer.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import assert_never

from pellucid import ir
from pellucid.diagnostics import Failure
from pellucid.lower.ownership import errors
from pellucid.lower.ownership.ledger import Entry, Exit, Ledger
from pellucid.lower.ownership.ledger import Name as Name
from pellucid.lower.ownership.loans import Action, Loans
from pellucid.lower.ownership.paths import Loan, Place, joined
from pellucid.lower.ownership.paths import Moves as Moves
from pellucid.lower.ownership.places import (
    captured_by,
    dropped_by,
    is_place,
    names_in,
    operands,
    parts_of,
    plain,
    unrolled,
)
from pellucid.reports.owners import Standing
from pellucid.source import Span

_AT_REST: dict[ir.Mode, Standing] = {"value": "owns", "&": "borrows", "&mut": "borrows mutably"}


class Ownership:
    """What the check finds is what placing the drops needs, and what a session needs to follow its variables."""

    def __init__(self, moves: Moves | None = None, ledger: Ledger | None = None) -> None:
        self.moves, self.ledger = moves or Moves(), ledger or Ledger()
        self.changed: set[Name] = set()
        # The last expressions of functions at which some owner is still to be dropped.
        self.before_a_drop: set[ir.Erased] = set()
        self.drops = False
        self._refusals: dict[Name | None, errors.OwnershipError] = {}
        self._loans = Loans()
        # How things stood at each `break` and `continue` of the innermost loop.
        self._jumps: dict[str, list[Moves]] = {}
        # The function's owners that are in scope, and how many of them are from outside that loop.
        self._owners: list[Name] = []
        self._outside_loop = 0
        self._parameters: set[Name] = set()
        self._captured: set[Name] = set()
        self._given_to_drop: set[Span | None] = set()
        # When each local was declared, and when the innermost `fn` and guard began.
        self._age: dict[Name, int] = {}
        self._lambda_start = self._guard_start = -1

    @contextmanager
    def accounting(self) -> Iterator[None]:
        """Raises `Failure` with every refusal."""
        with self._refusing(None):
            yield
        if self._refusals:
            raise Failure(*self._refusals.values())

    @contextmanager
    def _refusing(self, root: Name | None) -> Iterator[None]:
        """Keep a variable's first refusal, with the ledger up to there, and go on in a copy of that."""
        try:
            yield
        except Failure as failure:
            (refusal,) = failure.diagnostics
            assert isinstance(refusal, errors.OwnershipError)
            if root not in self._refusals and all(each.span != refusal.span for each in self._refusals.values()):
                self._refusals[root], self.ledger = replace(refusal, ledger=self.ledger), self.ledger.copy()

    def function(self, parameters: list[ir.Local], body: ir.Erased) -> None:
        outer, self._owners = self._owners, []
        reachable = self.moves.reachable
        with self._scope():
            self._declare(parameters)
            self._parameters.update(parameters)
            self.value(body, last=True)
        self._owners, self.moves.reachable = outer, reachable

    def lifted(self, captured: list[ir.Local], parameters: list[ir.Local], body: ir.Erased) -> None:
        """A local function may do with what it has `captured` only what a `fn` may."""
        self._age = dict.fromkeys(captured, 0)
        self._lambda_start = len(self._age)
        self.function(parameters, body)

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
                lent = self._subject(inner.subject, "`case`")
                return self._either([partial(self._branch, arm, inner, lent, last) for arm in inner.arms])
            case ir.Read() | ir.Field() | ir.Index() | ir.Slot():
                place = self._prepare(expr)
                with self._refusing(place.root):
                    self._move(place) if isinstance(expr, ir.Owning) else self._access(place, "read")
            case ir.Assign():
                place = self._prepare(inner.target)
                self.value(inner.value)
                was_there = place.root not in self.moves.certain
                with self._refusing(place.root):
                    self._access(place, "changed")
                if place.root and place.root.owned and not place.steps:
                    self.ledger.entries += [Entry(place.root, "dropped", inner.span)] * was_there
                    self._note(place.root, inner.span)
            case ir.While():
                self._loop(partial(self.value, inner.condition), partial(self.statement, inner.body), inner.span)
            case ir.For():
                self._for(inner)
            case ir.Jump():
                self._jump(inner)
            case ir.Lambda():
                self._lambda(inner)
            case ir.Strict():
                self._captured.update(captured_by(inner))
                self._given_to_drop.update(dropped_by(inner))
                self._call(operands(inner), getattr(inner, "span", None))
                if isinstance(inner, ir.Try):
                    self.ledger.exits.append(Exit(inner.span, self._fates(0), is_certain=False))
                # A session outlives a statement's panic, and so do its variables.
                if isinstance(inner, ir.Builtin) and inner.name == "panic" and self.ledger.function:
                    self.moves.reachable = False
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
        if name is not None:
            self.ledger.entries.append(Entry(name, self._standing(name), span))

    def _standing(self, name: Name) -> Standing:
        standing = _AT_REST[name.mode]
        if name in self.moves.certain:
            standing = "dropped" if self.moves.at.get(name) in self._given_to_drop else "moved"
        elif name in self.moves.at:
            standing = "maybe moved"
        elif loans := [
            each.mutable for each in self._loans if each.place.root is name and each not in self.moves.ended
        ]:
            standing = "lent mutably" if any(loans) else "lent"
        return standing

    def _subject(self, subject: ir.Erased, lasts: str) -> Loan | None:
        """The loan that it asks for, which has yet to be made."""
        if not isinstance(subject, ir.Borrow):
            self.value(subject)
            return None
        self._lend(subject, self._prepare(subject.target), lasts)
        return self._loans.pop()

    def _for(self, loop: ir.For) -> None:
        start = len(self._loans)
        self._loans += filter(None, [self._subject(loop.subject, "loop")])
        self._loop(lambda: None, partial(self._arm, ir.Arm(loop.pattern, None, loop.body), loop, False), loop.span)
        del self._loans[start:]

    def _branch(self, arm: ir.Arm[ir.Erased], match: ir.Match[ir.Erased], lent: Loan | None, last: bool) -> None:
        if lent is None:
            return self._arm(arm, match, last)
        holders = [name for name in names_in(arm.pattern) if name.mode != "value"]
        self._loans.append(loan := replace(lent, holders=holders, used_at=len(self.ledger.entries), last_use=arm.span))
        self._arm(arm, match, last)
        self._loans.pop()
        self.moves.ended.pop(loan, None)
        root = loan.place.root
        if root and not any(each.place.root is root for each in self._loans):
            self.ledger.end_loan(loan.used_at, Entry(root, _AT_REST[root.mode], loan.last_use))
        return None

    def _jump(self, jump: ir.Jump[ir.Erased]) -> None:
        self.value(jump.operand)
        fates = self._fates(0 if jump.kind == "return" else self._outside_loop)
        self.ledger.exits.append(Exit(jump.span, fates, is_certain=True))
        if jump.kind == "return":
            self.drops |= bool(fates)
        else:
            self._jumps[jump.kind].append(self.moves.copy())
        self.moves.reachable = False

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
        self.moves = joined(after) if after else before

    def _loop(self, condition: Callable[[], None], body: Callable[[], None], span: Span | None) -> None:
        """One turn is enough to check, provided that the next starts with no more moved, and no needed loan ended."""
        before, age, entries = self.moves.copy(), len(self._age), len(self.ledger.entries)
        # The entry tells a use in the loop from one just before it.
        self._note(next((loan.place.root for loan in self._loans if loan.holders), None), None)
        condition()
        leaving, outer, self._jumps = self.moves.copy(), self._jumps, {"break": [], "continue": []}
        outside, self._outside_loop = self._outside_loop, len(self._owners)
        body()
        jumps, self._jumps, self._outside_loop = self._jumps, outer, outside
        for path in [*jumps["break"], *jumps["continue"]]:
            for name in [name for name in path.at if not self._is_older(name, age)]:
                path.forget(name)
        again = joined([self.moves, *jumps["continue"]])
        self.moves = joined([leaving, *jumps["break"]])
        for loan in self._loans:
            if loan.holders and loan.used_at > entries:
                if again.reachable and loan in again.ended:
                    fix = "the next turn of the loop still uses what the pattern bound; do this after the loop"
                    raise Failure(replace(again.ended[loan], fix=fix))
                loan.used_at, loan.last_use = len(self.ledger.entries), span
        if again.reachable:
            for name, at in again.at.items():
                if name not in before.at:
                    raise Failure(errors.MoveInLoop(at, name.name, name.span))
            self.moves.certain &= again.certain
            self.moves.ended |= again.ended

    @contextmanager
    def _scope(self) -> Iterator[None]:
        start = len(self._owners)
        yield
        fates = self._fates(start)
        self.drops |= bool(fates)
        for owner in self._owners[start:]:
            self.ledger.fates[owner] = fates.get(owner)
            self.moves.forget(owner)
        del self._owners[start:]

    def _fates(self, start: int) -> dict[Name, Standing]:
        """What leaving their scopes now does to the owners from this one on, but for those that are gone."""
        left = [owner for owner in self._owners[start:] if owner not in self.moves.certain]
        return {owner: "maybe dropped" if owner in self.moves.at else "dropped" for owner in left}

    def _declare(self, names: Sequence[Name]) -> None:
        for name in names:
            self._age[name] = len(self._age)
            self.ledger.declared.add(name)
            self._note(name, name.span)
            if name.owned and name.mode == "value":
                self._owners.append(name)

    def _prepare(self, expr: ir.Erased) -> Place:
        """Evaluate what a place depends on, without touching the place."""
        base, steps = unrolled(expr)
        if not is_place(base):
            self.statement(base)
        for step in steps:
            if isinstance(step, ir.Index):
                self.value(step.index)
        root = plain(base)
        spans = [each.span for each in (root, *steps) if isinstance(each, ir.Read | ir.Field | ir.Index) and each.span]
        return Place(root.name if isinstance(root, ir.Read) else None, steps, spans[-1] if spans else None)

    def _lend(self, borrow: ir.Borrow, place: Place, lasts: str) -> None:
        place, mutable = place._replace(span=borrow.span), borrow.mode == "&mut"
        with self._refusing(place.root):
            self._access(place, "borrowed mutably" if mutable and borrow.kind != "passed on" else "borrowed")
        self._loans.append(Loan(place, mutable, lasts))
        self._note(place.root, place.span)

    def _move(self, place: Place) -> None:
        root, span = place.root, place.span
        if place.steps or root is None:
            is_item = isinstance(place.steps[-1], ir.Index)
            apart = "take the whole value apart with `case` or `let`; `replace` takes it and leaves another"
            fix = "take it out with `pop` or `remove`" if is_item else apart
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

    def _access(self, place: Place, action: Action) -> None:
        root, span = place.root, place.span
        if action in ("changed", "borrowed mutably"):
            self._require_mutable(place)
        if root is None:
            return
        if self._is_older(root, self._lambda_start) and (root.mode != "value" or root.owned):
            raise Failure(
                (errors.CapturedOwner if root.mode == "value" else errors.CapturedBorrow)(span, root.name, root.span)
            )
        self._loans.use(root, span, self.moves, len(self.ledger.entries))
        self._loans.access(place, action, self.moves)
        if action == "changed" and not place.steps:
            self.moves.forget(root)
        elif root in self.moves.at:
            raise Failure(errors.UseAfterMove(span, root.name, self.moves.at[root], root in self.moves.certain))

    def _require_mutable(self, place: Place) -> None:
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
