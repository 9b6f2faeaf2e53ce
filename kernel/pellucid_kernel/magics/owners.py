"""`%%owners`: what the check of moves and borrows found, line by line."""

from pellucid.diagnostics import Failure
from pellucid.reports import Result
from pellucid.reports.owners import OwnerChart
from pellucid.session.charts import chart_of, without_chart
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.compiler.owners import owners_view


@magic(
    "%%owners",
    "Runs the cell, and shows for each line of each function which variables own, are lent, or are moved or dropped.",
    "%%owners\ndef total(items : Array(Int)) : Int do\n  let kept = items\n  kept.len()\nend",
    runs="its body",
)
def owners(call: Call) -> Result | None:
    charts: list[OwnerChart] = []
    call.cell.visit.charts = charts
    try:
        result = call.cell.run(call.body.start)
    except Failure as failure:
        call.show(*map(owners_view, charts))
        # A chart that is open above need not come again, folded.
        errors = [without_chart(each) if chart_of(each) in charts else each for each in failure.diagnostics]
        raise Failure(*errors) from None
    call.show(*map(owners_view, charts) if charts else [doc.note("The cell has no function, and no owner.")])
    return result
