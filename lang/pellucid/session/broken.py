"""A cell that does not check: what it declares cannot be used, and whatever tries is pointed at the cell."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pellucid.core.symbols import Key
from pellucid.diagnostics import Diagnostic
from pellucid.session.cells import Cell
from pellucid.session.entries import BrokenCell
from pellucid.session.errors import InBrokenCell, InCellThatBroke

_INTRODUCED = re.compile(r"^(def|type|record|class|constraint|protocol|let|mut) +([^\W\d]\w*)", re.MULTILINE)


def set_cell_aside(cell: Cell, attempt: Cell | str, errors: Sequence[Diagnostic]) -> None:
    """`attempt` is the check that failed, or else the text that did not parse."""
    visit, entries, bindings = cell.edit.visit, cell.edit.entries, cell.variables.current
    bindings.begin(visit)
    if visit.may_fail:
        cell.edit.take_back(())
        return
    if isinstance(attempt, str):
        introduced = _INTRODUCED.findall(attempt)
        names = {name for _, name in introduced}
        keys: set[Key] = {(name,) for kind, name in introduced if kind != "def"}
        mentioned = set(re.findall(r"\w+", attempt))
    else:
        names, keys, mentioned = attempt.names, attempt.keys, attempt.names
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
    for name in mentioned:
        if name in blocks or name not in entries.broken or entries.broken[name].visit.superseded:
            entries.journal.put(entries.broken, name, broken)
