"""The state of one Python function as it is written, with the lambdas inside it."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from pellucid import ir
from pellucid.python.emit import marks
from pellucid.python.emit import python as py
from pellucid.python.emit.lines import SITE, TURN
from pellucid.python.emit.marks import Mark
from pellucid.python.emit.names import Names
from pellucid.python.emit.sites import Pause, Site
from pellucid.python.emit.unit import Unit
from pellucid.python.runtime import events
from pellucid.python.runtime.events import Observer
from pellucid.source import Span

Node = TypeVar("Node", bound=ast.AST)


class Writer:
    def __init__(self, unit: Unit, names: Names) -> None:
        self.unit = unit
        self.names = names
        self.owner: ir.Function | None = None
        self.variables: dict[ir.Local | ir.Global, tuple[str, int]] = {}  # The name, and how many lambdas enclose it.
        self.scope: events.Scope | None = None
        self.unpacked: set[ir.Local | ir.Global] = set()  # Those that patterns have bound.
        self.saved: dict[ir.Local | ir.Global | None, ir.Expr] = {}  # What the compiler's temporaries were set to.
        self.lambda_depth = 0
        self.captured: set[str] = set()
        # For the function and each lambda around this point: whether it is inside a loop, and what is captured there.
        self.loops = [False]
        self.snapshots: list[dict[str, ast.expr]] = []
        self._heights: dict[ast.AST, int] = {}
        # The variables that some `finally` drops. Only these have to be emptied by a move.
        self.guarded_owners: set[ir.Local | ir.Global | None] = set()
        # By how many lambdas enclose it, the variable where a function keeps its result while it drops its owners.
        self.results: dict[int, ir.Local] = {}

    @contextmanager
    def looping(self) -> Iterator[None]:
        outer, self.loops[-1] = self.loops[-1], True
        yield
        self.loops[-1] = outer

    def declare(self, variable: ir.Local | ir.Global) -> str:
        if not (variable.owned and variable in self.variables):
            self.variables[variable] = self.names.claim(variable.name), self.lambda_depth
        return self.reveal(variable)

    def reveal(self, variable: ir.Local | ir.Global) -> str:
        """From here on a trace shows the variable, if the program wrote it."""
        name = self.variables[variable][0]
        if isinstance(variable, ir.Local) and variable.span:
            self.scope = events.Scope(variable, name, self.scope)
        return name

    @contextmanager
    def block(self) -> Iterator[None]:
        outer = self.scope
        yield
        self.scope = outer

    def atom(self, node: ast.expr, out: list[ast.stmt], hint: str = "value") -> ast.expr:
        if py.is_atom(node):
            return node
        name = self.names.fresh(hint)
        out.append(py.assign(name, node))
        return py.load(name)

    def height(self, node: ast.AST) -> int:
        if isinstance(node, (ast.Name, ast.Constant)) or not node._fields:
            return 0
        if node not in self._heights:
            self._heights[node] = 1 + max([self.height(child) for child in ast.iter_child_nodes(node)], default=0)
        return self._heights[node]

    def joined(self, operator: type[ast.boolop], left: ast.expr, right: ast.expr) -> ast.expr:
        """`left and right`, or `left or right`, kept flat along a chain."""
        height = max(self.height(left), self.height(right))
        for chain, other in ((left, right), (right, left)):
            if isinstance(chain, ast.BoolOp) and isinstance(chain.op, operator):
                chain.values.insert(len(chain.values) if chain is left else 0, other)
                self._heights[chain] = max(height, self.height(other) + 1)
                return chain
        return ast.BoolOp(operator(), [left, right])

    def site(self, span: Span | None) -> Site:
        return Site(span, self.owner, self.scope)

    def at(self, span: Span | None, node: ast.expr) -> ast.expr:
        if span is not None:
            vars(node)[SITE] = self.site(span)
        return node

    def marked(self, node: Node, mark: Mark) -> Node:
        marks.add(node, mark)
        self.unit.has_marks = True
        return node

    def mark_if_own(self, node: ast.AST, mark: Mark) -> None:
        if self.site(None).is_own:
            self.marked(node, mark)

    def dispatching(self, call: ast.expr, fact: events.IndirectCall, source: ast.expr | None) -> ast.expr:
        mark = Mark(Observer.dispatches, "at the call", fact, [source] if source else [])
        return self.at(fact.span, self.marked(call, mark))

    def pausing(self, loop: ast.stmt, pause: Pause) -> ast.stmt:
        """Code that handles no owners can be stopped anywhere, and needs no pause."""
        if self.site(None).handles_owners:
            vars(loop)[TURN] = pause
        return loop
