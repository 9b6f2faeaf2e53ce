"""The levels of a declaration's universes, and the order that they must keep."""

from pellucid.reports import UniverseLevel, Universes
from pellucid_kernel.views import document as doc


def universes_view(universes: Universes) -> doc.Block:
    title = doc.code(universes.signature)
    if universes.cycle:
        why = doc.prose(f"{universes.cycle}.", doc.Badge("no levels fit", "error"))
        return doc.Card("Universes", title, [why, doc.note("Nothing total can use it.")], "error")
    if not universes.levels:
        return doc.Card(
            "Universes", title, [doc.note("It needs no level of its own: it fits in any universe.")], "good"
        )
    rows = [
        [doc.code(each.name), doc.prose(each.of), _order(each), doc.code(str(each.least))] for each in universes.levels
    ]
    table = doc.Table(["level", "is that of", "must be", "least"], rows)
    return doc.Card("Universes", title, [table, doc.note("Each use chooses these levels anew.")], "good")


def _order(level: UniverseLevel) -> doc.Block:
    bounds = [f"> {each}" for each in level.above] + [f">= {each}" for each in level.not_below]
    return doc.code(", ".join(bounds)) if bounds else doc.line(doc.Quiet("anything"))
