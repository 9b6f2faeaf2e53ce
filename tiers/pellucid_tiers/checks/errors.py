"""What can go wrong with a check. None of these quotes a hidden test."""

from pellucid.diagnostics import Diagnostic


class BadCheck(Diagnostic):
    code = "magic-usage"
    says = "{problem}"
    advises = "`%help check` has an example"
    problem: str


class NotPassed(Diagnostic):
    code = "assertion"
    says = "the check of `{exercise}` does not pass: {reason}"
    exercise: str
    reason: str
