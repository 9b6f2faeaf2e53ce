"""The three notebooks that one lesson gives: the learner's, the solved one, and the source that nbgrader takes."""

# mypy: allow-untyped-calls

import hashlib
import re
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from typing import Literal

from nbformat import NotebookNode, v4

from pellucid_tiers import kernelspec
from pellucid_tiers.checks.items import HIDDEN_TESTS, PUBLIC_CHECK
from pellucid_tiers.checks.seal import Seal
from pellucid_tiers.course.answers import solved, stub
from pellucid_tiers.course.hints import has_hints, with_hints_folded
from pellucid_tiers.course.lesson import Exercise, Lesson

Edition = Literal["learner", "solutions", "graded"]

NBGRADER_SCHEMA = 3

# nbconvert prints the name of a language that it does not know, but reads only the first word. The extension reads on.
_FENCE = re.compile(r"^([ >]*(?:`{3,}|~{3,}))pellucid *$", re.MULTILINE)


def notebook_for(lesson: Lesson, seals: dict[str, Seal], edition: Edition, *, is_graded: bool = True) -> NotebookNode:
    """A lesson `is_graded` if its hidden tests are secrets."""
    # Each cell of the source becomes any number of cells.
    places = [[deepcopy(cell)] for cell in lesson.cells]
    for exercise in lesson.exercises:
        _lay_out(places, exercise, seals[exercise.name], edition, is_graded)
    cells = [cell for place in places for cell in place]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = _FENCE.sub(r"\1text pellucid", with_hints_folded(cell.source, None))
    _name_cells(cells)
    for cell in cells if edition == "graded" else ():
        if cell.cell_type == "code":
            cell.metadata.setdefault("nbgrader", _for_nbgrader(f"provided-{cell.id}", locked=True))
    kernel = {"name": kernelspec.NAME, "display_name": "Pellucid", "language": "pellucid"}
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    notebook.metadata.update(lesson.outline.as_metadata())
    return notebook


def _lay_out(
    places: list[list[NotebookNode]], exercise: Exercise, seal: Seal, edition: Edition, is_graded: bool
) -> None:
    (answer,), (check,) = places[exercise.answer], places[exercise.check]
    for position in exercise.wrong:
        places[position] = []
    check.metadata.pop("points", None)
    if edition == "graded":
        check.source = f"{check.source.rstrip()}\n{replace(seal, graded=True)}"
        check.metadata["nbgrader"] = _for_nbgrader(exercise.name, grade=True, locked=True, points=exercise.points)
        answer.metadata["nbgrader"] = _for_nbgrader(f"{exercise.name}-answer", solution=True)
        return
    if is_graded and HIDDEN_TESTS.search(check.source):
        # The markers go, so this is how a site knows what it may publish, wherever the notebook is copied to.
        check.metadata[PUBLIC_CHECK] = "\n".join([HIDDEN_TESTS.sub("", check.source).rstrip(), str(seal)])
    check.source = "\n".join([HIDDEN_TESTS.sub(r"\1", check.source).rstrip(), str(seal)])
    solution = solved(answer.source)
    answer.source = solution if edition == "solutions" else stub(answer.source)
    if edition == "learner":
        between = [cell for place in places[exercise.answer : exercise.check] for cell in place]
        hinting = [cell for cell in between if cell.cell_type == "markdown" and has_hints(cell.source)]
        if not hinting:
            hinting = [v4.new_markdown_cell()]
            places[exercise.check].insert(0, hinting[0])
        hinting[-1].source = with_hints_folded(hinting[-1].source, solution)


def _for_nbgrader(grade_id: str, **settings: float) -> dict[str, object]:
    # nbgrader takes only ASCII here, and the name of a check may be in any script.
    grade_id = grade_id if grade_id.isascii() else grade_id.encode("punycode").decode()
    flags = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": NBGRADER_SCHEMA, "grade_id": grade_id, **flags, **settings}


def _name_cells(cells: list[NotebookNode]) -> None:
    """An id comes from the cell's own text, so that editing one cell leaves the others' alone."""
    seen: Counter[str] = Counter()
    for cell in cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]
