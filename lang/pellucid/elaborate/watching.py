"""How a job lets someone follow its work. Without a watcher it keeps no record, and pays only for asking."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from pellucid.core.values import Value
    from pellucid.elaborate.scope import Scope
    from pellucid.elaborate.state import Problem, Typed
    from pellucid.source import Span
    from pellucid.syntax import tree


class Watcher(Protocol):
    def apply(
        self,
        rule: Callable[[Scope, tree.Expr, Value | None], Typed],
        scope: Scope,
        node: tree.Expr,
        expected: Value | None,
    ) -> Typed:
        """Apply the rule in the job's stead."""

    def attempt(self, problem: Problem, forced: bool) -> bool:
        """Attempt the problem in the job's stead."""

    def equating(self, scope: Scope, found: Value, expected: Value, span: Span) -> None:
        """These two are about to be unified."""

    def clashed(self) -> None:
        """They cannot be."""
