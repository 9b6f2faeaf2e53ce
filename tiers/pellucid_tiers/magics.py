"""The tutorial magics. They reach the kernel through the entry point `pellucid.magics`, as any package's would."""

import os
import re
from pathlib import Path

from pellucid.diagnostics import Failure
from pellucid_kernel.magics import Call, magic
from pellucid_kernel.runner import Runner
from pellucid_kernel.views import document as doc
from pellucid_tiers.checks.errors import BadCheck, NotPassed
from pellucid_tiers.checks.examining import examine
from pellucid_tiers.checks.seal import Seal
from pellucid_tiers.outlines import Outline, outlines_in
from pellucid_tiers.progress import Progress, ProgressError, Results
from pellucid_tiers.views.check import check_view
from pellucid_tiers.views.progress import lesson_view, tiers_view, warning

_LESSON = "lesson"


@magic(
    "%%check name",
    "Tests an answer: its values, its type, its totality, and what the checker must refuse.",
    '%%check joining\nassert "a" ++ "b" == "ab"\nto_float : Int -> Float\nrejects type-mismatch: to_float("one")',
)
def check(call: Call) -> None:
    exercise, seal = call.argument.text, Seal.find(call.body.text)
    if not re.fullmatch(r"[\w-]+", exercise):
        raise Failure(BadCheck(call.argument, "the name of a check is one word"))
    report = examine(call.session, call.body, seal)
    call.show(check_view(exercise, report, is_sealed=bool(seal)))
    if (seal and seal.graded) or os.environ.get("NBGRADER_EXECUTION"):
        if report.verdict != "passed":
            raise Failure(NotPassed(None, exercise, report.reason))
    elif seal:
        call.cell.runner.magic_state[_LESSON] = seal.lesson
        try:
            if report.verdict != "waiting":
                Progress(call.session.folder).record(seal.lesson, exercise, report.verdict)
        except ProgressError as error:
            call.show(warning("not saved", str(error)))


@magic("%progress", "How far you are with the exercises of this lesson.", "%progress")
def progress(call: Call) -> None:
    outlines, _ = outlines_in(call.session.folder)
    lesson = _lesson_of(call.cell.runner, outlines)
    if outline := next((each for each in outlines.values() if each.lesson == lesson), None):
        results, problems = _results(call)
        call.show(*problems, lesson_view(outline, outlines, results))
    else:
        tiers.action(call)


@magic("%tiers", "The lessons beside this notebook, with links and your progress in each.", "%tiers")
def tiers(call: Call) -> None:
    outlines, unreadable = outlines_in(call.session.folder)
    results, problems = _results(call)
    problems += [warning("left out", f"`{name}` cannot be read as a notebook.") for name in unreadable]
    call.show(*problems, tiers_view(outlines, results))


def _lesson_of(runner: Runner, outlines: dict[str, Outline]) -> object:
    """The extension sends the notebook's metadata. Without it, a Jupyter server names the file, or a check has run."""
    if isinstance(runner.about, dict):
        return runner.about.get("lesson")
    opened = outlines.get(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    return runner.magic_state.get(_LESSON) or (opened and opened.lesson)


def _results(call: Call) -> tuple[Results, list[doc.Block]]:
    try:
        return Progress(call.session.folder).read(), []
    except ProgressError as error:
        return {}, [warning("no results", str(error))]


MAGICS = [check, progress, tiers]
