"""How long one statement took, and how the variants of a benchmark compare."""

from pellucid.diagnostics import counted
from pellucid.explain.timing import Benchmark
from pellucid_kernel.views import document as doc


def duration(seconds: float) -> str:
    """Three figures, in the unit that suits them."""
    rounded = float(f"{seconds:.3g}")
    unit, size = next(each for each in [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0.0)] if rounded >= each[1])
    number = rounded / (size or 1e-9)
    return f"{number:,.{0 if number > 99.9 else 1 if number > 9.99 else 2}f} {unit}"


def time_view(seconds: float) -> doc.Block:
    return doc.line(doc.Badge(duration(seconds), "info"), doc.Quiet("for one run, without checking and compiling"))


def benchmark_view(benchmark: Benchmark) -> doc.Block:
    variants = benchmark.variants
    longest = [max(column) or 1.0 for column in zip(*[each.medians for each in variants], strict=True)]
    rows: list[list[doc.Block]] = [
        [doc.line(each.name), *map(_times, each.medians, each.seconds, longest)] for each in variants
    ]
    headings = ["variant", *benchmark.phases]
    if benchmark.disagreement:
        headings.append("checksum")
        rows = [[*row, doc.code(each.checksum or "()")] for row, each in zip(rows, variants, strict=True)]
        verdict = doc.line(doc.Badge("checksums differ", "error"), "so these times cannot be compared")
    elif checksum := variants[0].checksum:
        verdict = doc.line(doc.Badge("checksums agree", "good"), "every run gave", doc.Code(checksum))
    else:
        verdict = doc.line(doc.Badge("no checksum", "warning"), "no phase ends in a value, so nothing was compared")
    key = doc.note("Under each median are the fastest and the slowest run. Each column of bars has its own scale.")
    title = doc.line(f"medians of {benchmark.runs:,} runs" if benchmark.runs > 1 else counted(1, "run"))
    blocks: list[doc.Block] = [doc.Table(headings, rows), verdict, *[key] * (benchmark.runs > 1)]
    return doc.Card("Benchmark", title, blocks, "error" if benchmark.disagreement else "info")


def _times(median: float, runs: tuple[float, ...], longest: float) -> doc.Block:
    bar = doc.Bar(median / longest, doc.line(duration(median)))
    return doc.Stack([bar, doc.note(f"{duration(min(runs))} – {duration(max(runs))}")]) if len(runs) > 1 else bar
