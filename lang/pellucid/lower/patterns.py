"""What erasure needs to know of a pattern as a whole."""

from dataclasses import replace
from typing import assert_never

from pellucid import ir
from pellucid.core import terms as t


def slots_in_order(pattern: t.Split) -> list[int] | None:
    if pattern.order is None:
        return None
    kept = [at for at, variable in enumerate(pattern.variables) if not (pattern.constructor and variable.erased)]
    return [kept.index(position) for position in dict.fromkeys([*pattern.order, *kept]) if position in kept]


def without_names(pattern: ir.Pattern) -> ir.Pattern:
    match pattern:
        case ir.IsVariant():
            return replace(pattern, fields=[without_names(each) for each in pattern.fields])
        case ir.IsTuple():
            return replace(pattern, items=[without_names(each) for each in pattern.items])
        case ir.Bind():
            return ir.Bind(None)
        case ir.IsConstant():
            return pattern
        case _:
            assert_never(pattern)
