"""Mistakes in patterns and branches."""

from pellucid.diagnostics import Diagnostic, counted, listed
from pellucid.host.limits import NESTING
from pellucid.reports import Equation


class MissingCases(Diagnostic):
    """A `case` that some value would fall through. `more` says that the list was cut short."""

    code = "missing-cases"
    says = "this `case` does not cover {missing}"
    advises = "add a branch for {them}, or a last branch `_ -> …`"
    patterns: tuple[str, ...]
    more: bool
    remarks: tuple[str, ...]
    has_examples: bool

    @property
    def them(self) -> str:
        return "it" if len(self.patterns) == 1 else "each"

    @property
    def missing(self) -> str:
        return listed(self.patterns, "or") + (", among others" if self.more else "")

    @property
    def notes(self) -> tuple[str, ...]:
        return self.remarks


class RefutablePattern(MissingCases):
    says = "this pattern can fail: it does not cover {missing}"
    advises = "use `case`, with a branch for {them}"


class ShadowedBranch(Diagnostic):
    severity = "warning"
    code = "unreachable-branch"
    says = "this branch is never taken: the ones above it match everything that it does"
    advises = "{fix}"
    fix: str


class ImpossibleBranch(Diagnostic):
    severity = "warning"
    code = "unreachable-branch"
    says = "this branch is impossible: it would need `{equation}`"
    advises = "remove it; its body is not checked"
    equation: str


class WrongPattern(Diagnostic):
    code = "type-mismatch"
    says = "this pattern matches {matches}, but the value has type `{type}`"
    matches: str
    type: str


class PatternArity(Diagnostic):
    code = "type-mismatch"
    says = "`{constructor}` has {fields}, but this pattern has {given}"
    advises = "write `{example}`"
    constructor: str
    count: int
    given: int

    @property
    def fields(self) -> str:
        return counted(self.count, "field")

    @property
    def example(self) -> str:
        return self.constructor + (f"({', '.join('_' * self.count)})" if self.count else "")


class MatchedTooEarly(Diagnostic):
    code = "definition-cycle"
    says = "`{data}` cannot be taken apart inside its own declaration"
    data: str


class NotAConstructor(Diagnostic):
    code = "unknown-name"
    says = "`{name}` is not a constructor, so it cannot stand in a pattern"
    advises = "to test with a function, bind a variable and add a guard: `x when … ->`"
    name: str


class PatternTooDeep(Diagnostic):
    code = "limit"
    says = f"this number stands for a pattern nested more than {NESTING:,} deep"


class NeverMatches(Diagnostic):
    code = "type-mismatch"
    says = "this pattern can never match: it would need `{equation}`"
    equation: str


class MissingElse(Diagnostic):
    code = "type-mismatch"
    says = "expected `{expected}`, but an `if` without `else` has type `Unit`"
    advises = "add `else …` before the `end`, for when the condition is false"
    expected: str


class NotAnEquation(Diagnostic):
    code = "type-mismatch"
    says = "`rewrite` needs a proof of an equation, but this has type `{type}`"
    advises = "give a lemma all its arguments, so that its type is an `Equal`"
    type: str


class RewritesInCircles(Diagnostic):
    code = "definition-cycle"
    says = "rewriting `{equation.left}` to `{equation.right}` would go round in circles"
    points = "its right side contains its left side"
    advises = "turn the equation round with `sym`, so that the larger side becomes the smaller"
    equation: Equation
