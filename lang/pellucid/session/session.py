"""Checking a cell whole, and then running it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pellucid import ir
from pellucid.core import values as v
from pellucid.core.symbols import Function
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import show
from pellucid.host import limits
from pellucid.host.interrupts import uninterrupted
from pellucid.python.program import Program
from pellucid.python.runtime.printing import as_source
from pellucid.reports import Declared, Notice, Result
from pellucid.session.bindings import Bindings
from pellucid.session.broken import set_cell_aside
from pellucid.session.cells import Cell, Evaluate, Unbind
from pellucid.session.checking import Checked, CheckedStatement
from pellucid.session.describing import declared
from pellucid.session.editing import Edit
from pellucid.session.elaborating import Elaborator
from pellucid.session.entries import Entries, Entry, catalogued
from pellucid.session.modules import Loader
from pellucid.session.pages import Code
from pellucid.session.python.bridge import Bridges
from pellucid.session.python.foreign import Boundary
from pellucid.session.python.view import PythonView
from pellucid.session.running import Runner
from pellucid.session.storing import prelude
from pellucid.session.variables import Variables
from pellucid.session.versions import Version, Visit, with_sources
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_tolerantly

Event = Diagnostic | Declared | Notice
Show = Callable[[Event], None]

LONGEST_RESULT = 10_000


class Session:
    """`folder` is where imports are looked for, and `write` receives what the program prints."""

    def __init__(self, folder: Path, write: Callable[[str], None], allow_python: bool = True) -> None:
        self.folder, self.write, self.allow_python = folder, write, allow_python
        library, catalogue = prelude()
        self.namespace = Namespace("", library, allow_python=allow_python)
        self.entries = Entries(self.namespace, dict(catalogue))
        self.loader = Loader(folder, self.namespace, self.entries.catalogue)
        self.elaborator = Elaborator(self.entries, self.loader.imported)
        self.variables = Variables(Bindings(self.elaborator), self.elaborator.memo)
        self._kept: list[object] | None = None
        self._start_program()

    def _start_program(self) -> None:
        self.program = Program(lambda text: self.write(text), self._supply)
        self.runner = Runner(self.program, self.variables)
        self.boundary = Boundary(self.program, self.namespace, self.folder)
        self.bridges = Bridges(self.boundary)
        self._python_view = PythonView(self.boundary, self.bridges, self.entries, self.variables)

    def execute(
        self, source: Source, start: int = 0, *, visit: Visit | None = None, show: Show | None = None
    ) -> Result | None:
        """Run `source.text[start:]` as a cell. `show` is given what checking found, before anything runs."""
        return self.run(self.check_code(source, start, visit or Visit(name=source.name)), show)

    def check_file(self, source: Source) -> tuple[Diagnostic, ...]:
        """Declare what a file declares, and run none of it. Gives the warnings."""
        cell = self._check_whole(source)
        self.variables.current.clear()
        return tuple(cell.diagnostics)

    def run_file(self, source: Source, warn: Callable[[Diagnostic], None]) -> None:
        cell = self._check_whole(source)
        for warning in cell.diagnostics:
            warn(warning)
        try:
            self.runner.run(cell.steps)
        finally:
            self.close()

    def _check_whole(self, source: Source) -> Cell:
        parsed = parse_tolerantly(source)
        return self.check(parsed.items, mistakes=parsed.diagnostics)

    def forget_text(self) -> None:
        """Take every declaration and variable out of scope. The values stay, for the text that may come back."""
        with self.entries.journal.transaction():
            self.entries.clear()
            self.variables.current.clear()

    def reset(self) -> None:
        try:
            self.runner.close("`%reset` has run since")
        finally:
            with uninterrupted():
                self.forget_text()
                self._start_program()

    def close(self) -> None:
        """End the life of every variable, last bound first."""
        self.runner.close()

    def python_view(self) -> object:
        return self._python_view

    def new_cell(self, visit: Visit | None = None) -> Cell:
        return Cell(Edit(self.elaborator, visit or Visit()), self.variables)

    def read(self, code: Code, visit: Visit) -> Cell:
        """Bring a cell's code into scope, or the argument of one of its magics. Nothing runs.

        If the cell does not check, that is noted, so that a use of what it declares can point at it.
        """
        cell, parsed, journal = self.new_cell(visit), code.parsed, self.entries.journal
        visit.has_code |= code.end is None
        try:
            with journal.transaction():
                cell.check(parsed.items, mistakes=parsed.diagnostics, shows_result=True, whole=code.end is None)
        except Failure as failure:
            visit.failed = True
            errors = [cell.explained(each, parsed.items) if visit.runs else each for each in failure.diagnostics]
            with journal.transaction():
                set_cell_aside(self.new_cell(visit), cell, errors)
            raise Failure(*errors) from None
        return cell

    def check_code(self, source: Source, start: int, visit: Visit, end: int | None = None) -> Cell:
        """Read a cell that is about to run."""
        return self._admitted(self.read(Code(source, start, end), visit))

    def check(self, items: list[tree.Item], *, mistakes: Sequence[Diagnostic] = (), shows_result: bool = False) -> Cell:
        """For what belongs to no cell, and is about to run. If this fails, nothing has changed."""
        cell = self.new_cell()
        with self.entries.journal.transaction():
            cell.check(items, mistakes=mistakes, shows_result=shows_result)
            return self._admitted(cell)

    def _admitted(self, cell: Cell) -> Cell:
        if any(isinstance(item, Entry) and isinstance(item.node, tree.Import) for item in cell.items):
            cell.diagnostics[:0], self.loader.warnings[:] = self.loader.warnings, []
        try:
            cell.steps = self._with_stale_owners_dropped(self.runner.admit(cell.steps))
        except Failure as failure:
            raise Failure(*cell.diagnostics, *failure.diagnostics) from None
        return cell

    def _with_stale_owners_dropped(self, steps: list[Evaluate | Unbind]) -> list[Evaluate | Unbind]:
        """Each goes as soon as the cell has no more use for it."""
        variables = self.variables
        own = [each for step in steps if isinstance(step, Evaluate) for each in step.version.bound if each.owned]
        for owner in dict.fromkeys([*variables.owners, *own]) if self.entries.retired else ():
            if variables.current.is_in_text(owner) and (error := variables.replaced(owner)):
                uses = [
                    at + 1
                    for at, step in enumerate(steps)
                    if isinstance(step, Evaluate) and (owner in step.version.uses or owner in step.version.bound)
                ]
                steps.insert(max(uses, default=0), Unbind(owner, error.why))
        return steps

    def settle(self, cell: Cell, show: Show | None) -> None:
        """For a cell that has been read and will not run: say what it changed, and drop the owners that it spoiled."""
        if show and (notice := self._notice(cell)):
            show(notice)
        self.runner.run(self._with_stale_owners_dropped([]))

    def run(self, cell: Cell, show: Show | None) -> Result | None:
        for event in self._events(cell) if show else ():
            show(event)  # type: ignore[misc]
        value = self.runner.run(cell.steps)
        last = cell.items[-1] if cell.items else None
        if not isinstance(last, CheckedStatement) or value is None:
            return None
        with self.keeping_results() as kept:
            kept += [value] * last.gives_owner
            return _result(Job(self.namespace).scope(), last, value)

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

    def keep_only(self, wanted: Iterable[Version]) -> None:
        """Let go of every version that is neither wanted, nor in scope, nor behind a value."""
        variables, memo = self.variables, self.elaborator.memo
        in_scope = [entry.version for entry in self.entries.all() if entry.version]
        kept = with_sources([*wanted, *in_scope, *map(variables.origin, [*variables.held, *variables.current.all()])])
        variables.keep_only(kept)
        for version in memo.keep_only(kept):
            self.entries.retired.pop(version, None)
            for name in catalogued(version.meaning) if isinstance(version.meaning, Checked) else ():
                self.entries.catalogue.pop(name, None)
                if isinstance(name, ir.Global | ir.Variant):
                    self.program.release(name)

    def _events(self, cell: Cell) -> list[Event]:
        meanings = [item.meaning for item in cell.items if isinstance(item, Entry)]
        with limits.deep_recursion():
            shown = [each for one in meanings if isinstance(one, Checked) for each in declared(self.namespace, one)]
        return [*shown, *cell.diagnostics, *filter(None, [self._notice(cell)])]

    def _notice(self, cell: Cell) -> Notice | None:
        notice, gone = cell.edit.notice(), cell.retired()
        if gone:
            origins = {name: self.variables.origin(each) for name, each in self.variables.current.items()}
            stale = [name for name, origin in origins.items() if self.entries.retired_under(origin.sources) in gone]
            notice = replace(notice, stale=tuple(sorted(stale)))
        return notice if notice != Notice() else None

    def _supply(self, name: ir.Global | ir.Variant) -> ir.Group:
        checked = self.entries.catalogue[name]
        for symbol in checked.declaration.symbols:
            if isinstance(symbol, Function) and symbol.extern:
                self.program.provide(symbol.link, self.boundary.extern(symbol))
        return checked.erased


def _result(scope: Scope, statement: CheckedStatement, value: object) -> Result:
    term, type = statement.core.term, statement.core.type
    with limits.deep_recursion():
        # A type is erased when it runs, so only the checker can say which one it is.
        known = (
            scope.delay(term, type, statement.node.span).computed() if isinstance(scope.whnf(type), v.Sort) else None
        )
        text = show(scope, known, unfold=True) if known else as_source(value, LONGEST_RESULT)
        return Result(text, show(scope, type, unfold=True), value)
