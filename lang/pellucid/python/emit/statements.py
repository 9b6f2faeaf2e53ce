"""Control flow as Python statements: blocks, branches, and the tail calls that become loops.

Branches are written as statements first. Two that do nothing but deliver a value then fold into one expression.
"""

import ast
from dataclasses import dataclass

from pellucid import ir
from pellucid.python.emit import effects, expressions, matching
from pellucid.python.emit import python as py
from pellucid.python.emit.destinations import Assign, Destination, Discard, Return
from pellucid.python.emit.marks import Mark
from pellucid.python.emit.survey import appending
from pellucid.python.emit.writer import Writer
from pellucid.python.runtime import events

_TALLEST_CONDITIONAL_ARM = 2


@dataclass
class Loop(Return):
    """A return from inside `while True`, where a call of one of `parameters`' functions starts the next turn.

    When several functions share the loop, the variable `selector` says whose turn it is.
    """

    parameters: dict[ir.Global, list[str]]
    selector: str


def emit(writer: Writer, expr: ir.Expr, destination: Destination, out: list[ast.stmt]) -> None:
    match expr:
        case ir.Block() | ir.Set() if appended := appending(expr):
            out.append(ast.Expr(py.call("append_text", *expressions.values(writer, appended, out))))
            out += destination.deliver(ast.Constant(None))
        case ir.Block():
            for statement in expr.statements:
                perform(writer, statement, out)
            emit(writer, expr.result, destination, out)
        case ir.If():
            test = expressions.value(writer, expr.condition, out)
            then = scoped(writer, expr.then, destination)
            out += choice(writer, test, then, scoped(writer, expr.otherwise, destination), destination)
        case ir.Match():
            matching.match(writer, expr, destination, out)
        case ir.Jump():
            effects.jump(writer, expr, out)
        case ir.Finally():
            effects.guarded(writer, expr, destination, out)
        case ir.Rescue():
            effects.rescued(writer, expr, destination, out)
        case ir.Call() if (
            isinstance(destination, Loop) and expr.function in destination.parameters and not expr.keeps_frame
        ):
            _next_turn(writer, expr, destination, out)
        case _:
            out += destination.deliver(expressions.value(writer, expr, out))


def perform(writer: Writer, statement: ir.Statement, out: list[ast.stmt]) -> None:
    match statement:
        case ir.Let(pattern=ir.Bind(name=ir.Local() as variable), value=ir.Move() as move) if not effects.is_unguarded(
            writer, move.place
        ):
            with writer.block():
                name = writer.declare(variable)
            effects.move_into(writer, move, name, out)
            writer.reveal(variable)
        case ir.Let(pattern=ir.Bind(name=None), value=value):
            emit(writer, value, Discard(), out)
        case ir.Let(pattern=ir.Bind(name=ir.Local() | ir.Global() as variable), value=ir.Lambda() as function) if (
            not variable.mutable
        ):
            expressions.closure(writer, function, out, writer.declare(variable))
        case ir.Let(pattern=ir.Bind(name=ir.Local() | ir.Global() as variable), value=value):
            if variable.span is None:
                writer.saved[variable] = value
            with writer.block():
                target = py.store(writer.declare(variable))
            with writer.block():
                emit(writer, value, Assign(target), out)
            writer.reveal(variable)
        case ir.Let(pattern=pattern, value=value):
            matching.take_apart(writer, pattern, value, out)
        case _:
            emit(writer, statement, Discard(), out)


def scoped(writer: Writer, expr: ir.Expr, destination: Destination) -> list[ast.stmt]:
    mark = writer.names.mark()
    body: list[ast.stmt] = []
    with writer.block():
        emit(writer, expr, destination, body)
    leave(writer, mark, destination)
    return body


def leave(writer: Writer, mark: int, destination: Destination) -> None:
    """A branch's names are free again, unless later code could overwrite one that a closure still reads."""
    writer.names.release(mark, keeping=set() if isinstance(destination, Return) else writer.captured)


def choice(
    writer: Writer, test: ast.expr, then: list[ast.stmt], otherwise: list[ast.stmt], destination: Destination
) -> list[ast.stmt]:
    yes, no = destination.delivered(then), destination.delivered(otherwise)
    if yes is not None and no is not None and (folded := _folded(writer, test, yes, no)) is not None:
        return destination.deliver(folded)
    if isinstance(destination, Return):
        return [py.when(test, then, []), *otherwise]
    return [py.when(test, then, otherwise)]


def _folded(writer: Writer, test: ast.expr, yes: ast.expr, no: ast.expr) -> ast.expr | None:
    height = max(writer.height(yes), writer.height(no))
    if height > expressions.TALLEST_EXPRESSION:
        return None
    if py.is_constant(no, False):
        return test if py.is_constant(yes, True) else writer.joined(ast.And, test, yes)
    if py.is_constant(yes, True):
        return writer.joined(ast.Or, test, no)
    if py.is_constant(yes, False) and py.is_constant(no, True):
        return py.negation(test)
    if height > _TALLEST_CONDITIONAL_ARM or isinstance(yes, ast.IfExp) or isinstance(no, ast.IfExp):
        return None
    return ast.IfExp(test, yes, no)


def _next_turn(writer: Writer, call: ir.Call, loop: Loop, out: list[ast.stmt]) -> None:
    """All the parameters change at once, since each argument may read any of them."""
    changes = [
        (name, node)
        for name, node in zip(
            loop.parameters[call.function], expressions.values(writer, call.arguments, out), strict=True
        )
        if not (isinstance(node, ast.Name) and node.id == name)
    ]
    if writer.owner is not None and call.function is not writer.owner.name:
        changes.insert(0, (loop.selector, ast.Constant(writer.unit.outers[call.function])))
    if len(changes) == 1:
        out.append(py.assign(*changes[0]))
    elif changes:
        targets = ast.Tuple([py.store(name) for name, _ in changes], py.STORE)
        out.append(ast.Assign([targets], ast.Tuple([node for _, node in changes], py.LOAD)))
    if changes:
        given = [py.load(each) for each in (writer.unit.outers[call.function], *loop.parameters[call.function])]
        turn = Mark(events.Observer.turned, "after", events.DirectCall(call.span, call.function), given)
        writer.mark_if_own(out[-1], turn)
    out.append(ast.Continue())
