"""What a check found, as data."""

from dataclasses import dataclass
from typing import Literal

from pellucid.diagnostics import Diagnostic

Verdict = Literal["passed", "failed", "waiting"]


@dataclass(frozen=True)
class Finding:
    """How one item went. `expected` and `found` are sentences, with program text between backticks.

    `error` is what kept the item from being tried to its end. `printed` is what was printed on the way to a failure.
    """

    text: str
    verdict: Verdict
    expected: str = ""
    found: str = ""
    error: Diagnostic | None = None
    printed: str = ""


@dataclass(frozen=True)
class Report:
    """`remarks` concern the answer as a whole. Of a hidden test nothing is kept but its verdict.

    `error` is why the answer does not check.
    """

    verdict: Verdict
    remarks: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    hidden: tuple[Verdict, ...] = ()
    error: Diagnostic | None = None

    @property
    def reason(self) -> str:
        """The first thing that stands in the way of a pass."""
        failed = [each for each in self.findings if each.verdict == "failed"]
        reasons = [f"`{each.text}`: expected {each.expected}, found {each.found}" for each in failed]
        return next(iter([*self.remarks, *reasons]), "a hidden test fails")
