"""Terms that change, borrow, loop or leave early.

They are typed like any other, but they are not part of the dependent core: a type never evaluates one. Where a type
needs the value of an expression that holds one, it gets a variable that stands for it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from pellucid.core.symbols import Constructor
from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.core.terms import Pattern, Term


@dataclass(slots=True, eq=False)
class Effect:
    span: Span


@dataclass(slots=True, eq=False)
class Assign(Effect):
    target: Term
    value: Term

    def children(self) -> list[Term]:
        return [self.target, self.value]


@dataclass(slots=True, eq=False)
class Collection(Effect):
    """An `Array` of the items, or a `Dict` whose keys and values alternate in them."""

    kind: Literal["Array", "Dict"]
    items: list[Term]

    def children(self) -> list[Term]:
        return self.items


@dataclass(slots=True, eq=False)
class Index(Effect):
    kind: Literal["Array", "Dict"]
    target: Term
    index: Term

    def children(self) -> list[Term]:
        return [self.target, self.index]


@dataclass(slots=True, eq=False)
class Inside(Effect):
    """The payload of a concrete box, or the function of a boxed callable."""

    target: Term
    part: Literal["contents", "function"]

    def children(self) -> list[Term]:
        return [self.target]


@dataclass(slots=True, eq=False)
class While(Effect):
    condition: Term
    body: Term

    def children(self) -> list[Term]:
        return [self.condition, self.body]


@dataclass(slots=True, eq=False)
class For(Effect):
    kind: Literal["List", "Array", "Dict"]
    pattern: Pattern
    subject: Term
    body: Term

    def children(self) -> list[Term]:
        return [self.subject, self.body]


@dataclass(slots=True, eq=False)
class Try(Effect):
    """`e?`, where `err` and `ok` may be `none` and `some`. Outside any function, an `err` fails the statement."""

    operand: Term
    err: Constructor
    ok: Constructor
    returns: bool

    def children(self) -> list[Term]:
        return [self.operand]


@dataclass(slots=True, eq=False)
class Jump(Effect):
    """It has any type, since it gives no value. The `operand` of a `break` or a `continue` is `()`."""

    kind: Literal["return", "break", "continue"]
    operand: Term

    def children(self) -> list[Term]:
        return [self.operand]


AnyEffect = Assign | Collection | Index | Inside | While | For | Try | Jump
