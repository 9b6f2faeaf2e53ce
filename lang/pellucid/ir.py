"""What is left of a program once its types are erased: the input of code generation.

Every call here passes exactly the arguments that its target takes. Erasure has already spelled out currying, with
lambdas of one parameter, and has turned each dictionary it knows into a direct call.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pellucid.source import Span

# Names. Each is compared by identity; its text is only a hint for the Python name.


@dataclass(slots=True, eq=False)
class Local:
    name: str


@dataclass(slots=True, eq=False)
class Global:
    """A function, constant or top-level variable.

    `module` is empty for the user's own program. `title` is what messages call it, such as `Eq(Int).eq`.
    """

    name: str
    module: str
    title: str
    # The code of a function that the compiler made, which no declaration holds.
    definition: Group | None = None


@dataclass(slots=True, eq=False)
class Variant:
    """A constructor as it exists at run time, without its erased arguments.

    A record's, or a dictionary's, is named after its type. `nil` and `cons` are the prelude's, which print with
    brackets. Printing and comparison skip the fields listed in `hidden`, which hold captured dictionaries.
    """

    name: str
    module: str
    fields: tuple[str, ...]
    style: Literal["constructor", "record", "nil", "cons"]
    hidden: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Descriptor:
    """What is remembered of a type that has been hidden: its name, and the size of its values in 64-bit words."""

    name: str
    words: int


@dataclass(frozen=True, slots=True)
class Interface:
    """A constraint at run time, with its requirements in the order of their slots."""

    name: str
    requirements: tuple[str, ...]


# Expressions


class Expr:
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Constant(Expr):
    """`None` is `()`."""

    value: int | float | str | bool | None


@dataclass(slots=True, eq=False)
class ErasedType(Expr):
    """A type used as a value. Nothing can inspect it."""


@dataclass(slots=True, eq=False)
class Read(Expr):
    """A local, a top-level variable, or a function as a value."""

    name: Local | Global


@dataclass(slots=True, eq=False)
class Call(Expr):
    """A direct call. A constant is called with no arguments."""

    function: Global
    arguments: list[Expr]
    span: Span | None


@dataclass(slots=True, eq=False)
class Apply(Expr):
    function: Expr
    arguments: list[Expr]
    span: Span | None


@dataclass(slots=True, eq=False)
class Builtin(Expr):
    name: str
    arguments: list[Expr]
    span: Span | None


@dataclass(slots=True, eq=False)
class Lambda(Expr):
    """It captures the values that its free variables have when it is made, top-level variables included."""

    parameters: list[Local]
    body: Expr


@dataclass(slots=True, eq=False)
class Construct(Expr):
    variant: Variant
    arguments: list[Expr]


@dataclass(slots=True, eq=False)
class Numeral(Expr):
    """`succ` applied `count` times to `zero`."""

    count: int
    zero: Variant
    succ: Variant
    span: Span | None


@dataclass(slots=True, eq=False)
class Tuple(Expr):
    items: list[Expr]


@dataclass(slots=True, eq=False)
class Field(Expr):
    """A field of a value that `variant` built, or an item of a tuple if `variant` is `None`."""

    target: Expr
    variant: Variant | None
    position: int


@dataclass(slots=True, eq=False)
class If(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(slots=True, eq=False)
class Arm:
    pattern: Pattern
    guard: Expr | None
    body: Expr


@dataclass(slots=True, eq=False)
class Match(Expr):
    """The first arm that fits is taken.

    If `complete`, the arms cover every constructor, so the last needs no test. Otherwise the checker ruled some
    out by their indices, and only a call from Python can bring one here.
    """

    subject: Expr
    arms: list[Arm]
    complete: bool
    span: Span | None


@dataclass(slots=True, eq=False)
class Block(Expr):
    statements: list[Statement]
    result: Expr


@dataclass(slots=True, eq=False)
class Hole(Expr):
    name: str
    span: Span


@dataclass(slots=True, eq=False)
class Assert(Expr):
    """Fails unless `left` is true or, if there is a `right`, the two have the same structure."""

    left: Expr
    right: Expr | None
    span: Span


@dataclass(slots=True, eq=False)
class Static(Expr):
    value: Descriptor | Interface


@dataclass(slots=True, eq=False)
class Slot(Expr):
    """A part of one of the runtime's own objects, such as a package's `payload`."""

    target: Expr
    name: str


@dataclass(slots=True, eq=False)
class Code(Expr):
    """The index of a function in the code table. `title` says which function that is."""

    function: Global
    title: str


@dataclass(slots=True, eq=False)
class Witnesses(Expr):
    descriptor: Expr
    indices: list[Expr]


@dataclass(slots=True, eq=False)
class Pack(Expr):
    interface: Interface
    payload: Expr
    witnesses: Expr
    span: Span | None


@dataclass(slots=True, eq=False)
class Dispatch(Expr):
    """A call through the code table, by the index in one `slot` of the argument at `source`.

    If that argument is a package, its payload is passed in its place. A bound's witnesses are not passed at all.
    """

    name: str
    slot: int
    source: int
    through: Literal["bound", "package", "package again"]
    arguments: list[Expr]
    span: Span | None


def reads(exprs: list[Expr]) -> list[Local | Global | None]:
    """The name that each expression is, if it is just a name."""
    return [each.name if isinstance(each, Read) else None for each in exprs]


# Patterns


class Pattern:
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Bind(Pattern):
    """Matches anything. A top-level `let` binds globals."""

    name: Local | Global | None


@dataclass(slots=True, eq=False)
class IsConstant(Pattern):
    value: int | float | str | bool


@dataclass(slots=True, eq=False)
class IsVariant(Pattern):
    """`only` says that the type has no other constructor, so there is nothing to test."""

    variant: Variant
    fields: list[Pattern]
    only: bool


@dataclass(slots=True, eq=False)
class IsTuple(Pattern):
    items: list[Pattern]


# Statements


@dataclass(slots=True, eq=False)
class Let:
    """The pattern cannot fail. Each local is bound in one place only."""

    pattern: Pattern
    value: Expr


Statement = Let | Expr


# Definitions


@dataclass(slots=True, eq=False)
class Function:
    """A `constant` has no parameters, and keeps the result of its first call."""

    name: Global
    parameters: list[Local]
    body: Expr
    constant: bool
    span: Span


@dataclass(slots=True, eq=False)
class Group:
    """What one declaration compiles to. Tail calls among its functions use no stack."""

    variants: list[Variant]
    functions: list[Function]
