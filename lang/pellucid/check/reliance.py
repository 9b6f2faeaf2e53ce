"""Keeping impure functions away from the types that rely on them.

A type may compute with any variable, and takes two calls of it with equal arguments to be equal. A function that never
ends does no harm there, since nothing runs after it. One that is *impure*, and can answer twice differently, could turn
an `Int` into a `String`. So the elaborator notes the calls that had to be equal, and `flows` sees to it that no impure
function reaches one of them.
"""

from collections.abc import Mapping

from pellucid.check import impure
from pellucid.check.equal_calls import variables_relied_on
from pellucid.check.flows import Flows, Hazard, Types
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conduct import Conduct, Holding, Reliance, Taint
from pellucid.core.functional import holds_code
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Function
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic
from pellucid.source import Span


def infer_conduct(bodies: Mapping[Function, t.Term], equal_calls: list[v.Value], types: Types, span: Span) -> None:
    """Give the functions of one declaration their conduct."""
    flows = Flows(_IMPURITY, types, span, variables_relied_on(equal_calls))
    for function, conduct in flows.of_functions(bodies).items():
        function.conduct = conduct


def infer_holdings(statement: t.Term, equal_calls: list[v.Value], types: Types, span: Span) -> Taint | None:
    """Say what the variables that one statement binds may hold, and give the reason if it is impure itself."""
    flows = Flows(_IMPURITY, types, span, variables_relied_on(equal_calls))
    for variable, holding in flows.of_statement(statement).items():
        variable.top = variable.top._replace(holding=holding)
    return flows.reach.taint


def _holding_of(variable: Variable) -> Holding | None:
    held = variable.top.holding
    return Holding(impure.in_mutable(variable.name), held.relying) if held and variable.mutable else held


def _of_construct(term: t.Term) -> Taint | None:
    return impure.BOXED_CALLABLE if isinstance(term, effects.Inside) and term.part == "function" else None


def _refusal(span: Span, reliance: Reliance, taint: Taint, lost: bool) -> Diagnostic:
    return (impure.ImpureMayArrive if lost else impure.ImpureArrives)(span, reliance, taint)


_IMPURITY = Hazard(
    conduct_of=impure.conduct_of,
    to_start_with=lambda function: Conduct(),
    holding_of=_holding_of,
    of_construct=_of_construct,
    can_hold=lambda type, erased: holds_code(Reducer(), type) != "no",
    refusal=_refusal,
    stored=impure.RelyingStored,
)
