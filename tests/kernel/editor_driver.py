"""A notebook that is edited as in JupyterLab, and says to the kernel what the extension would."""

from dataclasses import dataclass, field
from itertools import count

from kernel.notebook_driver import Notebook
from pellucid_kernel.cells import cell_name
from pellucid_kernel.editor_link import EditorLink

_ids = count()


@dataclass(eq=False)
class Cell:
    text: str
    number: int | None = None
    id: str = field(default_factory=lambda: f"id{next(_ids)}")

    @property
    def name(self):
        return cell_name(self.number, self.text)


class Editor:
    """Edit `cells` and their texts freely. The kernel hears of the changes before each request."""

    def __init__(self, folder, *texts, about=None):
        self.folder, self.about = folder, about
        self.cells = [Cell(text) for text in texts]
        self.restart()

    def restart(self):
        self.notebook = Notebook(self.folder)
        self.link = EditorLink(self.notebook.runner)
        self.told = {"order": None, "texts": {}, "counts": {}}

    def tell(self):
        now = {
            "order": [cell.id for cell in self.cells],
            "texts": {cell.id: cell.text for cell in self.cells},
            "counts": {cell.id: cell.number for cell in self.cells},
        }
        news = {key: dict(now[key].items() - self.told[key].items()) for key in ("texts", "counts")}
        if now["order"] != self.told["order"]:
            news |= {"order": now["order"], "about": self.about}
        self.link.hear("page", news)
        self.told = now

    def insert(self, at, text):
        self.cells.insert(at, cell := Cell(text))
        return cell

    def append(self, text):
        return self.insert(len(self.cells), text)

    def attempt(self, cell):
        """`cell` may be given by its place."""
        cell = self.cells[cell] if isinstance(cell, int) else cell
        cell.number = None
        self.tell()
        ran = self.notebook.attempt(cell.text, cell.id)
        cell.number = self.notebook.number
        return ran

    def run(self, cell):
        ran = self.attempt(cell)
        assert not ran.codes, ran.error
        return ran

    def run_all(self):
        return [self.run(cell) for cell in self.cells][-1]

    def outdated(self):
        """The reason for each marked cell, by its place."""
        reasons = self._ask(None)["outdated"]
        return {at: reasons[cell.id] for at, cell in enumerate(self.cells) if cell.id in reasons}

    def needs(self, cell):
        cell = self.cells[cell] if isinstance(cell, int) else cell
        needed = self._ask(cell.id)["needs"]
        return [at for at, each in enumerate(self.cells) if each.id in needed]

    def _ask(self, cell):
        self.tell()
        return self.link.answer({"serial": 1, "needs": cell}, lambda question: question())
