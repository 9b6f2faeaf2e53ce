"""Mistakes in constraints, packages, protocols and boxes."""

from pellucid.diagnostics import Diagnostic, ExplainedDiagnostic
from pellucid.reports import Conformance, Safety, Verdict, Witness


class NotAConstraint(Diagnostic):
    code = "type-mismatch"
    says = "`{name}` is not a constraint"
    advises = "{fix}"
    name: str
    fix: str


class NotConforming(ExplainedDiagnostic):
    code = "not-conforming"
    says = "`{conformance.type}` does not meet `{conformance.interface}`: it needs `{first.name} : {first.type}`"
    points = "needs `{conformance.interface}`"
    advises = "{fix}"
    conformance: Conformance
    fix: str

    @property
    def unmet(self) -> list[Witness]:
        return [each for each in self.conformance.witnesses if not each.met]

    @property
    def first(self) -> Witness:
        return self.unmet[0]

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"`{each.name}`{f' (from `{each.component}`)' * bool(each.component)}: {each.reason}" for each in self.unmet
        )

    @property
    def explanation(self) -> Conformance:
        return self.conformance


class NotObjectSafe(ExplainedDiagnostic):
    code = "not-object-safe"
    says = "there can be no `{safety.form}`, because of {culprit}"
    advises = "`{safety.interface}` still works as a bound: `[{safety.interface}(t)]`"
    safety: Safety

    @property
    def unsafe(self) -> list[Verdict]:
        return [each for each in self.safety.verdicts if not each.safe]

    @property
    def culprit(self) -> str:
        first = self.unsafe[0]
        return f"`{first.name}`" + (f" in its component `{first.component}`" if first.component else "")

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(f"`{each.name} : {each.type}`: {each.reason}" for each in self.unsafe)

    @property
    def explanation(self) -> Safety:
        return self.safety


class ConformanceDepth(Diagnostic):
    code = "instance-depth"
    says = "deciding `{goal}` keeps leading to further constraints, more than {depth} deep"
    goal: str
    depth: int


class NotBoxable(NotObjectSafe):
    code = "not-boxable"
    advises = "`{safety.interface}` still works as a bound: `{{t : {safety.interface}}}`"


class NotAValueType(Diagnostic):
    code = "not-a-value-type"
    says = "`{name}` is a protocol, and no value has it as its type"
    points = "a protocol"
    advises = "write `Box({name})` for an owned value of any conforming type, or take `{{t : {name}}}` and use `t`"
    name: str
