"""Everything that a session holds, and whether each can be used."""

from collections.abc import Sequence

from pellucid.diagnostics import counted
from pellucid.reports import Standing
from pellucid_kernel.views import document as doc


def standings_view(standings: Sequence[Standing]) -> doc.Block:
    if not standings:
        return doc.note("Nothing is defined yet.")
    rows = [[doc.line(doc.Quiet(each.info.kind)), doc.code(each.info.signature), _state(each)] for each in standings]
    title = doc.line(doc.Quiet(counted(len(rows), "definition")))
    return doc.Card("Session", title, [doc.Table(["kind", "signature", "state"], rows)])


def _state(standing: Standing) -> doc.Line:
    return doc.prose(standing.why, doc.Badge(standing.state, "good" if standing.state == "ready" else "warning"))
