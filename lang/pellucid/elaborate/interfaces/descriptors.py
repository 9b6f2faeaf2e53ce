"""What a package or a box remembers of the type that it hides."""

from pellucid import ir
from pellucid.core import values as v
from pellucid.core.evaluation import field_type
from pellucid.core.symbols import DataType
from pellucid.core.variables import Variable
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show

_DEEPEST_INLINE = 16


def descriptor_of(scope: Scope, type: v.Value, interface: str = "") -> ir.Descriptor:
    return ir.Descriptor(show(scope, type, unfold=True), words_of(scope, type), interface)


def words_of(scope: Scope, type: v.Value, depth: int = 0) -> int:
    """A record's fields are inline, and anything else is one word."""
    scope.reducer.spend()
    type = scope.whnf(type)
    if not isinstance(type, v.Con) or not isinstance(data := type.symbol, DataType) or depth > _DEEPEST_INLINE:
        return 1
    if data.kind != "record" or not (record := data.record):
        return 1
    whole = v.Rigid(Variable("", type))
    kept = [position for position, each in enumerate(record.parameters) if not each.erased]
    return sum([words_of(scope, field_type(record, type, whole, position), depth + 1) for position in kept])
