"""The shapes of type that a number or a list literal can stand for."""

from pellucid.core import values as v
from pellucid.core.symbols import Constructor, DataType


def natural_constructors(data: DataType) -> tuple[Constructor, Constructor] | None:
    """`zero` and `succ`, whatever they are called, if the type is shaped like the natural numbers."""
    pair = _base_and_step(data, step_fields=1)
    return pair if pair and not data.parameters and len(pair[0].parameters) + len(pair[1].parameters) == 1 else None


def position_constructors(data: DataType) -> tuple[Constructor, Constructor] | None:
    """`fzero` and `fsucc`, if the type counts like the natural numbers but has indices, as `Fin` does."""
    return _base_and_step(data, step_fields=1) if data.complete and data.indexed else None


def list_constructors(data: DataType) -> tuple[Constructor, Constructor] | None:
    """`nil` and `cons`, if the type is shaped like a list."""
    pair = _base_and_step(data, step_fields=2)
    return pair if pair and v.data_type(pair[1].parameters[pair[1].fields[0]].type) is not data else None


def _base_and_step(data: DataType, step_fields: int) -> tuple[Constructor, Constructor] | None:
    if len(data.constructors) != 2:
        return None
    base, step = sorted(data.constructors, key=lambda constructor: len(constructor.fields))
    if base.fields or len(step.fields) != step_fields:
        return None
    last = step.parameters[-1]
    return (base, step) if v.data_type(last.type) is data and not last.erased else None
