"""The types that are not written in Pellucid."""

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.symbols import PRELUDE, Alias, Constructor, DataType, Symbol
from pellucid.core.variables import Variable
from pellucid.syntax.characters import Char


def _primitive(name: str, documentation: str) -> DataType:
    return DataType(name, PRELUDE, None, v.TYPE, [], v.TYPE, "primitive", complete=True, documentation=documentation)


def _alias(name: str, term: t.Term, documentation: str) -> Alias:
    return Alias(name, PRELUDE, None, v.TYPE, [], v.TYPE, term, documentation=documentation)


INT = v.Con(_primitive("Int", "Whole numbers of any size."))
FLOAT = v.Con(_primitive("Float", "Floating-point numbers of 64 bits."))
STRING = v.Con(_primitive("String", "Text."))
CHAR = v.Con(_primitive("Char", "One Unicode code point, written `'a'`."))

BOOL_TYPE = DataType("Bool", PRELUDE, None, v.TYPE, [], v.TYPE, "type", complete=True, documentation="Yes or no.")
BOOL = v.Con(BOOL_TYPE)
FALSE, TRUE = BOOL_TYPE.constructors = [
    Constructor(name, PRELUDE, None, BOOL, [], BOOL, BOOL_TYPE, {}, ir.Variant(name, PRELUDE, (), "constructor"))
    for name in ("false", "true")
]

OWNED = _alias("Owned", t.Sort(owned=True), "The type of all types, also those whose values cannot be copied.")

# `Box(P)` is not `Box(t)` with a protocol for `t`: generic code over `t` could then take the payload out.
BOXED = DataType("Box", PRELUDE, None, v.ANYTHING, [Variable("protocol", v.TYPE)], v.TYPE, "primitive", complete=True)
BOXED.owned = BOXED.holds_code = True

SYMBOLS: list[Symbol] = [
    INT.symbol,
    FLOAT.symbol,
    STRING.symbol,
    CHAR.symbol,
    BOOL_TYPE,
    FALSE,
    TRUE,
    _alias("Unit", t.TupleType([]), "The type whose only value is `()`."),
    OWNED,
    _alias("Type", t.Sort(), "The type of types whose values may be copied."),
]


def known_as(type: v.Value) -> Known | None:
    """Which of the prelude's types a reduced type is."""
    data = v.data_type(type)
    return data.known if data else None


def type_of_constant(value: int | float | str) -> v.Con:
    return {int: INT, float: FLOAT, str: STRING, Char: CHAR}[type(value)]
