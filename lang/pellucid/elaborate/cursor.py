"""What the checker saw at one place in the text, for an editor that asks about it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pellucid.core.symbols import Symbol
from pellucid.core.values import Value
from pellucid.source import Span
from pellucid.syntax import tree

if TYPE_CHECKING:
    from pellucid.elaborate.scope import Scope


@dataclass(eq=False)
class Cursor:
    """While there is one, a mistake in a statement elsewhere is passed over, since the text is still being typed."""

    offset: int
    # The name, plain or after a dot, that it is on, and the scope there.
    name: tree.Name | tree.Field | None = None
    scope: Scope | None = None
    # The record whose field it is on, in `%{record | field: …}`.
    updated: tree.Expr | None = None
    # The symbols that the calls around it were resolved to.
    chosen: list[tuple[Span, Symbol]] = field(default_factory=list)
    holes: list[tuple[Scope, Value]] = field(default_factory=list)
    # The scope of each block, as far as it got.
    blocks: list[Scope] = field(default_factory=list)

    def is_in(self, span: Span | None) -> bool:
        return span is not None and span.start <= self.offset <= span.end

    def see(self, scope: Scope, node: tree.Expr) -> None:
        if isinstance(node, tree.Name | tree.Field) and self.is_in(
            node.name.span if isinstance(node, tree.Field) else node.span
        ):
            self.name, self.scope = node, scope
        elif isinstance(node, tree.Field):
            self.see(scope, node.target)
        elif isinstance(node, tree.Update) and any(self.is_in(name.span) for name, _ in node.fields):
            self.updated, self.scope = node.record, scope
        elif isinstance(node, tree.Error) and self.is_in(node.span):
            self.scope = self.scope or scope
