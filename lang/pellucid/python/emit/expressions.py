"""Expressions as Python expressions.

`value` returns an expression, and adds to `out` any statements that must run before it. An expression that grows too
tall for Python's compiler is cut into assignments. Recursion here is by direct calls only, since a long chain of
operators is a deep tree.
"""

import ast

from pellucid import ir
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.python.emit import effects, functions, marks, statements
from pellucid.python.emit import python as py
from pellucid.python.emit.destinations import Assign, Return
from pellucid.python.emit.lines import SITE
from pellucid.python.emit.marks import Mark
from pellucid.python.emit.patterns import part
from pellucid.python.emit.writer import Writer
from pellucid.python.runtime import events
from pellucid.python.runtime.events import Observer
from pellucid.reports.trace import Through
from pellucid.syntax.characters import Char

TALLEST_EXPRESSION = 40
_LONGEST_NESTED_LITERAL = 4
_LARGEST_NUMERAL = 5_000_000
_RESERVED = ast.Pass()


class NumeralTooLarge(Diagnostic):
    code = "limit"
    says = f"this number is too large to build one constructor at a time: the most is {_LARGEST_NUMERAL:,}"
    advises = "use `Int` for large numbers"


def value(writer: Writer, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr:
    node = translate(writer, expr, out)
    return writer.atom(node, out) if writer.height(node) > TALLEST_EXPRESSION else node


def values(writer: Writer, exprs: list[ir.Expr], out: list[ast.stmt]) -> list[ast.expr]:
    """Left to right: an operand is saved if a later one needs statements, in a place reserved for that."""
    nodes, places = [], []
    for expr in exprs:
        nodes.append(value(writer, expr, out))
        if not py.is_atom(nodes[-1]):
            places.append((len(nodes) - 1, len(out)))
            out.append(_RESERVED)
    for position, place in reversed(places):
        if place == len(out) - 1:
            out.pop()
        else:
            saving: list[ast.stmt] = []
            nodes[position] = writer.atom(nodes[position], saving)
            out[place] = saving[0]
    return nodes


def translate(writer: Writer, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr:
    match expr:
        case ir.Read():
            return _read(writer, expr.name)
        case ir.Constant(Char() as character):
            return py.call("Char", ast.Constant(str(character)))
        case ir.Constant():
            return ast.Constant(expr.value)
        case ir.Builtin() if expr.name in py.OPERATORS:
            operands = [_unwrapped(each) for each in expr.arguments]
            return writer.at(expr.span, py.operation(expr.name, values(writer, operands, out)))
        case ir.Builtin():
            return writer.at(expr.span, _builtin(writer, expr, out))
        case ir.Call():
            return _call(writer, expr, out)
        case ir.Apply(curried=True):
            function, *arguments = atoms_to(writer, len(expr.arguments), [expr.function, *expr.arguments], out, "value")
            function = _applied(writer, expr, function, arguments[:1])
            for argument in arguments[1:]:
                function = writer.at(expr.span, ast.Call(function, [argument], []))
            return function
        case ir.Apply():
            function, *arguments = values(writer, [expr.function, *expr.arguments], out)
            return _applied(writer, expr, function, arguments)
        case ir.Construct():
            return _construct(writer, expr, out)
        case ir.Numeral():
            return _numeral(writer, expr)
        case ir.Tuple():
            return ast.Tuple(values(writer, expr.items, out), py.LOAD) if expr.items else ast.Constant(None)
        case ir.Field():
            return part(writer.unit, value(writer, expr.target, out), expr.variant, expr.position)
        case ir.Lambda():
            return closure(writer, expr, out)
        case ir.ErasedType():
            return py.load("ERASED_TYPE")
        case ir.Hole():
            return writer.at(expr.span, py.call("hole_reached", ast.Constant(expr.name)))
        case ir.Assert():
            if expr.right is None:
                return writer.at(expr.span, py.call("assert_true", value(writer, expr.left, out)))
            return writer.at(expr.span, py.call("assert_equal", *values(writer, [expr.left, expr.right], out)))
        case ir.Block():
            for statement in expr.statements:
                statements.perform(writer, statement, out)
            return value(writer, expr.result, out)
    return _interface(writer, expr, out) or effects.effect(writer, expr, out) or _branching(writer, expr, out)


def _call(writer: Writer, expr: ir.Call, out: list[ast.stmt]) -> ast.expr:
    callee, fact = py.load(writer.unit.outers[expr.function]), events.DirectCall(expr.span, expr.function)
    call = writer.at(expr.span, functions.call(callee, values(writer, expr.arguments, out)))
    writer.mark_if_own(call, Mark(Observer.calls, "at the call", fact))
    if writer.owner:
        writer.mark_if_own(call, Mark(Observer.returned, "after", fact, [callee]))
    return call


def _unwrapped(operand: ir.Expr) -> ir.Expr:
    """A `Char` that is only compared need not be built."""
    if isinstance(operand, ir.Constant) and isinstance(operand.value, Char):
        return ir.Constant(str(operand.value))
    return operand


def _builtin(writer: Writer, expr: ir.Builtin, out: list[ast.stmt]) -> ast.expr:
    call = functions.call(py.load(writer.unit.outers[expr.name]), values(writer, expr.arguments, out))
    match expr.name:
        case "drop":
            drop = events.Drop(expr.span, ir.reads(expr.arguments))
            writer.mark_if_own(call, Mark(Observer.releases, "at the call", drop))
            vars(call)[SITE] = writer.site(expr.span)
        case "may_allocate" if writer.owner:
            # The function that asks has been given what the box is to hold.
            parts = [_read(writer, each) for each in writer.owner.parameters]
            writer.marked(call, Mark(Observer.asked, "after", operands=parts))
        case "allocate" | "allocate_callable":
            writer.marked(call, Mark(Observer.allocated, "after"))
        case "unbox":
            writer.marked(call, Mark(Observer.unboxes, "at the call"))
    return call


def _applied(writer: Writer, expr: ir.Apply, function: ast.expr, arguments: list[ast.expr]) -> ast.expr:
    call, entry = functions.call(function, arguments), expr.entry
    if entry is None:
        return writer.at(expr.span, call)
    held = writer.saved.get(ir.reads([expr.function])[0], expr.function)
    held = held.place if isinstance(held, ir.Lent) else held
    variable = marks.variable_under(held)
    is_captured = entry.holder == "dictionary" and variable in writer.unpacked
    source = translate(writer, held.target, []) if variable and isinstance(held, ir.Field | ir.Slot) else None
    through: Through = "captured dictionary" if is_captured else entry.holder
    return writer.dispatching(call, events.IndirectCall(expr.span, entry.method, through, entry.slot), source)


def _interface(writer: Writer, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr | None:
    outers = writer.unit.outers
    match expr:
        case ir.Static():
            return py.load(outers[expr.value])
        case ir.Slot():
            return py.attribute(value(writer, expr.target, out), expr.name)
        case ir.Code():
            return ast.Constant(writer.unit.code.index_of(expr))
        case ir.Witnesses():
            return py.call(outers["Witnesses"], *_witnesses(writer, expr, out))
        case ir.Pack():
            descriptor, indices = _witnesses(writer, expr.witnesses, out)
            parts = py.load(outers[expr.interface]), descriptor, value(writer, expr.payload, out), indices
            package = writer.at(expr.span, py.call(outers["Package"], *parts))
            return writer.marked(package, Mark(Observer.packed, "after", False))
        case ir.Dispatch():
            return _dispatch(writer, expr, out)
    return None


def _witnesses(writer: Writer, expr: ir.Expr, out: list[ast.stmt]) -> tuple[ast.expr, ast.expr]:
    if isinstance(expr, ir.Witnesses):
        return value(writer, expr.descriptor, out), ast.Tuple(values(writer, expr.indices, out), py.LOAD)
    passed = writer.atom(value(writer, expr, out), out, "witnesses")
    return py.attribute(passed, "descriptor"), py.attribute(passed, "indices")


def atoms_to(writer: Writer, position: int, exprs: list[ir.Expr], out: list[ast.stmt], hint: str) -> list[ast.expr]:
    """Operands, of which the one at `position` is going to be read twice."""
    nodes = values(writer, exprs, out)
    if not py.is_atom(nodes[position]) or position == len(nodes) - 1:
        for at in range(position + 1):
            nodes[at] = writer.atom(nodes[at], out, hint if at == position else "value")
    return nodes


def _dispatch(writer: Writer, expr: ir.Dispatch, out: list[ast.stmt]) -> ast.expr:
    outers, arguments = writer.unit.outers, atoms_to(writer, expr.source, expr.arguments, out, "package")
    source = arguments[expr.source]
    arguments[expr.source : expr.source + 1] = [] if expr.through == "bound" else [py.attribute(source, "payload")]
    index = part(writer.unit, py.attribute(source, "indices"), None, expr.slot)
    through: Through = "bound" if expr.through == "bound" else "package"
    call = writer.dispatching(
        functions.call(ast.Subscript(py.load(outers["CODE"]), index, py.LOAD), arguments),
        events.IndirectCall(expr.span, expr.name, through, expr.slot),
        source,
    )
    if expr.through != "package again":
        return call
    package = writer.at(expr.span, py.call(outers["repacked"], source, call))
    return writer.marked(package, Mark(Observer.packed, "after", True))


def _branching(writer: Writer, expr: ir.Expr, out: list[ast.stmt]) -> ast.expr:
    """The variable is named last, because the branches may fold into one expression and need none."""
    destination, start = Assign(py.store("")), len(out)
    statements.emit(writer, expr, destination, out)
    if len(out) > start and (node := destination.delivered(out[-1:])) is not None:
        out.pop()
        return node
    destination.target.id = writer.names.fresh("result")
    return py.load(destination.target.id)


def _read(writer: Writer, variable: ir.Local | ir.Global) -> ast.expr:
    if isinstance(variable, ir.Global) and variable not in writer.variables:
        return py.load(writer.unit.outers[variable])
    name, depth = writer.variables[variable]
    if depth < writer.lambda_depth:
        writer.captured.add(name)
        if writer.loops[depth]:
            writer.snapshots[depth][name] = py.load(name)
    return py.changing(name) if variable.mutable and isinstance(variable, ir.Local) else py.load(name)


def closure(writer: Writer, expr: ir.Lambda, out: list[ast.stmt], name: str = "") -> ast.expr:
    """A `lambda` if possible, and otherwise a `def`.

    The next turn of a loop overwrites its variables, so there a closure takes their values as defaults.
    """
    mark = writer.names.mark()
    writer.lambda_depth += 1
    writer.loops.append(False)
    writer.snapshots.append({})
    body: list[ast.stmt] = []
    with writer.block():
        positional = [writer.declare(parameter) for parameter in expr.parameters]
        statements.emit(writer, expr.body, Return(), body)
    positional, body = functions.fitted(positional, body, writer.names)
    writer.lambda_depth -= 1
    writer.names.release(mark, keeping=set())
    writer.loops.pop()
    signature = py.parameters(positional, writer.snapshots.pop())
    if not name and (result := Return().delivered(body)) is not None:
        return ast.Lambda(signature, result)
    name = name or writer.names.claim("fn")
    out.append(py.function(name, signature, body))
    return py.load(name)


def _construct(writer: Writer, expr: ir.Construct, out: list[ast.stmt]) -> ast.expr:
    constructor = writer.unit.outers[expr.variant]
    if not expr.arguments:
        return py.load(constructor)
    items: list[ir.Expr] = []
    end: ir.Expr = expr
    while isinstance(end, ir.Construct) and end.variant is expr.variant and len(end.arguments) == 2:
        item, end = end.arguments
        items.append(item)
    if len(items) <= _LONGEST_NESTED_LITERAL:
        return py.call(constructor, *values(writer, expr.arguments, out))
    *nodes, last = values(writer, [*items, end], out)
    return py.call("linked", py.load(constructor), ast.List(nodes, py.LOAD), last)


def _numeral(writer: Writer, expr: ir.Numeral) -> ast.expr:
    if expr.count > _LARGEST_NUMERAL:
        raise Failure(NumeralTooLarge(expr.span))
    succ = writer.unit.outers[expr.succ]
    node: ast.expr = py.load(writer.unit.outers[expr.zero])
    if expr.count > _LONGEST_NESTED_LITERAL:
        return writer.at(expr.span, py.call("numeral", py.load(succ), ast.Constant(expr.count), node))
    for _ in range(expr.count):
        node = py.call(succ, node)
    return node
