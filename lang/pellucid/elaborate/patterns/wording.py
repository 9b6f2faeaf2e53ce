"""What a whole pattern teaches, in the program's own words.

The checker takes a nested pattern one constructor at a time, and makes a variable for each part and each implicit
argument on the way. A reader wrote none of those, so the ones that were solved are replaced by their solutions.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from pellucid.core import values as v
from pellucid.core.conversion.indices import Fact
from pellucid.core.printing import unused_name
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.variables import Variable
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import equations, show
from pellucid.reports import Equation


class PatternWording:
    """`inner` is the scope inside the pattern, which taught the `facts`."""

    def __init__(self, outer: Scope, inner: Scope, facts: Sequence[Fact]) -> None:
        self._inner = inner
        bound = takewhile(lambda entry: entry is not outer.locals, inner.entries())
        unwritten = [entry.variable for entry in bound if entry.name is None][::-1]
        self._unwritten = set(unwritten)
        self._solved = {each for each in unwritten if each in inner.reducer.refinements or each.provenance.forced_to}
        self._facts = [each for each in facts if not self._is_a_link(each)]
        gone = self._solved.difference(map(_solves, self._facts))
        self._names = _plainer_names(inner, [each for each in unwritten if each not in self._solved], gone)

    def __call__(self, text: str) -> str:
        """An implicit argument is `n1` to the checker if there was an `n` before it, which may be gone by now."""
        return re.sub(r'"(?:[^"\\]|\\.)*"|\w+', lambda word: self._names.get(word[0], word[0]), text)

    def equations(self) -> tuple[Equation, ...]:
        found = []
        for fact in self._facts:
            for each in equations(self._inner, [fact]):
                left = each.left if fact.outcome == "solved" else self._side(fact.left, each.left)
                found.append(replace(each, left=self(left), right=self(self._side(fact.right, each.right))))
        return tuple(each for each in found if each.left != "_")

    def _side(self, value: v.Value, as_learned: str) -> str:
        return show(self._inner, value) if _mentions(value, self._solved) else as_learned

    def _is_a_link(self, fact: Fact) -> bool:
        """It only ties one part of the pattern to the next."""
        variable = _solves(fact)
        if variable is None or variable not in self._unwritten:
            return False
        return variable.name[-1:].isdigit() or _mentions(fact.right, self._unwritten)


def _solves(fact: Fact) -> Variable | None:
    return fact.left.variable if fact.outcome == "solved" and isinstance(fact.left, v.Rigid) else None


def _mentions(value: v.Value, variables: set[Variable]) -> bool:
    return not variables.isdisjoint(contents(Reducer(), value).free)


def _plainer_names(scope: Scope, staying: list[Variable], gone: set[Variable]) -> dict[str, str]:
    taken = {entry.variable.name for entry in scope.entries() if entry.variable not in gone}
    names = {}
    for old in [each.name for each in staying if each.name[-1:].isdigit()]:
        taken.discard(old)
        names[old] = unused_name(old.rstrip("0123456789"), taken.__contains__)
        taken.add(names[old])
    return names
