"""Values that cross between Python and Pellucid.

Compiled code trusts its types, and Python knows nothing of them. So whatever comes in is checked against a `Shape`,
the part of a declared type that can be seen at run time. Lists and functions also change form as they cross. Data
does not: its fields always hold Pellucid's forms.
"""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from pellucid.diagnostics import Failure, counted
from pellucid.host.stack import call_python
from pellucid.python.runtime.data import Data, elements, fields, linked
from pellucid.python.runtime.faults import SHOWN_CHARACTERS, Fault
from pellucid.python.runtime.printing import as_source
from pellucid.syntax.characters import Char


class WrongValue(Fault):
    says = "{where} should have type `{declared}`, but {finding}"
    where: str
    declared: str
    finding: str


class WrongArgumentCount(Fault):
    says = "a function of type `{declared}` takes {expected}, but Python gave it {given}"
    declared: str
    expected: str
    given: int


@dataclass(frozen=True, eq=False)
class Shape:
    """`text` is the type as the program wrote it."""

    text: str


@dataclass(frozen=True, eq=False)
class AnyShape(Shape):
    """A type variable. Code that is generic in it cannot look at the value."""


@dataclass(frozen=True, eq=False)
class PrimitiveShape(Shape):
    """Exactly this class: a `bool` is no `Int`, and an `int` is no `Float`."""

    python: type


INT = PrimitiveShape("Int", int)
FLOAT = PrimitiveShape("Float", float)
STRING = PrimitiveShape("String", str)
BOOL = PrimitiveShape("Bool", bool)
UNIT = PrimitiveShape("Unit", type(None))
CHAR = Shape("Char")
"""Python has a `str` of one character for it."""


@dataclass(frozen=True, eq=False)
class TupleShape(Shape):
    items: Sequence[Shape]


@dataclass(frozen=True, eq=False)
class DataShape(Shape):
    """`describe` gives the shapes of each constructor's fields. It is called on demand, so types may be recursive."""

    describe: Callable[[], Mapping[type, Sequence[Shape]]]
    # Without type arguments to hold them to, the fields were checked well enough when the value was built.
    has_arguments: bool

    @cached_property
    def constructors(self) -> Mapping[type, Sequence[Shape]]:
        return self.describe()


@dataclass(frozen=True, eq=False)
class ListShape(Shape):
    item: Shape
    nil: type
    cons: type


@dataclass(frozen=True, eq=False)
class FunctionShape(Shape):
    """Python passes all the arguments at once, and none for a lone `Unit`. Its calls run inside `guarded`."""

    parameters: Sequence[Shape]
    result: Shape
    guarded: Callable[[Callable[[], Any]], Any]

    @property
    def takes_nothing(self) -> bool:
        return list(self.parameters) == [UNIT]


def to_pellucid(value: object, shape: Shape, where: str) -> object:
    """Check and convert a Python value. `where` is what a message calls it, such as "the result of `sqrt`"."""
    if isinstance(shape, PrimitiveShape) and type(value) is shape.python:
        return value
    _check(value, shape, where)
    return _convert(value, shape, lambda function, inner: _curried(function, inner, where, ()), inward=True)


def to_python(value: object, shape: Shape) -> object:
    return _convert(value, shape, _uncurried, inward=False)


def _check(whole: object, declared: Shape, where: str) -> None:
    pending = [(whole, declared, False)]
    seen = set()
    while pending:
        value, shape, in_data = pending.pop()
        if isinstance(value, Data):
            if (id(value), shape.text) in seen:
                continue
            seen.add((id(value), shape.text))
        parts = _parts(value, shape, in_data)
        if parts is None:
            found = _described(value)
            finding = f"it is {found}" if shape is declared else f"it holds {found} in place of `{shape.text}`"
            raise Failure(WrongValue(None, where, declared.text, finding))
        pending += [(part, inner, in_data or isinstance(value, Data)) for part, inner in reversed(parts)]


def _parts(value: object, shape: Shape, in_data: bool) -> list[tuple[object, Shape]] | None:
    """What is left to check inside a value, or `None` if its outside is already wrong."""
    match shape:
        case PrimitiveShape() if type(value) is not shape.python:
            return None
        case Shape() if shape is CHAR and not (type(value) in (str, Char) and len(str(value)) == 1):
            return None
        case FunctionShape() if not callable(value):
            return None
        case TupleShape():
            if isinstance(value, tuple) and len(value) == len(shape.items):
                return list(zip(value, shape.items, strict=True))
            return None
        case DataShape():
            if isinstance(value, Data) and type(value) in shape.constructors:
                shapes = shape.constructors[type(value)]
                return list(zip(fields(value), shapes, strict=True)) if shape.has_arguments else []
            return None
        case ListShape():
            if isinstance(value, list) and not in_data:
                return [(item, shape.item) for item in value]
            if isinstance(value, Data) and type(value) in (shape.nil, shape.cons):
                return list(zip(fields(value), (shape.item, shape), strict=False))
            return None
    return []


def _described(value: object) -> str:
    if isinstance(value, Data):
        return f"`{as_source(value, SHOWN_CHARACTERS)}`"
    text = as_source(value, SHOWN_CHARACTERS) if type(value) is int else reprlib.repr(value)
    return f"the Python {type(value).__name__} `{text}`"


def _convert(value: Any, shape: Shape, wrap: Callable[[Any, FunctionShape], object], inward: bool) -> object:
    """This recurses as deep as the declared type is written, however large the value is."""
    match shape:
        case TupleShape():
            return tuple([_convert(item, inner, wrap, inward) for item, inner in zip(value, shape.items, strict=True)])
        case ListShape() if not inward:
            return [_convert(item, shape.item, wrap, inward) for item in elements(value)]
        case ListShape() if isinstance(value, list):
            return linked(shape.cons, [_convert(item, shape.item, wrap, inward) for item in value], shape.nil())
        case FunctionShape():
            return wrap(value, shape)
        case Shape() if shape is CHAR:
            return Char(value) if inward else str(value)
    return value


def _curried(function: Any, shape: FunctionShape, where: str, earlier: tuple[object, ...]) -> object:
    def take(argument: object) -> object:
        arguments = (*earlier, to_python(argument, shape.parameters[len(earlier)]))
        if len(arguments) < len(shape.parameters):
            return _curried(function, shape, where, arguments)
        result = call_python(function, () if shape.takes_nothing else arguments)
        return to_pellucid(result, shape.result, f"the result of calling {where}")

    return take


def _uncurried(function: Any, shape: FunctionShape) -> object:
    def apply(arguments: tuple[object, ...]) -> object:
        if shape.takes_nothing and not arguments:
            arguments = (None,)
        if len(arguments) != len(shape.parameters):
            expected = counted(0 if shape.takes_nothing else len(shape.parameters), "argument")
            raise Failure(WrongArgumentCount(None, shape.text, expected, len(arguments)))
        pairs = enumerate(zip(arguments, shape.parameters, strict=True), 1)
        result = function
        for argument in [to_pellucid(given, inner, f"argument {number}") for number, (given, inner) in pairs]:
            result = result(argument)
        return to_python(result, shape.result)

    return lambda *arguments: shape.guarded(partial(apply, arguments))
