"""Builtins that combine into one, once the dictionary between them has been inlined."""

from pellucid import ir
from pellucid.source import Span

_PREFIXES = ("", "f", "s")
_AGAINST_ZERO = {(test, f"{p}compare"): f"{p}{test}" for p in _PREFIXES for test in ("lt", "le", "gt", "ge")}
_NEGATED = {("bnot", f"{p}eq"): f"{p}ne" for p in _PREFIXES}


def builtin(name: str, arguments: list[ir.Erased], span: Span | None) -> ir.Erased:
    """`compare(x, y) < 0` on numbers is `x < y`, and `not (x == y)` is `x != y`."""
    match arguments:
        case [ir.Builtin() as inner, ir.Constant(0)] if (name, inner.name) in _AGAINST_ZERO:
            return ir.Builtin(_AGAINST_ZERO[name, inner.name], inner.arguments, span)
        case [ir.Builtin() as inner] if (name, inner.name) in _NEGATED:
            return ir.Builtin(_NEGATED[name, inner.name], inner.arguments, span)
    return ir.Builtin(name, arguments, span)
