"""`%%trace`: run a cell, and show what it did on the way."""

from pellucid.explain.tracing import Tracer
from pellucid.reports import Result
from pellucid.reports.trace import Trace
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.views.tracing.script import trace_stepper
from pellucid_kernel.views.tracing.timeline import trace_view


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
        if (recorded := tracer.recorded()).steps:
            _show(call, recorded, finished=False)
        raise
    _show(call, tracer.recorded(), finished=True)
    return result


def _show(call: Call, recorded: Trace, *, finished: bool) -> None:
    call.cell.runner.show(trace_view(recorded, finished=finished), trace_stepper(recorded, finished=finished))
