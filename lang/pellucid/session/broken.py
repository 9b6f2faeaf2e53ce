"""A cell that does not check: what it declares cannot be used, and whatever tries is pointed at the cell."""

from collections.abc import Sequence
from dataclasses import replace

from pellucid.diagnostics import Diagnostic
from pellucid.session.cells import Cell
from pellucid.session.entries import BrokenCell
from pellucid.session.errors import InBrokenCell, InCellThatBroke


def set_cell_aside(cell: Cell, attempt: Cell, errors: Sequence[Diagnostic]) -> None:
    """`attempt` is the check that failed."""
    visit, entries, bindings = cell.edit.visit, cell.edit.entries, cell.variables.current
    bindings.begin(visit)
    if visit.may_fail:
        cell.edit.take_back(())
        return
    names, keys = attempt.names, attempt.keys
    problem = next((each for each in errors if each.severity == "error"), None)
    why = (InCellThatBroke if visit.has_checked else InBrokenCell)(None, "", visit.name, problem)
    if isinstance(problem, InBrokenCell):
        why = replace(problem, span=None, through=visit.name)
    # A cell whose place is not known may be below every other, so it hides nothing of theirs.
    cell.edit.block(keys if visit.placed else (), why)
    for name in names & set(bindings) if visit.placed else ():
        bindings.unbind(name, visit)
    blocks = frozenset(name for name in names if visit.placed or not entries.namespace.visible(name))
    broken = BrokenCell(visit, why, blocks)
    for name in names | attempt.unread_words:
        if name in blocks or name not in entries.broken or entries.broken[name].visit.superseded:
            entries.journal.put(entries.broken, name, broken)
