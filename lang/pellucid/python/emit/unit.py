"""One piece of generated Python: a declaration, or a top-level statement.

Each unit is a module of its own, whose globals are just the things it mentions. So running a cell again cannot
change what older code means, and a lambda keeps the values that top-level variables had when it was made.

A line number in a unit is an index into its table of sites, which leads from a traceback to an exact span.
"""

import ast
from collections.abc import Iterable, Mapping
from types import CodeType
from typing import Any, NamedTuple

from pellucid import ir
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.python.emit.marks import MARKS, Mark, add, on_its_line
from pellucid.python.emit.names import HELPERS, Names, attributes
from pellucid.python.emit.survey import Outer
from pellucid.python.runtime.packages import CodeTable
from pellucid.source import Span

# The global in which a unit keeps its sites.
SITES = "__sites__"

# Python's compiler recurses in C, so a deeper tree could overflow the machine's stack.
_DEEPEST_TREE = 2_500
_IN_ORDER_OF_EVALUATION: dict[type, tuple[str, ...]] = {
    ast.Assign: ("value", "targets"),
    ast.Name: (),
    ast.Constant: (),
}
_PYTHON_NAMES = {"slength": "len", "to_float": "float"}


class TooDeepToCompile(Diagnostic):
    code = "limit"
    says = "this code is nested too deeply for Python to compile"
    advises = "move some of the inner parts into functions of their own"


class Site(NamedTuple):
    """A place in the program, and the function that it is in, with the Python name of each of its `variables`."""

    span: Span | None
    owner: ir.Function | None
    variables: Mapping[ir.Local | ir.Global, tuple[str, int]] = {}
    marks: tuple[Mark, ...] = ()

    @property
    def in_library(self) -> bool:
        return bool(self.owner and self.owner.name.module and self.owner.span.source.name.startswith("<"))


class Unit:
    def __init__(self, outers: Iterable[Outer], code: CodeTable) -> None:
        """Where two of the `outers` want one name, the earlier has it."""
        self.code = code
        self.names = Names(HELPERS)
        self.outers = {outer: self.names.claim(_hint(outer)) for outer in dict.fromkeys(outers)}
        self.sites = [Site(None, None)] * 2
        self.body: list[ast.stmt] = []
        self._attributes: dict[ir.Variant, list[str]] = {}
        self._marks: dict[Mark, Site] = {}

    def attributes(self, variant: ir.Variant) -> list[str]:
        if variant not in self._attributes:
            self._attributes[variant] = attributes(variant)
        return self._attributes[variant]

    def place(self, node: ast.expr | ast.stmt, site: Site) -> None:
        node.lineno = len(self.sites)
        self.sites.append(site)

    def mark(self, node: ast.AST, mark: Mark, site: Site) -> None:
        add(node, mark)
        self._marks[mark] = site

    def compiled(self) -> CodeType:
        module = ast.Module(self._placed(self.body, 1, 0, dict(self._marks)), [])
        try:
            return compile(module, "<pellucid>", "exec", dont_inherit=True)
        except (RecursionError, MemoryError):
            raise self._too_deep() from None
        except SyntaxError as error:
            if "too many" not in error.msg:
                raise
            raise self._too_deep() from None

    def text(self, body: list[ast.stmt]) -> str:
        return ast.unparse(ast.Module(self._placed(body, 1, 0, {}), []))

    def _placed(self, node: Any, line: int, depth: int, waiting: dict[Mark, Site]) -> Any:
        """A copy in which each node has its own site or else its parent's, and each mark a line of its own.

        A node may be used twice, and only its first use is marked.
        """
        if type(node) is list:
            return [self._placed(each, line, depth, waiting) for each in node]
        if not isinstance(node, ast.AST) or not (node._fields or node._attributes):
            return node
        if depth > _DEEPEST_TREE:
            raise self._too_deep()
        twin = ast.AST.__new__(type(node))
        parts = vars(twin)
        parts.update(vars(node))
        if node._attributes:
            line = parts.get("lineno", line)
            parts.update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
        for name in _IN_ORDER_OF_EVALUATION.get(type(node), node._fields):
            if name in parts:
                parts[name] = self._placed(parts[name], line, depth + 1, waiting)
        if MARKS in parts and (marks := tuple(each for each in parts[MARKS] if each in waiting)):
            site = [waiting.pop(each) for each in marks][-1]
            for each in on_its_line(twin):
                vars(each).update(lineno=len(self.sites), end_lineno=len(self.sites))
            self.sites.append(site._replace(span=self.sites[line].span, marks=marks))
        return twin

    def _too_deep(self) -> Failure:
        return Failure(TooDeepToCompile(next((site.span for site in reversed(self.sites) if site.span), None)))


def _hint(outer: Outer) -> str:
    if isinstance(outer, str):
        return _PYTHON_NAMES.get(outer, outer)
    if isinstance(outer, ir.Global) and outer.module:
        return f"{outer.module.lower()}_{outer.name}"
    if isinstance(outer, ir.Descriptor):
        return f"{outer.name}_type"
    return outer.name
