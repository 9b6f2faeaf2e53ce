"""Laying the checker's ledger out along the lines of the source.

The checker walks one branch after another, so at any place a variable stands as its latest entry says, not counting
those in blocks that have closed. Where branches join, the ledger has an entry for whatever they touched.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from pellucid.diagnostics import Diagnostic
from pellucid.lower.ownership.errors import OwnershipError
from pellucid.lower.ownership.extents import Extents, nodes_in
from pellucid.lower.ownership.ledger import LOANS, Exit, Ledger, Name
from pellucid.reports.owners import ChartLine, OnLine, OwnerChart, Standing
from pellucid.source import Source
from pellucid.syntax import tree

MOST_LINES = 120
MOST_VARIABLES = 12


class _Change(NamedTuple):
    """It happens on the character at the offset `at`, and is forgotten at `until`."""

    at: int
    until: int
    standing: Standing


class _Life(NamedTuple):
    """A variable, from the offset where the checker first has it to the end of its scope."""

    name: Name
    start: int
    end: int
    changes: list[_Change]


def function_chart(ledger: Ledger, item: tree.Node, refusal: Diagnostic | None) -> OwnerChart | None:
    """`item` is the declaration that holds the function. One that the compiler wrote has no chart."""
    assert ledger.function and ledger.span
    for node in nodes_in([item]):
        if isinstance(node, tree.Def) and node.body and node.name.span.now == ledger.span.now:
            return chart(ledger.function.title, [ledger], [node], refusal)
    return None


def chart(
    title: str, ledgers: Sequence[Ledger], written: Sequence[tree.Node], refusal: Diagnostic | None
) -> OwnerChart:
    spans = [each.span.now for each in written]
    source = spans[0].source
    extents = [range(source.position(each.start)[0], source.position(each.end - 1)[0] + 1) for each in spans]
    numbers = list(dict.fromkeys(number for extent in extents for number in extent))
    lives, reached = _lives(ledgers, written, source)
    wrong = refusal.span.now if refusal and refusal.span else None
    culprit = None
    if refusal and wrong:
        reached = max(reached, wrong.start)
        name = refusal.name if isinstance(refusal, OwnershipError) else re.sub(r"^&(mut )?", "", wrong.text)
        root = re.split(r"[.\[]", name)[0]
        named = [each for each in lives if each.name.name == root and each.start <= wrong.start < each.end]
        if culprit := max(named, key=lambda each: each.start, default=None):
            culprit.changes.append(_Change(wrong.start, wrong.start, "refused"))
            culprit.changes.sort(key=lambda change: source.position(change.at)[0])
    last = source.position(reached)[0] if refusal else numbers[-1]
    shown = numbers[max(0, bisect_right(numbers, last) - MOST_LINES) if refusal else 0 :][:MOST_LINES]

    lives = [each for each in lives if each is culprit or _matters(each)]
    kept = {each.name for each in sorted(lives, key=lambda each: each is not culprit)[:MOST_VARIABLES]}
    columns = [each for each in lives if each.name in kept]
    lines = []
    for number in shown:
        text, start = source.lines[number - 1], source.line_starts[number - 1]
        line = range(start + len(text) - len(text.lstrip()), start + len(text) + 1)
        cells = tuple(_on_line(each, line) if number <= last else OnLine() for each in columns)
        marked = range(max(wrong.start, line.start) - start, min(wrong.end, line.stop) - start) if wrong else range(0)
        lines.append(ChartLine(number, text, cells, marked))
    names = tuple(each.name.name for each in columns)
    return OwnerChart(title, names, tuple(lines), bool(refusal), len(lives) - len(columns), len(numbers) - len(shown))


def _lives(ledgers: Sequence[Ledger], written: Sequence[tree.Node], source: Source) -> tuple[list[_Life], int]:
    """Also gives the offset that the checker got to."""
    extents, lives = Extents(written), dict[Name, _Life]()
    first, end = written[0].span.now.start, written[-1].span.now.end
    at = first
    for ledger in ledgers:
        for name, standing, span in ledger.entries:
            span = span.now if span and span.now.source.name == source.name and span.now.end <= end else None
            at = max(at, span.end - 1) if span else at
            if name not in lives and name in ledger.declared:
                lives[name] = _Life(name, at, extents.end_of_scope(span.start if span else at), [])
            elif name not in lives:
                lives[name] = _Life(name, first, end, [_Change(-1, end, "owns")])
            lives[name].changes.append(_Change(at, extents.end_of_branch(span.start if span else at), standing))
        for name, fate in ledger.fates.items():
            life = lives[name]
            life.changes.extend([_Change(life.end - 1, life.end, fate)] if fate else [])
        for way_out in ledger.exits:
            for name in way_out.fates:
                _drop_on_the_way_out(lives[name], way_out, extents)
    return [each for each in lives.values() if each.name.span], at


def _drop_on_the_way_out(life: _Life, way_out: Exit, extents: Extents) -> None:
    name, at = life.name, way_out.span.now.end - 1
    if not name.span or not life.start <= at < life.end - 1:
        return
    until = extents.end_of_branch(at) if way_out.is_certain else at
    if way_out.is_certain and extents.end_of_branch(name.span.now.start) == until:
        # Nothing gets past this to the end of the scope.
        life.changes[:], until = [each for each in life.changes if each.at <= at], life.end
    fate = way_out.fates[name] if way_out.is_certain else "maybe dropped"
    life.changes.insert(bisect_right(life.changes, at, key=lambda each: each.at), _Change(at, until, fate))


def _matters(life: _Life) -> bool:
    """A value that is copied freely has nothing to show, unless it is lent."""
    return life.name.owned or life.name.mode != "value" or any(each.standing in LOANS for each in life.changes)


def _on_line(life: _Life, line: range) -> OnLine:
    if life.start >= line.stop or life.end <= line.start:
        return OnLine()
    earlier = [each.standing for each in life.changes if each.at < line.start < each.until]
    here = [*earlier[-1:], *[each.standing for each in life.changes if each.at in line]]
    distinct = [standing for standing, _ in groupby(here)]
    # That a loan has ended goes without saying.
    pairs = zip([None, *distinct], distinct, strict=False)
    news = [now for at, (before, now) in enumerate(pairs) if at >= len(earlier[-1:]) and not _returned(before, now)]
    stays = earlier[-1] if earlier and news[:1] in ([], ["refused"]) else None
    return OnLine(tuple(dict.fromkeys(news)), stays)


def _returned(before: Standing | None, now: Standing) -> bool:
    return before in LOANS and now in ("owns", "borrows", "borrows mutably")
