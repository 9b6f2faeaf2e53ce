"""Control flow as Python statements: blocks, branches, and the tail calls that become loops.

Branches are written as statements first. Two that do nothing but deliver a value then fold into one expression.
"""

import ast
from dataclasses import dataclass
from typing import NamedTuple

from pellucid import ir
from pellucid.python.emit import effects, expressions, marks
from pellucid.python.emit import python as py
from pellucid.python.emit.destinations import Assign, Destination, Discard, Return
from pellucid.python.emit.marks import Mark
from pellucid.python.emit.patterns import Fitting, fit
from pellucid.python.emit.writer import Writer
from pellucid.python.runtime import events
from pellucid.reports.trace import Branched

# An `elif` nests inside the `if` before it, so a long chain is a deep tree.
_LONGEST_ELIF_CHAIN = 20
_TALLEST_CONDITIONAL_ARM = 2


@dataclass
class Loop(Return):
    """A return from inside `while True`, where a call of one of `parameters`' functions starts the next turn.

    When several functions share the loop, the variable `selector` says whose turn it is.
    """

    parameters: dict[ir.Global, list[str]]
    selector: str


class _Branch(NamedTuple):
    tests: list[ast.expr]
    body: list[ast.stmt]


def emit(writer: Writer, expr: ir.Expr, destination: Destination, out: list[ast.stmt]) -> None:
    match expr:
        case ir.Block():
            for statement in expr.statements:
                perform(writer, statement, out)
            emit(writer, expr.result, destination, out)
        case ir.If():
            test = expressions.value(writer, expr.condition, out)
            then = scoped(writer, expr.then, destination)
            out += _choice(writer, test, then, scoped(writer, expr.otherwise, destination), destination)
        case ir.Match():
            _match(writer, expr, destination, out)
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
            effects.move_into(writer, move, writer.declare(variable), out)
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
            fitting = fit(writer.unit, pattern, _subject(writer, value, out), writer.names.claim)
            out += fitting.shortcuts + _bindings(writer, fitting)
        case _:
            emit(writer, statement, Discard(), out)


def scoped(writer: Writer, expr: ir.Expr, destination: Destination) -> list[ast.stmt]:
    mark = writer.names.mark()
    body: list[ast.stmt] = []
    with writer.block():
        emit(writer, expr, destination, body)
    _leave(writer, mark, destination)
    return body


def _leave(writer: Writer, mark: int, destination: Destination) -> None:
    """A branch's names are free again, unless later code could overwrite one that a closure still reads."""
    writer.names.release(mark, keeping=set() if isinstance(destination, Return) else writer.captured)


def _choice(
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


def _subject(writer: Writer, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr:
    node = expressions.value(writer, expr, out)
    if isinstance(node, ast.Tuple):
        return ast.Tuple([writer.atom(item, out) for item in node.elts], py.LOAD)
    return writer.atom(node, out, "subject")


def _bindings(writer: Writer, fitting: Fitting) -> list[ast.stmt]:
    writer.unpacked.update(variable for variable, _ in fitting.bindings)
    return [py.assign(writer.declare(variable), path) for variable, path in fitting.bindings]


def _match(writer: Writer, expr: ir.Match, destination: Destination, out: list[ast.stmt]) -> None:
    """Arms form an `elif` chain if they can. Otherwise each is tried until one returns or sets a flag."""
    subject = _subject(writer, expr.subject, out)
    chained = len(expr.arms) <= _LONGEST_ELIF_CHAIN and all(arm.guard is None for arm in expr.arms)
    flag = "" if chained or isinstance(destination, Return) else writer.names.claim("unmatched")
    branches = []
    for position, arm in enumerate(expr.arms, 1):
        certain = expr.complete and arm is expr.arms[-1] and arm.guard is None
        mark = writer.names.mark()
        taking = events.Branch(arm.span or expr.span, Branched(marks.outline(arm.pattern), position, len(expr.arms)))
        with writer.block():
            branches.append(_arm(writer, arm, subject, certain, flag, destination, taking))
        final = not branches[-1].tests and arm.guard is None
        # A lone arm is straight-line code, and its value may yet be used as an operand that mentions its names.
        if len(branches) > 1 or not final:
            _leave(writer, mark, destination)
        if final:
            break
    else:
        branches.append(_Branch([], destination.deliver(writer.at(expr.span, py.call("no_branch", subject)))))

    if chained:
        rest = branches.pop().body
        for tests, body in reversed(branches):
            rest = _choice(writer, py.conjunction(tests), body, rest, destination)
        out += rest
        return
    if flag:
        out.append(py.assign(flag, ast.Constant(True)))
    for position, (tests, body) in enumerate(branches):
        tests = [py.load(flag), *tests] if flag and position else tests
        out += [py.when(py.conjunction(tests), body, [])] if tests else body


def _arm(
    writer: Writer,
    arm: ir.Arm,
    subject: ast.expr,
    certain: bool,
    flag: str,
    destination: Destination,
    taking: events.Branch,
) -> _Branch:
    fitting = fit(writer.unit, arm.pattern, subject, writer.names.claim)
    body = (fitting.shortcuts if certain else []) + _bindings(writer, fitting)
    guard = None if arm.guard is None else expressions.value(writer, arm.guard, body)
    taken = [py.assign(flag, ast.Constant(False))] if flag and not certain else []
    taking = taking._replace(scope=writer.scope)
    emit(writer, arm.body, destination, taken)
    if taking.taken.branches > 1 and (start := taken if guard else taken or body):
        # A statement that only delivers a value may yet be folded into an expression.
        first = destination.delivered(start[:1]) or start[0]
        writer.mark_if_own(first, Mark(events.Observer.takes, "before", taking))
    body += taken if guard is None else [py.when(guard, taken, [])]
    return _Branch([] if certain else fitting.tests, body)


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
