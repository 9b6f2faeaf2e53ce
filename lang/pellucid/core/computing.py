"""The builtins, as a type computes them."""

from collections.abc import Sequence

from pellucid.python.runtime.builtins import BUILTINS

Operand = int | float | str

_BITS_PER_STEP = 64


def steps_for(operands: Sequence[Operand]) -> int:
    """Multiplying takes quadratic time, and squaring again and again would otherwise never run out."""
    bits = sum(each.bit_length() if isinstance(each, int) else len(str(each)) for each in operands)
    return 1 + bits // _BITS_PER_STEP + (bits // _BITS_PER_STEP**2) ** 2


def calculate(builtin: str, operands: Sequence[Operand]) -> Operand | None:
    """What would be an error when the program runs, such as a division by zero, is stuck. So is a list."""
    try:
        result: Operand | list[Operand] = BUILTINS[builtin].function(*operands)
    except (ArithmeticError, ValueError):
        return None
    return None if isinstance(result, list) else result
