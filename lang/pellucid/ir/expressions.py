"""The expressions that code has both before and after its drops are placed.

`E` is the type of an expression's parts: `Erased` before, and `Expr` after, which it is unless stated.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal

from typing_extensions import TypeVar

from pellucid.ir.names import Descriptor, Global, Interface, Local, Variant
from pellucid.ir.patterns import Pattern
from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.ir.stages import Expr

E = TypeVar("E", default="Expr")


class Node:
    __slots__ = ()


class Strict(Node):
    """It evaluates all its operands, in order, before it does anything else."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Constant(Node):
    """`None` is `()`."""

    value: int | float | str | bool | None


@dataclass(slots=True, eq=False)
class ErasedType(Node):
    """A type used as a value. Nothing can inspect it."""


@dataclass(slots=True, eq=False)
class Read(Node):
    """A local, a top-level variable, or a function as a value."""

    name: Local | Global
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Call(Strict, Generic[E]):
    """A direct call. A constant is called with no arguments. It `keeps_frame` if an owner is dropped after it."""

    function: Global
    arguments: list[E]
    span: Span | None
    keeps_frame: bool = False


@dataclass(slots=True, eq=False)
class Apply(Strict, Generic[E]):
    """If `curried`, the arguments are all evaluated and then passed one at a time.

    `entry` only says, to whoever traces the program, where the function was kept.
    """

    function: E
    arguments: list[E]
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
class Builtin(Strict, Generic[E]):
    name: str
    arguments: list[E]
    span: Span | None


@dataclass(slots=True, eq=False)
class Lambda(Node, Generic[E]):
    """It captures the values that its free variables have when it is made, top-level variables included."""

    parameters: list[Local]
    body: E
    # It takes a further parameter of the `fn` around it.
    continues: bool = False


@dataclass(slots=True, eq=False)
class Construct(Strict, Generic[E]):
    """With no arguments, a constructor that has fields is the function of all of them."""

    variant: Variant
    arguments: list[E]


@dataclass(slots=True, eq=False)
class Numeral(Node):
    """`succ` applied `count` times to `zero`."""

    count: int
    zero: Variant
    succ: Variant
    span: Span | None


@dataclass(slots=True, eq=False)
class Tuple(Strict, Generic[E]):
    items: list[E]


@dataclass(slots=True, eq=False)
class Field(Node, Generic[E]):
    """A field of a value that `variant` built, or an item of a tuple if `variant` is `None`."""

    target: E
    variant: Variant | None
    position: int
    span: Span | None = None
    # How many items the tuple has, where that is needed to build it again.
    size: int = 0


@dataclass(slots=True, eq=False)
class If(Node, Generic[E]):
    condition: E
    then: E
    otherwise: E
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Arm(Node, Generic[E]):
    pattern: Pattern
    guard: E | None
    body: E
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Match(Node, Generic[E]):
    """The first arm that fits is taken.

    If `complete`, the arms cover every constructor, so the last needs no test. Otherwise the checker ruled some
    out by their indices, and only a call from Python can bring one here.
    """

    subject: E
    arms: list[Arm[E]]
    complete: bool
    span: Span | None


@dataclass(slots=True, eq=False)
class Block(Node, Generic[E]):
    statements: list[Let[E] | E]
    result: E


@dataclass(slots=True, eq=False)
class Hole(Node):
    name: str
    span: Span


@dataclass(slots=True, eq=False)
class Assert(Strict, Generic[E]):
    """Fails unless `left` is true or, if there is a `right`, the two have the same structure."""

    left: E
    right: E | None
    span: Span


@dataclass(slots=True, eq=False)
class Static(Node):
    value: Descriptor | Interface


@dataclass(slots=True, eq=False)
class Slot(Node, Generic[E]):
    """A part of one of the runtime's own objects, such as a package's `payload`."""

    target: E
    name: str


@dataclass(slots=True, eq=False)
class Code(Node):
    """The index of a function in the code table. `title` says which function that is."""

    function: Global
    title: str


@dataclass(slots=True, eq=False)
class Witnesses(Strict, Generic[E]):
    descriptor: E
    indices: list[E]


@dataclass(slots=True, eq=False)
class Pack(Strict, Generic[E]):
    interface: Interface
    payload: E
    witnesses: E
    span: Span | None


@dataclass(slots=True, eq=False)
class Dispatch(Strict, Generic[E]):
    """A call through the code table, by the index in one `slot` of the argument at `source`.

    If that argument is a package, its payload is passed in its place. A bound's witnesses are not passed at all.
    """

    name: str
    slot: int
    source: int
    through: Literal["bound", "package", "package again"]
    arguments: list[E]
    span: Span | None


@dataclass(slots=True, eq=False)
class BoxCall(Strict, Generic[E]):
    """A call through the method table of the box that is its first argument."""

    table: Variant
    slot: int
    mutates: bool
    arguments: list[E]
    span: Span | None


@dataclass(slots=True, eq=False)
class Collection(Strict, Generic[E]):
    """A new `Array`."""

    items: list[E]


@dataclass(slots=True, eq=False)
class Index(Node, Generic[E]):
    """An item of an `Array` or a `Dict`; or of either, at an index that is `known` to be there."""

    kind: Literal["Array", "Dict", "known"]
    target: E
    index: E
    span: Span | None


@dataclass(slots=True, eq=False)
class While(Node, Generic[E]):
    condition: E
    body: E
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Try(Strict, Generic[E]):
    """What is inside an `ok`. An `err` is returned or, outside any function, fails the statement."""

    operand: E
    err: Variant
    ok: Variant
    returns: bool
    span: Span


@dataclass(slots=True, eq=False)
class Jump(Strict, Generic[E]):
    """Leaves the function with `operand`, or leaves the innermost loop or its turn, for which that is `()`."""

    kind: Literal["return", "break", "continue"]
    operand: E
    span: Span


@dataclass(slots=True, eq=False)
class Let(Node, Generic[E]):
    """The pattern cannot fail. Each local is bound in one place only."""

    pattern: Pattern
    value: E
    span: Span | None = None


UNIT = Constant(None)
