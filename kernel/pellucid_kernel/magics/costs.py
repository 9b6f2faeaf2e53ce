"""Magics about what a program costs, in words and in time."""

import re

from pellucid.diagnostics import Failure
from pellucid.explain.layouts import layouts
from pellucid.explain.timing import benchmark, timed
from pellucid.explain.variants import BadBenchmark, read_plan
from pellucid.reports import Result
from pellucid.source import Span
from pellucid_kernel.cells import magic_lines
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.progress import progress_bar
from pellucid_kernel.views.running.layouts import layouts_view
from pellucid_kernel.views.running.timings import benchmark_view, time_view

_USUAL_RUNS = 5
_MOST_RUNS = 1_000


@magic(
    "%layout expression [: interface] [as language, …]",
    "A model of how Pellucid, Haskell, Rust, Swift and Go would store a package or a box, and whether they allow it.",
    'constraint Named(t) do\n  name : t -> String\nend\ndef name(n : Int) : String do "number" end\n'
    "let one : some Named = 1\n%layout one",
)
def layout(call: Call) -> None:
    call.show(layouts_view(layouts(call.session, call.argument)))


@magic(
    "%time statement",
    "Runs an expression or a statement once, and says how long it took.",
    "%time sum([1, 2, 3])",
    runs="its argument",
)
def time(call: Call) -> Result | None:
    with call.session.keeping_results():
        seconds, result = timed(call.session, call.argument, call.cell.visit, call.cell.runner.announce)
        call.show(time_view(seconds))
        call.cell.runner.show_packages(result)
    return result


@magic(
    "%%bench [runs]",
    "Times variants of one job side by side, phase by phase, and compares their results.",
    "%%bench\n"
    "let size = 1_000\n"
    'variant "list"\n'
    '  phase "build"  let numbers = range(0, size)\n'
    '  phase "count"  length(numbers)\n'
    'variant "array"\n'
    "  mut numbers : Array(Int) = []\n"
    '  phase "build"  for n in range(0, size) do numbers.push(n) end\n'
    '  phase "count"  numbers.len()',
)
def bench(call: Call) -> None:
    if inside := magic_lines(call.cell.source, call.body.start):
        raise Failure(BadBenchmark(inside[0].name, "a benchmark cannot hold a magic", "move it to a cell of its own"))
    runs, plan, runner = _runs(call.argument), read_plan(call.body, call.line.name), call.cell.runner
    with progress_bar(runner.outputs) as advance:
        measured = benchmark(call.session, plan, runs, advance, runner.announce)
    call.show(benchmark_view(measured))
    if measured.disagreement:
        raise Failure(measured.disagreement)


def _runs(argument: Span) -> int:
    if not argument.text:
        return _USUAL_RUNS
    if not re.fullmatch(r"[1-9](_?[0-9]){0,3}", argument.text) or int(argument.text) > _MOST_RUNS:
        problem = f"the number of runs must be from 1 to {_MOST_RUNS:,}"
        raise Failure(BadBenchmark(argument, problem, f"write `%%bench 9`, or `%%bench` alone for {_USUAL_RUNS}"))
    return int(argument.text)
