"""Which of the prelude's functions each operator stands for, and the way back, for printing."""

from collections.abc import Callable

from pellucid.core import terms as t
from pellucid.core.symbols import PRELUDE, Function

METHODS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "==": "eq"}
ORDERINGS = {"<": "int_lt", "<=": "int_le", ">": "int_gt", ">=": "int_ge"}
UNORDERED = {"<": 1, "<=": 1, ">": -1, ">=": -1}
"""`x < y` is `int_lt(compare_or(x, y, 1), 0)`: where a NaN decides, the order is one that makes the operator false."""

_BINARY = {name: operator for operator, name in (METHODS | ORDERINGS | {"++": "joined"}).items()}
# What the methods of the built-in instances unfold to.
_BINARY |= {
    f"{type}_{name}": operator for operator, name in METHODS.items() for type in ("int", "float", "string", "char")
}
_UNARY = {"bool_not": "not"} | dict.fromkeys(("negated", "negate", "int_neg", "float_neg"), "-")
_ORDERS = ("compare_or", "int_compare", "float_compare_or", "string_compare", "char_compare")


def as_operation(term: t.Term, filled: Callable[[t.Term], t.Term]) -> tuple[str, list[t.Term]] | None:
    """The operator and operands that a call was written with. `filled` looks through solved metavariables."""
    name, operands = _prelude_call(term)
    operator = {1: _UNARY, 2: _BINARY}.get(len(operands), {}).get(name)
    if operator is None:
        return None
    inner, compared = _prelude_call(filled(operands[0]))
    last = filled(operands[-1])
    if operator in ORDERINGS and inner in _ORDERS and isinstance(last, t.Constant) and last.value == 0:
        return operator, compared[:2]
    return ("!=", compared) if operator == "not" and _BINARY.get(inner) == "==" else (operator, operands)


def _prelude_call(term: t.Term) -> tuple[str, list[t.Term]]:
    head, parameters, arguments = t.unapplied(term)
    if not isinstance(head, t.Global) or head.symbol.module != PRELUDE:
        return "", []
    return head.symbol.name, [a for each, a in zip(parameters, arguments, strict=True) if each.plicity == "explicit"]


def has_helper(term: t.Term) -> bool:
    """Whether the term calls a function that a module keeps private, and that no operator stands for."""
    named = [part.symbol for part in t.subterms(term) if isinstance(part, t.Global)]
    hidden = [each for each in named if isinstance(each, Function) and each.private and each.module]
    operators = (*_BINARY, *_UNARY, *_ORDERS)
    return any(not each.builtin and not (each.module == PRELUDE and each.name in operators) for each in hidden)
