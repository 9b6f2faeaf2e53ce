"""What a branch learns, and which patterns are possible."""

from typing import Literal

from pellucid.reports.record import Record
from pellucid.reports.terms import Binding
from pellucid.source import Span


class Equation(Record):
    """A `solved` equation has a variable or a call on its left. `reason` says why one is `stuck`, or a `clash`."""

    left: str
    right: str
    outcome: Literal["solved", "stuck", "clash"]
    reason: str = ""
    about_call: bool = False

    def __str__(self) -> str:
        return f"{self.left} = {self.right}"


class Possibility(Record):
    """Whether a constructor or pattern can have built a value of some type. If not, its last equation clashes."""

    pattern: str
    builds: str
    possible: bool
    equations: tuple[Equation, ...]


class BranchRefinement(Record):
    """What one branch knows.

    `variables` has the pattern's variables, then the outer ones whose types changed. The goal is given as it stood
    outside the branch, with the equations applied, and with calls unfolded. `equal_calls` are the stuck calls that
    the checker, to accept the body, found on both sides of a comparison. An impossible branch has no goals.
    """

    pattern: str
    span: Span
    possible: bool
    equations: tuple[Equation, ...]
    variables: tuple[Binding, ...]
    goal_before: str
    goal_after: str
    goal_reduced: str
    equal_calls: tuple[str, ...]


class CaseRefinement(Record):
    """`indexed` says that the match taught something about types. `ruled_out` need no branch."""

    subject: str
    type: str
    span: Span
    indexed: bool
    branches: tuple[BranchRefinement, ...]
    ruled_out: tuple[Possibility, ...]
    keyword: str = "case"


class Refinements(Record):
    signature: str
    cases: tuple[CaseRefinement, ...]


class Coverage(Record):
    type: str
    constructors: tuple[Possibility, ...]
