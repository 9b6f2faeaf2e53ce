"""Loops, assignment, early returns and drops, as Python statements."""

import ast

from pellucid import ir
from pellucid.python.emit import expressions, functions, marks, statements
from pellucid.python.emit import python as py
from pellucid.python.emit.destinations import Destination, Discard
from pellucid.python.emit.marks import Mark
from pellucid.python.emit.patterns import part
from pellucid.python.emit.sites import Pause
from pellucid.python.emit.survey import INDEXING
from pellucid.python.emit.writer import Writer
from pellucid.python.runtime import events


def guarded(writer: Writer, expr: ir.Finally, destination: Destination, out: list[ast.stmt]) -> None:
    _set_empty(writer, expr.empty, out)
    writer.guarded_owners.update(name for each in expr.cleanup for name in _dropped_by(each))
    body, cleanup = _statements(writer, expr.body, destination), list[ast.stmt]()
    for statement in expr.cleanup:
        statements.perform(writer, statement, cleanup)
    out.append(ast.Try(body, [], [], cleanup))


def rescued(writer: Writer, expr: ir.Rescue, destination: Destination, out: list[ast.stmt]) -> None:
    _set_empty(writer, [expr.result], out)
    rescue = _statements(writer, ir.Builtin("drop", [ir.Read(expr.result)], None), Discard())
    handler = ast.ExceptHandler(None, None, [*rescue, ast.Raise()])
    writer.results[writer.lambda_depth] = expr.result
    out.append(ast.Try(_statements(writer, expr.body, destination), [handler], [], []))
    del writer.results[writer.lambda_depth]


def effect(writer: Writer, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr | None:
    match expr:
        case ir.Lent():
            return _used(writer, expr, expr.mode, expressions.value(writer, expr.place, out))
        case ir.Move() if is_unguarded(writer, expr.place):
            return _used(writer, expr, "value", expressions.value(writer, expr.place, out))
        case ir.Move():
            name = writer.names.fresh("moved")
            move_into(writer, expr, name, out)
            return py.load(name)
        case ir.Collection():
            return ast.List(expressions.values(writer, expr.items, out), py.LOAD)
        case ir.Index():
            target, index = expressions.values(writer, [expr.target, expr.index], out)
            if expr.kind == "known":
                return ast.Subscript(target, index, py.LOAD)
            return writer.at(expr.span, py.call(writer.unit.outers[INDEXING[expr.kind]], target, index))
        case ir.BoxCall():
            box, *arguments = expressions.atoms_to(writer, 0, expr.arguments, out, "box")
            method = part(writer.unit, py.attribute(box, "table"), expr.table, expr.slot)
            receiver = box if expr.mutates else py.attribute(box, "contents")
            # The table starts with a descriptor, which is not counted among its slots.
            fact = events.IndirectCall(expr.span, expr.table.fields[expr.slot], "box", expr.slot - 1)
            return writer.dispatching(functions.call(method, [receiver, *arguments]), fact, box)
        case ir.Try():
            return _try(writer, expr, out)
        case ir.Jump():
            jump(writer, expr, out)
        case ir.Set() if is_unguarded(writer, expr.place):
            pass
        case ir.Set():
            value = expressions.value(writer, expr.value, out)
            out.append(ast.Assign([py.as_target(_whole(writer, expr.place, out))], value))
        case ir.While():
            _while(writer, expr, out)
        case ir.Each():
            items = expressions.value(writer, expr.items, out)
            with writer.looping(), writer.block():
                item = py.store(writer.declare(expr.item))
                loop = ast.For(item, items, statements.scoped(writer, expr.body, Discard()) or [ast.Pass()], [])
            out.append(writer.pausing(loop, Pause()))
        case _:
            return None
    return ast.Constant(None)


def is_unguarded(writer: Writer, place: ir.Expr) -> bool:
    name = place.name if isinstance(place, ir.Read) else None
    return isinstance(name, ir.Local) and name.owned and not name.mutable and name not in writer.guarded_owners


def move_into(writer: Writer, move: ir.Move, name: str, out: list[ast.stmt]) -> None:
    place = _whole(writer, move.place, out)
    targets = ast.Tuple([py.store(name), py.as_target(place)], py.STORE)
    out.append(ast.Assign([targets], ast.Tuple([_used(writer, move, "value", place), ast.Constant(None)], py.LOAD)))


def _used(writer: Writer, use: ir.Move | ir.Lent, mode: ir.Mode, place: ast.expr) -> ast.expr:
    """Only what the program wrote is marked, and not what the compiler does with its own temporaries."""
    if use.span and (variable := marks.variable_under(use.place)) and variable.span:
        # To use what is inside a cell or a box is to use that.
        whole = place.value if isinstance(use.place, ir.Slot) and isinstance(place, ast.Attribute) else place
        writer.mark_if_own(
            whole, Mark(events.Observer.uses, "after", events.Use(use.span, mode, variable, writer.scope))
        )
    return place


def _whole(writer: Writer, place: ir.Expr, out: list[ast.stmt]) -> ast.expr:
    """A place to assign, which must not be cut short into a temporary."""
    if isinstance(place, ir.Index):
        target, index = expressions.values(writer, [place.target, place.index], out)
        return ast.Subscript(target, index, py.LOAD)
    return expressions.translate(writer, place, out)


def _statements(writer: Writer, expr: ir.Expr, destination: Destination) -> list[ast.stmt]:
    body: list[ast.stmt] = []
    statements.emit(writer, expr, destination, body)
    return body or [ast.Pass()]


def _set_empty(writer: Writer, owners: list[ir.Local], out: list[ast.stmt]) -> None:
    if owners:
        # A trace shows each only once it is bound.
        with writer.block():
            out.append(ast.Assign([py.store(writer.declare(each)) for each in owners], ast.Constant(None)))


def _try(writer: Writer, expr: ir.Try, out: list[ast.stmt]) -> ast.expr:
    outcome = writer.atom(expressions.value(writer, expr.operand, out), out, "outcome")
    identity = py.call("type", outcome) if expr.err.fields else outcome
    failed = py.compare(identity, ast.Is(), py.load(writer.unit.outers[expr.err]))
    if expr.returns:
        leaving = _returning(writer, outcome)
    else:
        leaving = [ast.Expr(writer.at(expr.span, py.call(writer.unit.outers["unhandled"], outcome)))]
    out.append(py.when(failed, leaving, []))
    return part(writer.unit, outcome, expr.ok, 0)


def jump(writer: Writer, expr: ir.Jump, out: list[ast.stmt]) -> None:
    if expr.kind == "return":
        out += _returning(writer, expressions.value(writer, expr.operand, out))
    else:
        out.append(ast.Break() if expr.kind == "break" else ast.Continue())


def _returning(writer: Writer, value: ast.expr) -> list[ast.stmt]:
    """An owner that is returned is kept where it can be dropped, should a drop on the way out fail."""
    if result := writer.results.get(writer.lambda_depth):
        name = writer.declare(result)
        return [py.assign(name, value), ast.Return(py.load(name))]
    return [ast.Return(value)]


def _while(writer: Writer, expr: ir.While, out: list[ast.stmt]) -> None:
    with writer.looping():
        before: list[ast.stmt] = []
        test = expressions.value(writer, expr.condition, before)
        body = statements.scoped(writer, expr.body, Discard())
    if before:
        test, body = ast.Constant(True), [*before, py.when(py.negation(test), [ast.Break()], []), *body]
    out.append(writer.pausing(ast.While(test, body or [ast.Pass()], []), Pause()))


def _dropped_by(statement: ir.Statement) -> list[ir.Local | ir.Global | None]:
    return ir.reads(statement.arguments) if isinstance(statement, ir.Builtin) else []
