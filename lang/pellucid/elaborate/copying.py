"""Keeping owners away from code that would copy them.

Whether a type is owned may not be known until a whole declaration has been checked, so these checks are only noted
on the way, and made at the end.
"""

from dataclasses import dataclass

from pellucid.check.owners import at_once, is_owned
from pellucid.core import values as v
from pellucid.core.evaluation import opened
from pellucid.core.symbols import DataType
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.owners import NotCopyable, NotCurried
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Check
from pellucid.source import Span


@dataclass(eq=False)
class Copyable(Check):
    """`because` completes "… is owned, but"."""

    type: v.Value
    because: str
    fix: str = ""

    def __str__(self) -> str:
        return f"{show(self.scope, self.type)} is copyable"

    def run(self) -> None:
        if is_owned(self.scope.reducer, self.type):
            raise Failure(NotCopyable(self.span, show(self.scope, self.type), self.because, self.fix))


@dataclass(eq=False, kw_only=True)
class CopyableArgument(Copyable):
    """An argument whose `kind` may be found only later. An owner is allowed where data only stores it."""

    kind: v.Value
    stored_in: tuple[DataType, int | None] | None = None

    def run(self) -> None:
        if self.stored_in and self.stored_in[1] in self.stored_in[0].stores:
            return
        # To ask whether an index is owned would compute that index again.
        if makes_types(self.scope, self.kind):
            super().run()


@dataclass(eq=False)
class Curried(Check):
    """Something takes this function's arguments in stages, which it may only if it holds no owner or borrow between."""

    arrow: v.Pi
    what: str

    def __str__(self) -> str:
        return f"{show(self.scope, self.arrow)} can take its arguments in stages"

    def run(self) -> None:
        if at_once(self.scope.reducer, self.arrow):
            raise Failure(NotCurried(self.span, show(self.scope, self.arrow), self.what))


def require_copyable(scope: Scope, type: v.Value, span: Span, because: str, fix: str = "") -> None:
    scope.job.tally.last_checks.append(Copyable(scope, span, type, because, fix))


def require_curried(scope: Scope, arrow: v.Pi, span: Span, what: str) -> None:
    scope.job.tally.last_checks.append(Curried(scope, span, arrow, what))


def makes_types(scope: Scope, kind: v.Value) -> bool:
    """Whether this is the kind of a type, or of a family of types."""
    kind = scope.whnf(kind)
    while isinstance(kind, v.Pi):
        kind = scope.whnf(opened(kind)[1])
    return isinstance(kind, v.Sort)
