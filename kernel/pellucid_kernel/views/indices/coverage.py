"""Which constructors can have built a value of some type, and why the others cannot."""

from pellucid.diagnostics import listed
from pellucid.reports import Coverage, Possibility
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.indices.equations import equation_lines


def coverage_view(coverage: Coverage) -> doc.Block:
    needed = [each.pattern for each in coverage.constructors if each.possible]
    if needed:
        advice = doc.prose(f"A `case` on this type must cover {listed(needed)}.")
    else:
        advice = doc.prose("This type has no values, so a `case` on it needs no branch.")
    rows = [_row(each) for each in coverage.constructors]
    table = [doc.Table(["constructor", "builds", "verdict", "because"], rows)] if rows else []
    return doc.Card("Coverage", doc.code(coverage.type), [*table, doc.Note(advice)])


def _row(constructor: Possibility) -> list[doc.Block]:
    verdict = doc.Badge("possible", "good") if constructor.possible else doc.Badge("impossible", "error")
    reason = (
        equation_lines(constructor.equations) if constructor.equations else doc.note("it puts no condition on the type")
    )
    return [doc.code(constructor.pattern), doc.code(constructor.builds), doc.line(verdict), reason]
