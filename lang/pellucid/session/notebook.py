"""The notebook is the program: a cell means what it would after the cells above it were read from the top.

The session holds the scope at one point of the notebook. To get to another, the cells below that point are undone and
the cells above it are read, which is cheap for any that has been read before.

A client that does not say where its cells stand gives them in the order that they run. There a cell that is run again
takes back what it declared before, and nothing is ever undone.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.lower.ownership.moves import Moves
from pellucid.session.cells import Unbind
from pellucid.session.checking import after_moves
from pellucid.session.errors import DeclaredBelow, OutOfScope
from pellucid.session.pages import Code, Page, Reader
from pellucid.session.session import Session, Show
from pellucid.session.versions import Visit
from pellucid.source import Source, Span


@dataclass(frozen=True)
class Run:
    """A cell's latest run: its text, what that meant, and what it read. `order` is how the cells stood then."""

    page: Page
    visit: Visit
    meanings: dict[str, object]
    order: dict[str, int]
    was_refused: bool


class Notebook:
    """`reader` tells a cell's code from its magics."""

    def __init__(self, session: Session, reader: Reader) -> None:
        self.session, self._reader = session, reader
        self.is_arranged = False
        self.pages: list[Page] = []
        self.places: dict[str, int] = {}
        self.runs: dict[str, Run] = {}
        # For each cell that has been read, from the top: its visit, and the journal's mark after it.
        self._read: list[tuple[Visit, int]] = []
        self._latest: dict[str, Visit] = {}
        self._checked: dict[str, str] = {}
        # The cells that the client has never placed, such as a console's. They come last.
        self._loose: set[str] = set()
        self._numbers = count()
        # The names that deleted cells had bound, and what those cells were called.
        self._departed: dict[str, str] = {}
        self._has_lost_cells = False

    # What the client says

    def arrange(self, cells: Sequence[tuple[str, Source]]) -> None:
        """All the code cells, from the top."""
        if not self.is_arranged:
            self.session.forget_text()
            self.session.entries.journal.forget()
            self.session.entries.retired.clear()
            self.is_arranged = True
        self._loose -= {cell for cell, _ in cells}
        pages = [self._page(cell, source) for cell, source in cells] + [p for p in self.pages if p.id in self._loose]
        same = next((at for at, page in enumerate(self.pages) if pages[at : at + 1] != [page]), len(self.pages))
        del self._read[same:]
        self.pages, self.places = pages, {page.id: at for at, page in enumerate(pages)}
        self.session.variables.places = self.places
        self._has_lost_cells = True

    def write(self, cell: str, source: Source) -> None:
        """The text of one cell, or the number that it shows, has changed."""
        page = self._page(cell, source)
        if cell not in self.places:
            self._loose.add(cell)
            self.places[cell] = len(self.pages)
            self.pages.append(page)
        elif page is not self.pages[at := self.places[cell]]:
            del self._read[at:]
            self.pages[at] = page

    def knows(self, cell: str) -> bool:
        return cell in self._latest

    def withdraw(self, cell: str, show: Show) -> None:
        """A client that does not place its cells has deleted one."""
        if not self.is_arranged and self.knows(cell):
            with self.running(cell, Source("a deleted cell", ""), show):
                del self._latest[cell]

    # Moving about

    def look_from(self, cell: str | None) -> None:
        """Make the scope that of this cell, or of the end of the notebook."""
        if self.is_arranged:
            if self.session.loader.has_changed():
                self._read.clear()
            self.seek(self.places.get(cell or "", len(self.pages)))

    def seek(self, place: int) -> None:
        journal = self.session.entries.journal
        del self._read[place:]
        journal.undo_to(self._read[-1][1] if self._read else 0)
        for page in self.pages[len(self._read) : place]:
            visit = self._visit(page, runs=False)
            self._read_parts(page, visit)
            self._read.append((visit, journal.mark))

    def diagnose(self, cell: str) -> list[Diagnostic]:
        """What running the cell would say before any of it ran. Code that is meant to fail has nothing to say."""
        self.look_from(cell)
        page = self.pages[self.places[cell]]
        is_heard = not any(isinstance(part, Code) and part.may_fail for part in page.parts)
        said = self._read_parts(page, visit := self._visit(page, runs=is_heard))
        self._read.append((visit, self.session.entries.journal.mark))
        said += self._moved_above() if is_heard and not visit.failed else ()
        self.tidy()
        return said

    def _moved_above(self) -> Sequence[Diagnostic]:
        """What a run from the top would refuse in the last cell read, for using an owner that another has moved."""
        moves, refusals = Moves(), tuple[Diagnostic, ...]()
        for visit, _ in self._read:
            after, refusals = moves, ()
            try:
                for version in () if visit.failed or visit.may_fail else visit.statements:
                    after = after_moves(version.statement, after).moves
                moves = after
            except Failure as failure:
                refusals = failure.diagnostics
        return refusals

    def reading_of(self, cell: str) -> Visit | None:
        """Only a cell above the present point has one."""
        at = self.places.get(cell, len(self._read))
        return self._read[at][0] if at < len(self._read) else None

    @contextmanager
    def running(self, cell: str | None, source: Source, show: Show | None = None) -> Iterator[Visit]:
        """Meanwhile the scope is the cell's, and its code is to be given to the session with this visit."""
        session, page = self.session, Page(cell or f"loose {next(self._numbers)}", source, self._reader)
        if self.is_arranged:
            self.write(page.id, source)
            self.look_from(page.id)
            page = self.pages[self.places[page.id]]
            self._end_orphans()
        visit = self._visit(page, runs=True) if cell or self.is_arranged else Visit(name=source.name)
        meanings, was_refused = self.meanings(page) if self.is_arranged else {}, False
        try:
            try:
                yield visit
            except Failure as failure:
                was_refused = any(each.code == "stale" for each in failure.diagnostics)
                self._finish(page, visit, show)
                raise
            self._finish(page, visit, show)
        finally:
            if self.is_arranged:
                self.runs[page.id] = Run(page, visit, meanings, self.places, was_refused)
            else:
                session.entries.journal.forget()
            self.tidy()

    def meanings(self, page: Page) -> dict[str, object]:
        """What each word of a cell stands for here, and for a variable which of its values that is."""
        stamps, variables = self.session.entries.stamps, self.session.variables
        found: dict[str, object] = {word: stamps.get(word, 0) for word in page.words} if page.has_magics else {}
        for word in page.words:
            if (variable := variables.current.get(word)) and (derivation := variables.derivations.get(variable)):
                found[word] = derivation.generation
        return found

    def tidy(self) -> None:
        if self.session.elaborator.memo.is_full:
            visits = [*self._latest.values(), *[run.visit for run in self.runs.values()]]
            self.session.keep_only(version for visit in visits for version in visit.versions)

    def _page(self, cell: str, source: Source) -> Page:
        known = self.pages[self.places[cell]] if cell in self.places else None
        is_same = known and (known.source.name, known.source.text) == (source.name, source.text)
        return known if known and is_same else Page(cell, source, self._reader)

    def _visit(self, page: Page, *, runs: bool) -> Visit:
        visit = Visit(page.id, page.source.name, placed=self.is_arranged, runs=runs)
        visit.has_checked = self._checked.get(page.id) == page.source.text
        if self.is_arranged:
            visit.elsewhere = partial(self._elsewhere, page)
        self._latest[page.id] = visit
        return visit

    def _read_parts(self, page: Page, visit: Visit) -> list[Diagnostic]:
        said: list[Diagnostic] = []
        for part in page.parts:
            if isinstance(part, Code):
                visit.may_fail = part.may_fail
                try:
                    found = self.session.read(part, visit).diagnostics
                except Failure as failure:
                    found = list(failure.diagnostics)
                said += [] if part.may_fail else found
            else:
                self.session.forget_text()
        if not visit.failed:
            self._checked[page.id] = page.source.text
        return said

    def _finish(self, page: Page, visit: Visit, show: Show | None) -> None:
        """Whatever the cell used to declare and bind, and no longer does, is gone."""
        if not visit.has_code and not self.is_arranged:
            # A slip in a magic may have kept the code from being read.
            code = next((each for each in page.parts if isinstance(each, Code) and each.end is None), None)
            if code or visit.cell is not None:
                with suppress(Failure):
                    self.session.settle(self.session.read(code or Code(Source("", ""), 0), visit), show)
        if visit.cell is not None and not visit.failed:
            self._checked[page.id] = page.source.text
            for variable in self.session.variables.by_cell.get(visit.cell, ()):
                self._departed.pop(variable.name, None)
            self.session.runner.end(map(Unbind, self.session.runner.left_over(visit.cell)))

    def _end_orphans(self) -> None:
        """The variables of deleted cells go, and so does an owner whose statement is no longer in its cell above."""
        variables, ended = self.session.variables, []
        if self._has_lost_cells:
            self._has_lost_cells = False
            for cell in [each for each in self._latest if each not in self.places]:
                for variable in variables.by_cell.get(cell, ()):
                    self._departed[variable.name] = variables.origin(variable).visit.name
                for table in (self._latest, self._checked, self.runs):
                    table.pop(cell, None)
            ended = [each for each in variables.held if variables.origin(each).visit.cell not in self.places]
        for owner in variables.owners:
            reading = self.reading_of(variables.origin(owner).visit.cell or "")
            if reading and not reading.failed and variables.origin(owner) not in reading.statements:
                ended.append(owner)
        self.session.runner.end(Unbind(each, "it was dropped when its cell changed") for each in reversed(ended))

    def _elsewhere(self, page: Page, span: Span, in_statement: bool) -> Diagnostic | None:
        """A variable that has been computed, and has left this cell's scope since, is stale."""
        name, variables = span.text, self.session.variables
        computed = [each for each in variables.held if each.name == name] if in_statement else []
        cells = {variables.origin(each).visit.cell: each for each in computed}
        for below in self.pages[self.places[page.id] + 1 :]:
            if place := below.introduced.get(name):
                # On the way down from the top, a cell below has simply not come yet.
                order = self.runs[below.id].order if below.id in cells and below.id in self.runs else {}
                if order and order.get(page.id, len(order)) > order[below.id]:
                    why = f"{below.source.name}, which binds it, is now below this cell"
                    return OutOfScope(span, name, why, (), place, "move that cell above this one")
                return DeclaredBelow(span, name, below.source.name, place)
        for cell, variable in cells.items():
            if (reading := self.reading_of(cell or "")) and not variables.current.is_in_text(variable):
                why = f"{reading.name} has been edited, and no longer binds it"
                return OutOfScope(span, name, why, (), None, f"bind `{name}` again, or undo that edit")
        if in_statement and name in self._departed:
            why = f"{self._departed[name]}, which bound it, has been deleted"
            return OutOfScope(span, name, why, (), None, f"bring that cell back and run it, or bind `{name}` again")
        return None
