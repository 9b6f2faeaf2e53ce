"""Whole declarations and top-level statements as Python.

A function that tail-calls itself is a `while` loop. Functions that tail-call each other share one loop, which each
of them enters at its own branch. Every other function is a plain `def`.
"""

import ast
from typing import NamedTuple

from pellucid import ir
from pellucid.python.emit import expressions, functions, statements
from pellucid.python.emit import python as py
from pellucid.python.emit.destinations import Assign, Return
from pellucid.python.emit.lines import SITE
from pellucid.python.emit.names import HELPERS, Names
from pellucid.python.emit.sites import Pause
from pellucid.python.emit.statements import Loop
from pellucid.python.emit.survey import Outer, globals_bound, mentions, tail_cycles
from pellucid.python.emit.unit import Unit
from pellucid.python.emit.writer import Writer
from pellucid.python.runtime.packages import CodeTable


class TopLevel(NamedTuple):
    """The unit defines the function `entry`, which returns the result and then the values of the variables `bound`."""

    unit: Unit
    entry: str
    bound: list[ir.Global]
    shown: list[ast.stmt]


def defined_by(group: ir.Group) -> list[ir.Global | ir.Variant]:
    return [*group.variants, *(function.name for function in group.functions)]


def translate_group(group: ir.Group, code: CodeTable) -> Unit:
    mentioned = {function.name: mentions([function.body]) for function in group.functions}
    unit = Unit([*defined_by(group), *(outer for outers in mentioned.values() for outer in outers)], code)
    unit.body += [py.data_class(unit.outers[variant], unit.attributes(variant)) for variant in group.variants]
    cycles = tail_cycles(group.functions)
    for function in group.functions:
        cycle = cycles.get(function.name, [function])
        if function is cycle[0]:
            writer = _writer(unit, [outer for member in cycle for outer in mentioned[member.name]])
            writer.owner, writer.loops = function, [function.name in cycles]
            if len(cycle) > 1:
                _shared_loop(writer, cycle)
            elif function.constant:
                _constant(writer, function)
            else:
                _function(writer, function)
    return unit


def translate_top_level(steps: list[ir.Statement], result: ir.Expr | None, code: CodeTable) -> TopLevel:
    bound = globals_bound(steps)
    own = set(bound)
    unit = Unit([outer for outer in mentions([*steps, result]) if outer not in own], code)
    writer = _writer(unit, list(unit.outers))
    body: list[ast.stmt] = []
    for statement in steps:
        statements.perform(writer, statement, body)
    value = ast.Constant(None) if result is None else expressions.value(writer, result, body)
    _, body = functions.fitted([], body, writer.names)
    shown = [*unit.body, *body, *([] if result is None else [ast.Expr(value)])]
    outcome = ast.Tuple([value, *(py.load(writer.variables[name][0]) for name in bound)], py.LOAD)
    entry = unit.names.claim("top_level")
    unit.body.append(py.function(entry, py.parameters([]), [*body, ast.Return(outcome)]))
    vars(unit.body[-1])[SITE] = writer.site(None)
    return TopLevel(unit, entry, bound, shown)


def _writer(unit: Unit, mentioned: list[Outer]) -> Writer:
    return Writer(unit, Names([*HELPERS, *(unit.outers[outer] for outer in mentioned)]))


def _define(writer: Writer, name: str, parameters: list[str], body: list[ast.stmt], pause: Pause) -> None:
    assert writer.owner
    taken, body = functions.fitted(parameters, body, writer.names)
    writer.unit.body.append(function := py.function(name, py.parameters(taken), body))
    # Parameters that come in a tuple have no names yet as the function starts.
    vars(function)[SITE] = writer.site(writer.owner.span)._replace(pause=pause if taken == parameters else None)


def _owners(function: ir.Function, names: list[str]) -> list[str]:
    return [name for name, each in zip(names, function.parameters, strict=True) if each.owned and each.mode == "value"]


def _forever(writer: Writer, body: list[ast.stmt], pause: Pause) -> list[ast.stmt]:
    if isinstance(body[-1], ast.Continue):
        body = body[:-1] or [ast.Pass()]
    return [writer.pausing(ast.While(ast.Constant(True), body, []), pause)]


def _function(writer: Writer, function: ir.Function) -> None:
    parameters = [writer.declare(parameter) for parameter in function.parameters]
    body: list[ast.stmt] = []
    statements.emit(writer, function.body, Loop({function.name: parameters}, "") if writer.loops[0] else Return(), body)
    pause = Pause({"": _owners(function, parameters)})
    body = _forever(writer, body, pause) if writer.loops[0] else body
    _define(writer, writer.unit.outers[function.name], parameters, body, pause)


def _constant(writer: Writer, function: ir.Function) -> None:
    unit = writer.unit
    name = unit.outers[function.name]
    kept = unit.names.claim(f"{name}_value")
    writer.names.claim(kept)
    first_use: list[ast.stmt] = []
    first_use += Assign(py.store(kept)).deliver(expressions.value(writer, function.body, first_use))
    unset = py.compare(py.load(kept), ast.Is(), py.load("UNSET"))
    unit.body.append(py.assign(kept, py.load("UNSET")))
    body = [ast.Global([kept]), py.when(unset, first_use, []), ast.Return(py.load(kept))]
    _define(writer, name, [], body, Pause())


def _shared_loop(writer: Writer, cycle: list[ir.Function]) -> None:
    unit = writer.unit
    shared = unit.names.claim("_or_".join(unit.outers[member.name] for member in cycle[:3]))
    writer.names.claim(shared)

    # Only one member runs at a time, so parameters of the same name can be one variable.
    variables: dict[str, str] = {}
    parameters: dict[ir.Global, list[str]] = {}
    for member in cycle:
        distinct = Names()
        parameters[member.name] = []
        for parameter in member.parameters:
            hint = distinct.claim(parameter.name)
            variables[hint] = variables.get(hint) or writer.names.claim(hint)
            writer.variables[parameter] = variables[hint], 0
            parameters[member.name].append(variables[hint])

    loop = Loop(parameters, writer.names.claim("turn"))
    turns: list[ast.stmt] = []
    owners: dict[str, list[str]] = {}
    for member in cycle:
        name, own = unit.outers[member.name], parameters[member.name]
        passed = [py.load(each) if each in own else ast.Constant(None) for each in variables.values()]
        entering = functions.call(py.load(shared), [ast.Constant(name), *passed])
        writer.owner, writer.scope, owners[name] = member, None, _owners(member, own)
        _define(writer, name, own, [ast.Return(entering)], Pause({"": owners[name]}))
        vars(unit.body[-1])[SITE] = vars(unit.body[-1])[SITE]._replace(starts_entry=True)
        for parameter in member.parameters:
            writer.reveal(parameter)
        body = statements.scoped(writer, member.body, loop)
        for statement in body:
            vars(statement)[SITE] = writer.site(member.span)
        its_turn = py.compare(py.load(loop.selector), ast.Eq(), ast.Constant(name))
        turns += body if member is cycle[-1] else [py.when(its_turn, body, [])]
    # What the members share has to be as careful as any of them.
    writer.owner, pause = max(cycle, key=lambda member: member.handles_owners), Pause(owners, loop.selector)
    _define(writer, shared, [loop.selector, *variables.values()], _forever(writer, turns, pause), pause)
