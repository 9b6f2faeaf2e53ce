"""Taking a lesson in this process, as a learner who tries the stub and every wrong answer before the solution.

That proves the exercises, and it shows what each check relies on, which is what its seal records.
"""

import _thread
import re
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pellucid.diagnostics import Failure
from pellucid.session.versions import Visit
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.parser import parse_program
from pellucid_kernel.cells import magic_lines
from pellucid_kernel.runner import Bundle, Runner
from pellucid_kernel.views.document import Block
from pellucid_kernel.views.messages.diagnostic import report
from pellucid_tiers.checks.examining import examine, run_items
from pellucid_tiers.checks.items import HIDDEN_TESTS, read_items
from pellucid_tiers.checks.results import Report
from pellucid_tiers.checks.sandbox import Sandbox
from pellucid_tiers.checks.seal import Seal, make_seal
from pellucid_tiers.course.answers import solved, stub
from pellucid_tiers.course.lesson import VARIES, Exercise, Lesson, LessonError, tags
from pellucid_tiers.files import save

SECONDS_FOR_A_CELL = 60.0
SECONDS_FOR_A_CHECK = 10.0


def rehearse(lesson: Lesson) -> dict[str, Seal]:
    """The seal of each check, by its name. Raises `LessonError` with every exercise that does not work."""
    with TemporaryDirectory() as folder, chdir(folder):
        save({Path(folder, name): text for name, text in lesson.modules.items()})
        rehearsal = _Rehearsal(lesson, _SilentRunner(Path(folder), _Nowhere()))
        rehearsal.run()
    if rehearsal.problems:
        raise LessonError("\n".join(f"{lesson.source.name}: {each}" for each in rehearsal.problems))
    return rehearsal.seals


class _Nowhere:
    def write(self, text: str) -> None: ...

    def display(self, bundle: Bundle) -> None: ...

    def redraw(self, bundle: Bundle, display_id: str, is_new: bool) -> None: ...


class _SilentRunner(Runner):
    def show(self, document: Block, richer: Bundle | None = None) -> None:
        """Drawing takes longer than checking."""


@contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    is_up = threading.Event()

    def interrupt() -> None:
        is_up.set()
        _thread.interrupt_main()

    timer = threading.Timer(seconds, interrupt)
    timer.start()
    try:
        yield
    except KeyboardInterrupt:
        if not is_up.is_set():
            raise
        raise TimeoutError(f"it does not end within {seconds:g} seconds") from None
    finally:
        timer.cancel()


def _body(check: str) -> Span:
    source = Source("the check", check)
    return Span(source, magic_lines(source, 0)[0].end, len(check))


@dataclass
class _Rehearsal:
    lesson: Lesson
    runner: Runner
    seals: dict[str, Seal] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def run(self) -> None:
        exercises = self.lesson.exercises
        skipped = {position for each in exercises for position in (each.answer, *each.wrong)}
        checks = {each.check: each for each in exercises}
        for position, cell in enumerate(self.lesson.cells):
            is_a_timing = VARIES in tags(cell) and cell.source.startswith("%")
            if position in checks:
                if not self._exercise(checks[position]):
                    return
            elif cell.cell_type == "code" and position not in skipped and not is_a_timing:
                first_line = cell.source.partition("\n")[0]
                if not self._cell(position, f"the cell that starts `{first_line}`"):
                    return
        for exercise in exercises:
            if exercise.name in self.seals and (found := self._examine(exercise)).verdict != "passed":
                self._note(exercise, f"its check no longer passes at the end of the lesson: {found.reason}")

    def _text(self, position: int) -> str:
        text: str = self.lesson.cells[position].source
        return text

    def _note(self, exercise: Exercise, problem: str) -> None:
        self.problems.append(f"exercise `{exercise.name}`: {problem}")

    def _cell(self, position: int, what: str) -> bool:
        try:
            with _at_most(SECONDS_FOR_A_CELL):
                errors = self.runner.run(solved(self._text(position)), "cell", str(position)).errors
                if errors and errors[0].code == "interrupted":
                    raise KeyboardInterrupt
        except TimeoutError as error:
            self.problems.append(f"{what} fails: {error}")
            return False
        if errors:
            self.problems.append(f"{what} fails:\n{report(errors)}")
        return not errors

    def _exercise(self, exercise: Exercise) -> bool:
        """Whether the lesson can go on."""
        try:
            self._prove(exercise)
        except Failure as failure:
            self._note(exercise, f"its solution, stub or check has an error:\n{report(failure.diagnostics)}")
            return False
        except TimeoutError as error:
            self._note(exercise, f"its solution does not pass: {error}")
        return self._cell(exercise.answer, f"the solution of `{exercise.name}`")

    def _prove(self, exercise: Exercise) -> None:
        answer, check = self._text(exercise.answer), self._text(exercise.check)
        with self._declaring(exercise, solved(answer), "the solution"):
            found = self._seal(exercise)
            found = self._examine(exercise) if found.verdict == "passed" else found
            if found.verdict != "passed":
                self.seals.pop(exercise.name, None)
                self._note(exercise, f"its solution does not pass: {found.reason}")
                return
            if HIDDEN_TESTS.search(check):
                found = examine(self.runner.session, _body(HIDDEN_TESTS.sub("", check)), self.seals[exercise.name])
                if found.verdict != "passed":
                    self._note(exercise, f"its check does not work without the hidden tests: {found.reason}")
        with self._declaring(exercise, stub(answer), "the stub"):
            if self._examine(exercise).verdict == "passed":
                self._note(exercise, "its stub passes")
        for number, position in enumerate(exercise.wrong, 1):
            try:
                with self._declaring(exercise, self._text(position), f"wrong answer {number}"):
                    if self._examine(exercise).verdict == "passed":
                        self._note(exercise, f"wrong answer {number} passes")
            except Failure as failure:
                # The checker may refuse it, but a slip of the pen would prove nothing.
                if failure.diagnostics[0].code == "syntax":
                    self._note(exercise, f"wrong answer {number} does not parse:\n{report(failure.diagnostics)}")

    @contextmanager
    def _declaring(self, exercise: Exercise, text: str, name: str) -> Iterator[None]:
        """Meanwhile the answer cell holds this text. Afterwards the session is as it was."""
        session, items = self.runner.session, parse_program(Source(name, text))
        if not all(isinstance(item, tree.Declaration) for item in items):
            self._note(exercise, f"{name} holds a statement, but an answer is made of declarations")
        with session.entries.journal.rehearsal():
            session.new_cell(Visit(str(exercise.answer), name)).check(items)
            yield

    def _seal(self, exercise: Exercise) -> Report:
        # The author is told all about the hidden tests.
        items = [replace(item, hidden=False) for item in read_items(_body(self._text(exercise.check)))]
        tested = {word for item in items if item.kind != "total" for word in re.findall(r"\w+", item.span.text)}
        for item in items:
            if item.kind == "total" and isinstance(item.node, tree.Name) and item.node.text not in tested:
                self._note(
                    exercise, f"any total function would pass: it says nothing of the type of `{item.node.text}`"
                )
        sandbox = Sandbox.with_everything(self.runner.session)
        with _at_most(SECONDS_FOR_A_CHECK):
            found = run_items(items, sandbox, (), {})
        answers = {str(each.answer) for each in self.lesson.exercises}
        rejects = any(item.kind == "rejects" for item in items)
        self.seals[exercise.name] = make_seal(self.lesson.name, sandbox, answers, str(exercise.answer), rejects=rejects)
        return found

    def _examine(self, exercise: Exercise) -> Report:
        check = HIDDEN_TESTS.sub(r"\1", self._text(exercise.check))
        try:
            with _at_most(SECONDS_FOR_A_CHECK):
                return examine(self.runner.session, _body(check), self.seals[exercise.name])
        except TimeoutError as error:
            return Report("failed", (str(error),))
