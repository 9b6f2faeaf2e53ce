"""From the definitions of one declaration to its code."""

from collections.abc import Sequence
from dataclasses import dataclass

from pellucid import ir
from pellucid.core.definitions import Definition
from pellucid.core.symbols import Function
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.lower.erasure import erase_function
from pellucid.lower.ownership.ledger import Ledger


@dataclass(frozen=True, eq=False)
class Lowered:
    """A function that is refused has a ledger, but no code. Those that are `dropping` may drop an owner."""

    functions: list[ir.Function]
    dropping: frozenset[Function]
    ledgers: tuple[Ledger, ...]
    refusals: tuple[Diagnostic, ...]


def lower(definitions: Sequence[Definition]) -> Lowered:
    links = {each.symbol.link for each in definitions}
    functions, dropping, ledgers, refusals = [], set[Function](), [], list[Diagnostic]()
    for definition in definitions:
        ledgers.append(ledger := Ledger(definition.symbol.link, definition.symbol.span))
        try:
            code, drops = erase_function(definition, links, ledger)
        except Failure as failure:
            refusals += failure.diagnostics
        else:
            functions.append(code)
            dropping |= {definition.symbol} if drops else set()
    return Lowered(functions, frozenset(dropping), tuple(ledgers), tuple(dict.fromkeys(refusals)))
