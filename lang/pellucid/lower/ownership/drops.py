"""Placing drops.

Every owner is at all times in exactly one variable, which a `finally` drops. Moving it out leaves `None` behind.
"""

from collections.abc import Callable, Container, Sequence
from typing import assert_never

from pellucid import ir
from pellucid.lower.ownership.guarding import delivered, dropping, ends_with_drops, exposed
from pellucid.lower.ownership.lending import Frame, Lending, Steps, saved
from pellucid.lower.ownership.moves import Name, Ownership
from pellucid.lower.ownership.places import names_in, parts_of, plain
from pellucid.lower.ownership.storing import after


class Drops:
    def __init__(self, checked: Ownership) -> None:
        self.lending = Lending(self.value)
        self.before_a_drop = checked.before_a_drop

    def function(self, parameters: list[ir.Local], code: ir.Erased, group: Container[ir.Global] | None) -> ir.Expr:
        """Replaces some of `parameters`. `group` holds the functions that a tail call may jump to; a `fn` has none."""
        gives_owner = isinstance(code, ir.Owning)
        body, frame = self.statement(code, last=True), self.lending.frames[-1]
        owners = [each for each in parameters if each.owned and each.mode == "value"]
        owners = exposed(owners, body, bound=len(owners))
        body = dropping(owners, body, bound=len(owners))
        # The `err` that a `?` returns may be an owner too.
        if gives_owner and frame.returns_early and ends_with_drops(body):
            frame.result = frame.result or ir.Local("result", owned=True)
        body = ir.Rescue(frame.result, body) if frame.result else body
        steps: Steps = []
        # A jump sets the parameters anew before the `finally` runs, and an inner lambda cannot set an outer one's.
        if len(parameters) > 1 if group is None else any(call.function in group for call in frame.tail_calls):
            for owner in owners:
                parameters[parameters.index(owner)] = given = ir.Local(f"given_{owner.name}", owned=True)
                steps.append(ir.Let(ir.Bind(owner), ir.Read(given)))
        return after(steps, body)

    def top_level(self, statement: ir.ErasedStatement) -> ir.Expr:
        """A variable that can change or move lives in a cell, so that a later statement can do that to it."""
        if not isinstance(statement, ir.Let):
            value = self.statement(statement)
            return delivered(value) if isinstance(statement, ir.Owning) else value
        cells: dict[ir.Local, ir.Global] = {}
        for part, _ in parts_of(statement.pattern, ir.UNIT):
            if isinstance(part, ir.Bind) and isinstance(name := part.name, ir.Global) and name.in_cell:
                part.name = local = ir.Local(name.name, name.span, name.owned)
                cells[local] = name
        owners: list[ir.Local] = []
        binding = self._let(statement, owners)
        # What the pattern leaves over goes first: if its `drop` fails, no name is bound, so no cell may hold an owner.
        steps: Steps = [dropping([each for each in owners if each not in cells], binding)]
        for local, name in cells.items():
            held: ir.Erased = ir.Owning(ir.Read(local)) if name.owned else ir.Read(local)
            steps.append(self._let(ir.Let(ir.Bind(name), ir.Builtin("Ref", [held], None)), owners))
        return dropping([each for each in owners if each in cells], ir.Block(steps, ir.UNIT))

    def statement(
        self, expr: ir.Erased, *, last: bool = False, then: Callable[[ir.Expr], ir.Expr] | None = None
    ) -> ir.Expr:
        """Temporaries go at the end of their statement. `then` is the rest of the statement, given the value."""
        outer, self.lending.temporaries = self.lending.temporaries, []
        frame = self.lending.frames[-1]
        lingering = frame.lingering
        value = self.value(expr, last=last)
        value = dropping(self.lending.temporaries, then(value) if then else value)
        self.lending.temporaries, frame.lingering = outer, lingering
        return value

    def value(self, expr: ir.Erased, *, last: bool = False) -> ir.Expr:
        steps: Steps = []
        value: ir.Expr
        call = None
        match inner := plain(expr):
            case ir.Block():
                return self._block(inner, last)
            case ir.If():
                condition, then = self.value(inner.condition), self.statement(inner.then, last=last)
                return ir.If(condition, then, self.statement(inner.otherwise, last=last))
            case ir.Match():
                return self._match(inner, last)
            case ir.Read() if isinstance(expr, ir.Owning):
                value = ir.Move(self.lending.variable(inner.name), inner.span)
            case ir.Read() | ir.Field() | ir.Index() | ir.Slot():
                value = after(steps, self.lending.place(expr, steps, reused=False))
            case ir.Strict():
                value, call = self.lending.call(inner)
            case ir.Borrow():
                value = after(steps, self.lending.place(inner.target, steps, reused=False))
            case ir.Assign():
                value = self.lending.assign(inner)
            case ir.While():
                value = ir.While(self.statement(inner.condition), self._discarded(inner.body))
            case ir.For():
                value = self._for(inner)
            case ir.Lambda():
                value = self._lambda(inner)
            case ir.Constant() | ir.ErasedType() | ir.Numeral() | ir.Hole() | ir.Static() | ir.Code():
                value = inner
            case _:
                assert_never(inner)
        frame = self.lending.frames[-1]
        drops_follow = inner in self.before_a_drop or frame.lingering > 0
        frame.returns_early |= isinstance(inner, ir.Try) and isinstance(inner.operand, ir.Owning)
        if isinstance(inner, ir.Jump) and isinstance(inner.operand, ir.Owning):
            frame.result = frame.result or ir.Local("result", owned=True)
        if isinstance(call, ir.Call):
            call.keeps_frame |= drops_follow
            frame.tail_calls += [call] if last and not call.keeps_frame else []
        if last and drops_follow and isinstance(expr, ir.Owning):
            frame.result = frame.result or ir.Local("result", owned=True)
            return ir.Block([ir.Let(ir.Bind(frame.result), value)], ir.Read(frame.result))
        return value

    def _discarded(self, expr: ir.Erased) -> ir.Expr:
        if not isinstance(expr, ir.Owning):
            return self.statement(expr)
        return self.statement(expr, then=lambda value: ir.Block([self.lending.hold(value, "discarded")], ir.UNIT))

    def _block(self, block: ir.Block[ir.Erased], last: bool) -> ir.Expr:
        owners: list[ir.Local] = []
        steps: Steps = []
        for statement in block.statements:
            steps.append(self._let(statement, owners) if isinstance(statement, ir.Let) else self._discarded(statement))
        return dropping(owners, ir.Block(steps, self.statement(block.result, last=last)))

    def _let(self, let: ir.Let[ir.Erased], owners: list[ir.Local]) -> ir.Expr:
        self._declare(names_in(let.pattern))
        owned = isinstance(let.value, ir.Owning)
        return self.statement(let.value, then=lambda value: _binding(let.pattern, value, owned, owners))

    def _declare(self, names: Sequence[Name]) -> None:
        self.lending.homes.update(dict.fromkeys(names, len(self.lending.frames) - 1))

    def _alias(self, pattern: ir.Pattern, place: ir.Expr) -> None:
        self._declare(names_in(pattern))
        for part, where in parts_of(pattern, place):
            if isinstance(part, ir.Bind) and part.name and part.name.mode == "&mut":
                self.lending.aliases[part.name], part.name = where, None

    def _match(self, match: ir.Match[ir.Erased], last: bool) -> ir.Expr:
        steps: Steps = []
        written, arms = match.subject, list[ir.Arm]()
        if isinstance(written, ir.Borrow):
            place = self.lending.place(written.target, steps)
            subject: ir.Expr = ir.Lent(place, written.mode, written.span)
        elif isinstance(written, ir.Owning):
            subject = place = self.lending.held(self.value(written), "subject", steps)
        else:
            subject = place = self.value(written)
        for arm in match.arms:
            self._alias(arm.pattern, place)
            guard = self.statement(arm.guard) if arm.guard else None
            body = self.statement(arm.body, last=last)
            if isinstance(written, ir.Owning):
                taken, kept = _taken_apart(arm.pattern, place)
                body = ir.Block([*kept, ir.Set(place, ir.UNIT)], dropping(taken, body, bound=len(taken)))
            arms.append(ir.Arm(arm.pattern, guard, body, arm.span))
        return after(steps, ir.Match(subject, arms, match.complete, match.span))

    def _for(self, loop: ir.For) -> ir.Expr:
        steps: Steps = []
        written, pattern, turn = loop.subject, loop.pattern, ir.Local("key" if loop.kind == "Dict" else "position")
        if isinstance(written, ir.Borrow):
            place = self.lending.place(written.target, steps)
            subject: ir.Expr = ir.Lent(place, written.mode, written.span)
            if written.mode == "&mut" and loop.kind != "List":
                item: ir.Expr = ir.Index("known", place, ir.Read(turn), None)
                item = ir.Tuple([ir.Read(turn), item]) if loop.kind == "Dict" else item
                self._alias(pattern, item)
                binding: Steps = [ir.Let(pattern, item)] if names_in(pattern) else []
                keys = subject if loop.kind == "Dict" else _positions(subject)
                return after(steps, ir.Each(turn, keys, after(binding, self._discarded(loop.body))))
        else:
            subject = self.lending.operand(written)
        if loop.kind in _AS_ARRAY:
            subject = ir.Builtin(_AS_ARRAY[loop.kind], [subject], None)
        self._declare(names_in(pattern))
        if isinstance(written, ir.Owning) and _takes_owners(pattern):
            # What a loop that is left early has not reached stays in the array, and goes with it.
            rest, owners = self.lending.held(subject, "rest", steps), list[ir.Local]()
            taking = _binding(pattern, ir.Move(ir.Index("known", rest, ir.Read(turn), None), None), True, owners)
            body = dropping(owners, ir.Block([taking, self._discarded(loop.body)], ir.UNIT))
            return after(steps, ir.Each(turn, _positions(rest), body))
        if isinstance(pattern, ir.Bind) and isinstance(pattern.name, ir.Local):
            return after(steps, ir.Each(pattern.name, subject, self._discarded(loop.body)))
        turn = ir.Local("item")
        return after(
            steps, ir.Each(turn, subject, ir.Block([ir.Let(pattern, ir.Read(turn))], self._discarded(loop.body)))
        )

    def _lambda(self, function: ir.Lambda[ir.Erased]) -> ir.Expr:
        parameters, body = ir.uncurried(function)
        self.lending.frames.append(frame := Frame())
        self._declare(parameters)
        code = self.function(parameters, body, None)
        self.lending.frames.pop()
        for layer in reversed(ir.layers(function)):
            code = ir.Lambda([parameters.pop() for _ in layer.parameters][::-1], code, layer.continues)
        return after([ir.Let(ir.Bind(copy), self.lending.variable(name)) for name, copy in frame.copies.items()], code)


_AS_ARRAY = {"List": "elements", "Dict": "pairs_of"}


def _binding(pattern: ir.Pattern, value: ir.Expr, owned: bool, owners: list[ir.Local]) -> ir.Expr:
    """Bind a pattern, and add to `owners` those that it takes over."""
    if not owned or isinstance(pattern, ir.Bind):
        owners.extend(each for each in names_in(pattern) if isinstance(each, ir.Local) and each.owned)
        return ir.Block([ir.Let(pattern, value)], ir.UNIT)
    steps: Steps = []
    whole = saved(delivered(value), steps, "whole")
    taken, kept = _taken_apart(pattern, whole)
    owners.extend(taken)
    return ir.Block([*steps, ir.Let(pattern, whole), *kept], ir.UNIT)


def _takes_owners(pattern: ir.Pattern) -> bool:
    return any(_taken_apart(pattern, ir.UNIT))


def _positions(items: ir.Expr) -> ir.Expr:
    return ir.Builtin("range", [ir.Builtin("len", [items], None)], None)


def _taken_apart(pattern: ir.Pattern, whole: ir.Expr) -> tuple[list[ir.Local], Steps]:
    """The owners that a pattern takes over, and the steps that free its boxes and keep each part with a `drop`."""
    owners: list[ir.Local] = []
    steps: Steps = []
    inside_kept: set[ir.Pattern] = set()
    for part, place in parts_of(pattern, whole):
        if part in inside_kept:
            continue
        if isinstance(part, ir.IsVariant) and part.variant.drop:
            inside_kept.update(each for each, _ in parts_of(part, place))
            owners.append(ir.Local("kept", owned=True))
            steps.append(ir.Let(ir.Bind(owners[-1]), place))
        elif isinstance(part, ir.IsVariant) and part.variant.style == "box":
            steps.append(ir.Builtin("unbox", [place], None))
        elif isinstance(part, ir.Bind) and isinstance(part.name, ir.Local) and part.name.owned:
            owners.append(part.name)
    return owners, steps
