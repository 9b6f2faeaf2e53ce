"""Running the steps of a checked cell, and keeping the session's variables true to what really happened."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from pellucid import ir
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.host.interrupts import uninterrupted
from pellucid.python.program import Program
from pellucid.python.runtime.equality import equal
from pellucid.python.runtime.owners import Ref
from pellucid.session.cells import Evaluate, Unbind
from pellucid.session.checking import after_moves
from pellucid.session.variables import Variables
from pellucid.source import Span
from pellucid.syntax.lexer import tokenize

Step = Evaluate | Unbind


@dataclass
class Runner:
    program: Program
    variables: Variables

    def admit(self, steps: list[Step]) -> list[Step]:
        """The steps as they can run now. Raises `Failure` if they use a variable that is stale or has been moved."""
        evaluated = [step for step in steps if isinstance(step, Evaluate)]
        own = {variable for step in evaluated for variable in step.version.bound}
        uses = {each: step for step in reversed(evaluated) for each in step.version.inputs if each not in own}
        stale = [(self.variables.problem(each), step.version.span) for each, step in uses.items()]
        if errors := [replace(error, span=_mention(error.name, span.now)) for error, span in stale if error]:
            raise Failure(*sorted(errors, key=lambda error: error.span.start if error.span else 0))
        moves, admitted = self.variables.moves.copy(), list[Step]()
        for link in [each.top.link for each in own if each.top.link]:
            moves.forget(link)
        try:
            for step in steps:
                if isinstance(step, Evaluate):
                    step = replace(step, statement=after_moves(step.version.statement, moves))
                    moves = step.statement.moves
                admitted.append(step)
        except Failure:
            self.variables.current.unreached |= own - self.variables.held.keys()
            raise
        return admitted

    def run(self, steps: list[Step]) -> object:
        """The last step's value. If one fails, the later statements are skipped, but the cell's edits still count."""
        remaining, value, variables = iter(steps), None, self.variables
        bound = {each for step in steps if isinstance(step, Evaluate) for each in step.version.bound}
        try:
            variables.current.unreached |= bound
            for step in remaining:
                if isinstance(step, Unbind):
                    self.end([step])
                else:
                    value = self._statement(step)
        except KeyboardInterrupt:
            # Run from the top, the cell would have finished, so a cell below it has to wait for that.
            variables.current.unreached -= {each for each in bound if variables.origin(each).visit.placed}
            raise
        finally:
            variables.current.unreached -= {each for each in bound if each in variables.held}
            self.end(step for step in remaining if isinstance(step, Unbind))
        return value

    def end(self, steps: Iterable[Unbind]) -> None:
        with uninterrupted():
            owners = [owner for step in steps for owner in self._take(step)]
        self.drop(*owners)

    def close(self, why: str = "") -> None:
        """End the life of every variable, last bound first."""
        self.end(Unbind(variable, why) for variable in reversed(list(self.variables.held)))

    def drop(self, *owners: object) -> None:
        if owners:
            self.program.guarded(lambda: self.program.heap.drop(*owners))

    def _statement(self, step: Evaluate) -> object:
        code, program = step.statement.erased, self.program
        links = {each: each.top.link for each in step.version.bound if each.top.link}
        before = {each: program.value(link) for each, link in links.items() if each in self.variables.held}
        finished = False
        try:
            if not isinstance(code, ir.Let):
                return program.run([], code)
            program.run([code], None)
            finished = True
        finally:
            with uninterrupted():
                self._note_moves(step)
                self.variables.note_changed(step.version)
                # It may have bound its variables, and failed only in dropping what was left over.
                finished |= any(
                    program.has(link) and (each not in before or program.value(link) is not before[each])
                    for each, link in links.items()
                )
                older = self._bind(step, before) if finished else []
            self.drop(*older)
        return None

    def _note_moves(self, step: Evaluate) -> None:
        """An owner counts as moved only if its cell is empty."""
        moves = self.variables.moves
        for variable in step.version.inputs:
            if variable.owned and (link := variable.top.link):
                if self._cell(variable).contents is not None:
                    moves.forget(link)
                elif link not in moves.at:
                    moves.at[link] = step.statement.moves.at.get(link) or step.version.span
                    moves.certain.add(link)
                    standings = [each.standing for each in step.statement.ledger.entries if each.name is link]
                    if standings[-1:] == ["dropped"]:
                        self.variables.drops.add(moves.at[link])

    def _bind(self, step: Evaluate, before: dict[Variable, object]) -> list[object]:
        """Gives the owners that the new values take the place of."""
        version, variables = step.version, self.variables
        visit, names = version.visit, {each.name for each in version.bound}
        older = [value.contents for each, value in before.items() if each.owned and isinstance(value, Ref)]
        # A copyable value is kept for the cells above, unless none of them can be run again.
        ended = [each for each in step.shadows if each.owned or variables.origin(each).visit.cell is visit.cell is None]
        if visit.cell is not None:
            ended += [each for each in self.left_over(visit.cell) if each.name in names]
        why = f"it was dropped when {visit.name} bound that name again"
        older += [owner for each in ended for owner in self._take(Unbind(each, why))]
        known = [each for each in version.bound if each in variables.derivations]
        unchanged = [each for each in known if variables.would_repeat(each) or self._is_as(each, before)]
        variables.note_bound(version, unchanged)
        return older

    def left_over(self, cell: str) -> list[Variable]:
        """What an earlier run of the cell bound, and its text no longer does. The last bound comes first."""
        variables = self.variables
        own = {each for each in variables.by_cell.get(cell, ()) if not variables.current.is_in_text(each)}
        return [each for each in reversed(variables.held) if each in own] if own else []

    def _is_as(self, variable: Variable, before: dict[Variable, object]) -> bool:
        """Whether what was computed from the variable still holds. No type can depend on one that owns or changes."""
        if variable.owned or variable.mutable or not variable.top.link:
            return True
        with suppress(ValueError):
            return variable in before and equal(before[variable], self.program.value(variable.top.link))
        return False

    def _take(self, step: Unbind) -> list[object]:
        """Forget a variable's value, and give what it owned."""
        variable = step.variable
        if variable not in self.variables.held:
            return []
        owned = [self._cell(variable).contents] if variable.owned and variable.top.link else []
        self.variables.note_ended(variable, step.why)
        if variable.top.link:
            self.program.release(variable.top.link)
        return owned

    def _cell(self, variable: Variable) -> Ref:
        assert variable.top.link
        cell = self.program.value(variable.top.link)
        assert isinstance(cell, Ref)
        return cell


def _mention(name: str, statement: Span) -> Span:
    tokens = list(tokenize(*statement))
    # In `let x = x + 1`, the first `x` is the new one.
    binds = tokens[0].kind in ("let", "mut")
    after = next((at for at, each in enumerate(tokens) if binds and each.kind == "="), 0)
    return next((each.span for each in tokens[after:] if each.text == name), statement)
