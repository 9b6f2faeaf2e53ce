"""Marks say which events a piece of generated code stands for. They change nothing in the code that usually runs."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pellucid import ir
from pellucid.python.runtime.printing import as_source

MARKS = "marks"


@dataclass(frozen=True, eq=False)
class Mark:
    """`event` is a method of `Observer`. It is given the `fact`, what the node gave, and then the `operands`.

    After an expression that is its value, and at a call it is the function with its arguments. Evaluating the operands
    has no effect.
    """

    event: Callable[..., None]
    moment: Literal["before", "at the call", "after"]
    fact: object = None
    operands: Sequence[ast.expr] = ()


def add(node: ast.AST, mark: Mark) -> None:
    """A later mark goes around the earlier ones. A chain of `and` or `or` may still grow at its front."""
    while mark.moment == "before" and isinstance(node, ast.BoolOp):
        node = node.values[0]
    vars(node)[MARKS] = [*getattr(node, MARKS, ()), mark]


def variable_under(place: ir.Expr) -> ir.Local | ir.Global | None:
    """The variable that a place is a part of."""
    while isinstance(place, ir.Field | ir.Slot | ir.Index):
        place = place.target
    return place.name if isinstance(place, ir.Read) else None


def outline(pattern: ir.Pattern, depth: int = 2) -> str:
    """The outer constructors of a pattern."""
    match pattern:
        case ir.IsConstant(value):
            return as_source(value, 40)
        case ir.IsVariant(variant=ir.Variant(name=name), fields=parts):
            parts = [each for at, each in enumerate(parts) if at not in pattern.variant.hidden]
        case ir.IsTuple(parts):
            name = ""
        case _:
            return pattern.name.name if isinstance(pattern, ir.Bind) and pattern.name else "_"
    inside = ", ".join([outline(each, depth - 1) for each in parts]) if depth else "…"
    return f"{name}({inside})" if parts else name
