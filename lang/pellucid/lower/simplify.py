"""Builtins that combine into one, once the dictionary between them has been inlined."""

from pellucid import ir
from pellucid.source import Span

# `fcompare` is not here: it puts NaN last, and Python's operators do not.
_PREFIXES = {"compare": "", "fcompare_or": "f", "scompare": "s"}
_AGAINST_ZERO = {(test, order): p + test for order, p in _PREFIXES.items() for test in ("lt", "le", "gt", "ge")}
_NEGATED = {("bnot", f"{p}eq"): f"{p}ne" for p in _PREFIXES.values()}


def builtin(name: str, arguments: list[ir.Erased], span: Span | None) -> ir.Erased:
    """What `x < y` stands for is `x < y` again on numbers and strings, and `not (x == y)` is `x != y`."""
    match arguments:
        case [ir.Builtin() as inner, ir.Constant(0)] if (name, inner.name) in _AGAINST_ZERO:
            return ir.Builtin(_AGAINST_ZERO[name, inner.name], inner.arguments[:2], span)
        case [ir.Builtin() as inner] if (name, inner.name) in _NEGATED:
            return ir.Builtin(_NEGATED[name, inner.name], inner.arguments, span)
    return ir.Builtin(name, arguments, span)
