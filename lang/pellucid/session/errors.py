"""What can go wrong between declarations, cells and files."""

from pellucid.diagnostics import Diagnostic, Mark, listed


class SetAside(Diagnostic):
    """`problem` is the error that it gives now, unless it only `waits_for` another declaration that is set aside."""

    code = "stale"
    says = "`{name}` is set aside: it no longer checks since {change}"
    points = "set aside"
    advises = (
        "correct `{cause.name}` and run {cause.cell} again, or undo the change; it comes back as soon as it checks"
    )
    name: str
    change: str
    cell: str
    problem: Diagnostic | None
    waits_for: "SetAside | None" = None

    @property
    def cause(self) -> "SetAside":
        return self.waits_for or self

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"it depends on `{self.cause.name}`, which is set aside",) if self.waits_for else ()

    @property
    def related(self) -> tuple[Mark, ...]:
        problem = self.cause.problem
        return (Mark(problem.span, problem.message),) if problem and problem.span else ()


class StaleVariable(Diagnostic):
    code = "stale"
    says = "`{name}` is stale: it was computed before {change}"
    points = "stale"
    advises = "run {cell} again to compute it anew"
    name: str
    change: str
    cell: str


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
