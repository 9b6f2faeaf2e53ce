"""What the solutions of metavariables mention. They share their parts, so each is read once."""

from pellucid.core import terms as t
from pellucid.core.symbols import Symbol
from pellucid.core.variables import Variable

Implicit = t.Meta | t.Solved
Mentioned = frozenset[Symbol | Variable]


class Solutions:
    def __init__(self) -> None:
        self._mentioned: dict[t.Term, Mentioned] = {}

    def terms_behind(self, implicit: Implicit) -> list[t.Term]:
        """Its solution, and what its substitution puts in place of the variables there."""
        if not (solution := implicit.solution):
            return []
        if not (given := implicit.substitution):
            return [solution]
        levels = {each.place.level for each in self.mentioned_by(solution) if isinstance(each, Variable)}
        return [solution, *[each for level, each in enumerate(given) if level in levels]]

    def mentioned_by(self, term: t.Term) -> Mentioned:
        if term not in self._mentioned:
            found: set[Symbol | Variable] = set()
            for part in t.subterms(term):
                if type(part) is t.Var:
                    found.add(part.variable)
                elif type(part) is t.Global:
                    found.add(part.symbol)
                elif isinstance(part, Implicit):
                    for each in self.terms_behind(part):
                        found |= self.mentioned_by(each)
            self._mentioned[term] = frozenset(found)
        return self._mentioned[term]
