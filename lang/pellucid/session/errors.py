"""What can go wrong between declarations, cells and files."""

from dataclasses import replace
from typing import Self

from pellucid.diagnostics import Diagnostic, Mark, listed
from pellucid.elaborate.classes.goals import instance_name
from pellucid.source import Span


class SetAside(Diagnostic):
    """`problem` is the error that it gives now, unless it only `waits_for` another that cannot be used."""

    code = "stale"
    says = "`{name}` is set aside: it no longer checks since {change}"
    points = "set aside"
    advises = "{cause.remedy}; it comes back as soon as it checks"
    name: str
    change: str
    cell: str
    problem: Diagnostic | None
    waits_for: "SetAside | InBrokenCell | None" = None

    def about(self, name: str) -> Self:
        return self

    @property
    def reason(self) -> str:
        return f"since {self.change}"

    @property
    def remedy(self) -> str:
        return f"correct `{self.name}` and run {self.cell} again, or undo the change"

    @property
    def cause(self) -> "SetAside | InBrokenCell":
        return self.waits_for or self

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"it depends on `{self.cause.name}`, which cannot be used",) if self.waits_for else ()

    @property
    def related(self) -> tuple[Mark, ...]:
        problem = self.cause.problem
        return (Mark(problem.span, problem.message),) if problem and problem.span else ()


class InBrokenCell(Diagnostic):
    """`problem` is the cell's first error. The name may be in another cell, which fails only `through` needing this."""

    code = "unknown-name"
    says = "{subject} cannot be used: {place}, which does not check"
    points = "used here"
    advises = "{remedy}"
    name: str
    cell: str
    problem: Diagnostic | None
    through: str = ""

    def about(self, name: str) -> Self:
        return replace(self, name=name)

    @property
    def place(self) -> str:
        return f"it is in {self.through}, and that needs {self.cell}" if self.through else f"it is in {self.cell}"

    @property
    def reason(self) -> str:
        return f"{self.cell} does not check"

    @property
    def remedy(self) -> str:
        return f"correct {self.cell}"

    @property
    def cause(self) -> Self:
        return self

    @property
    def subject(self) -> str:
        owner = self.name.removeprefix(instance_name(""))
        return f"`{self.name}`" if owner == self.name else f"an instance of `{owner}`"

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.problem.span, self.problem.message),) if self.problem and self.problem.span else ()


class InCellThatBroke(InBrokenCell):
    """The cell's own words are as they were when it checked."""

    code = "stale"
    says = "{subject} cannot be used: {place}, which no longer checks"
    advises = "correct {cell}, or undo the change that broke it"


class StaleVariable(Diagnostic):
    """`cells` are those to run, in order. There are none if only a change to the text can help."""

    code = "stale"
    says = "`{name}` is stale: {why}"
    points = "stale"
    name: str
    why: str
    cells: tuple[str, ...]
    bound: Span | None

    @property
    def hint(self) -> str:
        if not self.cells:
            return f"bind `{self.name}` again, below that change and above this cell"
        *first, last = self.cells
        return f"run {', '.join(first)}, and then {last}" if first else f"run {last} first"

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.bound, "bound here"),) if self.bound else ()


class OutOfScope(StaleVariable):
    """It has been computed, but its statement is no longer above this cell."""

    fix: str

    @property
    def hint(self) -> str:
        return self.fix


class NotReached(Diagnostic):
    code = "unknown-name"
    says = "`{name}` has no value: {cell} stopped before it was bound"
    points = "unknown name"
    advises = "correct {cell}, and run it again"
    name: str
    cell: str
    bound: Span | None

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.bound, "not reached"),) if self.bound else ()


class DeclaredBelow(Diagnostic):
    code = "unknown-name"
    says = "`{name}` is not defined here: {cell}, which has it, is below this cell"
    points = "used here"
    advises = "a cell sees only the cells above it, so move one of the two"
    name: str
    cell: str
    declared: Span

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.declared, "below"),)


class EditCycle(Diagnostic):
    code = "definition-cycle"
    says = "this `{name}` would depend on {others}, which already depends on `{name}`"
    advises = "declarations that need each other go in one cell, inside `mutual do … end`"
    name: str
    through: tuple[str, ...]

    @property
    def others(self) -> str:
        return listed(self.through)


class UnknownModule(Diagnostic):
    code = "unknown-module"
    says = "there is no module `{name}`"
    name: str
    file: str
    similar: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"it would be the file `{self.file}`, beside this program or in the standard library",)

    @property
    def hint(self) -> str:
        return f"did you mean {listed(self.similar, 'or')}?" if self.similar else ""


class OutsideFolder(Diagnostic):
    code = "unknown-module"
    says = (
        "`{file}` is a link that leads out of this program's folder, which is not allowed while Python is switched off"
    )
    file: str


class ImportCycle(Diagnostic):
    code = "definition-cycle"
    says = "these modules import each other: {chain}"
    advises = "move what they share into a module of its own"
    modules: tuple[str, ...]

    @property
    def chain(self) -> str:
        return " imports ".join(f"`{name}`" for name in self.modules)


class StatementInModule(Diagnostic):
    code = "syntax"
    says = "an imported file holds declarations only"
    advises = "make it a constant, `def name : Type do … end`, or move it to the main program"


class WrongSubject(Diagnostic):
    """A question about the session that does not apply to what it was asked about."""

    code = "type-mismatch"
    says = "`{subject}` is not {wanted}"
    advises = "{fix}"
    subject: str
    wanted: str
    fix: str = ""
