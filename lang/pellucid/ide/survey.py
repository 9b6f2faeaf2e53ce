"""Checking a cell for an editor's sake, and reading the span tables that come of it. The session is left as it was."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

from pellucid.core.values import ANYTHING, Value
from pellucid.diagnostics import Failure
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.spans import SpanTable
from pellucid.host import limits
from pellucid.ide.occurrences import Occurrence, occurrences
from pellucid.session.pages import Code
from pellucid.session.session import Session
from pellucid.session.versions import Visit
from pellucid.syntax import tree


@dataclass
class Survey:
    """`top` is the scope after the last of the items."""

    tables: dict[tree.Item, SpanTable]
    top: Scope

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        return [each for item, table in self.tables.items() for each in occurrences(item, table, self.top)]

    def occurrence_at(self, offset: int) -> Occurrence | None:
        return next((each for each in self.occurrences if each.span.start <= offset <= each.span.end), None)

    def type_of(self, node: tree.Expr) -> Value:
        """A name in text that could not be read may still be a top-level variable's."""
        variable = self.top.job.around.variables.get(node.span.text)
        known = [table.types[node] for table in self.tables.values() if node in table.types]
        is_checked = any(node in table.scopes for table in self.tables.values())
        return known[0] if known else variable.type if variable and not is_checked else ANYTHING

    def around(self, offset: int) -> list[tuple[tree.Expr, Scope, Value | None]]:
        """The expressions that hold a place, innermost first, each with its scope and its type if it has one."""
        rows = [
            (node, scope, table.types.get(node))
            for table in self.tables.values()
            for node, scope in reversed(table.scopes.items())
            if node.span.start <= offset <= node.span.end and type(node).__module__.startswith(tree.__name__)
        ]
        return sorted(rows, key=lambda row: row[0].span.end - row[0].span.start)


@contextmanager
def surveyed(session: Session, code: Code, wanted: range, visit: Visit | None = None) -> Iterator[Survey]:
    """The items of `code` that touch the `wanted` offsets get tables, and those after them are not checked.

    With no `visit`, which the session could know again, the items before them are checked afresh as well.
    """
    items = [item for item in code.parsed.items if item.span.start < wanted.stop]
    cell, journal = session.new_cell(visit), session.entries.journal
    cell.tables = {item: SpanTable() for item in items if not visit or item.span.end >= wanted.start}
    with journal.rehearsal(), limits.deep_recursion():
        journal.assign(session.namespace, "patience", limits.EDITOR_STEPS)
        with suppress(Failure):
            if items:
                cell.check(items)
        tables = {item: table for item, table in cell.tables.items() if item.span.end >= wanted.start}
        yield Survey(tables, cell.job(is_statement=True).scope())
