"""Expressions as Python expressions.

`value` returns an expression, and adds to `out` any statements that must run before it. An expression that grows too
tall for Python's compiler is cut into assignments. Recursion here is by direct calls only, since a long chain of
operators is a deep tree.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from pellucid import ir
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.python.emit import functions, marks
from pellucid.python.emit import python as py
from pellucid.python.emit.destinations import Assign, Destination, Return
from pellucid.python.emit.lines import SITE
from pellucid.python.emit.marks import Mark
from pellucid.python.emit.names import Names
from pellucid.python.emit.patterns import part
from pellucid.python.emit.sites import Site
from pellucid.python.emit.unit import Unit
from pellucid.python.runtime import events
from pellucid.python.runtime.events import Observer
from pellucid.reports.trace import Through
from pellucid.source import Span

Node = TypeVar("Node", bound=ast.AST)

TALLEST_EXPRESSION = 40
_LONGEST_NESTED_LITERAL = 4
_LARGEST_NUMERAL = 5_000_000
_RESERVED = ast.Pass()


class NumeralTooLarge(Diagnostic):
    code = "limit"
    says = f"this number is too large to build one constructor at a time: the most is {_LARGEST_NUMERAL:,}"
    advises = "use `Int` for large numbers"


class Expressions:
    """Writes the body of one Python function, with the lambdas inside it."""

    def __init__(self, unit: Unit, names: Names) -> None:
        self.unit = unit
        self.names = names
        self.owner: ir.Function | None = None
        self.variables: dict[ir.Local | ir.Global, tuple[str, int]] = {}  # The name, and how many lambdas enclose it.
        self.unpacked: set[ir.Local | ir.Global] = set()  # Those that patterns have bound.
        self.saved: dict[ir.Local | ir.Global | None, ir.Expr] = {}  # What the compiler's temporaries were set to.
        self.lambda_depth = 0
        self.captured: set[str] = set()
        # For the function and each lambda around this point: whether it is inside a loop, and what is captured there.
        self.loops = [False]
        self._snapshots: list[dict[str, ast.expr]] = []
        self._heights: dict[ast.AST, int] = {}

    def emit(self, expr: ir.Expr, destination: Destination, out: list[ast.stmt]) -> None:
        raise NotImplementedError

    def perform(self, statement: ir.Statement, out: list[ast.stmt]) -> None:
        raise NotImplementedError

    def effect(self, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr | None:
        raise NotImplementedError

    @contextmanager
    def looping(self) -> Iterator[None]:
        outer, self.loops[-1] = self.loops[-1], True
        yield
        self.loops[-1] = outer

    def declare(self, variable: ir.Local | ir.Global) -> str:
        if variable.owned and variable in self.variables:
            return self.variables[variable][0]
        name = self.names.claim(variable.name)
        self.variables[variable] = name, self.lambda_depth
        return name

    def value(self, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr:
        node = self.translate(expr, out)
        return self.atom(node, out) if self.height(node) > TALLEST_EXPRESSION else node

    def atom(self, node: ast.expr, out: list[ast.stmt], hint: str = "value") -> ast.expr:
        if py.is_atom(node):
            return node
        name = self.names.fresh(hint)
        out.append(py.assign(name, node))
        return py.load(name)

    def values(self, exprs: list[ir.Expr], out: list[ast.stmt]) -> list[ast.expr]:
        """Left to right: an operand is saved if a later one needs statements, in a place reserved for that."""
        nodes, places = [], []
        for expr in exprs:
            nodes.append(self.value(expr, out))
            if not py.is_atom(nodes[-1]):
                places.append((len(nodes) - 1, len(out)))
                out.append(_RESERVED)
        for position, place in reversed(places):
            if place == len(out) - 1:
                out.pop()
            else:
                saving: list[ast.stmt] = []
                nodes[position] = self.atom(nodes[position], saving)
                out[place] = saving[0]
        return nodes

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
        return Site(span, self.owner, self.variables)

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

    def translate(self, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr:
        outers = self.unit.outers
        match expr:
            case ir.Read():
                return self._read(expr.name)
            case ir.Constant():
                return ast.Constant(expr.value)
            case ir.Builtin() if expr.name in py.OPERATORS:
                return self.at(expr.span, py.operation(expr.name, self.values(expr.arguments, out)))
            case ir.Builtin():
                return self.at(expr.span, self._builtin(expr, out))
            case ir.Call():
                callee = py.load(outers[expr.function])
                call = self.at(expr.span, functions.call(callee, self.values(expr.arguments, out)))
                if self.owner is None:
                    self.marked(call, Mark(Observer.calls, "at the call", events.DirectCall(expr.span, expr.function)))
                return call
            case ir.Apply(curried=True):
                function, *arguments = self.atoms_to(
                    len(expr.arguments), [expr.function, *expr.arguments], out, "value"
                )
                function = self._applied(expr, function, arguments[:1])
                for argument in arguments[1:]:
                    function = self.at(expr.span, ast.Call(function, [argument], []))
                return function
            case ir.Apply():
                function, *arguments = self.values([expr.function, *expr.arguments], out)
                return self._applied(expr, function, arguments)
            case ir.Construct():
                return self._construct(expr, out)
            case ir.Numeral():
                return self._numeral(expr)
            case ir.Tuple():
                return ast.Tuple(self.values(expr.items, out), py.LOAD) if expr.items else ast.Constant(None)
            case ir.Field():
                return part(self.unit, self.value(expr.target, out), expr.variant, expr.position)
            case ir.Lambda():
                return self.closure(expr, out)
            case ir.ErasedType():
                return py.load("ERASED_TYPE")
            case ir.Hole():
                return self.at(expr.span, py.call("hole_reached", ast.Constant(expr.name)))
            case ir.Assert():
                if expr.right is None:
                    return self.at(expr.span, py.call("assert_true", self.value(expr.left, out)))
                return self.at(expr.span, py.call("assert_equal", *self.values([expr.left, expr.right], out)))
            case ir.Block():
                for statement in expr.statements:
                    self.perform(statement, out)
                return self.value(expr.result, out)
        return self._interface(expr, out) or self.effect(expr, out) or self._branching(expr, out)

    def _builtin(self, expr: ir.Builtin, out: list[ast.stmt]) -> ast.expr:
        call = functions.call(py.load(self.unit.outers[expr.name]), self.values(expr.arguments, out))
        match expr.name:
            case "drop":
                drop = events.Drop(expr.span, ir.reads(expr.arguments))
                self.mark_if_own(call, Mark(Observer.releases, "at the call", drop))
            case "may_allocate" if self.owner:
                # The function that asks has been given what the box is to hold.
                parts = [self._read(each) for each in self.owner.parameters]
                self.marked(call, Mark(Observer.asked, "after", operands=parts))
            case "allocate" | "allocate_callable":
                self.marked(call, Mark(Observer.allocated, "after"))
            case "unbox":
                self.marked(call, Mark(Observer.unboxes, "at the call"))
        return call

    def _applied(self, expr: ir.Apply, function: ast.expr, arguments: list[ast.expr]) -> ast.expr:
        call, entry = functions.call(function, arguments), expr.entry
        if entry is None:
            return self.at(expr.span, call)
        held = self.saved.get(ir.reads([expr.function])[0], expr.function)
        held = held.place if isinstance(held, ir.Lent) else held
        variable = marks.variable_under(held)
        is_captured = entry.holder == "dictionary" and variable in self.unpacked
        source = self.translate(held.target, []) if variable and isinstance(held, ir.Field | ir.Slot) else None
        through: Through = "captured dictionary" if is_captured else entry.holder
        return self.dispatching(call, events.IndirectCall(expr.span, entry.method, through, entry.slot), source)

    def _interface(self, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr | None:
        outers = self.unit.outers
        match expr:
            case ir.Static():
                return py.load(outers[expr.value])
            case ir.Slot():
                return py.attribute(self.value(expr.target, out), expr.name)
            case ir.Code():
                return ast.Constant(self.unit.code.index_of(expr))
            case ir.Witnesses():
                return py.call(outers["Witnesses"], *self._witnesses(expr, out))
            case ir.Pack():
                descriptor, indices = self._witnesses(expr.witnesses, out)
                parts = py.load(outers[expr.interface]), descriptor, self.value(expr.payload, out), indices
                package = self.at(expr.span, py.call(outers["Package"], *parts))
                return self.marked(package, Mark(Observer.packed, "after", False))
            case ir.Dispatch():
                return self._dispatch(expr, out)
        return None

    def _witnesses(self, expr: ir.Expr, out: list[ast.stmt]) -> tuple[ast.expr, ast.expr]:
        if isinstance(expr, ir.Witnesses):
            return self.value(expr.descriptor, out), ast.Tuple(self.values(expr.indices, out), py.LOAD)
        passed = self.atom(self.value(expr, out), out, "witnesses")
        return py.attribute(passed, "descriptor"), py.attribute(passed, "indices")

    def atoms_to(self, position: int, exprs: list[ir.Expr], out: list[ast.stmt], hint: str) -> list[ast.expr]:
        """Operands, of which the one at `position` is going to be read twice."""
        nodes = self.values(exprs, out)
        if not py.is_atom(nodes[position]) or position == len(nodes) - 1:
            for at in range(position + 1):
                nodes[at] = self.atom(nodes[at], out, hint if at == position else "value")
        return nodes

    def _dispatch(self, expr: ir.Dispatch, out: list[ast.stmt]) -> ast.expr:
        outers, arguments = self.unit.outers, self.atoms_to(expr.source, expr.arguments, out, "package")
        source = arguments[expr.source]
        arguments[expr.source : expr.source + 1] = [] if expr.through == "bound" else [py.attribute(source, "payload")]
        index = part(self.unit, py.attribute(source, "indices"), None, expr.slot)
        through: Through = "bound" if expr.through == "bound" else "package"
        call = self.dispatching(
            functions.call(ast.Subscript(py.load(outers["CODE"]), index, py.LOAD), arguments),
            events.IndirectCall(expr.span, expr.name, through, expr.slot),
            source,
        )
        if expr.through != "package again":
            return call
        package = self.at(expr.span, py.call(outers["repacked"], source, call))
        return self.marked(package, Mark(Observer.packed, "after", True))

    def _branching(self, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr:
        """The variable is named last, because the branches may fold into one expression and need none."""
        destination, start = Assign(py.store("")), len(out)
        self.emit(expr, destination, out)
        if len(out) > start and (node := destination.delivered(out[-1:])) is not None:
            out.pop()
            return node
        destination.target.id = self.names.fresh("result")
        return py.load(destination.target.id)

    def _read(self, variable: ir.Local | ir.Global) -> ast.expr:
        if isinstance(variable, ir.Global) and variable not in self.variables:
            return py.load(self.unit.outers[variable])
        name, depth = self.variables[variable]
        if depth < self.lambda_depth:
            self.captured.add(name)
            if self.loops[depth]:
                self._snapshots[depth][name] = py.load(name)
        return py.changing(name) if variable.mutable and isinstance(variable, ir.Local) else py.load(name)

    def closure(self, expr: ir.Lambda, out: list[ast.stmt], name: str = "") -> ast.expr:
        """A `lambda` if possible, and otherwise a `def`.

        The next turn of a loop overwrites its variables, so there a closure takes their values as defaults.
        """
        mark = self.names.mark()
        self.lambda_depth += 1
        self.loops.append(False)
        self._snapshots.append({})
        positional = [self.declare(parameter) for parameter in expr.parameters]
        body: list[ast.stmt] = []
        self.emit(expr.body, Return(), body)
        positional, body = functions.fitted(positional, body, self.names)
        self.lambda_depth -= 1
        self.names.release(mark, keeping=set())
        self.loops.pop()
        signature = py.parameters(positional, self._snapshots.pop())
        if not name and (result := Return().delivered(body)) is not None:
            return ast.Lambda(signature, result)
        name = name or self.names.claim("fn")
        out.append(py.function(name, signature, body))
        return py.load(name)

    def _construct(self, expr: ir.Construct, out: list[ast.stmt]) -> ast.expr:
        constructor = self.unit.outers[expr.variant]
        if not expr.arguments:
            return py.load(constructor)
        items: list[ir.Expr] = []
        end: ir.Expr = expr
        while isinstance(end, ir.Construct) and end.variant is expr.variant and len(end.arguments) == 2:
            item, end = end.arguments
            items.append(item)
        if len(items) <= _LONGEST_NESTED_LITERAL:
            return py.call(constructor, *self.values(expr.arguments, out))
        *nodes, last = self.values([*items, end], out)
        return py.call("linked", py.load(constructor), ast.List(nodes, py.LOAD), last)

    def _numeral(self, expr: ir.Numeral) -> ast.expr:
        if expr.count > _LARGEST_NUMERAL:
            raise Failure(NumeralTooLarge(expr.span))
        succ = self.unit.outers[expr.succ]
        node: ast.expr = py.load(self.unit.outers[expr.zero])
        if expr.count > _LONGEST_NESTED_LITERAL:
            return self.at(expr.span, py.call("numeral", py.load(succ), ast.Constant(expr.count), node))
        for _ in range(expr.count):
            node = py.call(succ, node)
        return node
