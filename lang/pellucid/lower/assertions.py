"""What an `assert` becomes."""

from copy import copy

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core.dictionaries import method_call
from pellucid.lower.calling import Calls, kept, looked_at
from pellucid.lower.simplify import builtin


def assertion(calls: Calls, term: t.Assert) -> ir.Erased:
    sides = [calls.term(side) for side in term.sides]
    if not term.eq:
        left, *right = [looked_at(side, term.span) for side in sides]
        if term.differ:
            return ir.Builtin("assert_different", [left, *right], term.span)
        return ir.Assert(left, right[0] if right else None, term.span)
    # Each side is evaluated once, and is needed again if the assertion fails.
    steps: list[ir.ErasedStatement] = []
    sides = [
        side if isinstance(side, ir.Constant) else kept(name, side, steps)
        for name, side in zip(("left", "right"), sides, strict=True)
    ]
    use = method_call(term.eq)
    assert use
    equal = calls.application(term.eq, list(zip(use[0].signature, sides, strict=True)))
    fails = equal if term.differ else builtin("bnot", [equal], term.span)
    fault = ir.Builtin("sides_equal" if term.differ else "sides_differ", [copy(side) for side in sides], term.span)
    return ir.Block(steps, ir.If(fails, fault, ir.UNIT))
