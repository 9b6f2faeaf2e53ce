"""Whether running a term can do anything but give its value. In doubt, it can."""

from pellucid.check.owners import is_owned
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.functional import holds_code
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import PRELUDE, Class, Constructor, Dispatch, Function, Method, Symbol
from pellucid.core.variables import Variable

_ONLY_READ = frozenset({"len", "contains", "live"})


def may_have_effect(reducer: Reducer, term: t.Term, type: v.Value) -> bool:
    """Dropping an owner is an effect. Not ending, and arithmetic that has no answer, are not."""
    if is_owned(reducer, type):
        return True
    if _is_a_value(t.bare(term)):
        return False
    parts = t.subterms(term)
    if any(_acts_here(reducer, part) for part in parts):
        return True
    # Inside a callee, variables are its own, and hold only code that is met on this walk.
    seen = set[Symbol]()
    for part in parts:
        if isinstance(part, t.Assert | t.Hole):
            return True
        if isinstance(part, t.Global) and part.symbol not in seen:
            seen.add(part.symbol)
            if (code := _code_of(part.symbol)) is None:
                return True
            parts += [inner for each in code for inner in t.subterms(each)]
    return False


def _is_a_value(term: t.Term) -> bool:
    """Naming a function does not call it."""
    if isinstance(term, t.Global) and isinstance(term.symbol, Function):
        return any(each.plicity == "explicit" for each in term.symbol.parameters)
    return isinstance(term, t.Var | t.Free | t.Lam)


def _acts_here(reducer: Reducer, term: t.Term) -> bool:
    match term:
        case effects.Assign() | effects.Try() | effects.Jump() | t.Borrow(mode="&mut"):
            return True
        case t.Var() | t.Free():
            return _may_hold_unseen_code(reducer, term.variable)
    return False


def _may_hold_unseen_code(reducer: Reducer, variable: Variable) -> bool:
    """The prelude's classes are for arithmetic and comparison, so their dictionaries are taken to do no more."""
    data = v.data_type(reducer.whnf(variable.type))
    if variable.erased or (isinstance(data, Class) and data.module == PRELUDE):
        return False
    return holds_code(reducer, variable.type) == "yes"


def _code_of(symbol: Symbol) -> list[t.Term] | None:
    """What using a symbol may run, or `None` if that has an effect or cannot be seen."""
    if isinstance(symbol, Constructor):
        return None if symbol.data.owned else []
    if not isinstance(symbol, Function) or (isinstance(symbol, Method) and not isinstance(symbol, Dispatch)):
        return []
    if symbol.builtin:
        return [] if symbol.total or symbol.builtin in _ONLY_READ else None
    takes_an_owner = any(each.owned and each.mode == "value" for each in symbol.parameters)
    return [symbol.body] if symbol.body and not takes_an_owner else None
