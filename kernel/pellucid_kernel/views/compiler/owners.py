"""A function's source, and beside it a column for each variable that says how it stands on each line."""

from collections.abc import Iterator

from pellucid.diagnostics import counted
from pellucid.reports.owners import ChartLine, OnLine, OwnerChart, Standing
from pellucid_kernel.views import document as doc

_NOTHING = "may not be used"
_STANDINGS: dict[Standing, tuple[doc.Tone, str]] = {
    "owns": ("good", "may be read, lent and moved, and changed if it is `mut`"),
    "borrows": ("info", "may be read"),
    "borrows mutably": ("info", "may be read and changed"),
    "lent": ("info", "may only be read until the loan ends"),
    "lent mutably": ("warning", "may not be used until the loan ends"),
    "moved": ("warning", _NOTHING),
    "maybe moved": ("warning", _NOTHING),
    "dropped": ("neutral", _NOTHING),
    "maybe dropped": ("neutral", "is dropped here on some paths, such as where a `?` leaves"),
    "refused": ("error", ""),
}


def owners_view(chart: OwnerChart) -> doc.Block:
    verdict = [doc.Badge("refused", "error")] * chart.is_refused
    title = doc.line(doc.Code(chart.function) if chart.function else "the cell's statements", *verdict)
    return doc.Card("Owners", title, _body(chart), "error" if chart.is_refused else "info")


def folded_owners_view(chart: OwnerChart) -> doc.Block:
    summary = doc.prose(f"Owners in `{chart.function}`, line by line" if chart.function else "Owners, line by line")
    return doc.Folded(summary, doc.Stack(_body(chart)))


def _body(chart: OwnerChart) -> list[doc.Block]:
    if not chart.variables and not chart.is_refused:
        return [doc.note("Nothing here is owned or borrowed: every value is copied freely.")]
    rows = [[doc.line(doc.Quiet(str(each.number))), _source(each), *map(_cell, each.variables)] for each in chart.lines]
    return [doc.Table(["line", "source", *chart.variables], rows), *map(doc.note, _notes(chart))]


def _source(line: ChartLine) -> doc.Line:
    start, stop = (line.refused.start, line.refused.stop) if line.refused else (0, 0)
    parts = [doc.Code(line.text[:start]), doc.Code(line.text[start:stop], "error"), doc.Code(line.text[stop:])]
    return doc.Line([each for each in parts if each.text])


def _cell(variable: OnLine) -> doc.Line:
    badges = [doc.Badge(each, _STANDINGS[each][0]) for each in variable.happens]
    return doc.line(doc.Quiet(variable.stays or ""), *badges)


def _notes(chart: OwnerChart) -> Iterator[str]:
    shown = {each for line in chart.lines for cell in line.variables for each in (*cell.happens, cell.stays)}
    meanings: dict[str, list[str]] = {}
    for standing, (_, meaning) in _STANDINGS.items():
        if standing in shown and meaning:
            meanings.setdefault(meaning, []).append(standing)
    yield " · ".join(f"{', '.join(standings)}: {meaning}" for meaning, standings in meanings.items())
    for count, noun in ((chart.variables_left_out, "more variable"), (chart.lines_left_out, "more line")):
        yield from [f"… {counted(count, noun)} left out"] * bool(count)
