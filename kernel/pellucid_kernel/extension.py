"""Pellucid inside a Python notebook: `%%pellucid` runs a cell, and `%pellucid` gives Python what the cells declared."""

# mypy: allow-untyped-calls

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from IPython.core.error import UsageError
from IPython.display import publish_display_data

from pellucid.diagnostics import Diagnostic
from pellucid_kernel.cells import cell_name
from pellucid_kernel.deletions import Deletions
from pellucid_kernel.errors import error_content
from pellucid_kernel.runner import Bundle, Runner


class PellucidError(Exception):
    """A `%%pellucid` cell failed. IPython shows the diagnostics in place of a traceback."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        self._content = error_content(diagnostics)
        self.code: str = self._content["ename"]
        super().__init__(f"error[{self.code}]: {self._content['evalue']}")

    def _render_traceback_(self) -> list[str]:
        return list(self._content["traceback"])


@dataclass(frozen=True)
class _Shown:
    """A cell's result, as the Pellucid kernel would show it."""

    text: str

    def __repr__(self) -> str:
        return self.text


class _Declarations:
    """The session as Python sees it. It goes on following the session after a `%reset`."""

    def __init__(self, runner: Runner) -> None:
        self.__runner = runner

    def __getattr__(self, name: str) -> object:
        return getattr(self.__runner.session.python_view(), name)

    def __dir__(self) -> list[str]:
        return dir(self.__runner.session.python_view())

    def __repr__(self) -> str:
        return f"<Pellucid session: {', '.join(dir(self)) or 'empty'}>"


class Extension:
    """One session, and the outputs that it has in an IPython shell."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._runner = Runner(Path.cwd(), self)
        self._cell_id: str | None = None
        self._deletions = Deletions()
        self._stdout: TextIO | None = None
        """IPython's stream, while a cell runs and the runner has put its own in `sys.stdout`."""

    def install(self) -> None:
        self._shell.register_magic_function(self.pellucid, "line_cell", "pellucid")
        self._shell.events.register("pre_run_cell", self._follow_cells)

    def pellucid(self, line: str, cell: str | None = None) -> object:
        """`%%pellucid` runs the cell as Pellucid. `session = %pellucid` gives Python its functions and variables."""
        if line.partition("#")[0].strip():
            raise UsageError("`pellucid` takes no argument: write the program on the lines below `%%pellucid`")
        if cell is None:
            return _Declarations(self._runner)
        # An empty line stands for the magic's, so that line numbers are the cell's.
        return self._run("\n" + cell, self._cell_id)

    def write(self, text: str) -> None:
        (self._stdout or sys.stdout).write(text)

    def display(self, bundle: Bundle) -> None:
        with redirect_stdout(self._stdout or sys.stdout):
            publish_display_data(bundle)

    def redraw(self, bundle: Bundle, display_id: str, is_new: bool) -> None:
        with redirect_stdout(self._stdout or sys.stdout):
            publish_display_data(bundle, transient={"display_id": display_id}, update=not is_new)

    def _run(self, text: str, cell_id: str | None, deleted: Sequence[str] = ()) -> _Shown | None:
        outer, self._stdout = self._stdout, self._stdout or sys.stdout
        try:
            outcome = self._runner.run(text, cell_name(self._shell.displayhook.prompt_count), cell_id, deleted)
        finally:
            self._stdout = outer
        if outcome.errors:
            raise PellucidError(outcome.errors)
        return _Shown(outcome.result["text/plain"]) if outcome.result else None

    def _follow_cells(self, info: Any) -> None:
        """Withdraw what was declared by cells that are gone, or are no longer Pellucid."""
        request = getattr(self._shell, "parent_header", None) or {}
        gone = self._deletions.news(request.get("metadata", {}).get("deletedCells") or (), info.cell_id)
        is_pellucid = info.raw_cell.lstrip().startswith("%%pellucid")
        self._cell_id = info.cell_id if is_pellucid else None
        if info.cell_id and not is_pellucid:
            gone.append(info.cell_id)
        if any(map(self._runner.notebook.knows, gone)):
            self._run("", None, gone)
