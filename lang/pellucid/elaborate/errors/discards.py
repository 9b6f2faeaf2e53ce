"""Values that are computed and then lost."""

from pellucid.diagnostics import Diagnostic
from pellucid.syntax.habits.words import COMMENT


class UnusedValue(Diagnostic):
    severity = "warning"
    code = "unused-value"
    says = "this value of type `{type}` is not used, and computing it has no effect"
    points = "discarded"
    advises = "use it, remove it, or write `let _ =` in front of it"
    type: str


class UnusedComparison(UnusedValue):
    advises = "`==` only compares; `=` assigns, and `assert` stops the program if a condition is false"


class UnusedResult(UnusedValue):
    says = "this `{type}` is not used, so an error in it would go unnoticed"
    advises = "handle it with `case` or `?`, or write `let _ =` in front of it"


class UnusedAction(UnusedValue):
    says = "this action of type `{type}` is made, and then never run"
    advises = "write `_ <-` in front of it to run it, or `let _ =` to discard it"


class LeadingMinus(Diagnostic):
    """`above` is the code on the line before, if it could be what `rest` is subtracted from."""

    code = "syntax"
    says = "this `-` starts a new statement, so {lost} would be discarded"
    points = "a negation, not a subtraction"
    lost: str
    above: str
    rest: str

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.above or self.rest.startswith("-"):
            return ()
        return (
            f"as written, these are two statements: `{self.above}`, and then `-{self.rest}`",
            f"as a subtraction, they would be one: `{self.above} - {self.rest}`",
        )

    @property
    def hint(self) -> str:
        if self.rest.startswith("-"):
            return f"`--` is two minus signs; {COMMENT}"
        discard = "to discard a value, write `let _ =` in front of it"
        return f"to subtract, move the `-` to the end of the line above; {discard}" if self.above else discard
