"""Turning marks into calls of an observer, for the edition of a unit that runs while it is traced.

A hook returns `None`, so `hook(…) or value` is the value. The program's own calls stay direct, and recurse as deep
as ever.
"""

import ast
from typing import Any

from pellucid.python.emit import python as py
from pellucid.python.emit.marks import MARKS, Mark

# Two globals and a local. No name from a program starts with `__`.
OBSERVER, FACTS, _TOLD = "__observer__", "__facts__", "__told__"


class Hooks(ast.NodeTransformer):
    def __init__(self) -> None:
        self.facts: list[object] = []

    def visit(self, node: ast.AST) -> Any:
        marks: list[Mark] = getattr(self.generic_visit(node), MARKS, [])
        if isinstance(node, ast.expr):
            for mark in marks:
                node = ast.copy_location(self._around(node, mark), node)
        elif isinstance(node, ast.stmt):
            statements = [node]
            for mark in marks:
                hook = ast.copy_location(ast.Expr(self._hook(mark)), node)
                statements.insert(0 if mark.moment == "before" else len(statements), hook)
            return statements
        return node

    def _around(self, node: ast.expr, mark: Mark) -> ast.expr:
        if mark.moment == "before":
            return _then(self._hook(mark), node)
        if mark.moment == "after":
            return _then(self._hook(mark, _remembered(node)), py.load(_TOLD))
        assert isinstance(node, ast.Call)
        parts = [node.func, *node.args]
        function, *arguments = [_item(_TOLD, at) for at in range(len(parts))]
        return ast.Call(_then(self._hook(mark, _remembered(ast.Tuple(parts, py.LOAD))), function), arguments, [])

    def _hook(self, mark: Mark, *values: ast.expr) -> ast.expr:
        arguments = [*values, *mark.operands]
        if mark.fact is not None:
            arguments.insert(0, _item(FACTS, len(self.facts)))
            self.facts.append(mark.fact)
        return ast.Call(py.attribute(py.load(OBSERVER), mark.event.__name__), arguments, [])


def _then(hook: ast.expr, value: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.Or(), [hook, value])


def _remembered(value: ast.expr) -> ast.expr:
    return ast.NamedExpr(py.store(_TOLD), value)


def _item(name: str, position: int) -> ast.expr:
    return ast.Subscript(py.load(name), ast.Constant(position), py.LOAD)
