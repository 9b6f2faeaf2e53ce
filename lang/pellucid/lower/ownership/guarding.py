"""Which owners need a `finally`.

One does if its variable may still hold it when something fails, or when its block ends. An owner that is handed on
before anything can go wrong needs none, and its move is then an ordinary read.
"""

from collections.abc import Iterable
from typing import assert_never

from pellucid import ir
from pellucid.lower.ownership.places import names_in, operands

NEVER_FAIL = frozenset({"add", "sub", "mul", "fadd", "fsub", "fmul", "eq", "lt", "le", "gt", "ge", "unbox"})


def dropping(owners: list[ir.Local], body: ir.Expr, *, bound: int = 0) -> ir.Expr:
    """However `body` ends, drop the owners, last first. The first `bound` of them have their values already."""
    guarded = exposed(owners, body, bound=bound)
    if not guarded:
        return body
    cleanup: ir.Expr = ir.Builtin("drop", [ir.Read(each) for each in reversed(guarded)], None)
    return ir.Finally([each for each in guarded if each not in owners[:bound]], body, [cleanup])


def exposed(owners: list[ir.Local], body: ir.Expr, *, bound: int) -> list[ir.Local]:
    """Those of `owners` that `body` may leave behind. Assigning over a `mut` one has to know whether it is empty."""
    if not owners:
        return []
    walk = _Walk(owners[:bound])
    walk.visit(body)
    return [each for each in owners if each.mutable or each in walk.exposed or each in walk.held]


def ends_with_drops(value: ir.Expr) -> bool:
    """Whether something may be dropped after the value has been worked out."""
    match value:
        case ir.Block():
            return ends_with_drops(value.result)
        case ir.If():
            return ends_with_drops(value.then) or ends_with_drops(value.otherwise)
        case ir.Match():
            return any(ends_with_drops(arm.body) for arm in value.arms)
    return isinstance(value, ir.Finally)


def delivered(owner: ir.Expr) -> ir.Expr:
    """An owned value that is not lost if one of its own last drops fails."""
    if not ends_with_drops(owner):
        return owner
    result = ir.Local("result", owned=True)
    return dropping([result], ir.Block([ir.Let(ir.Bind(result), owner)], ir.Move(ir.Read(result), None)))


class _Walk:
    """Follows code in the order that it runs, and knows which variables may hold their owners."""

    def __init__(self, held: Iterable[ir.Local]) -> None:
        self.held: set[ir.Local | ir.Global] = set(held)
        self.exposed: set[ir.Local | ir.Global] = set()

    def visit(self, *code: ir.Statement) -> None:
        for each in code:
            self._step(each)

    def _step(self, code: ir.Statement) -> None:
        match code:
            case ir.Move(place=ir.Read(name=name)) | ir.Set(place=ir.Read(name=name), value=ir.Constant()):
                self.held.discard(name)
            case ir.Read() | ir.Constant() | ir.Static() | ir.Lambda():
                pass
            case ir.Let():
                self.visit(code.value)
                self.held.update(names_in(code.pattern))
                self.exposed.update(names_in(code.pattern) if ends_with_drops(code.value) else ())
            case ir.Block():
                self.visit(*code.statements, code.result)
            case ir.Move(place=inner) | ir.Lent(place=inner) | ir.Field(target=inner) | ir.Slot(target=inner):
                self.visit(inner)
            case ir.Set():
                self.visit(code.value, code.place)
            case ir.Index():
                self.visit(code.target, code.index)
                self._may_fail()
            case ir.If():
                self.visit(code.condition)
                self._either([code.then, code.otherwise])
            case ir.Match():
                self.visit(code.subject, *(arm.guard for arm in code.arms if arm.guard))
                self._either([arm.body for arm in code.arms])
            case ir.While(condition=start) | ir.Each(items=start):
                # An interrupt is delivered at the turn of a loop.
                for part in (start, code.body):
                    self.visit(part)
                    self._may_fail()
            case ir.Finally():
                self.visit(code.body, *code.cleanup)
            case ir.Tuple() | ir.Collection() | ir.Construct():
                self.visit(*operands(code))
            case ir.Strict():
                self.visit(*operands(code))
                if not (isinstance(code, ir.Builtin) and code.name in NEVER_FAIL):
                    self._may_fail()
            case ir.ErasedType() | ir.Numeral() | ir.Hole() | ir.Code():
                self._may_fail()
            case ir.Rescue():
                self.visit(code.body)
            case _:
                assert_never(code)

    def _may_fail(self) -> None:
        self.exposed |= self.held

    def _either(self, paths: list[ir.Expr]) -> None:
        before, after = self.held, set[ir.Local | ir.Global]()
        for path in paths:
            self.held = set(before)
            self.visit(path)
            after |= self.held
        self.held = after if paths else before
