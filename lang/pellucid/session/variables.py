"""Which top-level variables have values, and whether those still follow from the text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic
from pellucid.lower.ownership.moves import Moves
from pellucid.session.bindings import Bindings
from pellucid.session.errors import StaleVariable
from pellucid.session.versions import Memo, Version, Visit, change_between
from pellucid.source import Span


@dataclass(frozen=True, eq=False)
class Derivation:
    """How a variable came by its value: the statement that bound or last changed it, and what that statement read.

    Two derivations have one `generation` if going from one to the other disturbs nothing computed from the variable.
    """

    statement: Version
    inputs: dict[Variable, Derivation]
    generation: object


@dataclass(eq=False)
class Variables:
    """`held` are those that have a value, oldest first. `lost` says of an owner why it has none any more."""

    current: Bindings
    memo: Memo
    held: dict[Variable, None] = field(default_factory=dict)
    lost: dict[Variable, str] = field(default_factory=dict)
    derivations: dict[Variable, Derivation] = field(default_factory=dict)
    by_cell: defaultdict[str | None, set[Variable]] = field(default_factory=lambda: defaultdict(set))
    owners: dict[Variable, None] = field(default_factory=dict)
    # The owners that really have been moved.
    moves: Moves = field(default_factory=Moves)
    # Where one of those was given to `drop`.
    drops: set[Span | None] = field(default_factory=set)
    # For each variable, the statements that have changed it since it was bound.
    assigned: dict[Variable, set[Version]] = field(default_factory=dict)
    # Where each cell stands, if the client has said.
    places: Mapping[str, int] = field(default_factory=dict)
    _last_run: dict[Hashable, Version] = field(default_factory=dict)

    def origin(self, variable: Variable) -> Version:
        return self.current.origins[variable]

    def note_bound(self, statement: Version, unchanged: Iterable[Variable]) -> None:
        inputs, generations = self._read_by(statement), {each: self.derivations[each].generation for each in unchanged}
        self._last_run[statement.key] = statement
        for variable in statement.bound:
            self.note_ended(variable, "")
            self.held[variable] = None
            self.derivations[variable] = Derivation(statement, inputs, generations.get(variable) or object())
            self.by_cell[statement.visit.cell].add(variable)
            self.current.unreached.discard(variable)
            if variable.owned:
                self.owners[variable] = None

    def note_changed(self, statement: Version) -> None:
        inputs = self._read_by(statement)
        for variable in statement.changed:
            self.derivations[variable] = Derivation(statement, inputs, inputs[variable].generation)
            self.assigned.setdefault(variable, set()).add(statement)

    def note_ended(self, variable: Variable, why: str) -> None:
        for table in (self.held, self.owners, self.lost, self.assigned):
            table.pop(variable, None)
        self.by_cell[self.origin(variable).visit.cell].discard(variable)
        if why:
            self.lost[variable] = why
        if variable.top.link:
            self.moves.forget(variable.top.link)

    def keep_only(self, wanted: set[Version]) -> None:
        for variable in [each for each, origin in self.current.origins.items() if origin not in wanted]:
            for table in (self.current.origins, self.derivations, self.lost):
                table.pop(variable, None)
            self.current.unreached.discard(variable)
        self._last_run = {key: version for key, version in self._last_run.items() if version in wanted}

    def replaced(self, variable: Variable) -> StaleVariable | None:
        """The text itself makes it stale: something that it is computed from has been declared again, or has gone."""
        entries, origin = self.current.entries, self.current.origins.get(variable)
        if not origin or not (retired := entries.retired_under(origin.sources)):
            return None
        why = f"it was computed before {entries.retired[retired]}"
        # In a notebook that is read from the top, its cell would only compute the same again.
        cells = () if origin.visit.placed else tuple(each.name for each in self.needs([variable]))
        return StaleVariable(None, variable.name, why, cells, variable.span)

    def problem(self, variable: Variable) -> StaleVariable | None:
        """Why it cannot be used now."""
        if (replaced := self.replaced(variable)) or not (why := self._out_of_date(variable)):
            return replaced
        cells = tuple(each.name for each in self.needs([variable]))
        return StaleVariable(None, variable.name, why, cells, variable.span)

    def state(self, variable: Variable) -> tuple[Literal["ready", "stale", "moved", "dropped"], str]:
        if error := self.problem(variable):
            return "stale", error.why
        if variable.top.link and variable.top.link in self.moves.at:
            where = self.moves.at[variable.top.link]
            return "dropped" if where in self.drops else "moved", f"at {where.location}" if where else ""
        return "ready", ""

    def is_missing(self, variable: Variable) -> bool:
        """Whether its cell has to run before a statement can use it."""
        is_moved = variable.top.link is not None and variable.top.link in self.moves.at
        retired = self.current.entries.retired_under(self.origin(variable).sources)
        return bool(is_moved or retired or self._out_of_date(variable))

    def would_repeat(self, variable: Variable) -> bool:
        """Whether its statement is pure, and reads what it read when it last ran."""
        last = self.derivations[variable]
        return not last.statement.statement.impure and all(
            not (each.mutable or each.owned) and self.derivations[each].generation is read.generation
            for each, read in last.inputs.items()
        )

    def needs(self, variables: Iterable[Variable]) -> list[Visit]:
        """The cells that must run to bring these up to date, each after those that it needs itself."""
        found: dict[Visit, None] = {}
        waiting = [self.origin(each).visit for each in variables if self.is_missing(each)]
        while waiting:
            visit = waiting[-1]
            inputs = [each for statement in visit.statements if not statement.failed for each in statement.inputs]
            earlier = [self.origin(each).visit for each in inputs if self.is_missing(each)]
            if first := next((each for each in earlier if each not in found and each not in waiting), None):
                waiting.append(first)
            else:
                found[waiting.pop()] = None
        return [each for each in found if not each.superseded]

    def _read_by(self, statement: Version) -> dict[Variable, Derivation]:
        return {each: self.derivations[each] for each in statement.inputs}

    def _out_of_date(self, variable: Variable) -> str:
        if variable in self.held:
            derivation = self.derivations[variable]
            change = self._change_since(derivation) or self._assigned_above(derivation)
            return change and f"it was computed before {change}"
        origin = self.origin(variable)
        if (ran := self._last_run.get(origin.key)) and ran is not origin:
            return f"it was computed before {change_between(ran, origin)}"
        if any(each.name == variable.name for each in self.by_cell.get(origin.visit.cell, ())):
            return self.lost.get(variable, "its statement has been edited since it ran")
        return self.lost.get(variable, "its statement has not run yet")

    def _change_since(self, derivation: Derivation) -> str:
        """Assignments accumulate, so to edit or repeat one changes nothing. What it rested on must still hold."""
        entries, found, waiting = self.current.entries, {derivation}, [derivation]
        for step in waiting:
            statement = step.statement
            if statement.changed and (retired := entries.retired_under(statement.sources)):
                return entries.retired[retired]
            latest = self.memo.latest.get(statement.key, statement)
            if statement.changed and statement.visit.placed and latest is not statement:
                return change_between(statement, latest)
            for variable, read in step.inputs.items():
                if self.derivations.get(variable, read).generation is not read.generation:
                    return f"`{variable.name}` was given another value"
                if read not in found:
                    found.add(read)
                    waiting.append(read)
        return ""

    def _assigned_above(self, derivation: Derivation) -> str:
        """A `let` is out of date once a cell above it has assigned to what it read. One below it comes later anyway."""
        found, waiting = {derivation}, [derivation]
        for step in waiting:
            place = self.places.get(step.statement.visit.cell or "")
            if place is None or step.statement.changed:
                continue
            for variable, read in step.inputs.items():
                later = self.derivations.get(variable, read)
                while later is not read and variable in later.statement.changed:
                    if self.places.get(later.statement.visit.cell or "", place) < place:
                        return f"{later.statement.visit.name} changed `{variable.name}`"
                    later = later.inputs[variable]
                if read not in found:
                    found.add(read)
                    waiting.append(read)
        return ""


@dataclass(frozen=True)
class Unusable(Mapping[str | Variable, Diagnostic | None]):
    """For a job: what is `known` to be unusable, and the variables that the text makes stale, found on demand."""

    known: dict[str | Variable, Diagnostic | None]
    variables: Variables

    def __contains__(self, subject: object) -> bool:
        return subject in self.known or (isinstance(subject, Variable) and bool(self.variables.replaced(subject)))

    def __getitem__(self, subject: str | Variable) -> Diagnostic | None:
        return (isinstance(subject, Variable) and self.variables.replaced(subject)) or self.known[subject]

    def __iter__(self) -> Iterator[str | Variable]:
        return iter({*self.known, *filter(self.variables.replaced, self.variables.current.values())})

    def __len__(self) -> int:
        return sum(1 for _ in self)
