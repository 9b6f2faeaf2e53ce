"""A session of a check's own, which borrows some declarations from the learner's.

Names resolve among what was borrowed, and code runs on a heap of its own, with none of the learner's variables. So
nothing else that the learner did can reach a check, and nothing that a check does can reach the learner.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pellucid.core.symbols import Symbol
from pellucid.elaborate.namespace import Import
from pellucid.elaborate.scope import Job
from pellucid.session import Session
from pellucid.session.cells import Cell
from pellucid.session.editing import Edit
from pellucid.session.versions import Visit

_MOST_PRINTED = 100_000


@dataclass(eq=False)
class _WatchedCell(Cell):
    jobs: list[Job] = field(default_factory=list)

    def job(self, *, is_statement: bool) -> Job:
        self.jobs.append(super().job(is_statement=is_statement))
        return self.jobs[-1]


class Sandbox(Session):
    """`lender` is the learner's session. It remembers what was looked up, also by statements that were refused."""

    def __init__(self, lender: Session, symbols: Iterable[Symbol], imports: Iterable[Import]) -> None:
        super().__init__(lender.folder, self._collect, lender.allow_python)
        self.lender = lender
        self.printed = ""
        self.jobs: list[Job] = []
        self.entries.catalogue.update(lender.entries.catalogue)
        self.namespace.imports += imports
        for symbol in symbols:
            self.namespace.add(symbol)

    @classmethod
    def with_everything(cls, lender: Session) -> "Sandbox":
        symbols = [symbol for entry in lender.entries.all() for symbol in entry.symbols]
        return cls(lender, symbols, lender.namespace.imports)

    @property
    def used(self) -> set[Symbol]:
        return {each for job in self.jobs for each in job.findings.used if isinstance(each, Symbol)}

    @property
    def sought(self) -> set[str]:
        return {name for job in self.jobs for name in job.findings.sought}

    def new_cell(self, visit: Visit | None = None) -> Cell:
        return _WatchedCell(Edit(self.elaborator, visit or Visit()), self.variables, jobs=self.jobs)

    def _collect(self, text: str) -> None:
        if len(self.printed) < _MOST_PRINTED:
            self.printed += text
