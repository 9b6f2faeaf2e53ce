"""Values as compiled code has them.

Data is a Python tuple of its constructor and all its arguments. A constant is itself, and a function is a Python
function of one argument. Only what is erased is computed lazily, since indices are seldom looked at.
"""

from collections.abc import Callable
from typing import Any, NoReturn

from pellucid.core.variables import Variable
from pellucid.core.work import GiveUp

Native = Any

TUPLE, TUPLE_TYPE = "tuple", "tuple type"
"""They stand where data has its constructor."""


def give_up(*_: object) -> NoReturn:
    raise GiveUp


class Neutral:
    """A variable, or else a neutral `function` with an `argument`. To take one apart would be to get stuck."""

    __slots__ = ("argument", "function")

    def __init__(self, function: "Neutral | Variable | None", argument: Native = None) -> None:
        self.function = function
        self.argument = argument

    def __call__(self, argument: Native) -> "Neutral":
        return Neutral(self, argument)

    __getitem__ = give_up


class Thunk:
    __slots__ = ("compute", "value")

    def __init__(self, compute: Callable[[], Native]) -> None:
        self.compute: Callable[[], Native] | None = compute
        self.value: Native = None

    __call__ = __getitem__ = give_up


UNREPRESENTED = Thunk(give_up)
"""A function type or a sort, which may be passed around but not looked at."""


def force(native: Native) -> Native:
    if type(native) is not Thunk:
        return native
    if native.compute:
        native.value, native.compute = force(native.compute()), None
    return native.value


def constant(native: Native) -> int | float | str:
    if not isinstance(native := force(native), int | float | str):
        raise GiveUp
    return native


def curried(function: Callable[..., Native], arity: int, given: tuple[Native, ...] = ()) -> Native:
    if len(given) == arity:
        return function(*given)
    return lambda argument: curried(function, arity, (*given, argument))
