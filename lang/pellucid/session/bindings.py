"""Which top-level variable each name stands for. That follows from the text, whether or not anything has run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from pellucid.core.variables import Variable
from pellucid.session.elaborating import Elaborator
from pellucid.session.versions import Version, Visit


class _Binding(NamedTuple):
    """With no variable, a declaration has taken the name."""

    variable: Variable | None
    visit: Visit
    order: int
    earlier: _Binding | None


class Bindings(Mapping[str, Variable]):
    """The variables in scope, in the order that they were bound.

    Those in `unreached` do not count: their cell is running and has yet to get to them, or it stopped before it did.
    """

    def __init__(self, elaborator: Elaborator) -> None:
        self.entries, self.origins = elaborator.entries, elaborator.origins
        self.unreached: set[Variable] = set()
        self._latest: dict[str, _Binding] = {}
        self._visits: dict[str, Visit] = {}
        self._order = count()

    def __getitem__(self, name: str) -> Variable:
        if (binding := self._in_force(name)) and binding.variable:
            return binding.variable
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        found = [(binding.order, name) for name in self._latest if (binding := self._in_force(name))]
        return (name for _, name in sorted(found) if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def all(self) -> Iterator[Variable]:
        """With those that are hidden now, and would come back if a cell were run again without their names."""
        for latest in self._latest.values():
            binding: _Binding | None = latest
            while binding:
                yield from [binding.variable] if binding.variable else []
                binding = binding.earlier

    def begin(self, visit: Visit) -> list[Version]:
        """A cell that is run again sees nothing of what it bound before. Gives the statements that bound it."""
        if visit.cell is None or (earlier := self._visits.get(visit.cell)) is visit:
            return []
        self.entries.journal.put(self._visits, visit.cell, visit)
        if not earlier:
            return []
        self.entries.journal.assign(earlier, "superseded", True)
        statements = [each for each in earlier.statements if each.bound]
        for statement in statements:
            self.entries.retire(statement, f"`{statement.title}` changed")
        return statements

    def is_in_text(self, variable: Variable) -> bool:
        """Whether the cell that bound it has been read, and still does."""
        statement = self.origins[variable]
        return statement.visit.cell is None or statement.visit is self._visits.get(statement.visit.cell)

    def bind(self, statement: Version, visit: Visit) -> None:
        self.entries.retire(statement, None)
        for variable in statement.bound:
            self._push(variable.name, variable, visit)

    def unbind(self, name: str, visit: Visit) -> None:
        self._push(name, None, visit)

    def clear(self) -> None:
        for name in list(self._latest):
            self.entries.journal.put(self._latest, name, None)
        for cell in list(self._visits):
            self.entries.journal.put(self._visits, cell, None)

    def not_reached(self, name: str) -> Variable | None:
        """The variable that the name would stand for, if its cell had not stopped first."""
        latest = self._latest.get(name)
        return latest.variable if latest and not latest.visit.superseded and latest.variable in self.unreached else None

    def _push(self, name: str, variable: Variable | None, visit: Visit) -> None:
        earlier = self._latest.get(name)
        while earlier and earlier.visit.superseded:
            earlier = earlier.earlier
        self.entries.journal.put(self._latest, name, _Binding(variable, visit, next(self._order), earlier))
        self.entries.journal.put(self.entries.broken, name, None)

    def _in_force(self, name: str) -> _Binding | None:
        binding = self._latest.get(name)
        while binding and (binding.visit.superseded or binding.variable in self.unreached):
            binding = binding.earlier
        return binding
