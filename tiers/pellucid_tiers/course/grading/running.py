"""Running a submission to its end, whatever its cells do to the kernel."""

# mypy: allow-untyped-calls, allow-subclassing-any, disable-error-code="import-untyped"

from typing import Any

from jupyter_core.utils import run_sync
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute
from nbgrader.utils import is_grade, setenv

from pellucid.diagnostics import Failure
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_program
from pellucid_kernel.cells import magic_lines, without_magics
from pellucid_tiers import kernelspec


class ExecuteToTheEnd(Execute):
    """A cell that ends the kernel, or outlasts its interrupt, fails. A new kernel takes over from the next cell."""

    def preprocess(self, *arguments: Any, **options: Any) -> Any:
        self._to_repeat: list[str] = []
        # The kernel starts in the submission's folder, where Python would otherwise look first for the kernel's code.
        with setenv(PYTHONSAFEPATH="1"), kernelspec.findable():
            return super().preprocess(*arguments, **options)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        if cell.cell_type != "code":
            return cell, resources
        problem = self._run(cell, index)
        if problem:
            self.log.warning("Cell %d: %s", index + 1, problem)
            cell.outputs.append(v4.new_output("error", ename="KernelLost", evalue=problem, traceback=[problem]))
        if not is_grade(cell):
            timed_out = any(each.get("ename") == self.error_on_timeout["ename"] for each in cell.outputs)
            self._to_repeat.append(_declarations(cell.source) if problem or timed_out else cell.source)
        if problem:
            self._start_again(index)
            self.nb.cells[index] = cell
        return cell, resources

    def _run(self, cell: NotebookNode, index: int) -> str | None:
        """What became of the kernel, if it was lost."""
        try:
            self.execute_cell(cell, index, store_history=True)
        except DeadKernelError:
            return "The kernel died in this cell. The cells below ran in a new one."
        except CellTimeoutError:
            return "This cell took too long, and could not be interrupted. The cells below ran in a new kernel."
        return None

    def _start_again(self, index: int) -> None:
        """A cell that loses the new kernel too is left out, so this ends."""
        while True:
            self.kc.stop_channels()
            run_sync(self.km.restart_kernel)(now=True)
            self.start_new_kernel_client()
            fatal = next((text for text in self._to_repeat if self._run(v4.new_code_cell(text), index)), None)
            if fatal is None:
                return
            self._to_repeat.remove(fatal)


def _declarations(text: str) -> str:
    """An answer counts even if the statement that tries it out never ends."""
    source = Source("a cell", text)
    if any(line.takes_cell for line in magic_lines(source, 0)):
        return ""
    try:
        items = parse_program(without_magics(source, 0))
    except Failure:
        return ""
    return "\n".join(item.span.text for item in items if isinstance(item, tree.Declaration))
