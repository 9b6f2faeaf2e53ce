"""A `case` as Python: its arms tested in order, or, if there are many, looked up in a table."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from pellucid import ir
from pellucid.python.emit import expressions, marks, statements, tuning
from pellucid.python.emit import python as py
from pellucid.python.emit.destinations import Destination, Return
from pellucid.python.emit.marks import Mark
from pellucid.python.emit.patterns import Fitting, fit
from pellucid.python.emit.tables import Table, is_certain, table_for
from pellucid.python.emit.writer import Writer
from pellucid.python.runtime import events
from pellucid.reports.trace import Branched

# An `elif` nests inside the `if` before it, so a long chain is a deep tree.
_LONGEST_ELIF_CHAIN = 20


class _Branch(NamedTuple):
    tests: list[ast.expr]
    body: list[ast.stmt]


def match(writer: Writer, expr: ir.Match, destination: Destination, out: list[ast.stmt]) -> None:
    subject = _subject(writer, expr.subject, out)
    if table := table_for(expr.arms):
        out += _by_table(writer, expr, table, subject, destination)
    else:
        _in_order(writer, expr, range(len(expr.arms)), expr.complete, subject, destination, out)


def take_apart(writer: Writer, pattern: ir.Pattern, value: ir.Expr, out: list[ast.stmt]) -> None:
    """The pattern cannot fail."""
    fitting = fit(writer.unit, pattern, _subject(writer, value, out), writer.names.claim)
    out += fitting.shortcuts + _bindings(writer, fitting)


def _subject(writer: Writer, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr:
    node = expressions.value(writer, expr, out)
    if isinstance(node, ast.Tuple):
        return ast.Tuple([writer.atom(item, out) for item in node.elts], py.LOAD)
    return writer.atom(node, out, "subject")


def _bindings(writer: Writer, fitting: Fitting) -> list[ast.stmt]:
    writer.unpacked.update(variable for variable, _ in fitting.bindings)
    return [py.assign(writer.declare(variable), path) for variable, path in fitting.bindings]


def _by_table(
    writer: Writer, expr: ir.Match, table: Table, subject: ast.expr, destination: Destination
) -> list[ast.stmt]:
    """A dictionary gives the number of the subject's group of arms, and that is found by halving."""
    name = writer.unit.names.reserve("branches")
    numbers: list[ast.expr] = [ast.Constant(number) for number in range(len(table.groups))]
    writer.unit.body.append(py.assign(name, ast.Dict([ast.Constant(key) for key in table.groups], numbers)))
    is_data = isinstance(expr.arms[0].pattern, ir.IsVariant)
    key = py.attribute(py.attribute(subject, "__variant__"), "name") if is_data else subject
    groups = [(arms, expr.complete or is_certain(expr.arms[arms[-1]])) for arms in table.groups.values()]
    found: ast.expr = ast.Subscript(py.load(name), key, py.LOAD)
    if table.others or not expr.complete:
        found = ast.Call(py.attribute(py.load(name), "get"), [key, ast.Constant(len(groups))], [])
        groups.append((table.others, expr.complete))
    out: list[ast.stmt] = []
    number = writer.atom(found, out, "branch")

    def among(first: int, stop: int) -> list[ast.stmt]:
        if stop == first + 1:
            mark, body = writer.names.mark(), list[ast.stmt]()
            _in_order(writer, expr, *groups[first], subject, destination, body)
            statements.leave(writer, mark, destination)
            return body
        middle = (first + stop) // 2
        test = py.compare(number, ast.Lt(), ast.Constant(middle))
        return statements.choice(writer, test, among(first, middle), among(middle, stop), destination)

    return out + among(0, len(groups))


def _in_order(
    writer: Writer,
    expr: ir.Match,
    positions: Sequence[int],
    complete: bool,
    subject: ast.expr,
    destination: Destination,
    out: list[ast.stmt],
) -> None:
    """Arms form an `elif` chain if they can. Otherwise each is tried until one returns or sets a flag."""
    chained = len(positions) <= _LONGEST_ELIF_CHAIN and all(expr.arms[at].guard is None for at in positions)
    flag = "" if chained or isinstance(destination, Return) else writer.names.claim("unmatched")
    branches = []
    for at in positions:
        arm = expr.arms[at]
        certain = complete and at == positions[-1] and arm.guard is None
        mark = writer.names.mark()
        taking = events.Branch(arm.span or expr.span, Branched(marks.outline(arm.pattern), at + 1, len(expr.arms)))
        with writer.block():
            branches.append(_arm(writer, arm, subject, certain, flag, destination, taking))
        final = not branches[-1].tests and arm.guard is None
        # A lone arm is straight-line code, and its value may yet be used as an operand that mentions its names.
        if len(branches) > 1 or not final:
            statements.leave(writer, mark, destination)
        if final:
            break
    else:
        branches.append(_Branch([], destination.deliver(writer.at(expr.span, py.call("no_branch", subject)))))

    if chained:
        rest = branches.pop().body
        for tests, body in reversed(branches):
            rest = statements.choice(writer, py.conjunction(tests), body, rest, destination)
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
    bindings = _bindings(writer, fitting)
    body = (fitting.shortcuts if certain else []) + bindings
    guard = None if arm.guard is None else expressions.value(writer, arm.guard, body)
    taken = [py.assign(flag, ast.Constant(False))] if flag and not certain else []
    taking = taking._replace(scope=writer.scope)
    statements.emit(writer, arm.body, destination, taken)
    if taking.taken.branches > 1 and (start := taken if guard else taken or body):
        # A statement that only delivers a value may yet be folded into an expression.
        first = destination.delivered(start[:1]) or start[0]
        writer.mark_if_own(first, Mark(events.Observer.takes, "before", taking))
    # What is inside a box can change, and an owner has to be in a variable.
    if guard is None and not writer.site(None).handles_owners:
        tuning.read_in_place(bindings, taken)
    body += taken if guard is None else [py.when(guard, taken, [])]
    return _Branch([] if certain else fitting.tests, body)
