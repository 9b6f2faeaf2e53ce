"""Checking a cell whole, and then running it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pellucid import ir
from pellucid.core import values as v
from pellucid.core.symbols import Function
from pellucid.diagnostics import Diagnostic
from pellucid.elaborate.declarations.groups import Checked
from pellucid.elaborate.declarations.statements import CheckedStatement
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.showing import show
from pellucid.host import limits
from pellucid.host.interrupts import uninterrupted
from pellucid.python.program import Program
from pellucid.python.runtime.printing import as_source
from pellucid.reports import Declared, Notice, Result
from pellucid.session.cells import Cell
from pellucid.session.describing import declared
from pellucid.session.editing import Edit
from pellucid.session.entries import Entries, Entry, catalogued
from pellucid.session.modules import Loader, prelude
from pellucid.session.python.bridge import Bridges
from pellucid.session.python.foreign import Boundary
from pellucid.session.python.view import PythonView
from pellucid.session.running import Runner
from pellucid.session.variables import Variables
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_program

Event = Diagnostic | Declared | Notice
Show = Callable[[Event], None]

LONGEST_RESULT = 10_000


class Session:
    """`folder` is where imports are looked for, and `write` receives what the program prints."""

    def __init__(self, folder: Path, write: Callable[[str], None], allow_python: bool = True) -> None:
        self.folder, self.write, self.allow_python = folder, write, allow_python
        self._kept: list[object] | None = None
        self._start()

    def _start(self) -> None:
        library, catalogue = prelude()
        self.namespace = Namespace("", library, allow_python=self.allow_python)
        self.entries = Entries(self.namespace, dict(catalogue))
        self.variables = Variables()
        self.loader = Loader(self.folder, self.namespace, self.entries.catalogue)
        self.program = Program(lambda text: self.write(text), self._supply)
        self.runner = Runner(self.program, self.variables)
        self.boundary = Boundary(self.program, self.namespace)
        self.bridges = Bridges(self.boundary)
        self._python_view = PythonView(self.boundary, self.bridges, self.entries, self.variables)

    def execute(
        self, source: Source, start: int = 0, *, cell_id: str | None = None, show: Show | None = None
    ) -> Result | None:
        """Run `source.text[start:]` as a cell. `show` is given what checking found, before anything runs."""
        return self.run(self.check(parse_program(source, start), cell_id, shows_result=True), show)

    def check_file(self, source: Source) -> tuple[Diagnostic, ...]:
        """Declare what a file declares, and run none of it. Gives the warnings."""
        return tuple(self.check(parse_program(source), None).diagnostics)

    def run_file(self, source: Source, warn: Callable[[Diagnostic], None]) -> None:
        cell = self.check(parse_program(source), None)
        for warning in cell.diagnostics:
            warn(warning)
        try:
            self.runner.run(cell.steps)
        finally:
            self.close()

    def withdraw(self, cell_ids: list[str]) -> Notice | None:
        """Take back everything that these cells declared."""
        cell = self.new_cell(None)
        with self.entries.journal.transaction():
            cell.edit.withdraw([entry for each in cell_ids for entry in self.entries.by_cell.get(each, ())])
            cell.follow_removals()
        try:
            self.runner.run(cell.steps)
        finally:
            self._release(cell)
        return self._notice(cell)

    def reset(self) -> None:
        try:
            self.close()
        finally:
            with uninterrupted():
                self._start()

    def close(self) -> None:
        """End the life of every variable, last bound first."""
        self.runner.close()

    def python_view(self) -> object:
        return self._python_view

    def new_cell(self, cell_id: str | None) -> Cell:
        return Cell(Edit(self.entries, self.loader.imported, cell_id), self.variables)

    def check(self, items: list[tree.Item], cell_id: str | None, *, shows_result: bool = False) -> Cell:
        """If this fails, nothing has changed."""
        cell = self.new_cell(cell_id)
        self.loader.warnings.clear()
        with self.entries.journal.transaction():
            cell.check(items, shows_result=shows_result)
        cell.diagnostics[:0] = self.loader.warnings
        return cell

    def run(self, cell: Cell, show: Show | None) -> Result | None:
        try:
            for event in self._events(cell) if show else ():
                show(event)  # type: ignore[misc]
            value = self.runner.run(cell.steps)
        finally:
            self._release(cell)
        last = cell.items[-1] if cell.items else None
        if not isinstance(last, CheckedStatement) or value is None:
            return None
        with self.keeping_results() as kept:
            kept += [value] * last.gives_owner
            return _result(last, value)

    @contextmanager
    def keeping_results(self) -> Iterator[list[object]]:
        """A result that no variable owns is dropped, newest first, only when the outermost of these blocks ends."""
        if self._kept is not None:
            yield self._kept
            return
        self._kept = kept = list[object]()
        try:
            yield kept
        finally:
            self._kept = None
            self.runner.drop(*reversed(kept))

    def _events(self, cell: Cell) -> list[Event]:
        meanings = [item.meaning for item in cell.items if isinstance(item, Entry)]
        with limits.deep_recursion():
            shown = [each for one in meanings if isinstance(one, Checked) for each in declared(self.namespace, one)]
        return [*shown, *cell.diagnostics, *filter(None, [self._notice(cell)])]

    def _notice(self, cell: Cell) -> Notice | None:
        rebound = {each.name for step in cell.steps if isinstance(step, CheckedStatement) for each in step.bound}
        stale = [each for each in cell.outdated if self.variables.current.get(each.name) is each]
        notice = replace(cell.edit.notice(), stale=tuple(sorted({each.name for each in stale} - rebound)))
        return notice if notice != Notice() else None

    def _release(self, cell: Cell) -> None:
        """Let go of the declarations that the cell replaced, now that none of its statements can need them."""
        for entry in cell.edit.removed:
            for name in catalogued(entry.meaning) if isinstance(entry.meaning, Checked) else ():
                self.entries.catalogue.pop(name, None)
                if isinstance(name, ir.Global | ir.Variant):
                    self.program.release(name)

    def _supply(self, name: ir.Global | ir.Variant) -> ir.Group:
        checked = self.entries.catalogue[name]
        for symbol in checked.job.declared:
            if isinstance(symbol, Function) and symbol.extern:
                self.program.provide(symbol.link, self.boundary.extern(symbol))
        return checked.erased


def _result(statement: CheckedStatement, value: object) -> Result:
    scope, (term, type) = statement.scope, statement.typed
    with limits.deep_recursion():
        # A type is erased when it runs, so only the checker can say which one it is.
        known = (
            scope.delay(term, type, statement.node.span).computed() if isinstance(scope.head(type), v.Sort) else None
        )
        text = show(scope, known, unfold=True) if known else as_source(value, LONGEST_RESULT)
        return Result(text, show(scope, type, unfold=True), value)
