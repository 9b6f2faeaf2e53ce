"""Places: the expressions that name where a value is kept, and so can be borrowed, assigned or moved from."""

from collections.abc import Iterator
from typing import TypeVar, assert_never

from pellucid import ir
from pellucid.source import Span

E = TypeVar("E")
Step = ir.Step[ir.Erased]


def plain(expr: ir.Erased) -> ir.Plain:
    return expr.value if isinstance(expr, ir.Owning) else expr


def is_place(expr: ir.Erased) -> bool:
    return isinstance(plain(expr), ir.Read | ir.Field | ir.Index | ir.Slot)


def unrolled(expr: ir.Erased) -> tuple[ir.Erased, list[Step]]:
    """The variable or temporary value that a place starts from, and the steps from there."""
    steps: list[Step] = []
    while isinstance(step := plain(expr), ir.Field | ir.Index | ir.Slot):
        steps.append(step)
        expr = step.target
    return expr, steps[::-1]


def overlap(one: list[Step], other: list[Step]) -> bool:
    """Two different fields never do. Two indices may be equal, for all the checker knows."""
    pairs = zip(one, other, strict=False)
    return not any(isinstance(a, ir.Field) and isinstance(b, ir.Field) and a.position != b.position for a, b in pairs)


def are_items_of_one_array(one: list[Step], other: list[Step]) -> bool:
    """Of two places that overlap. With a second index on the way, they could be in different arrays."""
    kinds = [[step.kind for step in steps if isinstance(step, ir.Index)] for steps in (one, other)]
    return kinds == [["Array"], ["Array"]] and isinstance(one[-1], ir.Index) and isinstance(other[-1], ir.Index)


def operands(expr: ir.Operation[E]) -> list[E]:
    """In the order that they are evaluated."""
    match expr:
        case ir.Call() | ir.Builtin() | ir.Construct() | ir.Dispatch() | ir.BoxCall():
            return expr.arguments
        case ir.Tuple() | ir.Collection():
            return expr.items
        case ir.Apply():
            return [expr.function, *expr.arguments]
        case ir.Witnesses():
            return [expr.descriptor, *expr.indices]
        case ir.Pack():
            return [expr.witnesses, expr.payload]
        case ir.Assert():
            return [expr.left, expr.right] if expr.right else [expr.left]
        case ir.Try() | ir.Jump():
            return [expr.operand]
        case _:
            assert_never(expr)


def with_operands(expr: ir.Operation[ir.Erased], new: list[ir.Expr]) -> ir.Operation[ir.Expr]:
    match expr:
        case ir.Call():
            return ir.Call(expr.function, new, expr.span)
        case ir.Builtin():
            return ir.Builtin(expr.name, new, expr.span)
        case ir.Construct():
            return ir.Construct(expr.variant, new)
        case ir.Dispatch():
            return ir.Dispatch(expr.name, expr.slot, expr.source, expr.through, new, expr.span)
        case ir.BoxCall():
            return ir.BoxCall(expr.table, expr.slot, expr.mutates, new, expr.span)
        case ir.Tuple():
            return ir.Tuple(new)
        case ir.Collection():
            return ir.Collection(new)
        case ir.Apply():
            return ir.Apply(new[0], new[1:], expr.span, expr.curried, expr.entry)
        case ir.Witnesses():
            return ir.Witnesses(new[0], new[1:])
        case ir.Pack():
            return ir.Pack(expr.interface, new[1], new[0], expr.span)
        case ir.Assert():
            return ir.Assert(new[0], new[1] if expr.right else None, expr.span)
        case ir.Try():
            return ir.Try(new[0], expr.err, expr.ok, expr.returns, expr.span)
        case ir.Jump():
            return ir.Jump(expr.kind, new[0], expr.span)
        case _:
            assert_never(expr)


def captured_by(expr: ir.Erased) -> list[ir.Local]:
    """If this makes a boxed callable, the parameters through which its body sees what it has captured."""
    match expr:
        case ir.Call(function=ir.Global("boxed_callable", "Prelude"), arguments=[ir.Lambda() as function, contents]):
            held = plain(contents)
            return ir.uncurried(function)[0][: len(operands(held))] if isinstance(held, ir.Strict) else []
    return []


def dropped_by(expr: ir.Erased) -> list[Span]:
    """If this is a call of `drop` on a variable, where that variable is written."""
    match expr:
        case ir.Builtin(name="drop", arguments=[ir.Owning(ir.Read(span=Span() as span))]):
            return [span]
    return []


def parts_of(pattern: ir.Pattern, whole: ir.Expr) -> Iterator[tuple[ir.Pattern, ir.Expr]]:
    """A pattern and each one inside it, from left to right, beside the place that it matches."""
    waiting = [(pattern, whole)]
    while waiting:
        pattern, whole = waiting.pop()
        yield pattern, whole
        inner: list[tuple[ir.Pattern, ir.Expr]] = []
        if isinstance(pattern, ir.IsVariant) and pattern.variant.style == "box":
            inner = [(pattern.fields[0], ir.Slot(whole, "contents"))]
        elif isinstance(pattern, ir.IsVariant):
            inner = [(each, ir.Field(whole, pattern.variant, at)) for at, each in enumerate(pattern.fields)]
        elif isinstance(pattern, ir.IsTuple) and isinstance(whole, ir.Tuple):
            inner = list(zip(pattern.items, whole.items, strict=True))
        elif isinstance(pattern, ir.IsTuple):
            inner = [
                (each, ir.Field(whole, None, at, size=len(pattern.items))) for at, each in enumerate(pattern.items)
            ]
        elif not isinstance(pattern, ir.Bind | ir.IsConstant):
            assert_never(pattern)
        waiting += reversed(inner)


def names_in(pattern: ir.Pattern) -> list[ir.Local | ir.Global]:
    return [part.name for part, _ in parts_of(pattern, ir.UNIT) if isinstance(part, ir.Bind) and part.name]
