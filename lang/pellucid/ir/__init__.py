"""What is left of a program once its types are erased: the input of code generation.

Every call here passes exactly the arguments that its target takes. Erasure has already spelled out currying, with
lambdas of one parameter, and has turned each dictionary it knows into a direct call.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pellucid.source import Span

Mode = Literal["value", "&", "&mut"]

# Names. Each is compared by identity; its text is only a hint for the Python name.


@dataclass(slots=True, eq=False)
class Local:
    """`owned` is about its type. If it is also borrowed, by `mode`, someone else is the owner."""

    name: str
    span: Span | None = None
    owned: bool = False
    mutable: bool = False
    mode: Mode = "value"
    # How many arguments it takes at once, if it is a function.
    arity: int = 1


@dataclass(slots=True, eq=False)
class Global:
    """A function, constant or top-level variable.

    `module` is empty for the user's own program. `title` is what messages call it, such as `Eq(Int).eq`.
    """

    name: str
    module: str
    title: str
    span: Span | None = None
    owned: bool = False
    mutable: bool = False
    mode: Mode = "value"
    # The code of a function that the compiler made, which no declaration holds.
    definition: Group | None = None

    @property
    def in_cell(self) -> bool:
        return self.owned or self.mutable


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
    type_name: str = ""
    # The fields that may hold an owner, those that a type ties together, and the type's `drop` method.
    owning: tuple[int, ...] = ()
    tied: frozenset[int] = frozenset()
    drop: Global | None = None


@dataclass(frozen=True, slots=True)
class Descriptor:
    """What is remembered of a type that has been hidden: its name, and the size of its values in 64-bit words."""

    name: str
    words: int
    # In a method table, the protocol that it is the table for.
    interface: str = ""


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
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Call(Expr):
    """A direct call. A constant is called with no arguments. It `keeps_frame` if an owner is dropped after it."""

    function: Global
    arguments: list[Expr]
    span: Span | None
    keeps_frame: bool = False


@dataclass(slots=True, eq=False)
class Apply(Expr):
    """If `curried`, the arguments are all evaluated and then passed one at a time.

    `entry` only says, to whoever traces the program, where the function was kept.
    """

    function: Expr
    arguments: list[Expr]
    span: Span | None
    curried: bool = False
    entry: Entry | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """A method's slot in a class's dictionary or in the table of a protocol bound, or the code of a boxed callable."""

    holder: Literal["dictionary", "bound", "callable"]
    method: str = ""
    slot: int | None = None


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
    # It takes a further parameter of the `fn` around it.
    continues: bool = False


def uncurried(function: Lambda) -> tuple[list[Local], Expr]:
    """All the parameters of one `fn`, and its body."""
    parameters, body = list(function.parameters), function.body
    while isinstance(body, Lambda) and body.continues:
        parameters, body = parameters + body.parameters, body.body
    return parameters, body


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
    span: Span | None = None
    # How many items the tuple has, where that is needed to build it again.
    size: int = 0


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
    span: Span | None = None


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


@dataclass(slots=True, eq=False)
class BoxCall(Expr):
    """A call through the method table of the box that is its first argument."""

    table: Variant
    slot: int
    mutates: bool
    arguments: list[Expr]
    span: Span | None


@dataclass(slots=True, eq=False)
class Collection(Expr):
    """A new `Array`."""

    items: list[Expr]


@dataclass(slots=True, eq=False)
class Index(Expr):
    """An item of an `Array` or a `Dict`; or of either, at an index that is `known` to be there."""

    kind: Literal["Array", "Dict", "known"]
    target: Expr
    index: Expr
    span: Span | None


@dataclass(slots=True, eq=False)
class While(Expr):
    condition: Expr
    body: Expr


@dataclass(slots=True, eq=False)
class Try(Expr):
    """What is inside an `ok`. An `err` is returned or, outside any function, fails the statement."""

    operand: Expr
    err: Variant
    ok: Variant
    returns: bool
    span: Span


# What erasure leaves for the ownership check. Placing the drops replaces all of it.


@dataclass(slots=True, eq=False)
class Owning(Expr):
    """Says that a value is of an owned type. If the value is a variable, using it moves it."""

    value: Expr


@dataclass(slots=True, eq=False)
class Borrow(Expr):
    mode: Mode
    target: Expr
    span: Span | None
    kind: Literal["written", "receiver", "passed on"] = "written"


@dataclass(slots=True, eq=False)
class Assign(Expr):
    target: Expr
    value: Expr
    span: Span


@dataclass(slots=True, eq=False)
class For(Expr):
    kind: Literal["range", "List", "Array", "Dict"]
    pattern: Pattern
    subject: Expr
    body: Expr
    span: Span


# What placing the drops puts there instead


@dataclass(slots=True, eq=False)
class Move(Expr):
    """Take the value out of a variable, a cell or an item, and leave `()`. With no span, it was a temporary's."""

    place: Expr
    span: Span | None


@dataclass(slots=True, eq=False)
class Lent(Expr):
    """The value of `place`. The rest only says, to whoever traces the program, that it is being borrowed."""

    place: Expr
    mode: Mode
    span: Span | None


@dataclass(slots=True, eq=False)
class Set(Expr):
    """`place` is a local, a slot or an item."""

    place: Expr
    value: Expr


@dataclass(slots=True, eq=False)
class Each(Expr):
    item: Local
    items: Expr
    body: Expr


@dataclass(slots=True, eq=False)
class Finally(Expr):
    """`cleanup` runs however `body` ends. The `empty` locals are set to `()` first, and bound later, if at all."""

    empty: list[Local]
    body: Expr
    cleanup: list[Statement]


@dataclass(slots=True, eq=False)
class Rescue(Expr):
    """If `body` fails after it has bound `result`, that is dropped."""

    result: Local
    body: Expr


UNIT = Constant(None)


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
    span: Span | None = None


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
    handles_owners: bool = False


@dataclass(slots=True, eq=False)
class Group:
    """What one declaration compiles to. Tail calls among its functions use no stack."""

    variants: list[Variant]
    functions: list[Function]
