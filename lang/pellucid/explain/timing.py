"""Timing a statement, or several variants of one job.

The clock is read by calls that are compiled into the program itself, so checking and compiling are never timed.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from statistics import median
from time import perf_counter

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core.symbols import Function
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.judgements import Inferred
from pellucid.elaborate.state import Typed
from pellucid.explain.variants import Plan, Variant
from pellucid.python.runtime.equality import equal
from pellucid.python.runtime.printing import as_source
from pellucid.reports import Result
from pellucid.session.cells import Evaluate
from pellucid.session.checking import check_declaration
from pellucid.session.errors import WrongSubject
from pellucid.session.session import Session, Show
from pellucid.session.versions import Visit
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_program

Progress = Callable[[int, int, str], None]
"""Is told how many runs are done, out of how many, and whose is next."""

_LONGEST_CHECKSUM = 60
# Only its signature is used. A checksum is kept after the run, so it has to be copyable.
_LAP = Source("%%bench", "def checksum(value : a) : Unit do println(value) end")


@dataclass(frozen=True)
class Measured:
    """`seconds` has, for each phase, the time of each run."""

    name: str
    seconds: tuple[tuple[float, ...], ...]
    checksum: str

    @property
    def medians(self) -> tuple[float, ...]:
        return tuple(map(median, self.seconds))


@dataclass(frozen=True)
class Benchmark:
    """A `disagreement` is about the first run whose checksum was not that of the very first."""

    runs: int
    phases: tuple[str, ...]
    variants: tuple[Measured, ...]
    disagreement: Diagnostic | None


class ChecksumDiffers(Diagnostic):
    code = "assertion"
    says = "`{name}` gave the checksum `{found}` in run {run}, but `{first}` gave `{expected}` in run 1"
    advises = "times can be compared only if every run does the same work"
    name: str
    found: str
    run: int
    first: str
    expected: str


class NotAfresh(Diagnostic):
    code = "magic-usage"
    says = "this variant {does} `{name}`, so its next run would not start from the same state"
    advises = "bind `{name}` in this cell, above the first phase: those lines are run again for every run"
    does: str
    name: str


class OwnedChecksum(Diagnostic):
    code = "not-copyable"
    says = "a phase's last value is kept as its checksum, so it cannot be an owner"
    advises = "bind it with `let`, or end the phase with something computed from it"


@dataclass
class _Stopwatch:
    """Each lap ends one interval and starts the next, and is given what the interval computed."""

    laps: list[tuple[float, object]] = field(default_factory=list)

    def lap(self, value: object) -> None:
        self.laps.append((perf_counter(), value))

    def take(self) -> tuple[list[float], tuple[object, ...]]:
        """The intervals so far, and their values apart from `()`."""
        laps, self.laps = self.laps, []
        seconds = [end - start for (start, _), (end, _) in zip(laps, laps[1:], strict=False)]
        return seconds, tuple(value for _, value in laps if value is not None)


@contextmanager
def _stopwatch(session: Session, link: ir.Global) -> Iterator[_Stopwatch]:
    watch = _Stopwatch()
    session.program.provide(link, watch.lap)
    try:
        yield watch
    finally:
        session.program.release(link)


def timed(session: Session, span: Span, visit: Visit, show: Show | None = None) -> tuple[float, Result | None]:
    """Run one statement as a cell would, and give the seconds that it took."""
    items = parse_program(*span)
    if len(items) != 1 or isinstance(items[0], tree.Declaration):
        raise Failure(WrongSubject(span, span.text, "one expression or statement", "`%%bench` times several"))
    cell = session.check_code(span.source, span.start, visit, span.end)
    ((at, step),) = [(at, each) for at, each in enumerate(cell.steps) if isinstance(each, Evaluate)]
    statement = step.statement
    link, kept, code = ir.Global("lap", "", "lap"), ir.Local("timed"), statement.erased
    lap: ir.Expr = ir.Call(link, [ir.UNIT], None)

    def between_laps(value: ir.Expr) -> ir.Expr:
        return ir.Block([lap, ir.Let(ir.Bind(kept), value), lap], ir.Read(kept))

    code = replace(code, value=between_laps(code.value)) if isinstance(code, ir.Let) else between_laps(code)
    cell.steps[at] = replace(step, statement=replace(statement, erased=code))
    with _stopwatch(session, link) as watch:
        result = session.run(cell, show)
    return watch.take()[0][0], result


def benchmark(session: Session, plan: Plan, runs: int, progress: Progress, show: Show | None = None) -> Benchmark:
    """Every variant is checked before any is run. They then take turns, so a slow spell falls on all alike."""
    lap = _lap_function(session)
    checked = [_checked(session, variant, lap) for variant in plan.variants]
    for warning in dict.fromkeys(each for step in checked for each in step.version.diagnostics):
        if show:
            show(warning)
    seconds: list[list[list[float]]] = [[] for _ in checked]
    checksums: list[tuple[object, ...]] = []
    disagreement = None
    with _stopwatch(session, lap.link) as watch:
        for done in range(runs * len(checked)):
            run, at = divmod(done, len(checked))
            variant = plan.variants[at]
            progress(done, runs * len(checked), variant.name)
            # No variant pays for the young objects that the one before it left behind.
            gc.collect(1)
            session.runner.run([checked[at]])
            intervals, checksum = watch.take()
            seconds[at].append(intervals)
            checksums += [checksum] * (run == 0)
            if not disagreement and not equal(checksum, checksums[0]):
                first, expected = plan.variants[0].name, _text(checksums[0]) or "()"
                found = _text(checksum) or "()"
                disagreement = ChecksumDiffers(variant.span, variant.name, found, run + 1, first, expected)
    measured = [
        Measured(variant.name, tuple(zip(*times, strict=True)), _text(checksum))
        for variant, times, checksum in zip(plan.variants, seconds, checksums, strict=True)
    ]
    return Benchmark(runs, plan.phases, tuple(measured), disagreement)


def _text(checksum: tuple[object, ...]) -> str:
    return ", ".join(as_source(each, _LONGEST_CHECKSUM) for each in checksum)


def _lap_function(session: Session) -> Function:
    (node,) = parse_program(_LAP)
    assert isinstance(node, tree.Def)
    # It is checked among the prelude's names, which no program can have changed.
    job = Session(session.folder, session.write).new_cell().job(is_statement=False)
    function = check_declaration(job, node).declaration.members[node]
    assert isinstance(function, Function)
    return function


def _checked(session: Session, variant: Variant, lap: Function) -> Evaluate:
    """A run is one block, so its variables are its own, and its owners are dropped when it ends."""

    def lap_with(value: tree.Expr) -> tree.Expr:
        return tree.Call(value.span, Inferred(value.span, Typed(t.Global(lap, value.span), lap.type)), [value])

    nothing = tree.Tuple(variant.span, [])
    statements = [*variant.setup, lap_with(nothing)]
    for *steps, last in [phase.statements for phase in variant.phases]:
        statements += [*steps, lap_with(last)] if isinstance(last, tree.Expr) else [*steps, last, lap_with(nothing)]
    try:
        *_, step = session.check([tree.Block(variant.span, statements)]).steps
    except Failure as failure:
        raise Failure(*[_reworded(each, variant) for each in failure.diagnostics]) from None
    assert isinstance(step, Evaluate)
    checked = step.statement
    for name, where in checked.moves.at.items():
        if isinstance(name, ir.Global) and name not in session.variables.moves.at:
            raise Failure(NotAfresh(where or variant.span, "moves", name.name))
    if checked.changed:
        raise Failure(NotAfresh(variant.span, "changes", checked.changed[0].name))
    return step


def _reworded(error: Diagnostic, variant: Variant) -> Diagnostic:
    """The program never wrote the call that takes its checksum, so an error must not speak of one."""
    checksums = [phase.statements[-1].span for phase in variant.phases]
    is_ours = error.code == "not-copyable" and any(
        error.span == span and f"`{span.text}` may copy" in error.message for span in checksums
    )
    return OwnedChecksum(error.span) if is_ours else error
