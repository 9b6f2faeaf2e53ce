"""Saying why two types are not the same."""

import re
from itertools import permutations

from pellucid.check.purity import Expression
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import BOXED, CHAR, FLOAT, INT, STRING, known_as
from pellucid.core.conversion.solving import (
    ComputeDifferently,
    Different,
    Escapes,
    FitsOnlyHere,
    Infinite,
    Mismatch,
    has_call,
)
from pellucid.core.readback import ReadBack, contents
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic
from pellucid.elaborate.errors.types import AmbiguousType, HiddenTypeEscapes, TypeMismatch
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import equations, show, shows_helper
from pellucid.source import Span

_AFTER_RETURN = re.compile(r"\breturn *\(?$")
_AFTER_OPERATOR = re.compile(r"(?:[-+*/<]|(?<!-)>|[=!<>]=)\s*\Z")


def mismatch(scope: Scope, span: Span, found: v.Value, expected: v.Value, reason: Mismatch | None) -> Diagnostic:
    """With no `reason`, the equation was still waiting on a metavariable when the job ended."""
    wanted, got = show(scope, expected), show(scope, found)
    if reason is None:
        what = f"the unknown parts of `{got}`, which has to be `{wanted}`"
        return AmbiguousType(span, what, "state the type, or give the implicit argument by name, in braces")
    normal = [(text, show(scope, value, unfold=True)) for text, value in ((wanted, expected), (got, found))]
    reduced = tuple(dict.fromkeys(pair for pair in normal if pair[0] != pair[1]))
    why = _reason(scope, reason, {text for pair in normal for text in pair})
    error = HiddenTypeEscapes if isinstance(reason, Escapes) else TypeMismatch
    # A pattern's own index, solved as one of the program's variables, only renames it.
    facts = [
        each
        for each in scope.facts
        if not (each.outcome == "solved" and is_hidden(each.left) and isinstance(each.right, v.Rigid))
        and (not isinstance(each.left, v.Lazy) or _computes(scope, found) or _computes(scope, expected))
    ]
    return error(span, wanted, got, reduced, why, equations(scope, facts), _fix(scope, found, expected, span))


def _computes(scope: Scope, type: v.Value) -> bool:
    """Whether what a branch knows about calls could bear on a type."""
    return has_call(ReadBack(scope.reducer, refine=True).term(type))


def _reason(scope: Scope, reason: Mismatch, shown: set[str]) -> str:
    if isinstance(reason, Infinite):
        return "the type would have to contain itself"
    if isinstance(reason, Escapes):
        name = reason.variable.name
        if reason.variable.provenance.skolem_of:
            return f"{_stand_in(reason.variable)}, and that cannot leave its block"
        return f"`{name}` is known only inside this branch or block, so it cannot escape in the type of the result"
    if isinstance(reason, FitsOnlyHere):
        name = show(scope, reason.subject, refine=False)
        return f"this type may make sense only for what `{name}` is here, so it is not inferred: state the type"
    assert isinstance(reason, Different)
    found, expected = show(scope, reason.found), show(scope, reason.expected)
    variables = [each for side in (reason.found, reason.expected) for each in contents(scope.reducer, side).free]
    if skolems := [variable for variable in variables if variable.provenance.skolem_of and not variable.definition]:
        return f"{_stand_in(skolems[0])}, which equals no other"
    if shows_helper(scope, v.Tuple((reason.found, reason.expected))):
        return ""
    if found == expected:
        return f"two different things are both called `{found}` here"
    if isinstance(reason, ComputeDifferently):
        return f"`{found}` and `{expected}` compute to different values"
    hidden = [
        side.variable for side in (reason.found, reason.expected) if isinstance(side, v.Rigid) and is_hidden(side)
    ]
    if origins := [
        f"`{each.name}` is hidden in `{each.provenance.part_of.span.text}`"
        for each in hidden
        if isinstance(each.provenance.part_of, Expression)
    ]:
        return f"{' and '.join(origins)}; a hidden type or index equals nothing but itself"
    for side in (reason.found, reason.expected):
        if isinstance(side, v.Call) and len(side.arguments) == len(side.function.parameters):
            scope.whnf(side)
            waits = scope.reducer.waiting_for
            until = f" until more is known about `{show(scope, waits)}`" if isinstance(waits, v.Rigid) else ""
            return f"`{found}` is not `{expected}`: `{show(scope, side)}` does not reduce{until}"
    return "" if {found, expected} <= shown else f"`{found}` is not `{expected}`"


def is_hidden(value: v.Value) -> bool:
    """Whether it is an implicit argument of a matched constructor, which the program has not named."""
    return isinstance(value, v.Rigid) and value.variable.provenance.part_of is not None and value.variable.span is None


def _stand_in(variable: Variable) -> str:
    return f"a type cannot compute `{variable.name[1:-1]}`, so it sees only an unknown value `{variable.name}`"


def _fix(scope: Scope, found: v.Value, expected: v.Value, span: Span) -> str:
    found, expected = scope.whnf(found), scope.whnf(expected)
    pair = (v.data_type(found), v.data_type(expected))
    is_returned = _AFTER_RETURN.search(span.source.text, max(span.start - 20, 0), span.start)
    if is_returned and isinstance(expected, v.Con) and expected.arguments and scope.job.visible("pure"):
        return "`return` leaves the function; the action that only gives a value is `pure(x)`"
    if span.text.startswith(("let ", "mut ")):
        return "a block's value is that of its last statement, and a `let` has none"
    if isinstance(found, v.Pi) and not isinstance(expected, v.Pi):
        return "this is still a function; is an argument missing?"
    if isinstance(expected, v.Pi) and _AFTER_OPERATOR.search(span.source.text, max(span.start - 20, 0), span.start):
        return "the other operand is still a function; is an argument missing there?"
    if any(
        _is_tuple_of_types(scope, one) and isinstance(other, v.Sort) for one, other in permutations((found, expected))
    ):
        return "brackets make a tuple's type only where a type is expected; say so, as in `((Int, Bool) : Type)`"
    if pair in ((INT.symbol, FLOAT.symbol), (FLOAT.symbol, INT.symbol)):
        return "`Int` and `Float` never mix: write `2.0` for `2`, or convert with `to_float` or `round`"
    if pair[0] is INT.symbol and isinstance(expected, v.Rigid) and span.text.isdigit():
        return f"a number is an `Int`, and `{show(scope, expected)}` could be any type; take the value as a parameter"
    if pair[1] is BOXED and (pair[0] is BOXED or known_as(found) is Known.BOX):
        return f"only `{show(scope, expected)}.new(value)` hides a type; no annotation or insertion does"
    if pair == (CHAR.symbol, STRING.symbol):
        return "single quotes make a `Char`; a `String` has double ones, and `show(c)` makes one of a `Char`"
    if pair == (STRING.symbol, CHAR.symbol):
        return "a `Char` is written between single quotes, as in `'a'`"
    if pair in ((INT.symbol, STRING.symbol), (FLOAT.symbol, STRING.symbol)):
        return "`show(x)` gives a number as text"
    return ""


def _is_tuple_of_types(scope: Scope, type: v.Value) -> bool:
    return isinstance(type, v.Tuple) and all(isinstance(scope.whnf(item), v.Sort) for item in type.items)
