"""Erasing evidence that a type meets a constraint: each witness becomes a function that a table can hold."""

from collections.abc import Callable

from pellucid import ir
from pellucid.analysis.listing import ErasedPrinter
from pellucid.core import terms as t
from pellucid.core.symbols import Interface, Symbol
from pellucid.source import Span


def as_global(owner: Interface, witness: t.Witness, function: ir.Lambda, span: Span) -> ir.Global:
    """The function itself if the witness only calls one, and otherwise a wrapper, made once for each distinct body."""
    body = function.body
    if isinstance(body, ir.Call) and ir.reads(body.arguments) == function.parameters:
        return body.function
    printer = ErasedPrinter()
    printer.statement(function)
    key = (str(printer.text), *symbols_in(witness.call))
    if key not in owner.generated:
        name = ir.Global(witness.title.partition("(")[0], "", witness.title)
        name.definition = ir.Group([], [ir.Function(name, function.parameters, body, False, span)])
        owner.generated[key] = name
    return owner.generated[key]


def symbols_in(term: t.Term) -> list[Symbol]:
    return [part.symbol for part in t.subterms(term) if isinstance(part, t.Global)]


def constraint_evidence(
    evidence: t.Evidence, erase: Callable[[t.Term], ir.Expr], entry: Callable[[t.Witness], ir.Lambda]
) -> ir.Witnesses:
    descriptor: ir.Expr = ir.Static(evidence.descriptor)
    indices: list[ir.Expr] = []
    for witness in evidence.witnesses:
        if witness.given:
            bound, requirement = witness.given
            descriptor = ir.Slot(erase(bound), "descriptor")
            indices.append(ir.Field(ir.Slot(erase(bound), "indices"), None, requirement.slot))
        else:
            indices.append(ir.Code(as_global(evidence.owner, witness, entry(witness), evidence.span), witness.title))
    return ir.Witnesses(descriptor, indices)
