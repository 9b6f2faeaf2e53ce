"""A notebook or a file that is being edited, and the answers to an editor's questions about it.

A document has a session of its own, in which nothing ever runs and no Python is imported. It gives up on a type
sooner than a run would, and then says nothing of it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.errors.types import OpenHole, TooMuchReduction
from pellucid.elaborate.namespace import Namespace
from pellucid.host import limits
from pellucid.ide.actions import actions
from pellucid.ide.answers import Action, Hover, OpenGoal, Place, Problem
from pellucid.ide.colours import colours
from pellucid.ide.completion import Completions, complete
from pellucid.ide.inspection import hover
from pellucid.ide.occurrences import Occurrence
from pellucid.ide.survey import Survey, surveyed
from pellucid.session.errors import InBrokenCell
from pellucid.session.notebook import Notebook
from pellucid.session.pages import Code, Page, Part, Reader
from pellucid.session.session import Session
from pellucid.session.versions import Visit
from pellucid.source import Source, Span
from pellucid.syntax import tree


def _all_code(source: Source) -> list[Part]:
    return [Code(source, 0)]


class Document:
    """`reader` tells a cell's code from its magics. `unsaved` is the text of files that differs from the disk's."""

    def __init__(self, folder: Path, reader: Reader | None = None, unsaved: Mapping[Path, str] | None = None) -> None:
        self._session = Session(folder, lambda _: None)
        self._session.namespace.patience = limits.EDITOR_STEPS
        self._session.loader.unsaved = {} if unsaved is None else unsaved
        self._notebook = Notebook(self._session, reader or _all_code)

    def update(self, cells: Sequence[tuple[str, Source]]) -> None:
        """All the code cells, from the top, each with its id."""
        self._notebook.arrange(cells)

    def source(self, cell: str) -> Source:
        return self._page(cell).source

    def problems(self, cell: str) -> list[Problem]:
        found = [self._problem(cell, each) for each in self._said(cell) if not _is_from_giving_up(each)]
        return sorted(filter(None, found), key=lambda each: each.span.start)

    def goal(self, cell: str, offset: int) -> OpenGoal | None:
        for each in self._said(cell):
            if isinstance(each, OpenHole) and each.span and (span := each.span.now).start <= offset <= span.end:
                return OpenGoal(span, each.goal)
        return None

    def actions(self, cell: str, offset: int, end: int | None = None) -> list[Action]:
        said, code = self._said(cell), self._code_at(cell, offset)
        return list(dict.fromkeys(actions(said, code, offset, max(offset, end or 0)))) if code else []

    def hover(self, cell: str, offset: int) -> Hover | None:
        if not (code := self._code_at(cell, offset)):
            return None
        with self._surveyed(cell, code, range(offset, offset + 1)) as survey:
            return hover(survey, code.span, offset)

    def completions(self, cell: str, offset: int) -> Completions:
        self._notebook.look_from(cell)
        code = self._code_at(cell, offset)
        return (
            complete(self._session, code.source, offset, self._visit(cell)) if code else Completions(offset, offset, ())
        )

    def definition(self, cell: str, offset: int) -> Place | None:
        if not (code := self._code_at(cell, offset)):
            return None
        with self._surveyed(cell, code, range(offset, offset + 1)) as survey:
            found = survey.occurrence_at(offset)
            return self._defined_at(found) if found else None

    def names(self, cell: str) -> list[tuple[Span, Place | None]]:
        """Each name whose meaning is known, in order, with the place of its definition. A module has none here."""
        found = []
        for code in self._codes(cell):
            with self._surveyed(cell, code, range(code.start, code.span.end + 1)) as survey:
                found += [(each.span, each.definition and self._place(each.definition)) for each in survey.occurrences]
        return sorted(found, key=lambda each: each[0].start)

    def colours(self, cell: str) -> list[tuple[Span, str]]:
        """What kind of thing each token is, in order."""
        found = []
        for code in self._codes(cell):
            with self._surveyed(cell, code, range(code.start, code.span.end + 1)) as survey:
                found += colours(survey, code.span)
        return found

    def _page(self, cell: str) -> Page:
        return self._notebook.pages[self._notebook.places[cell]]

    def _codes(self, cell: str) -> list[Code]:
        return [each for each in self._page(cell).parts if isinstance(each, Code)]

    def _code_at(self, cell: str, offset: int) -> Code | None:
        """A magic's argument lies inside the cell's code, where it has been blanked."""
        holding = [each for each in self._codes(cell) if each.start <= offset <= each.span.end]
        return min(holding, key=lambda each: each.span.end - each.start, default=None)

    def _said(self, cell: str) -> list[Diagnostic]:
        self._session.loader.warnings.clear()
        return self._notebook.diagnose(cell)

    def _visit(self, cell: str) -> Visit:
        return Visit(cell, self.source(cell).name, placed=True, runs=False)

    @contextmanager
    def _surveyed(self, cell: str, code: Code, wanted: range) -> Iterator[Survey]:
        self._notebook.look_from(cell)
        with surveyed(self._session, code, wanted, self._visit(cell)) as survey:
            yield survey

    def _defined_at(self, found: Occurrence) -> Place | None:
        if isinstance(module := found.targets[0], Namespace):
            source = self._session.loader.source_of(module)
            return self._place(Span(source, 0, 0)) if source else None
        return self._place(found.definition) if found.definition else None

    def _place(self, span: Span) -> Place | None:
        for page in self._notebook.pages:
            if any(code.source is span.source for code in self._codes(page.id)):
                return Place(page.id, None, span)
        path = self._session.loader.path_of(span.source)
        return Place(None, path, span) if path else None

    def _problem(self, cell: str, said: Diagnostic) -> Problem | None:
        """A mistake in an imported file is shown on the import that leads to it."""
        lines = [said.message, *said.notes, *[f"{kind}: {words}" for kind, words in said.suggestions]]
        span = said.span.now if said.span else None
        if not span or all(code.source is not span.source for code in self._codes(cell)):
            if said.severity == "warning":
                return None
            lines[0] = f"{span.location}: {lines[0]}" if span else lines[0]
            span = self._import_behind(cell, said)
        severity = "hole" if isinstance(said, OpenHole) else "warning" if said.severity == "warning" else "error"
        return Problem(span, severity, said.code, "\n".join(lines))  # type: ignore[arg-type]

    def _import_behind(self, cell: str, said: Diagnostic) -> Span:
        for item in [item for code in self._codes(cell) for item in code.parsed.items]:
            try:
                if isinstance(item, tree.Import):
                    self._session.loader.imported(item)
            except Failure as failure:
                if said.message in [each.message for each in failure.diagnostics]:
                    return item.span
        return Span(source := self.source(cell), 0, len(source.lines[0]))


def _is_from_giving_up(said: Diagnostic | None) -> bool:
    return isinstance(said, TooMuchReduction) or (isinstance(said, InBrokenCell) and _is_from_giving_up(said.problem))
