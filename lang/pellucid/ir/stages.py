"""The two stages of erased code, each a closed union.

`Erased` is what erasure gives, with marks that say what is owned, borrowed and changed. Placing the drops replaces
every mark, and gives `Expr`, which is all that the back end sees.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from pellucid.ir import expressions as e
from pellucid.ir.expressions import Node
from pellucid.ir.names import Global, Local, Mode
from pellucid.ir.patterns import Pattern
from pellucid.source import Span

# Before the drops are placed


@dataclass(slots=True, eq=False)
class Owning(Node):
    """Says that a value is of an owned type. If the value is a variable, using it moves it."""

    value: Plain


@dataclass(slots=True, eq=False)
class Borrow(Node):
    mode: Mode
    target: Erased
    span: Span | None
    kind: Literal["written", "receiver", "passed on"] = "written"


@dataclass(slots=True, eq=False)
class Assign(Node):
    target: Erased
    value: Erased
    span: Span


@dataclass(slots=True, eq=False)
class For(Node):
    kind: Literal["range", "List", "Array", "Dict"]
    pattern: Pattern
    subject: Erased
    body: Erased
    span: Span


# After


@dataclass(slots=True, eq=False)
class Move(Node):
    """Take the value out of a variable, a cell or an item, and leave `()`. With no span, it was a temporary's."""

    place: Expr
    span: Span | None


@dataclass(slots=True, eq=False)
class Lent(Node):
    """The value of `place`. The rest only says, to whoever traces the program, that it is being borrowed."""

    place: Expr
    mode: Mode
    span: Span | None


@dataclass(slots=True, eq=False)
class Set(Node):
    """`place` is a local, a slot or an item."""

    place: Expr
    value: Expr


@dataclass(slots=True, eq=False)
class Each(Node):
    item: Local
    items: Expr
    body: Expr


@dataclass(slots=True, eq=False)
class Finally(Node):
    """`cleanup` runs however `body` ends. The `empty` locals are set to `()` first, and bound later, if at all."""

    empty: list[Local]
    body: Expr
    cleanup: list[Statement]


@dataclass(slots=True, eq=False)
class Rescue(Node):
    """If `body` fails after it has bound `result`, that is dropped."""

    result: Local
    body: Expr


_E = TypeVar("_E")

Leaf = e.Constant | e.ErasedType | e.Read | e.Numeral | e.Hole | e.Static | e.Code
Operation: TypeAlias = (
    e.Call[_E] | e.Apply[_E] | e.Builtin[_E] | e.Dispatch[_E] | e.BoxCall[_E] | e.Assert[_E] | e.Try[_E]
    | e.Jump[_E] | e.Construct[_E] | e.Tuple[_E] | e.Collection[_E] | e.Witnesses[_E] | e.Pack[_E]
)  # fmt: skip
Step: TypeAlias = e.Field[_E] | e.Index[_E] | e.Slot[_E]
_Shared: TypeAlias = Leaf | Operation[_E] | Step[_E] | e.Lambda[_E] | e.If[_E] | e.Match[_E] | e.Block[_E] | e.While[_E]

Plain: TypeAlias = _Shared["Erased"] | Borrow | Assign | For
Erased: TypeAlias = Plain | Owning
ErasedStatement: TypeAlias = e.Let[Erased] | Erased

Expr: TypeAlias = _Shared["Expr"] | Move | Lent | Set | Each | Finally | Rescue
Statement: TypeAlias = e.Let[Expr] | Expr


def reads(exprs: Sequence[Erased | Expr]) -> list[Local | Global | None]:
    """The name that each expression is, if it is just a name."""
    return [each.name if isinstance(each, e.Read) else None for each in exprs]


def layers(function: e.Lambda[Erased]) -> list[e.Lambda[Erased]]:
    """The lambdas that one `fn` became, outermost first."""
    found = [function]
    while isinstance(body := found[-1].body, e.Lambda) and body.continues:
        found.append(body)
    return found


def uncurried(function: e.Lambda[Erased]) -> tuple[list[Local], Erased]:
    """All the parameters of one `fn`, and its body."""
    found = layers(function)
    return [parameter for layer in found for parameter in layer.parameters], found[-1].body
