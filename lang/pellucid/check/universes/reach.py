"""Levels for the code that is not total behind a term. Only its signatures count elsewhere, yet it makes values."""

from collections.abc import Iterable, Mapping

from pellucid.check.universes.schemes import cycle_in_statement, infer_scheme
from pellucid.core import terms as t
from pellucid.core.levels import Bound
from pellucid.core.symbols import Function, Instance


def cycle_behind(bodies: Mapping[Function, t.Term], statements: Iterable[t.Term] = ()) -> tuple[Bound, ...]:
    """All the functions are given levels together, since a paradox may be spread over several."""
    functions, origins = dict(bodies), list[t.Term]()
    waiting = [*bodies.values(), *statements]
    for part in (part for term in waiting for part in t.subterms(term)):
        if isinstance(part, t.Global) and isinstance(named := part.symbol, Function):
            for function in [named, *named.methods] if isinstance(named, Instance) else [named]:
                if function.body and not function.total and not function.broken and function not in functions:
                    functions[function] = function.body
                    waiting.append(function.body)
        elif isinstance(part, t.Free) and (origin := part.variable.top.origin) and origin not in origins:
            origins.append(origin)
            waiting.append(origin)
    cycle = infer_scheme(functions, functions).cycle if len(functions) > len(bodies) else ()
    return cycle or next(filter(None, map(cycle_in_statement, origins)), ())
