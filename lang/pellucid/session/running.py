"""Running the steps of a checked cell, and keeping the session's variables true to what really happened."""

from collections.abc import Iterable
from dataclasses import dataclass

from pellucid import ir
from pellucid.core.variables import Variable
from pellucid.elaborate.declarations.statements import CheckedStatement
from pellucid.host.interrupts import uninterrupted
from pellucid.python.program import Program
from pellucid.python.runtime.owners import Ref
from pellucid.session.cells import Unbind
from pellucid.session.variables import Variables


@dataclass
class Runner:
    program: Program
    variables: Variables

    def run(self, steps: list[CheckedStatement | Unbind]) -> object:
        """The last step's value. If one fails, the later statements are skipped, but the cell's edits still count."""
        remaining, value = iter(steps), None
        try:
            for step in remaining:
                if isinstance(step, Unbind):
                    self._end([step])
                else:
                    value = self._statement(step)
        finally:
            self._end(step for step in remaining if isinstance(step, Unbind))
        return value

    def close(self) -> None:
        """End the life of every variable, last bound first."""
        self._end(Unbind(variable) for variable in reversed(list(self.variables.current.values())))

    def drop(self, *owners: object) -> None:
        if owners:
            self.program.guarded(lambda: self.program.heap.drop(*owners))

    def _statement(self, statement: CheckedStatement) -> object:
        try:
            if not isinstance(statement.erased, ir.Let):
                return self.program.run([], statement.erased)
            self.program.run([statement.erased], None)
        finally:
            with uninterrupted():
                self._note_moves(statement)
                older = self._bind([each for each in statement.bound if each.link and self.program.has(each.link)])
            self.drop(*older)
        return None

    def _note_moves(self, statement: CheckedStatement) -> None:
        """An owner counts as moved only if its cell is empty."""
        moves = self.variables.moves
        for variable in statement.scope.job.used:
            if isinstance(variable, Variable) and variable.owned and (link := variable.link):
                if self._cell(variable).contents is not None:
                    moves.forget(link)
                elif link not in moves.at:
                    moves.at[link] = statement.moves.at.get(link) or statement.node.span
                    moves.certain.add(link)

    def _bind(self, bound: list[Variable]) -> list[object]:
        current = self.variables.current
        older = [owner for each in bound if each.name in current for owner in self._take(Unbind(current[each.name]))]
        current.update((variable.name, variable) for variable in bound)
        return older

    def _end(self, steps: Iterable[Unbind]) -> None:
        with uninterrupted():
            owners = [owner for step in steps for owner in self._take(step)]
        self.drop(*owners)

    def _take(self, step: Unbind) -> list[object]:
        """Forget a variable, and give what it owned. A stale one keeps its name, to say why it cannot be used."""
        variable, owned = step.variable, []
        if self.variables.current.get(variable.name) is not variable or not variable.link:
            return []
        if variable.owned:
            cell = self._cell(variable)
            owned, cell.contents = [cell.contents], None
        if not step.stale:
            del self.variables.current[variable.name]
            self.variables.forget(variable)
            self.program.release(variable.link)
        return owned

    def _cell(self, variable: Variable) -> Ref:
        assert variable.link
        cell = self.program.value(variable.link)
        assert isinstance(cell, Ref)
        return cell
