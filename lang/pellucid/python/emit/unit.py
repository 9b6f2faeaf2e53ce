"""One piece of generated Python: a declaration, or a top-level statement.

Each unit is a module of its own, whose globals are just the things it mentions. So running a cell again cannot
change what older code means, and a lambda keeps the values that top-level variables had when it was made.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from pellucid import ir
from pellucid.python.emit.hooks import Hooks
from pellucid.python.emit.lines import Lines
from pellucid.python.emit.names import HELPERS, Names, attributes
from pellucid.python.emit.sites import Site
from pellucid.python.emit.survey import Outer
from pellucid.python.runtime.integers import digits_of
from pellucid.python.runtime.packages import CodeTable

_PYTHON_NAMES = {"slength": "len", "to_float": "float"}


@dataclass(frozen=True)
class Compiled:
    """`facts` are what the code's hooks tell an observer, if it has any."""

    code: CodeType
    sites: list[Site]
    facts: list[object]

    @cached_property
    def functions(self) -> dict[int, CodeType]:
        """The code of each function, by its first line."""
        found = [self.code]
        for code in found:
            found += [each for each in code.co_consts if isinstance(each, CodeType)]
        return {each.co_firstlineno: each for each in found}


class Unit:
    """It has two editions, with the same functions and lines. Only the `observed` one has hooks."""

    def __init__(self, outers: Iterable[Outer], code: CodeTable) -> None:
        """Where two of the `outers` want one name, the earlier has it."""
        self.code = code
        self.names = Names(HELPERS)
        self.outers = {outer: self.names.claim(_hint(outer)) for outer in dict.fromkeys(outers)}
        self.body: list[ast.stmt] = []
        self.has_marks = False
        self._attributes: dict[ir.Variant, list[str]] = {}

    def attributes(self, variant: ir.Variant) -> list[str]:
        if variant not in self._attributes:
            self._attributes[variant] = attributes(variant)
        return self._attributes[variant]

    @cached_property
    def plain(self) -> Compiled:
        return _compiled(Lines(self.body, pauses=True, tuned=True), [])

    @cached_property
    def observed(self) -> Compiled:
        lines, hooks = Lines(self.body, pauses=True), Hooks()
        ast.fix_missing_locations(hooks.visit(lines.module))
        return _compiled(lines, hooks.facts)

    def text(self, body: list[ast.stmt]) -> str:
        return ast.unparse(_Digits().visit(Lines(body, pauses=False).module))


class _Digits(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Name(digits_of(node.value), ast.Load()) if type(node.value) is int else node


def _compiled(lines: Lines, facts: list[object]) -> Compiled:
    try:
        return Compiled(compile(lines.module, "<pellucid>", "exec", dont_inherit=True), lines.sites, facts)
    except (RecursionError, MemoryError):
        raise lines.too_deep() from None


def _hint(outer: Outer) -> str:
    if isinstance(outer, str):
        return _PYTHON_NAMES.get(outer, outer)
    if isinstance(outer, ir.Global) and outer.module:
        return f"{outer.module.lower()}_{outer.name}"
    if isinstance(outer, ir.Descriptor):
        return f"{outer.name}_type"
    return outer.name
