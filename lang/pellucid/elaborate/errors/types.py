"""Mistakes in types."""

from textwrap import indent

from pellucid.diagnostics import Diagnostic, ExplainedDiagnostic, Mark, counted, listed
from pellucid.host.limits import NESTING
from pellucid.reports import Equation, Goal, Totality
from pellucid.source import Span


class TypeMismatch(ExplainedDiagnostic):
    """`reduced` pairs a type with what it computes to, and `reason` names the parts that differ."""

    code = "type-mismatch"
    says = "expected `{expected}`, found `{found}`"
    points = "this has type `{found}`"
    advises = "{fix}"
    expected: str
    found: str
    reduced: tuple[tuple[str, str], ...]
    reason: str
    equations: tuple[Equation, ...]
    fix: str

    @property
    def notes(self) -> tuple[str, ...]:
        learned = [str(each) for each in self.equations if each.outcome == "solved"]
        return (
            *[f"`{written}` reduces to `{reduced}`" for written, reduced in self.reduced],
            *([self.reason] if self.reason else []),
            *([f"this branch knows {listed(learned)}"] if learned else []),
            *[f"`{each}` holds here but teaches nothing: {each.reason}" for each in self.equations if each.reason],
        )

    @property
    def explanation(self) -> tuple[Equation, ...] | None:
        return self.equations or None


class HiddenTypeEscapes(TypeMismatch):
    says = "the type `{found}` cannot leave the place where it is known"


class OutOfRange(Diagnostic):
    code = "type-mismatch"
    says = "`{number}` is not known to be in the range of `{type}`"
    advises = "a numeral counts from 0, and the type's index has to show that there is room for it"
    number: int
    type: str


class PositionTooLarge(Diagnostic):
    code = "limit"
    says = f"a numeral for a type that has indices can be at most {NESTING:,}"
    advises = "compute it instead, as `to_fin` does"


class WrongLength(Diagnostic):
    code = "type-mismatch"
    says = "expected `{expected}`, found a list of {items}"
    count: int
    expected: str

    @property
    def items(self) -> str:
        return counted(self.count, "item")


class NotAType(Diagnostic):
    code = "type-mismatch"
    says = "expected a type, found {found}"
    points = "not a type"
    advises = "{fix}"
    found: str
    fix: str


class TooManyArguments(Diagnostic):
    code = "type-mismatch"
    says = "`{function}` takes {takes}, but is given {given}"
    points = "one too many"
    function: str
    count: int
    given: int

    @property
    def takes(self) -> str:
        return counted(self.count, "argument")


class NotAFunction(Diagnostic):
    code = "type-mismatch"
    says = "`{function}` is not a function, so it cannot be called"
    points = "this has type `{type}`"
    advises = "{fix}"
    function: str
    type: str
    fix: str


class TooManyParameters(Diagnostic):
    code = "type-mismatch"
    says = "this function has more parameters than its type `{type}` allows"
    points = "one too many"
    type: str


class WrongParameter(Diagnostic):
    code = "type-mismatch"
    says = "this parameter must be passed as in the expected type, `{type}`"
    type: str


class NoFields(Diagnostic):
    code = "type-mismatch"
    says = "a value of type `{type}` has no field `{name}`"
    points = "not a record"
    advises = "{fix}"
    type: str
    name: str
    fix: str


class NotARecord(Diagnostic):
    code = "type-mismatch"
    says = "`{type}` is not a record"
    type: str


class MissingFields(Diagnostic):
    code = "type-mismatch"
    says = "this `{record}` lacks {names}"
    record: str
    fields: tuple[str, ...]

    @property
    def names(self) -> str:
        return f"the field{'s' * (len(self.fields) > 1)} {listed(self.fields)}"


class BrokenDependency(Diagnostic):
    code = "type-mismatch"
    says = "this update leaves `{field}` with the type `{found}`, but the other fields now need `{expected}`"
    advises = "update `{field}` as well"
    field: str
    expected: str
    found: str


class WrongResult(Diagnostic):
    code = "type-mismatch"
    says = "a constructor of `{data}` must build a `{data}`, not `{found}`"
    data: str
    found: str


class NotAClass(Diagnostic):
    code = "type-mismatch"
    says = "`{found}` is not a class"
    advises = "square brackets hold a class with its arguments, as in `[Eq(a)]`"
    found: str


class AmbiguousType(Diagnostic):
    code = "ambiguous-type"
    says = "nothing here determines {what}"
    advises = "{fix}"
    what: str
    fix: str = "say which type you mean, as in `(value : Type)` or `let name : Type = value`"


class NotTotal(ExplainedDiagnostic):
    code = "not-total"
    says = "{subject}, but {reason}"
    advises = "{fix}"
    subject: str
    reason: str
    fix: str
    promise: Span | None = None
    totality: Totality | None = None

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.promise, "promised here"),) if self.promise and self.promise != self.span else ()

    @property
    def explanation(self) -> Totality | None:
        return self.totality


class OpenHole(ExplainedDiagnostic):
    severity = "warning"
    code = "hole"
    says = "`?{goal.name}` needs a value of type `{goal.type}`"
    goal: Goal

    @property
    def notes(self) -> tuple[str, ...]:
        goal = self.goal
        # What is known of a variable shows in the types already.
        calls = [str(each) for each in goal.equations if each.about_call]
        others = [each for each in goal.fits if each not in goal.solutions]
        return (
            *([f"that reduces to `{goal.reduced}`"] if goal.reduced != goal.type else []),
            *(
                ["in scope:\n" + "\n".join(f"  {each}" + "    # erased" * each.erased for each in goal.variables)]
                if goal.variables
                else []
            ),
            *([f"this branch knows {listed(calls)}"] if calls else []),
            *([f"checked, and fits: {listed(goal.solutions, 'or')}"] if goal.solutions else []),
            *([f"what could fit: {listed(others, 'or')}"] if others else []),
            *["or take a variable apart:\n" + indent(skeleton, "  ") for skeleton in goal.skeletons[:1]],
        )

    @property
    def explanation(self) -> Goal:
        return self.goal


class TooMuchReduction(Diagnostic):
    code = "limit"
    says = "checking this takes more steps of computation than a declaration is allowed"
    advises = "a type here computes something very large; try smaller numbers, or split it into lemmas"


class NeedsParameter(Diagnostic):
    code = "type-mismatch"
    says = "expected `{type}`, found a function with no parameters"
    type: str
