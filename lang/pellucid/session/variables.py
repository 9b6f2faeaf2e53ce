"""A session's top-level variables, and what each was computed from."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic
from pellucid.session.entries import Entry
from pellucid.session.errors import StaleVariable
from pellucid.session.journal import Journal


@dataclass(eq=False)
class Variables:
    """`current` holds those whose statements have finished."""

    current: dict[str, Variable] = field(default_factory=dict)
    stale: dict[str | Variable, Diagnostic | None] = field(default_factory=dict)
    _sources: dict[Variable, set[Entry]] = field(default_factory=dict)
    _computed_from: defaultdict[Entry, set[Variable]] = field(default_factory=lambda: defaultdict(set))

    def sources(self, variable: Variable) -> set[Entry]:
        return self._sources.get(variable, set())

    def depend(self, variable: Variable, entries: set[Entry]) -> None:
        self._sources.setdefault(variable, set()).update(entries)
        for entry in entries:
            self._computed_from[entry].add(variable)

    def outdate(self, entry: Entry, change: str, journal: Journal) -> list[Variable]:
        """Mark what was computed from an entry that is gone."""
        outdated = [each for each in self._computed_from.get(entry, ()) if each not in self.stale]
        errors = {
            each: StaleVariable(None, each.name, change, each.span.source.name if each.span else "")
            for each in outdated
        }
        if errors:
            journal.change(lambda: self.stale.update(errors.items()), lambda: [self.stale.pop(each) for each in errors])
        return outdated

    def state(self, variable: Variable) -> tuple[Literal["ready", "stale", "moved"], str]:
        error = self.stale.get(variable)
        return ("stale", f"computed before {error.change}") if isinstance(error, StaleVariable) else ("ready", "")

    def forget(self, variable: Variable) -> None:
        self.stale.pop(variable, None)
        for entry in self._sources.pop(variable, ()):
            self._computed_from[entry].discard(variable)
            if not self._computed_from[entry]:
                del self._computed_from[entry]
