"""What can go wrong with a check. None of these quotes a hidden test."""

from dataclasses import dataclass

from pellucid.diagnostics import Diagnostic


@dataclass(frozen=True)
class BadCheck(Diagnostic):
    code = "magic-usage"
    says = "{problem}"
    advises = "`%help check` has an example"
    problem: str


@dataclass(frozen=True)
class NotPassed(Diagnostic):
    code = "assertion"
    says = "the check of `{exercise}` does not pass: {reason}"
    exercise: str
    reason: str
