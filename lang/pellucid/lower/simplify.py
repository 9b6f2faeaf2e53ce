"""Builtins that combine into one, once the dictionary between them has been inlined."""

from pellucid import ir
from pellucid.lower.ownership.places import plain
from pellucid.source import Span

# `fcompare` is not here: it puts NaN last, and Python's operators do not.
_PREFIXES = {"compare": "", "fcompare_or": "f", "scompare": "s"}
_AGAINST_ZERO = {(test, order): p + test for order, p in _PREFIXES.items() for test in ("lt", "le", "gt", "ge")}
_NEGATED = {("bnot", f"{p}eq"): f"{p}ne" for p in _PREFIXES.values()}


def without_last_returns(body: ir.Erased) -> ir.Erased:
    """A `return` that ends a function is just its value, which may then be a tail call."""
    match inner := plain(body):
        case ir.Jump(kind="return"):
            return without_last_returns(inner.operand)
        case ir.If():
            inner.then, inner.otherwise = without_last_returns(inner.then), without_last_returns(inner.otherwise)
        case ir.Match():
            for arm in inner.arms:
                arm.body = without_last_returns(arm.body)
        case ir.Block():
            for position, step in enumerate(inner.statements):
                if isinstance(step, ir.If) and step.otherwise is ir.UNIT and _returns_call(step.then):
                    step.otherwise = ir.Block(inner.statements[position + 1 :], inner.result)
                    inner.statements, inner.result = inner.statements[:position], step
                    break
            inner.result = without_last_returns(inner.result)
    return body


def _returns_call(expr: ir.Erased) -> bool:
    while isinstance(expr := plain(expr), ir.Block):
        expr = expr.result
    return isinstance(expr, ir.Jump) and isinstance(plain(expr.operand), ir.Call)


def builtin(name: str, arguments: list[ir.Erased], span: Span | None) -> ir.Erased:
    """What `x < y` stands for is `x < y` again on numbers and strings, and `not (x == y)` is `x != y`."""
    match arguments:
        case [ir.Builtin() as inner, ir.Constant(0)] if (name, inner.name) in _AGAINST_ZERO:
            return ir.Builtin(_AGAINST_ZERO[name, inner.name], inner.arguments[:2], span)
        case [ir.Builtin() as inner] if (name, inner.name) in _NEGATED:
            return ir.Builtin(_NEGATED[name, inner.name], inner.arguments, span)
    return ir.Builtin(name, arguments, span)
