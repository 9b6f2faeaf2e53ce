"""Marks say what a piece of generated code means, so that a tracer can follow a program that has no hooks in it.

A marked node gets a line number of its own, and nothing else changes. Python tells a tracer when it reaches that line,
and which line each call came from.
"""

import ast
from dataclasses import dataclass

from pellucid import ir
from pellucid.python.runtime.printing import as_source
from pellucid.reports.trace import Branched, Through
from pellucid.source import Span

MARKS = "marks"

# The part of each node that Python evaluates first.
_FIRST: dict[type, str] = {
    **dict.fromkeys((ast.Assign, ast.Return, ast.Expr, ast.Attribute, ast.Subscript, ast.NamedExpr), "value"),
    **dict.fromkeys((ast.If, ast.IfExp), "test"),
    **dict.fromkeys((ast.BinOp, ast.Compare), "left"),
    **dict.fromkeys((ast.Tuple, ast.List), "elts"),
    ast.UnaryOp: "operand",
    ast.BoolOp: "values",
    ast.Call: "func",
    ast.For: "iter",
    ast.Try: "body",
}


@dataclass(frozen=True, eq=False)
class Mark:
    span: Span | None


@dataclass(frozen=True, eq=False)
class Use(Mark):
    """A move, if the mode is `value`, or a borrow. Evaluating `place` again has no effect."""

    mode: ir.Mode
    variable: ir.Local | ir.Global
    place: ast.expr


@dataclass(frozen=True, eq=False)
class Branch(Mark):
    event: Branched


@dataclass(frozen=True, eq=False)
class DirectCall(Mark):
    function: ir.Global


@dataclass(frozen=True, eq=False)
class IndirectCall(Mark):
    """`source` is what holds the slot, if it can be evaluated again with no effect."""

    method: str
    through: Through
    slot: int | None
    source: ast.expr | None


class NextTurn(Mark):
    """A tail call, which gives new values to the parameters of the frame that it is in."""


@dataclass(frozen=True, eq=False)
class Drop(Mark):
    owners: list[ir.Local | ir.Global | None]


def add(node: ast.AST, mark: Mark) -> None:
    vars(node)[MARKS] = (mark, *getattr(node, MARKS, ()))


def first_evaluated(node: ast.AST) -> ast.AST | None:
    """The part that runs first, and once. Python folds constants together, so those count as one part."""
    while type(node) in _FIRST and (isinstance(node, ast.stmt) or not _is_folded(node)):
        part = getattr(node, _FIRST[type(node)])
        if isinstance(node, ast.Return) and _is_folded(part):
            break
        node = part[0] if isinstance(part, list) else part
    return None if isinstance(node, ast.While) else node


def on_its_line(node: ast.AST) -> list[ast.AST]:
    """Python takes a method call's line from its attribute, and would pad a statement whose parts are elsewhere."""
    if isinstance(node, ast.Assign):
        return [node, *[each for target in node.targets for each in ast.walk(target)]]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return [node, node.func]
    return list(ast.walk(node)) if isinstance(node, ast.Return) else [node]


def _is_folded(node: ast.AST) -> bool:
    return not any(isinstance(each, ast.Name | ast.Lambda) for each in ast.walk(node))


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
