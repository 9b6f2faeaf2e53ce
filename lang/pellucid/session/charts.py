"""The charts of a cell's owners, which are drawn while the cell is being checked: one that fails leaves no trace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pellucid.diagnostics import Diagnostic
from pellucid.lower.ownership.chart import chart, function_chart
from pellucid.lower.ownership.errors import OwnershipError
from pellucid.lower.ownership.ledger import Ledger
from pellucid.reports.owners import OwnerChart
from pellucid.session.checking import Checked, CheckedStatement
from pellucid.session.entries import Entry
from pellucid.syntax import tree

Items = Sequence[Entry | CheckedStatement]


def with_chart(error: Diagnostic, written: Sequence[tree.Item], checked: Items) -> Diagnostic:
    """A refused statement is charted together with the statements above it."""
    if not isinstance(error, OwnershipError) or not error.ledger or not error.span:
        return error
    place = error.span.now
    item = next((each for each in written if _holds(each, place.start)), None)
    if item is None or item.span.source is not place.source:
        return error
    if error.ledger.function:
        return replace(error, chart=function_chart(error.ledger, item, error))
    above = [each for each in _statements(checked) if each.node.span.now.start < item.span.start]
    ledgers, nodes = [each.ledger for each in above], [each.node for each in above]
    return replace(error, chart=chart("", [*ledgers, error.ledger], [*nodes, item], error))


def charts_of(checked: Items, errors: Sequence[Diagnostic]) -> Iterator[OwnerChart]:
    """One for each function, and then one for the statements. The `errors` have their charts already."""
    refused: dict[Ledger | None, OwnerChart] = {}
    for error in errors:
        if isinstance(error, OwnershipError) and error.ledger and error.chart:
            refused.setdefault(error.ledger if error.ledger.function else None, error.chart)
    for item in checked:
        if isinstance(item, Entry) and isinstance(meaning := item.meaning, Checked):
            ledgers = meaning.lowered.ledgers if meaning.lowered else ()
            found = [refused.get(each) or function_chart(each, meaning.declaration.node, None) for each in ledgers]
            yield from filter(None, found)
    if None in refused:
        yield refused[None]
    elif any(each.ledger.entries for each in _statements(checked)):
        statements = _statements(checked)
        yield chart("", [each.ledger for each in statements], [each.node for each in statements], None)


def _statements(checked: Items) -> list[CheckedStatement]:
    return [each for each in checked if isinstance(each, CheckedStatement)]


def _holds(item: tree.Item, offset: int) -> bool:
    return item.span.start <= offset < item.span.end
