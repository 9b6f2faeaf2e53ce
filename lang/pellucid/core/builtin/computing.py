"""The builtins, as a type computes them."""

from collections.abc import Callable, Sequence

from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.symbols import Constructor, DataType
from pellucid.python.runtime.builtins import BUILTINS

Atom = int | float | str
Operand = Atom | tuple[Atom, ...]
"""A tuple has the items of a list."""

_BITS_PER_STEP = 64
_ON_LISTS: dict[str, Callable[..., Atom]] = {"join": lambda parts, separator: separator.join(parts)}


def builds_list(constructor: object) -> bool:
    return isinstance(constructor, Constructor) and constructor.data.known is Known.LIST


def steps_for(operands: Sequence[Operand]) -> int:
    """Multiplying takes quadratic time, and squaring again and again would otherwise never run out."""
    bits = sum(each.bit_length() if isinstance(each, int) else len(str(each)) for each in operands)
    return 1 + bits // _BITS_PER_STEP + (bits // _BITS_PER_STEP**2) ** 2


def calculate(builtin: str, operands: Sequence[Operand]) -> Atom | None:
    """What would be an error when the program runs, such as a division by zero, is stuck.

    A list needs its type, and is left to `calculate_list`.
    """
    if any(isinstance(each, tuple) for each in operands):
        return _ON_LISTS[builtin](*operands) if builtin in _ON_LISTS else None
    try:
        result: Atom | list[Atom] = BUILTINS[builtin].function(*operands)
    except (ArithmeticError, ValueError):
        return None
    return None if isinstance(result, list) else result


def calculate_list(builtin: str, operands: Sequence[Operand], type: v.Con) -> v.Value:
    assert isinstance(type.symbol, DataType)
    nil, cons = type.symbol.constructors
    result = v.Con(nil, type.arguments)
    for item in reversed(BUILTINS[builtin].function(*operands)):
        result = v.Con(cons, (*type.arguments, v.Constant(item), result))
    return result
