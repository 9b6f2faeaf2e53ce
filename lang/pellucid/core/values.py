"""Values: terms evaluated as far as is free.

Nothing that could take long has been done in a value. A call keeps its function's name and its arguments, so that a
message can show `add(n, m)` as it was written, and is unfolded only when a comparison needs it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, cast

from pellucid.core import terms
from pellucid.core.symbols import Constructor, DataType, Function, Interface
from pellucid.core.terms import Term
from pellucid.core.variables import Metavariable, Variable


class Value:
    """Values share their parts and their environments, so to spell one out in a `repr` could take any memory."""

    __slots__ = ()


Env = tuple[Value, "Env"]
"""The innermost variable's value, and the rest."""

EMPTY = cast(Env, ())


class Applied(NamedTuple):
    parameter: Variable
    argument: Value


class Projected(NamedTuple):
    constructor: Constructor | None
    position: int


Spine = tuple[Applied | Projected, ...]
"""What is to be done to a value, in order, once it is known."""


@dataclass(slots=True, eq=False, repr=False)
class Rigid(Value):
    variable: Variable
    spine: Spine = ()


@dataclass(slots=True, eq=False, repr=False)
class Flex(Value):
    """A metavariable, with `env` for the variables of its scope."""

    meta: Metavariable
    env: Env
    spine: Spine = ()


@dataclass(slots=True, eq=False, repr=False)
class Call(Value):
    """A global function with up to as many arguments as it has parameters. `reduced` remembers its unfolding."""

    function: Function
    arguments: tuple[Value, ...] = ()
    spine: Spine = ()
    reduced: Value | None = None


@dataclass(slots=True, eq=False, repr=False)
class Suspended(Value):
    """A `case`, a hole or the body of an applied lambda, not yet looked into."""

    term: Term
    env: Env
    spine: Spine = ()


@dataclass(slots=True, eq=False, repr=False)
class Con(Value):
    """A constructor or a type's name, with its arguments. `closed` is set once it is known to have no variables."""

    symbol: Constructor | DataType
    arguments: tuple[Value, ...] = ()
    closed: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Lam(Value):
    parameter: Variable
    env: Env
    body: Term


@dataclass(slots=True, eq=False, repr=False)
class Pi(Value):
    parameter: Variable
    domain: Value
    env: Env
    codomain: Term

    @property
    def continues(self) -> bool:
        """Whether the next parameter was written with this one, and did not come from filling in a variable."""
        return isinstance(self.codomain, terms.Pi)

    @property
    def written_arity(self) -> int:
        count, rest = int(self.parameter.plicity == "explicit"), self.codomain
        while isinstance(rest, terms.Pi):
            count, rest = count + (rest.parameter.plicity == "explicit"), rest.codomain
        return count


@dataclass(slots=True, eq=False, repr=False)
class Sort(Value):
    owned: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Constant(Value):
    value: int | float | str


@dataclass(slots=True, eq=False, repr=False)
class Numeral(Value):
    count: int
    zero: Constructor
    succ: Constructor


@dataclass(slots=True, eq=False, repr=False)
class Tuple(Value):
    """A tuple of values or, if `is_type`, the type of such tuples."""

    items: tuple[Value, ...]
    is_type: bool = False
    closed: bool = False


class Lazy(Value):
    """An expression of the program, evaluated only if a type needs it."""

    __slots__ = ()

    def computed(self) -> Value | None:
        """Its value, if it is one that a type may compute."""
        raise NotImplementedError

    def computed_if_complete(self) -> Value | None:
        """The same, unless a part of it is still to be elaborated, which would then have to be total."""
        return self.computed()

    def force(self) -> Value:
        """Its value, or else a variable that stands for it."""
        raise NotImplementedError

    def calls_variable(self) -> bool:
        """Whether a type may compute it, though it can call a function that some variable holds."""
        return False


@dataclass(slots=True, eq=False, repr=False)
class Later(Lazy):
    """A value that is always to be had, from `force`."""

    make: Callable[[], Value]

    def computed(self) -> Value:
        return self.make()

    def force(self) -> Value:
        return self.make()


def known(value: Value) -> Lazy:
    """The definition of a variable that is just another name for a value."""
    return Later(lambda: value)


class Anything(Value):
    """Stands for an error that has been reported. It equals every value, so that no second error follows."""

    __slots__ = ()


Stuck = Rigid | Call | Suspended
"""What reduction can end in, other than a metavariable or a finished form."""

ANYTHING = Anything()
TYPE = Sort()
OWNED = Sort(owned=True)
UNIT = Tuple((), is_type=True)


def calls_in(value: Value) -> list[object]:
    """The outermost calls that a stuck value makes. Two values share these objects only if they are one evaluation."""
    if type(value) is Suspended:
        return [value.env, *value.spine]
    if type(value) is Call:
        return [value.arguments, *value.spine] if len(value.arguments) == len(value.function.parameters) else []
    if type(value) is Rigid or type(value) is Flex:
        # A dictionary computes a method that has no parameters each time it is read.
        return [
            step
            for step in value.spine
            if isinstance(step, Applied) or (step.constructor and isinstance(step.constructor.data, Interface))
        ]
    return []


def is_call(value: Value) -> bool:
    """Whether a reduced value is a call, a `case` or a field that is stuck, as opposed to a variable or a function."""
    if type(value) is Call:
        return len(value.arguments) == len(value.function.parameters)
    return type(value) is Suspended or (type(value) is Rigid and bool(value.spine))


def data_type(value: Value) -> DataType | None:
    """The type's name, if the value is one with its arguments."""
    return value.symbol if isinstance(value, Con) and isinstance(value.symbol, DataType) else None


def same_constant(left: int | float | str, right: int | float | str) -> bool:
    """Floats are the same by their bits: `0.0` is not `-0.0`, and a NaN is itself."""
    if isinstance(left, float) and isinstance(right, float):
        return left.hex() == right.hex()
    return type(left) is type(right) and left == right
