"""The charts of a cell's owners, which are drawn while the cell is being checked: one that fails leaves no trace."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from pellucid.diagnostics import Diagnostic, ExplainedDiagnostic, Failure
from pellucid.elaborate.errors.owners import BorrowEscapes, NotAPlace, NotCopyable
from pellucid.elaborate.scope import Job
from pellucid.lower.ownership.chart import chart, function_chart
from pellucid.lower.ownership.errors import OwnershipError
from pellucid.lower.ownership.ledger import Ledger
from pellucid.reports.owners import OwnerChart
from pellucid.session.checking import Checked, CheckedStatement, check_declaration, check_statement
from pellucid.session.entries import Entry
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.walking import enclosing

Items = Sequence[Entry | CheckedStatement]


class _Charted(ExplainedDiagnostic):
    """A mistake with an owner that typing found, before there was any code to follow the owners through."""

    chart: OwnerChart | None = field(default=None, kw_only=True, compare=False)

    @property
    def explanation(self) -> OwnerChart | None:
        return self.chart


class _NotCopyable(NotCopyable, _Charted):
    pass


class _BorrowEscapes(BorrowEscapes, _Charted):
    pass


class _NotAPlace(NotAPlace, _Charted):
    pass


_CHARTED: dict[type, type[_Charted]] = {NotCopyable: _NotCopyable, BorrowEscapes: _BorrowEscapes, NotAPlace: _NotAPlace}


def chart_of(error: Diagnostic) -> OwnerChart | None:
    return error.chart if isinstance(error, OwnershipError | _Charted) else None


def without_chart(error: Diagnostic) -> Diagnostic:
    return replace(error, chart=None) if isinstance(error, OwnershipError | _Charted) else error


@dataclass(frozen=True)
class Charting:
    """The cell as it is `written`, the items of it that have been `checked`, and a new job for one of them."""

    written: Sequence[tree.Item]
    checked: Items
    job_for: Callable[[tree.Item], Job]

    def with_chart(self, error: Diagnostic) -> Diagnostic:
        """A refused statement is charted together with the statements above it."""
        place = error.span.now if error.span else None
        item = next((each for each in self.written if place and _holds(each, place)), None)
        if not item or not place:
            return error
        if isinstance(error, OwnershipError) and error.ledger:
            return replace(error, chart=self._chart(error.ledger, item, error))
        if (kind := _CHARTED.get(type(error))) and (ledger := self._ledger_before(item, place)):
            found = self._chart(ledger, item, error)
            return kind(**vars(error), chart=found) if found and found.variables else error
        return error

    def charts(self, errors: Sequence[Diagnostic]) -> Iterator[OwnerChart]:
        """One for each function, and then one for the statements. The `errors` have their charts already."""
        refused: dict[Ledger | None, OwnerChart] = {}
        mistyped: dict[str, OwnerChart] = {}
        for error in errors:
            if (found := chart_of(error)) and not found.function:
                refused.setdefault(None, found)
            elif found and isinstance(error, OwnershipError):
                refused.setdefault(error.ledger, found)
            elif found:
                mistyped.setdefault(found.function, found)
        for item in self.checked:
            if isinstance(item, Entry) and isinstance(meaning := item.meaning, Checked):
                for ledger in meaning.lowered.ledgers if meaning.lowered else ():
                    if found := refused.get(ledger) or function_chart(ledger, meaning.declaration.node, None):
                        yield found
        yield from mistyped.values()
        statements = self._statements
        if None in refused:
            yield refused[None]
        elif any(each.ledger.entries for each in statements):
            yield chart("", [each.ledger for each in statements], [each.node for each in statements], None)

    @property
    def _statements(self) -> list[CheckedStatement]:
        return [each for each in self.checked if isinstance(each, CheckedStatement)]

    def _chart(self, ledger: Ledger, item: tree.Item, error: Diagnostic) -> OwnerChart | None:
        if ledger.function:
            return function_chart(ledger, item, error)
        above = [each for each in self._statements if each.node.span.now.start < item.span.start]
        return chart("", [*[each.ledger for each in above], ledger], [*[each.node for each in above], item], error)

    def _ledger_before(self, item: tree.Item, place: Span) -> Ledger | None:
        """The item is checked again, with a hole for all that comes from the refused statement on."""
        around = enclosing(item, place)
        if not any(isinstance(each, tree.Block) for each in around):
            return None if isinstance(item, tree.Declaration) else Ledger()
        cut = _cut_short(around)
        try:
            if not isinstance(cut, tree.Declaration):
                return replace(check_statement(self.job_for(cut), cut).ledger, fates={})
            lowered = check_declaration(self.job_for(cut), cut).lowered
        except Failure:
            return None
        function = next((each for each in reversed(around) if isinstance(each, tree.Def)), None)
        own = [each for each in (lowered.ledgers if lowered else ()) if function and each.span == function.name.span]
        # Nothing is known of what would have become of them.
        return replace(own[0], fates={}) if own else None


def _cut_short(around: Sequence[tree.Node]) -> Any:
    """A copy of the outermost node. Each block on the way to the innermost ends there, in a hole."""
    old: tree.Node | None = None
    new: Any = None
    for node in around:
        if isinstance(node, tree.Block) and old in node.statements:
            at = next(at for at, each in enumerate(node.statements) if each is old)
            is_last = new is not None and at == len(node.statements) - 1
            rest = [new] * (new is not None) + [tree.Hole(node.statements[at].span, "rest")] * (not is_last)
            new = replace(node, statements=[*node.statements[:at], *rest])
        elif new is not None:
            new = replace(node, **{each.name: _with(getattr(node, each.name), old, new) for each in fields(node)})
        old = node
    return new


def _with(part: Any, old: object, new: object) -> Any:
    return [_with(each, old, new) for each in part] if type(part) is list else new if part is old else part


def _holds(item: tree.Item, place: Span) -> bool:
    return item.span.source is place.source and item.span.start <= place.start < item.span.end
