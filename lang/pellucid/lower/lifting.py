"""Lambda lifting: a local function that calls itself becomes a global one, which takes what it captures first.

So its calls to itself are direct, and its tail calls are a loop.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core.builtin.library import FIXED_POINTS
from pellucid.core.variables import Variable


@dataclass(frozen=True)
class Lifted:
    itself: Variable
    link: ir.Global
    captured: list[Variable]
    parameters: list[Variable]
    body: t.Term


def is_fixed_point(term: t.App) -> bool:
    return isinstance(term.function, t.Global) and term.function.symbol.known in FIXED_POINTS


def lift(term: t.App, exists: Callable[[Variable], bool], around: Mapping[Variable, Lifted]) -> Lifted:
    """`exists` says whether a variable has a value out here. `around` are the local functions that this one is in."""
    maker = term.arguments[-1]
    assert isinstance(maker, t.Lam)
    parameters, body = list[Variable](), maker.body
    while isinstance(body, t.Lam) and (body.parameter.continues or not parameters):
        parameters, body = [*parameters, body.parameter], body.body
    mentioned = [part.variable for part in t.subterms(body) if isinstance(part, t.Var | t.Free)]
    mentioned += [variable for each in mentioned if each in around for variable in around[each].captured]
    itself = maker.parameter
    captured = [each for each in dict.fromkeys(mentioned) if exists(each) and not each.erased]
    return Lifted(itself, ir.Global(itself.name, "", itself.name, itself.span), captured, parameters, body)
