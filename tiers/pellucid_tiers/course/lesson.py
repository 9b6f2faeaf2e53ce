"""Reading a lesson's source: a MyST notebook in which some cells make up exercises.

A `pellucid` block in the prose whose first line only names a file, such as `# gallery/star.pel`, is a module. It is
saved beside the notebook, so what the learner reads is what the cells import.
"""

# mypy: allow-untyped-calls

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from pellucid_tiers import terminal
from pellucid_tiers.checks.items import HIDDEN_TESTS
from pellucid_tiers.course.answers import has_solution, solved
from pellucid_tiers.course.markers import MARKER, fault_in_options
from pellucid_tiers.outlines import Outline

WRONG = "wrong"
VARIES = "output-varies"

_MODULE = re.compile(r"^```pellucid *\n# ((?:\w+/)*\w+\.pel) *\n(.*?)^``` *$", re.MULTILINE | re.DOTALL)
_FENCED = re.compile(r"^(`{3,}).*?^\1 *$", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^#+ +(.*\S)", re.MULTILINE)
_CHECK = re.compile(r"\A(?:\s*#.*\n)*\s*%%check\b([^#\n]*)")


class LessonError(Exception):
    """The lesson cannot be built. The message says where and why."""


@dataclass(eq=False)
class Exercise:
    """`answer`, `wrong` and `check` are positions among the lesson's cells."""

    title: str
    answer: int
    wrong: list[int] = field(default_factory=list)
    check: int = -1
    name: str = ""
    points: float = 1


@dataclass(frozen=True)
class Lesson:
    """`modules` has the text of each, by its path from the notebook."""

    source: Path
    title: str
    cells: list[NotebookNode]
    exercises: list[Exercise]
    modules: dict[str, str]

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def outline(self) -> Outline:
        return Outline(self.name, self.title, {each.name: each.title for each in self.exercises})


def tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", ()))


def read_lesson(source: Path) -> Lesson:
    terminal.require_extra("course", "jupytext", "jupytext")
    import jupytext  # type: ignore[import-untyped]

    from pellucid_tiers.course import myst

    if not re.fullmatch(r"\w[\w .-]*", source.stem):
        raise LessonError(f"{source}: name a lesson with letters, digits, spaces, dots, dashes and underscores")
    try:
        # jupytext cuts cells out by `splitlines`, and its parser must count the same lines.
        text = "\n".join(source.read_text(encoding="utf-8-sig").splitlines())
    except UnicodeDecodeError:
        raise LessonError(f"{source} is not UTF-8 text; save it as UTF-8") from None
    if faults := [f"{source}:{index + 1}: {problem}" for index, problem in myst.faults(text)]:
        raise LessonError("\n".join(faults))
    text = myst.without_comments(text)
    try:
        cells = jupytext.reads(text, fmt="md:myst").cells
    except Exception as error:  # jupytext passes on whatever its parsers raise.
        raise LessonError(f"{source} cannot be read as a MyST notebook: {str(error)[:300]}") from None
    headings = [heading for cell in cells for heading in _headings(cell)]
    if not headings or not any(cell.cell_type == "code" for cell in cells):
        raise LessonError(f"{source} is no lesson: it needs a heading, and at least one `{{code-cell}}`")
    return Lesson(source, headings[0], cells, _exercises(source, cells), dict(_MODULE.findall(text)))


def _headings(cell: NotebookNode) -> list[str]:
    prose = _FENCED.sub("", cell.source) if cell.cell_type == "markdown" else ""
    return [heading.replace("`", "") for heading in _HEADING.findall(prose)]


def _exercises(source: Path, cells: list[NotebookNode]) -> list[Exercise]:
    exercises: list[Exercise] = []
    current, heading = None, ""

    def error(problem: str) -> LessonError:
        return LessonError(f"{source}, under “{heading}”: {problem}")

    for position, cell in enumerate(cells):
        heading = [heading, *_headings(cell)][-1]
        check = _CHECK.match(cell.source) if cell.cell_type == "code" else None
        if fault := fault_in_options(cell.metadata, (WRONG, VARIES)):
            raise error(fault)
        if "points" in cell.metadata and not check:
            raise error("`:points:` belongs on the cell with the `%%check`")
        if "nbgrader" in cell.metadata and cell.cell_type == "code" and (check or has_solution(cell.source)):
            raise error("the build writes an exercise's `:nbgrader:` itself; give a check its worth with `:points:`")
        if WRONG in tags(cell) and (check or cell.cell_type != "code"):
            raise error(f"the tag `{WRONG}` belongs on a code cell that holds a whole answer")
        if cell.cell_type == "raw" and MARKER.search(cell.source):
            raise error("a marker hides nothing in a `{raw-cell}`")
        if cell.cell_type != "code":
            continue
        # A marker that is not understood would hand the solution or the tests to the learner.
        if MARKER.search(HIDDEN_TESTS.sub(r"\1", cell.source) if check else solved(cell.source)):
            raise error("a `### BEGIN` or `### END` marker has no partner, or is in the wrong cell")
        if has_solution(cell.source):
            if current:
                raise error("an exercise has one answer cell, and then a `%%check`")
            current = Exercise(heading, position)
        elif WRONG in tags(cell):
            if not current:
                raise error("a wrong answer belongs between an answer cell and its `%%check`")
            current.wrong.append(position)
        elif check:
            if not current:
                raise error("this `%%check` has no cell with `### BEGIN SOLUTION` above it")
            points = cell.metadata.get("points", 1)
            current.check, current.name, current.points = position, check[1].strip(), points
            if not current.name or current.name in [each.name for each in exercises]:
                raise error("each `%%check` needs a name of its own")
            if not re.fullmatch(r"[\w-]+", current.name):
                raise error(f"`%%check {current.name}`: a name is one word, and options go on the lines above it")
            if type(current.points) not in (int, float) or not 0 <= current.points < math.inf:
                raise error("`:points:` takes a number that is not negative")
            exercises.append(current)
            current = None
    if current:
        raise error("the last answer cell has no `%%check` below it")
    return exercises
