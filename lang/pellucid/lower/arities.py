"""Function parameters that need no currying.

A function value takes one argument at a time, which costs a closure for each but the last. `fold` only ever gives its
`f` two arguments at once, so its callers can pass a Python function of two parameters instead.
"""

from collections import Counter

from pellucid import ir
from pellucid.check.owners import at_once
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Function
from pellucid.core.variables import Variable


def uncurried_parameters(function: Function, body: t.Term, reducer: Reducer) -> dict[Variable, int]:
    """Those that the body only calls with all their arguments, or passes on, each with how many that is."""
    arities = {
        each: each.type.written_arity
        for each in function.parameters
        if isinstance(each.type, v.Pi) and each.type.written_arity > 1 and each.mode == "value" and not each.erased
        if type(function) is Function and not at_once(reducer, each.type)
    }
    other_uses: Counter[Variable | None] = Counter()
    for term in t.subterms(body) if arities else ():
        if isinstance(term, t.Var):
            other_uses[term.variable] += 1
        elif isinstance(term, t.App):
            callee = t.bare(term.function)
            # The first argument's call could have an effect, so nothing may happen between that and the next.
            is_calm = all(isinstance(t.bare(each), t.Var | t.Constant) for each in term.arguments[1:])
            if isinstance(callee, t.Var) and is_calm and _is_whole(term, arities.get(callee.variable)):
                other_uses[callee.variable] -= 1
            elif isinstance(callee, t.Global) and isinstance(symbol := callee.symbol, Function):
                taken = arities if symbol is function else symbol.uncurried
                for parameter, argument in zip(symbol.parameters, map(t.bare, term.arguments), strict=False):
                    passed = argument.variable if isinstance(argument, t.Var) else None
                    is_alike = passed in arities and taken.get(parameter) == arities[passed]
                    other_uses[passed] -= is_alike and (symbol is not function or passed is parameter)
    return {each: arity for each, arity in arities.items() if not other_uses[each]}


def _is_whole(call: t.App, arity: int | None) -> bool:
    return len(call.arguments) == arity and all(each.plicity == "explicit" for each in call.parameters)


def arity_of(function: ir.Erased) -> int:
    return function.name.arity if isinstance(function, ir.Read) and isinstance(function.name, ir.Local) else 1


def taking_at_once(function: ir.Erased, arity: int) -> ir.Erased:
    """The same function, with `arity` parameters."""
    if arity_of(function) == arity:
        return function
    parameters, body = list[ir.Local](), function
    while isinstance(body, ir.Lambda) and len(parameters) < arity:
        parameters, body = parameters + body.parameters, body.body
    if len(parameters) == arity:
        return ir.Lambda(parameters, body)
    held, parameters = ir.Local("curried"), [ir.Local(f"x{position}") for position in range(arity)]
    body = ir.Read(held)
    for parameter in parameters:
        body = ir.Apply(body, [ir.Read(parameter)], None)
    return ir.Block([ir.Let(ir.Bind(held), function)], ir.Lambda(parameters, body))
