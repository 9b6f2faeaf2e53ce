"""Which of Pellucid's expressions a type may not look into."""

from pellucid.core import effects, symbols
from pellucid.core import terms as t
from pellucid.core.variables import Variable


def is_opaque(variable: Variable) -> bool:
    """Whether the variable changes, or the elaborator has looked at its definition and declined to compute it."""
    survey = getattr(variable.definition, "_survey", None)
    return variable.mutable or bool(survey and survey.obstacles)


def has_effect(term: t.Term, written: bool) -> bool:
    """Whether two evaluations of the term itself may differ."""
    if isinstance(term, t.Var | t.Free):
        return written and term.variable.changes
    function, arguments = (term.function, term.arguments) if isinstance(term, t.App) else (term, [])
    symbol = function.symbol if isinstance(function, t.Global) else None
    if type(symbol) is symbols.Function or type(symbol) is symbols.Dispatch:
        return not symbol.total and len(arguments) >= len(symbol.parameters)
    return isinstance(term, effects.Effect)
