"""Turning borrows, calls and assignments into plain code.

`&x` is just the value, since nothing can change it meanwhile. `&mut x` is a cell, which is written back after the
call. A variable that a pattern binds by `&mut` is only another name for its place. An owner that is in no variable
yet, such as the first argument of a call whose second may still fail, is given one.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from pellucid import ir
from pellucid.lower.ownership.guarding import NEVER_FAIL, delivered
from pellucid.lower.ownership.moves import Name
from pellucid.lower.ownership.places import operands, plain, unrolled, with_operands
from pellucid.lower.ownership.storing import after, contents_of, store
from pellucid.python.runtime.owners import TAKING_CELLS

Steps = list[ir.Statement]


@dataclass
class Frame:
    """One function or `fn` that is being rewritten."""

    # The mutable variables from around it that it reads, each with its copy.
    copies: dict[Name, ir.Local] = field(default_factory=dict)
    # Holds an owned result while the function's own owners are dropped, in case one of those drops fails.
    result: ir.Local | None = None
    returns_early: bool = False
    tail_calls: list[ir.Call] = field(default_factory=list)
    # Temporaries that are borrowed, and so stay until their statement ends.
    lingering: int = 0


class Lending:
    """`value` rewrites any expression."""

    def __init__(self, value: Callable[[ir.Erased], ir.Expr]) -> None:
        self.value = value
        self.frames = [Frame()]
        self.homes: dict[Name, int] = {}
        self.aliases: dict[Name, ir.Expr] = {}
        self.temporaries: list[ir.Local] = []

    def hold(self, value: ir.Expr, hint: str) -> ir.Let:
        """Put an owner in a new temporary, which is then the last of `temporaries`."""
        self.temporaries.append(temporary := ir.Local(hint, owned=True))
        return ir.Let(ir.Bind(temporary), value)

    def held(self, value: ir.Expr, hint: str, steps: Steps) -> ir.Read:
        steps.append(self.hold(value, hint))
        return ir.Read(self.temporaries[-1])

    def operand(self, expr: ir.Erased) -> ir.Expr:
        """A value that no variable is waiting for."""
        value = self.value(expr)
        return delivered(value) if isinstance(expr, ir.Owning) else value

    def variable(self, name: Name) -> ir.Expr:
        if name in self.aliases:
            return self.aliases[name]
        home = self.homes.get(name, 0)
        if name.mutable and name.mode == "value" and home + 1 < len(self.frames):
            return ir.Read(self.frames[home + 1].copies.setdefault(name, ir.Local(name.name)))
        in_cell = name.mode == "&mut" or (isinstance(name, ir.Global) and name.in_cell)
        return contents_of(ir.Read(name)) if in_cell else ir.Read(name)

    def place(self, expr: ir.Erased, steps: Steps, *, reused: bool = True) -> ir.Expr:
        """Evaluate what a place depends on into `steps`, and give an expression that only follows the path."""
        base, path = unrolled(expr)
        if isinstance(root := plain(base), ir.Read):
            place = self.variable(root.name)
        elif isinstance(base, ir.Owning):
            place = self.held(self.value(base), "temporary", steps)
            self.frames[-1].lingering += 1
        else:
            place = self.value(base)
            place = saved(place, steps, mutable=True) if reused or any(isinstance(s, ir.Index) for s in path) else place
        for step in path:
            if isinstance(step, ir.Index):
                index = self.value(step.index)
                index = saved(index, steps, "index") if reused or not _is_calm(index) else index
                place = ir.Index(step.kind, place, index, step.span)
            elif isinstance(step, ir.Field):
                place = ir.Field(place, step.variant, step.position, step.span, step.size)
            else:
                place = ir.Slot(place, step.name)
        return place

    def call(self, call: ir.Operation[ir.Erased]) -> tuple[ir.Expr, ir.Expr]:
        """The code, and the call itself inside it."""
        arguments = operands(call)
        if not any(isinstance(each, ir.Owning | ir.Borrow) for each in arguments):
            made = with_operands(call, [self.value(each) for each in arguments])
            return made, made
        # Everything that can fail is done first. Only then do the owners leave their variables.
        last_risk = max((at for at, each in enumerate(arguments) if not _is_calm(each)), default=-1)
        lends_late = any(
            isinstance(each, ir.Borrow) and (each.mode == "&mut" or each.kind == "receiver") for each in arguments
        )
        alone = sum(isinstance(each, ir.Owning | ir.Borrow) for each in arguments) == 1 and not lends_late
        steps: Steps = []
        passed: list[ir.Expr] = []
        for position, argument in enumerate(arguments):
            waits = position < last_risk or (
                position == last_risk and not (alone and self._may_stay(arguments, position))
            )
            if isinstance(argument, ir.Borrow):
                passed.append(self.place(argument.target, steps, reused=argument.mode == "&mut" or len(arguments) > 1))
            elif isinstance(argument, ir.Owning) and waits:
                passed.append(ir.Move(self.held(self.value(argument), "argument", steps), None))
            else:
                value = self.operand(argument)
                passed.append(saved(value, steps) if waits or lends_late else value)
        write_backs: Steps = []
        for position, argument in enumerate(arguments):
            if isinstance(argument, ir.Borrow):
                passed[position] = self._lent(argument, passed[position], call, steps, write_backs, len(arguments) > 1)
        made = with_operands(call, passed)
        if isinstance(made, ir.Call):
            made.keeps_frame = bool(write_backs)
        return after(steps, ir.Finally([], made, write_backs) if write_backs else made), made

    def _may_stay(self, arguments: list[ir.Erased], position: int) -> bool:
        """The last argument that can fail needs no variable, unless an owner is already waiting for it."""
        return not any(isinstance(each, ir.Owning) for each in arguments[:position])

    def _lent(
        self, borrow: ir.Borrow, place: ir.Expr, call: ir.Erased, steps: Steps, write_backs: Steps, early: bool
    ) -> ir.Expr:
        # A builtin changes its collection in place, and a box is the cell of its own payload.
        in_place = (isinstance(call, ir.Builtin) and call.name not in TAKING_CELLS) or (
            isinstance(call, ir.BoxCall) and borrow is call.arguments[0]
        )
        if borrow.mode == "&mut" and not in_place:
            if isinstance(place, ir.Slot):
                place = place.target
            else:
                cell = saved(ir.Builtin("Ref", [ir.Lent(place, borrow.mode, borrow.span)], None), steps, "cell")
                write_backs.append(store(place, contents_of(cell)))
                return cell
        lent = ir.Lent(place, borrow.mode, borrow.span)
        return saved(lent, steps, "lent") if early and not _is_calm(place) else lent

    def assign(self, assign: ir.Assign) -> ir.Expr:
        steps: Steps = []
        place, owned = self.place(assign.target, steps), isinstance(assign.value, ir.Owning)
        direct = isinstance(place, ir.Read) or _is_calm(assign.value)
        value = self.value(assign.value)
        if owned:
            value = ir.Move(self.held(value, "new", steps), None)
        elif not direct:
            value = saved(value, steps, "new")
        if isinstance(place, ir.Index) and place.kind == "Dict":
            target = place.target if _is_calm(place.target) else saved(place.target, steps, "pairs")
            return after(steps, ir.Builtin("insert", [target, place.index, value], place.span))
        if not owned:
            return after(steps, store(place, value))
        old = ir.Local("old")
        return ir.Block(
            [*steps, ir.Let(ir.Bind(old), place), store(place, value)], ir.Builtin("drop", [ir.Read(old)], assign.span)
        )


def saved(value: ir.Expr, steps: Steps, hint: str = "value", *, mutable: bool = False) -> ir.Expr:
    is_fixed = isinstance(value, ir.Constant) or (isinstance(value, ir.Read) and not value.name.mutable)
    if is_fixed and not mutable:
        return value
    steps.append(ir.Let(ir.Bind(local := ir.Local(hint, mutable=mutable)), value))
    return ir.Read(local)


def _is_calm(expr: ir.Erased | ir.Expr) -> bool:
    """Whether evaluating it can neither fail nor change anything."""
    waiting = [expr]
    while waiting:
        match part := waiting.pop():
            case ir.Owning():
                waiting.append(part.value)
            case ir.Field() | ir.Slot() | ir.Borrow():
                waiting.append(part.target)
            case ir.Index(kind="known"):
                waiting.append(part.target)
            case ir.Builtin() if part.name in NEVER_FAIL:
                waiting += part.arguments
            case ir.Read() | ir.Constant() | ir.Static() | ir.Construct(arguments=[]):
                pass
            case _:
                return False
    return True
