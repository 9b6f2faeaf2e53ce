"""A session's top-level variables, and what each was computed from."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic
from pellucid.lower.ownership.moves import Moves
from pellucid.session.entries import Entry
from pellucid.session.errors import StaleVariable
from pellucid.session.journal import Journal


@dataclass(eq=False)
class Variables:
    """`current` holds those whose statements have finished."""

    current: dict[str, Variable] = field(default_factory=dict)
    stale: dict[str | Variable, Diagnostic | None] = field(default_factory=dict)
    # The owners that really have been moved.
    moves: Moves = field(default_factory=Moves)
    _sources: dict[Variable, set[Entry]] = field(default_factory=dict)
    _computed_from: defaultdict[Entry, dict[Variable, None]] = field(default_factory=lambda: defaultdict(dict))

    def sources(self, variable: Variable) -> set[Entry]:
        return self._sources.get(variable, set())

    def depend(self, variable: Variable, entries: set[Entry], journal: Journal) -> None:
        new = entries - self.sources(variable)

        def link() -> None:
            self._sources.setdefault(variable, set()).update(new)
            for entry in new:
                self._computed_from[entry][variable] = None

        def unlink() -> None:
            self._sources[variable] -= new
            for entry in new:
                del self._computed_from[entry][variable]

        if new:
            journal.change(link, unlink)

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
        if variable.link and variable.link in self.moves.at and not error:
            where = self.moves.at[variable.link]
            return "moved", f"at {where.location}" if where else ""
        return ("stale", f"computed before {error.change}") if isinstance(error, StaleVariable) else ("ready", "")

    def forget(self, variable: Variable) -> None:
        self.stale.pop(variable, None)
        if variable.link:
            self.moves.forget(variable.link)
        for entry in self._sources.pop(variable, ()):
            del self._computed_from[entry][variable]
            if not self._computed_from[entry]:
                del self._computed_from[entry]
