"""Loops, assignment, early returns and drops, as Python statements."""

import ast

from pellucid import ir
from pellucid.python.emit import functions, marks
from pellucid.python.emit import python as py
from pellucid.python.emit.destinations import Destination, Discard
from pellucid.python.emit.marks import Mark
from pellucid.python.emit.names import Names
from pellucid.python.emit.patterns import part
from pellucid.python.emit.sites import Pause
from pellucid.python.emit.statements import Statements
from pellucid.python.emit.survey import INDEXING
from pellucid.python.emit.unit import Unit
from pellucid.python.runtime import events


class Effects(Statements):
    def __init__(self, unit: Unit, names: Names) -> None:
        super().__init__(unit, names)
        # The variables that some `finally` drops. Only these have to be emptied by a move.
        self._guarded: set[ir.Local | ir.Global | None] = set()
        # By how many lambdas enclose it, the variable where a function keeps its result while it drops its owners.
        self._results: dict[int, ir.Local] = {}

    def emit(self, expr: ir.Expr, destination: Destination, out: list[ast.stmt]) -> None:
        match expr:
            case ir.Finally():
                self._set_empty(expr.empty, out)
                self._guarded.update(name for each in expr.cleanup for name in _dropped_by(each))
                body, cleanup = self._statements(expr.body, destination), list[ast.stmt]()
                for statement in expr.cleanup:
                    self.perform(statement, cleanup)
                out.append(ast.Try(body, [], [], cleanup))
            case ir.Rescue():
                self._set_empty([expr.result], out)
                rescue = self._statements(ir.Builtin("drop", [ir.Read(expr.result)], None), Discard())
                handler = ast.ExceptHandler(None, None, [*rescue, ast.Raise()])
                self._results[self.lambda_depth] = expr.result
                out.append(ast.Try(self._statements(expr.body, destination), [handler], [], []))
                del self._results[self.lambda_depth]
            case _:
                super().emit(expr, destination, out)

    def effect(self, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr | None:
        match expr:
            case ir.Lent():
                return self._used(expr, expr.mode, self.value(expr.place, out))
            case ir.Move() if self._is_unguarded(expr.place):
                return self._used(expr, "value", self.value(expr.place, out))
            case ir.Move():
                name = self.names.fresh("moved")
                self._move(expr, name, out)
                return py.load(name)
            case ir.Collection():
                return ast.List(self.values(expr.items, out), py.LOAD)
            case ir.Index():
                target, index = self.values([expr.target, expr.index], out)
                if expr.kind == "known":
                    return ast.Subscript(target, index, py.LOAD)
                return self.at(expr.span, py.call(self.unit.outers[INDEXING[expr.kind]], target, index))
            case ir.BoxCall():
                box, *arguments = self.atoms_to(0, expr.arguments, out, "box")
                method = part(self.unit, py.attribute(box, "table"), expr.table, expr.slot)
                receiver = box if expr.mutates else py.attribute(box, "contents")
                # The table starts with a descriptor, which is not counted among its slots.
                fact = events.IndirectCall(expr.span, expr.table.fields[expr.slot], "box", expr.slot - 1)
                return self.dispatching(functions.call(method, [receiver, *arguments]), fact, box)
            case ir.Try():
                return self._try(expr, out)
            case ir.Set() if self._is_unguarded(expr.place):
                pass
            case ir.Set():
                value = self.value(expr.value, out)
                out.append(ast.Assign([py.as_target(self._whole(expr.place, out))], value))
            case ir.While():
                self._while(expr, out)
            case ir.Each():
                items = self.value(expr.items, out)
                with self.looping():
                    item = py.store(self.declare(expr.item))
                    loop = ast.For(item, items, self.scoped(expr.body, Discard()) or [ast.Pass()], [])
                out.append(self.pausing(loop, Pause()))
            case _:
                return None
        return ast.Constant(None)

    def perform(self, statement: ir.Statement, out: list[ast.stmt]) -> None:
        match statement:
            case ir.Let(pattern=ir.Bind(name=ir.Local() as variable), value=ir.Move() as move) if (
                not self._is_unguarded(move.place)
            ):
                self._move(move, self.declare(variable), out)
            case _:
                super().perform(statement, out)

    def _is_unguarded(self, place: ir.Expr) -> bool:
        name = place.name if isinstance(place, ir.Read) else None
        return isinstance(name, ir.Local) and name.owned and not name.mutable and name not in self._guarded

    def _move(self, move: ir.Move, name: str, out: list[ast.stmt]) -> None:
        place = self._whole(move.place, out)
        targets = ast.Tuple([py.store(name), py.as_target(place)], py.STORE)
        out.append(ast.Assign([targets], ast.Tuple([self._used(move, "value", place), ast.Constant(None)], py.LOAD)))

    def _used(self, use: ir.Move | ir.Lent, mode: ir.Mode, place: ast.expr) -> ast.expr:
        """Only what the program wrote is marked, and not what the compiler does with its own temporaries."""
        if use.span and (variable := marks.variable_under(use.place)) and variable.span:
            # To use what is inside a cell or a box is to use that.
            whole = place.value if isinstance(use.place, ir.Slot) and isinstance(place, ast.Attribute) else place
            self.mark_if_own(whole, Mark(events.Observer.uses, "after", events.Use(use.span, mode, variable)))
        return place

    def _whole(self, place: ir.Expr, out: list[ast.stmt]) -> ast.expr:
        """A place to assign, which must not be cut short into a temporary."""
        if isinstance(place, ir.Index):
            target, index = self.values([place.target, place.index], out)
            return ast.Subscript(target, index, py.LOAD)
        return self.translate(place, out)

    def _statements(self, expr: ir.Expr, destination: Destination) -> list[ast.stmt]:
        body: list[ast.stmt] = []
        self.emit(expr, destination, body)
        return body or [ast.Pass()]

    def _set_empty(self, owners: list[ir.Local], out: list[ast.stmt]) -> None:
        if owners:
            out.append(ast.Assign([py.store(self.declare(each)) for each in owners], ast.Constant(None)))

    def _try(self, expr: ir.Try, out: list[ast.stmt]) -> ast.expr:
        outcome = self.atom(self.value(expr.operand, out), out, "outcome")
        failed = py.compare(py.call("type", outcome), ast.Is(), py.load(self.unit.outers[expr.err]))
        leaving: list[ast.stmt] = [ast.Return(outcome)]
        if not expr.returns:
            leaving = [ast.Expr(self.at(expr.span, py.call(self.unit.outers["unhandled"], outcome)))]
        elif result := self._results.get(self.lambda_depth):
            leaving.insert(0, py.assign(self.declare(result), outcome))
        out.append(py.when(failed, leaving, []))
        return part(self.unit, outcome, expr.ok, 0)

    def _while(self, expr: ir.While, out: list[ast.stmt]) -> None:
        with self.looping():
            before: list[ast.stmt] = []
            test = self.value(expr.condition, before)
            body = self.scoped(expr.body, Discard())
        if before:
            test, body = ast.Constant(True), [*before, py.when(py.negation(test), [ast.Break()], []), *body]
        out.append(self.pausing(ast.While(test, body or [ast.Pass()], []), Pause()))


def _dropped_by(statement: ir.Statement) -> list[ir.Local | ir.Global | None]:
    return ir.reads(statement.arguments) if isinstance(statement, ir.Builtin) else []
