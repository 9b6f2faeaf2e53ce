"""Running cells: text goes in, and outputs come out. Nothing here knows how they travel.

Views and magics are imported when a cell first needs one, so a kernel gives its first plain result without them.
"""

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.explain.heap.snapshots import Numbering, Root, hides_a_type, snapshot
from pellucid.reports import Declared, Notice, Result
from pellucid.session import Session
from pellucid.session.notebook import Notebook
from pellucid.session.versions import Visit
from pellucid.source import Source
from pellucid.syntax.files import check_size
from pellucid.syntax.parser import parse_expression
from pellucid_kernel import cells, errors
from pellucid_kernel.computing import showing_computation
from pellucid_kernel.reading import parts_of
from pellucid_kernel.settings import python_allowed

if TYPE_CHECKING:
    from pellucid_kernel.views.document import Block

Bundle = dict[str, str]
"""One output in each of its forms, by media type."""

Executor = Callable[[Source, int], Result | None]

_EXPLANATIONS_SHOWN = 5
_LONGEST_RESULT = 20_000


class Outputs(Protocol):
    """Where a cell's outputs go while it runs."""

    def write(self, text: str) -> None: ...

    def display(self, bundle: Bundle) -> None: ...

    def redraw(self, bundle: Bundle, display_id: str, is_new: bool) -> None:
        """Start an output that will change, or change it."""


@dataclass(frozen=True)
class Outcome:
    """How a cell ended: with errors, with a result, or with neither."""

    result: Bundle | None = None
    errors: tuple[Diagnostic, ...] = ()


class Runner:
    """A session, and the cells that are run in it."""

    def __init__(self, folder: Path, outputs: Outputs) -> None:
        self.outputs = outputs
        self.session = Session(folder, self.write, allow_python=python_allowed())
        self.notebook = Notebook(self.session, parts_of)
        self.about: object = None
        """The `pellucid` entry of the notebook's metadata, if the client has sent it."""
        self.magic_state: dict[str, Any] = {}
        """What magics keep from cell to cell, each under its own name. `%reset` empties it."""
        self._declared: list[Declared] = []
        self.numbering = Numbering()

    def run(self, text: str, name: str, cell_id: str | None = None, deleted: Sequence[str] = ()) -> Outcome:
        """Run one cell, which diagnostics will call `name`. `deleted` has the ids of cells that are gone."""
        source = cells.cell_source(text, name)

        def action() -> Result | None:
            for cell in deleted:
                self.notebook.withdraw(cell, self.announce)
            check_size(source)
            with self.notebook.running(cell_id, source, self.announce) as visit:
                return Cell(self, source, visit).run(0)

        outcome = self._outcome(action)
        self.numbering.release_dead()
        return outcome

    def evaluate(self, expression: str) -> Outcome:
        """The value of one expression. It can declare and bind nothing."""
        source = Source("expression", expression)

        def action() -> Result | None:
            parse_expression(source)
            return self.session.execute(source) or Result("()", "Unit", ())

        return self._outcome(action)

    def write(self, text: str) -> None:
        if self._declared:
            self._show_declared()
        self.outputs.write(text)

    def show(self, document: "Block", richer: Bundle | None = None) -> None:
        """`richer` has further forms of the same output, for clients that know them."""
        from pellucid_kernel.views.rendering.render import bundle

        self._show_declared()
        self.outputs.display(bundle(document) | (richer or {}))

    def show_heap(self, roots: Sequence[Root]) -> None:
        from pellucid_kernel.views.running.heap import heap_view

        self.show(heap_view(snapshot(roots, self.session.program.code, self.numbering)))

    def show_packages(self, result: Result | None) -> None:
        """A result that holds packages or boxes comes with its diagram."""
        if result and hides_a_type(result.value):
            self.show_heap([Root("result", result.type, result.value)])

    def announce(self, event: Diagnostic | Declared | Notice) -> None:
        """Show what the session has to say. Declarations wait for the next output, so that they share one."""
        if isinstance(event, Declared):
            self._declared.append(event)
        elif isinstance(event, Diagnostic):
            from pellucid_kernel.views.messages.explanation import explained_view

            self.show(explained_view(event))
        else:
            from pellucid_kernel.views.messages.notice import notice_view

            self.show(notice_view(event))

    def errors_of(self, failure: Failure) -> tuple[Diagnostic, ...]:
        """Show the failure's warnings, and give the rest."""
        for diagnostic in failure.diagnostics:
            if diagnostic.severity == "warning":
                self.announce(diagnostic)
        return tuple(each for each in failure.diagnostics if each.severity == "error") or (
            errors.InternalFault.of(failure),
        )

    def _show_declared(self) -> None:
        if self._declared:
            from pellucid_kernel.views.session.declared import declared_view

            declarations, self._declared = self._declared, []
            self.show(declared_view(declarations))

    def _outcome(self, action: Callable[[], Result | None]) -> Outcome:
        printed = _Printed(self.write)
        try:
            try:
                with redirect_stdout(printed), redirect_stderr(printed), showing_computation(self.outputs):
                    result = action()
            except Failure as failure:
                return self._failed(failure)
            finally:
                self._show_declared()
            return Outcome(result=_result_bundle(result) if result else None)
        except KeyboardInterrupt:
            return Outcome(errors=(errors.Interrupted(None),))
        except BaseException as error:
            return Outcome(errors=(errors.InternalFault.of(error),))

    def _failed(self, failure: Failure) -> Outcome:
        from pellucid_kernel.views.messages.explanation import explanation_view

        found = self.errors_of(failure)
        for error in found[:_EXPLANATIONS_SHOWN]:
            if explanation := explanation_view(error):
                self.show(explanation)
        return Outcome(errors=found)


@dataclass
class Cell:
    """One run of one cell."""

    runner: Runner
    source: Source
    visit: Visit
    _cell_magics: set[str] = field(default_factory=set)

    def run(self, start: int, execute: Executor | None = None) -> Result | None:
        """Run the cell from an offset on."""
        calls = [
            partial(self._run_code, execute or self._execute, step, start)
            if isinstance(step, Source)
            else self._prepared(step, start)
            for step in cells.in_order(self.source, start)
        ]
        results = [call() for call in calls]
        return next((result for result in reversed(results) if result), None)

    def _prepared(self, line: cells.MagicLine, start: int) -> Callable[[], Result | None]:
        from pellucid_kernel.magics.registry import prepare

        # Cell magics may be stacked, but each only once.
        at_top = cells.leads(line, self.source, start) and line.name.text not in self._cell_magics
        self._cell_magics.add(line.name.text)
        return prepare(self, line, at_top)

    def _run_code(self, execute: Executor, code: Source, start: int) -> Result | None:
        with self.runner.session.keeping_results():
            result = execute(code, start)
            self.runner.show_packages(result)
        return result

    def _execute(self, code: Source, start: int) -> Result | None:
        return self.runner.session.execute(code, start, visit=self.visit, show=self.runner.announce)


class _Printed(io.TextIOBase):
    """Stands in for Python's standard streams, so that what Python prints stays in order with everything else."""

    encoding = "utf-8"

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._write(text)
        return len(text)


def _result_bundle(result: Result) -> Bundle:
    texts = [result.text, result.type]
    if any(len(text) > _LONGEST_RESULT or not text.isprintable() for text in texts):
        from pellucid_kernel.views.rendering.shorten import clip

        texts = [clip(text, _LONGEST_RESULT) for text in texts]
    return {"text/plain": " : ".join(texts)}
