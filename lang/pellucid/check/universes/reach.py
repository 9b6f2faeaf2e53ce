"""Levels for the code that is not total behind a term. Only its signatures count elsewhere, yet it makes values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pellucid.check.universes.schemes import cycle_in, is_plain
from pellucid.core import terms as t
from pellucid.core.levels import Bound
from pellucid.core.symbols import Function, Instance


@dataclass(frozen=True)
class Reach:
    """Some code, with the functions that are not total and the top-level variables that it leads to."""

    functions: Mapping[Function, t.Term]
    statements: Sequence[t.Term]
    origins: Sequence[t.Term]

    @property
    def is_plain(self) -> bool:
        return is_plain(self.functions, [*self.statements, *self.origins])

    @property
    def cycle(self) -> tuple[Bound, ...]:
        """All of it is given levels together, since a paradox may be spread over several parts."""
        return cycle_in(self.functions, self.statements)


def reach_of(bodies: Mapping[Function, t.Term], statements: Sequence[t.Term]) -> Reach:
    functions, origins = dict(bodies), dict[t.Term, None]()
    waiting = [*bodies.values(), *statements]
    for part in (part for term in waiting for part in t.subterms(term)):
        if isinstance(part, t.Global) and isinstance(named := part.symbol, Function):
            for function in [named, *named.methods] if isinstance(named, Instance) else [named]:
                if function.body and not function.total and not function.broken and function not in functions:
                    functions[function] = function.body
                    waiting.append(function.body)
        elif isinstance(part, t.Free) and (origin := part.variable.top.origin) and origin not in origins:
            origins[origin] = None
            waiting.append(origin)
    return Reach(functions, statements, list(origins))
