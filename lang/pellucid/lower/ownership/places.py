"""Places: the expressions that name where a value is kept, and so can be borrowed, assigned or moved from."""

from collections.abc import Iterator

from pellucid import ir

Step = ir.Field | ir.Index | ir.Slot


def plain(expr: ir.Expr) -> ir.Expr:
    return expr.value if isinstance(expr, ir.Owning) else expr


def is_place(expr: ir.Expr) -> bool:
    return isinstance(plain(expr), ir.Read | Step)


def unrolled(expr: ir.Expr) -> tuple[ir.Expr, list[Step]]:
    """The variable or temporary value that a place starts from, and the steps from there."""
    steps = []
    while isinstance(step := plain(expr), Step):
        steps.append(step)
        expr = step.target
    return expr, steps[::-1]


def overlap(one: list[Step], other: list[Step]) -> bool:
    """Two different fields never do. Two indices may be equal, for all the checker knows."""
    pairs = zip(one, other, strict=False)
    return not any(isinstance(a, ir.Field) and isinstance(b, ir.Field) and a.position != b.position for a, b in pairs)


def operands(expr: ir.Expr) -> list[ir.Expr]:
    """What a call, or anything else that is strict in all its parts, evaluates first."""
    match expr:
        case ir.Call() | ir.Builtin() | ir.Construct() | ir.Dispatch() | ir.BoxCall():
            return expr.arguments
        case ir.Tuple() | ir.Collection():
            return expr.items
        case ir.Apply():
            return [expr.function, *expr.arguments]
        case ir.Pack():
            return [expr.payload]
        case ir.Assert():
            return [expr.left, expr.right] if expr.right else [expr.left]
        case ir.Try():
            return [expr.operand]
    return []


def captured_by(expr: ir.Expr) -> list[ir.Local]:
    """If this makes a boxed callable, the parameters through which its body sees what it has captured."""
    match expr:
        case ir.Call(function=ir.Global("boxed_callable", "Prelude"), arguments=[ir.Lambda() as function, contents]):
            return ir.uncurried(function)[0][: len(operands(plain(contents)))]
    return []


def set_operands(expr: ir.Expr, new: list[ir.Expr]) -> None:
    match expr:
        case ir.Apply():
            expr.function, *expr.arguments = new
        case ir.Pack():
            (expr.payload,) = new
        case ir.Assert():
            expr.left, expr.right = new[0], new[1] if expr.right else None
        case ir.Try():
            (expr.operand,) = new
        case _:
            operands(expr)[:] = new


def parts_of(pattern: ir.Pattern, whole: ir.Expr) -> Iterator[tuple[ir.Pattern, ir.Expr]]:
    """A pattern and each one inside it, from left to right, beside the place that it matches."""
    waiting = [(pattern, whole)]
    while waiting:
        pattern, whole = waiting.pop()
        yield pattern, whole
        inner: list[tuple[ir.Pattern, ir.Expr]] = []
        if isinstance(pattern, ir.IsVariant):
            inner = [(each, ir.Field(whole, pattern.variant, at)) for at, each in enumerate(pattern.fields)]
        elif isinstance(pattern, ir.IsTuple) and isinstance(whole, ir.Tuple):
            inner = list(zip(pattern.items, whole.items, strict=True))
        elif isinstance(pattern, ir.IsTuple):
            inner = [
                (each, ir.Field(whole, None, at, size=len(pattern.items))) for at, each in enumerate(pattern.items)
            ]
        waiting += reversed(inner)


def names_in(pattern: ir.Pattern) -> list[ir.Local | ir.Global]:
    return [part.name for part, _ in parts_of(pattern, ir.UNIT) if isinstance(part, ir.Bind) and part.name]
