"""`%%trace`: run a cell, and show what it did on the way."""

from pellucid.explain.tracing import Tracer
from pellucid.reports import Result
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views.running.trace import trace_view


@magic(
    "%%trace",
    "Runs the cell, and shows each pack, allocation, move, borrow, dispatch and drop, with the heap at that moment.",
    "%%trace\nconstraint Named(t) do\n  name : t -> String\nend\n"
    'def name(n : Int) : String do "number" end\nlet one : some Named = 1\nname(one)',
    runs="its body",
)
def trace(call: Call) -> Result | None:
    tracer = Tracer(call.session, call.cell.runner.numbering, call.body)
    try:
        with tracer.attached():
            result = call.cell.run(call.body.start)
    except BaseException:
        if tracer.recorded().steps:
            call.show(trace_view(tracer.recorded(), finished=False))
        raise
    call.show(trace_view(tracer.recorded(), finished=True))
    return result
