"""Erasing evidence that a type meets an interface: each witness becomes a function that a table can hold."""

from collections.abc import Callable

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core.symbols import Protocol
from pellucid.lower.listing import ErasedPrinter
from pellucid.lower.ownership.places import plain

Entry = Callable[[t.Witness], ir.Global]
"""Erases a witness into a function of its own, unless it only calls one."""


def evidence(
    term: t.Evidence, erase: Callable[[t.Term], ir.Erased], entry: Entry, closure: Callable[[t.Witness], ir.Erased]
) -> ir.Erased:
    if any(each.closure for each in term.witnesses):
        methods = [closure(each) for each in term.witnesses]
        return ir.Construct(term.owner.constructors[0].variant, [ir.Static(term.descriptor), *methods])
    if isinstance(term.owner, Protocol):
        return ir.Call(_method_table(term, entry), [], term.span)
    descriptor: ir.Erased = ir.Static(term.descriptor)
    indices: list[ir.Erased] = []
    for witness in term.witnesses:
        if witness.given:
            bound, requirement = witness.given
            descriptor = ir.Slot(erase(bound), "descriptor")
            indices.append(ir.Field(ir.Slot(erase(bound), "indices"), None, requirement.slot))
        else:
            indices.append(ir.Code(_as_global(term, witness, entry), witness.title))
    return ir.Witnesses(descriptor, indices)


def _method_table(term: t.Evidence, entry: Entry) -> ir.Global:
    """A constant, so that one table serves every box of a type and protocol."""
    owner, descriptor = term.owner, term.descriptor
    methods = [_as_global(term, witness, entry) for witness in term.witnesses]
    if (key := (descriptor, *methods)) not in owner.generated:
        title = f"{descriptor.name} as {descriptor.interface}"
        owner.generated[key] = name = ir.Global(title, "", title)
        table: ir.Expr = ir.Construct(owner.constructors[0].variant, [ir.Static(descriptor), *map(ir.Read, methods)])
        name.definition = ir.Group([], [ir.Function(name, [], table, True, term.span)])
    return owner.generated[key]


def _as_global(term: t.Evidence, witness: t.Witness, entry: Entry) -> ir.Global:
    """The function itself if the witness only calls one, and otherwise a wrapper, made once for each distinct body."""
    function = entry(witness)
    if function.definition is None:
        return function
    printer = ErasedPrinter()
    printer.statement(function.definition.functions[0].body)
    symbols = [part.symbol for part in t.subterms(witness.call) if isinstance(part, t.Global)]
    return term.owner.generated.setdefault((str(printer.text), *symbols), function)


def only_calls(parameters: list[ir.Local], body: ir.Erased) -> ir.Global | None:
    """The function that the body hands all its parameters to, if it does no more."""
    call = plain(body)
    if not isinstance(call, ir.Call):
        return None
    passed = [plain(each.target if isinstance(each, ir.Borrow) else each) for each in call.arguments]
    return call.function if ir.reads(passed) == parameters else None
