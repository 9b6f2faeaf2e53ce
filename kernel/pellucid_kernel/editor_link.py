"""What the JupyterLab extension says about its notebook, and what it asks. docs/internals.md has the messages."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pellucid.session import standing
from pellucid.source import Source
from pellucid_kernel.cells import cell_name, cell_source
from pellucid_kernel.runner import Runner

Data = dict[str, Any]


@dataclass(eq=False)
class _View:
    """The notebook as one page of a browser has it. The page sends only what has changed."""

    order: list[str] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    counts: dict[str, int | None] = field(default_factory=dict)
    about: object = None
    active: str | None = None

    def source(self, cell: str) -> Source:
        text = self.texts.get(cell, "")
        return cell_source(text, cell_name(self.counts.get(cell), text))


class EditorLink:
    """Several pages may share the kernel. The one that spoke last is believed."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._views: dict[str, _View] = {}
        self._believed = _View()

    @property
    def active_cell(self) -> str | None:
        return self._believed.active

    def knows(self, comm: str) -> bool:
        return comm in self._views

    def hear(self, comm: str, data: Data) -> None:
        view, notebook = self._views.setdefault(comm, _View()), self._runner.notebook
        texts, counts = data.get("texts", {}), data.get("counts", {})
        view.order, view.about = data.get("order", view.order), data.get("about", view.about)
        view.active = data.get("active", view.active)
        view.texts |= texts
        view.counts |= counts
        is_whole = "order" in data or view is not self._believed
        changed = view.order if is_whole else [cell for cell in texts | counts if cell in notebook.places]
        sources = {cell: view.source(cell) for cell in changed}
        if is_whole:
            view.texts = {cell: view.texts.get(cell, "") for cell in view.order}
            notebook.arrange(list(sources.items()))
        else:
            for cell, source in sources.items():
                notebook.write(cell, source)
        self._believed, self._runner.about = view, view.about

    def note_run(self, cell: str | None, count: int) -> None:
        """The page learns a cell's number only later, and may send other news first."""
        if cell is not None and cell in self._believed.texts:
            self._believed.counts[cell] = count

    def forget(self, comm: str) -> None:
        """What it said stands until another page speaks."""
        self._views.pop(comm, None)

    def answer(self, question: Data, briefly: Callable[[Callable[[], Any]], Any]) -> Data:
        """What cannot be found in time is `None`. The work is not lost, so asking again gets further."""
        notebook, cell = self._runner.notebook, question.get("needs")
        return {
            "serial": question.get("serial"),
            "outdated": briefly(lambda: standing.outdated(notebook)),
            "needs": briefly(lambda: standing.needs(notebook, cell)) if cell else [],
        }
