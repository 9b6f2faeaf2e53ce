"""Keeping owners away from code that would copy them.

Whether a type is owned may not be known until a whole declaration has been checked, so these checks are only noted
on the way, and made at the end.
"""

from collections.abc import Callable

from pellucid.check.owners import at_once, is_owned
from pellucid.core import values as v
from pellucid.core.evaluation import opened
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.owners import NotCopyable, NotCurried
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.source import Span


def require_copyable(
    scope: Scope, type: v.Value, span: Span, because: str, fix: str = "", unless: Callable[[], bool] | None = None
) -> None:
    """`because` completes "… is owned, but"."""

    def check() -> None:
        if not (unless and unless()) and is_owned(scope.reducer, type):
            raise Failure(NotCopyable(span, show(scope, type), because, fix))

    scope.job.tally.last_checks.append(check)


def makes_types(scope: Scope, kind: v.Value) -> bool:
    """Whether this is the kind of a type, or of a family of types."""
    kind = scope.whnf(kind)
    while isinstance(kind, v.Pi):
        kind = scope.whnf(opened(kind)[1])
    return isinstance(kind, v.Sort)


def require_curried(scope: Scope, arrow: v.Pi, span: Span, what: str) -> None:
    """Something takes this function's arguments in stages, which it may only if it holds no owner or borrow between."""

    def check() -> None:
        if at_once(scope.reducer, arrow):
            raise Failure(NotCurried(span, show(scope, arrow), what))

    scope.job.tally.last_checks.append(check)
