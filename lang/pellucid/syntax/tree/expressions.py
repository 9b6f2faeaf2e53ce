"""Expressions, patterns and statements. Types are expressions, so they have no nodes of their own."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.syntax.tree.declarations import Def

Plicity = Literal["explicit", "implicit", "instance"]
"""How an argument is supplied: written out, found by unification (`{a : Type}`), or by search (`[Eq(a)]`)."""

Mode = Literal["value", "&", "&mut"]


@dataclass(slots=True, eq=False)
class Node:
    span: Span


class Expr(Node):
    __slots__ = ()


class Pattern(Node):
    __slots__ = ()


# Expressions


@dataclass(slots=True, eq=False)
class Error(Expr):
    """An expression or a statement that could not be read, or is missing. Its mistake has been reported."""


@dataclass(slots=True, eq=False)
class Name(Expr):
    """The text is empty where a name has yet to be typed: after `x.`, in `%{book | `, or in an `ErrorDeclaration`."""

    text: str


@dataclass(slots=True, eq=False)
class Constant(Expr):
    """A number, a string or a `Char`. A minus sign directly before a number is part of it."""

    value: int | float | str


@dataclass(slots=True, eq=False)
class Hole(Expr):
    name: str


@dataclass(slots=True, eq=False)
class Wildcard(Expr):
    pass


@dataclass(slots=True, eq=False)
class Tuple(Expr):
    """No items, or at least two."""

    items: list[Expr]


@dataclass(slots=True, eq=False)
class List(Expr):
    items: list[Expr]


@dataclass(slots=True, eq=False)
class Dict(Expr):
    pairs: list[tuple[Expr, Expr]]


@dataclass(slots=True, eq=False)
class Record(Expr):
    """`%Point{x: 1}`. The type is a `Name`, or a `Field` of a module."""

    type: Expr
    fields: list[tuple[Name, Expr]]


@dataclass(slots=True, eq=False)
class Update(Expr):
    record: Expr
    fields: list[tuple[Name, Expr]]


@dataclass(slots=True, eq=False)
class Call(Expr):
    """`f(x, {a = Int})` has the argument `x`, and the named argument `a`."""

    function: Expr
    arguments: list[Expr]
    named: list[tuple[Name, Expr]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Field(Expr):
    """`p.x`, but also `Shapes.area` and `Vec.vnil`: only the elaborator knows what stands before the dot."""

    target: Expr
    name: Name


@dataclass(slots=True, eq=False)
class Index(Expr):
    target: Expr
    index: Expr


@dataclass(slots=True, eq=False)
class Try(Expr):
    operand: Expr


@dataclass(slots=True, eq=False)
class Binary(Expr):
    """Any infix operator but `->`."""

    operator: Name
    left: Expr
    right: Expr


@dataclass(slots=True, eq=False)
class Unary(Expr):
    operator: Literal["-", "not"]
    operand: Expr


@dataclass(slots=True, eq=False)
class Borrow(Expr):
    mode: Mode
    operand: Expr


@dataclass(slots=True, eq=False)
class Ascription(Expr):
    value: Expr
    type: Expr


@dataclass(slots=True, eq=False)
class Some(Expr):
    constraint: Expr


@dataclass(slots=True, eq=False)
class Parameter(Node):
    """One binder. In `x : &mut T` the mode is `&mut` and the type is `T`; a receiver is `self` with no type."""

    name: Name | None
    type: Expr | None
    plicity: Plicity = "explicit"
    erased: bool = False
    mode: Mode = "value"


@dataclass(slots=True, eq=False)
class Arrow(Expr):
    """A function type. `() -> A` has no parameters."""

    parameters: list[Parameter]
    result: Expr


@dataclass(slots=True, eq=False)
class Block(Expr):
    statements: list[Statement]


@dataclass(slots=True, eq=False)
class Lambda(Expr):
    captures: list[Name] | None
    parameters: list[Parameter]
    body: Block


@dataclass(slots=True, eq=False)
class If(Expr):
    condition: Expr
    then: Block
    otherwise: Block | None


@dataclass(slots=True, eq=False)
class Branch(Node):
    pattern: Pattern
    guard: Expr | None
    body: Block


@dataclass(slots=True, eq=False)
class Case(Expr):
    subject: Expr
    branches: list[Branch]


@dataclass(slots=True, eq=False)
class Unpacking(Expr):
    """What a pattern in place of a `parameter` stands for: one branch, around the function's body.

    `taken` has the names in the other parameters, and where they are.
    """

    parameter: Expr
    branch: Branch
    taken: dict[str, Span]


@dataclass(slots=True, eq=False)
class Alternatives(Expr):
    """`a | b`, before it is known to be a pattern."""

    items: list[Expr]


@dataclass(slots=True, eq=False)
class Bind(Expr):
    """`pattern <- action`. The pattern and the rest of the block are `continuation`."""

    action: Expr
    continuation: Lambda


@dataclass(slots=True, eq=False)
class LocalDef(Expr):
    """A `def` in a block, with the rest of that block."""

    definition: Def
    rest: Block


@dataclass(slots=True, eq=False)
class Jump(Expr):
    """A statement that starts with one of these words. Where a program binds the word, it means `otherwise`.

    If it has that reading, its `value` has not been parsed.
    """

    kind: Literal["return", "break", "continue"]
    value: Expr | None
    otherwise: Expr | None


@dataclass(slots=True, eq=False)
class While(Expr):
    condition: Expr
    body: Block


@dataclass(slots=True, eq=False)
class For(Expr):
    pattern: Pattern
    subject: Expr
    body: Block


# Patterns


@dataclass(slots=True, eq=False)
class ErrorPattern(Pattern):
    """A pattern that could not be read. A branch that could not be read has one, and an `Error` for its body."""


@dataclass(slots=True, eq=False)
class WildcardPattern(Pattern):
    pass


@dataclass(slots=True, eq=False)
class NamePattern(Pattern):
    """A variable, or a constructor without fields."""

    name: str


@dataclass(slots=True, eq=False)
class ConstantPattern(Pattern):
    value: int | float | str


@dataclass(slots=True, eq=False)
class AlternativesPattern(Pattern):
    items: list[Pattern]


@dataclass(slots=True, eq=False)
class TuplePattern(Pattern):
    items: list[Pattern]


@dataclass(slots=True, eq=False)
class ListPattern(Pattern):
    items: list[Pattern]


@dataclass(slots=True, eq=False)
class ConstructorPattern(Pattern):
    """`vcons({n = k}, x, xs)`, or a qualified name such as `Vec.vnil`."""

    constructor: Name | Field
    arguments: list[Pattern]
    named: list[tuple[Name, Pattern]]


@dataclass(slots=True, eq=False)
class RecordPattern(Pattern):
    type: Expr
    fields: list[tuple[Name, Pattern]]


# Statements


@dataclass(slots=True, eq=False)
class Let(Node):
    """`let`, or `mut`, whose pattern is always a name."""

    pattern: Pattern
    type: Expr | None
    value: Expr
    mutable: bool


@dataclass(slots=True, eq=False)
class Assign(Node):
    target: Expr
    value: Expr


@dataclass(slots=True, eq=False)
class Assert(Node):
    condition: Expr


@dataclass(slots=True, eq=False)
class Rewrite(Node):
    proof: Expr


Statement = Let | Assign | Assert | Rewrite | Expr
