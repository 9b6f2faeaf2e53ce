"""How a compiled function with many parameters is called.

Python makes a call of more than 30 arguments through C, and recursion through C overflows the machine's stack. So
such a function takes its 30th argument and all later ones as one tuple.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")

MOST_ARGUMENTS = 30


def packed(arguments: Sequence[T], as_tuple: Callable[[list[T]], T]) -> list[T]:
    if len(arguments) <= MOST_ARGUMENTS:
        return list(arguments)
    return [*arguments[: MOST_ARGUMENTS - 1], as_tuple(list(arguments[MOST_ARGUMENTS - 1 :]))]


def unpacked(arguments: Sequence[Any], count: int) -> Sequence[Any]:
    """All `count` arguments of a call that compiled code made."""
    return arguments if count <= MOST_ARGUMENTS else [*arguments[:-1], *arguments[-1]]
