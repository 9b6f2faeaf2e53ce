"""The primitives that the prelude is built on.

The checker calls the pure ones on literals, and generated code calls those that Python has no operator for.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pellucid.python.runtime import text
from pellucid.python.runtime.faults import assert_different, panic, sides_differ, sides_equal
from pellucid.python.runtime.printing import printed


@dataclass(frozen=True)
class Builtin:
    """`function` may raise `ArithmeticError` or `ValueError`. One that `writes` is first given where to."""

    arity: int
    function: Callable[..., Any]
    writes: bool = False


def _compare(left: Any, right: Any) -> int:
    return -1 if left < right else 1 if left > right else 0


def _compare_floats(left: float, right: float) -> int:
    """A total order, in which every NaN comes last."""
    return -1 if left < right else 1 if left > right else (left != left) - (right != right)


def _compare_floats_or(left: float, right: float, unordered: int) -> int:
    return -1 if left < right else 1 if left > right else 0 if left == right else unordered


def _substring(whole: str, start: int, stop: int) -> str:
    return whole[max(start, 0) : max(stop, 0)]


def _floor(number: float) -> int:
    if not math.isfinite(number):
        raise ValueError(f"`{number}` cannot be turned into an `Int`")
    return math.floor(number)


def _round(number: float) -> int:
    """A half goes away from zero, as it does at school."""
    below = _floor(number)
    excess = number - below
    return below + (excess > 0.5 or (excess == 0.5 and number > 0))


def _sqrt(number: float) -> float:
    if number < 0:
        raise ValueError(f"`{printed(number)}` is negative, and has no square root")
    return math.sqrt(number)


def _println(write: Callable[[str], None], value: object) -> None:
    write(printed(value) + "\n")


def _print(write: Callable[[str], None], value: object) -> None:
    write(printed(value))


BUILTINS: dict[str, Builtin] = {
    **{
        prefix + name: Builtin(2, getattr(operator, name))
        for prefix in ("", "f", "s")
        for name in ("eq", "ne", "lt", "le", "gt", "ge")
    },
    **{prefix + name: Builtin(2, getattr(operator, name)) for prefix in ("", "f") for name in ("add", "sub", "mul")},
    **dict.fromkeys(("compare", "scompare"), Builtin(2, _compare)),
    "fcompare": Builtin(2, _compare_floats),
    "fcompare_or": Builtin(3, _compare_floats_or),
    "div": Builtin(2, operator.floordiv),
    "mod": Builtin(2, operator.mod),
    "fdiv": Builtin(2, operator.truediv),
    "neg": Builtin(1, operator.neg),
    "fneg": Builtin(1, operator.neg),
    "bnot": Builtin(1, operator.not_),
    "concat": Builtin(2, operator.add),
    "slength": Builtin(1, len),
    "substring": Builtin(3, _substring),
    "to_float": Builtin(1, float),
    "abs": Builtin(1, abs),
    "sqrt": Builtin(1, _sqrt),
    **{name: Builtin(arity, function) for name, (arity, function) in text.FUNCTIONS.items()},
    "floor": Builtin(1, _floor),
    "round": Builtin(1, _round),
    "format": Builtin(1, printed),
    "println": Builtin(1, _println, writes=True),
    "print": Builtin(1, _print, writes=True),
    "panic": Builtin(1, panic),
    "assert_different": Builtin(2, assert_different),
    "sides_differ": Builtin(2, sides_differ),
    "sides_equal": Builtin(2, sides_equal),
}

PRINTING = frozenset(name for name, builtin in BUILTINS.items() if builtin.writes)
