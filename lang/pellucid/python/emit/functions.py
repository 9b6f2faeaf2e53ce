"""Calls and definitions of compiled functions, which have to agree on how arguments are passed."""

import ast

from pellucid.python.emit import python as py
from pellucid.python.emit.names import Names
from pellucid.python.emit.outlining import outlined
from pellucid.python.runtime.arguments import packed


def call(function: ast.expr, arguments: list[ast.expr]) -> ast.Call:
    return ast.Call(function, packed(arguments, lambda rest: ast.Tuple(rest, py.LOAD)), [])


def fitted(parameters: list[str], body: list[ast.stmt], names: Names) -> tuple[list[str], list[ast.stmt]]:
    """The same function, within Python's limits on arguments and on nesting."""
    unpacking: list[ast.stmt] = []

    def as_tuple(rest: list[str]) -> str:
        name = names.fresh("rest")
        unpacking.append(ast.Assign([ast.Tuple([py.store(each) for each in rest], py.STORE)], py.load(name)))
        return name

    return packed(parameters, as_tuple), unpacking + outlined(parameters, body, names)
