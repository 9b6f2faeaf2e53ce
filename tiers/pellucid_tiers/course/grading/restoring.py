"""The notebook that is graded: a student's own cells, in their order, among the assignment's provided cells and checks.

JupyterLab copies a cell's grading metadata when it is split or duplicated, and a student can edit it. So it only says
which cell of the assignment a cell came from, and all else comes from the gradebook.
"""

# mypy: allow-untyped-calls, allow-subclassing-any, disable-error-code="import-untyped"

import re
from io import StringIO
from itertools import groupby
from typing import Any, TextIO

from nbconvert import NotebookExporter
from nbformat import NotebookNode, from_dict, v4
from nbgrader.api import Gradebook, Notebook
from nbgrader.preprocessors import NbGraderPreprocessor

from pellucid.diagnostics import Failure
from pellucid.source import Source
from pellucid.syntax.parser import parse_program
from pellucid_kernel.cells import cell_source, leads, magic_lines, without_magics
from pellucid_tiers.course.editions import NBGRADER_SCHEMA

Resources = dict[str, Any]

_DERIVING = re.compile(r"@derive\s+[\w.]+(?:\s*,\s*[\w.]+)*")


class SubmissionExporter(NotebookExporter):
    def from_file(self, file_stream: TextIO, resources: Resources | None = None, **options: Any) -> Any:
        """An editor on Windows may have put a byte order mark first."""
        return super().from_file(StringIO(file_stream.read().removeprefix("\ufeff")), resources, **options)


class RestoreAssignment(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        about = resources["nbgrader"]
        with Gradebook(about["db_url"]) as gradebook:
            assignment = _assignment(gradebook.find_notebook(about["notebook"], about["assignment"]))
        return v4.new_notebook(cells=restored(nb.cells, assignment)), resources


def restored(submitted: list[NotebookNode], assignment: list[NotebookNode]) -> list[NotebookNode]:
    """`assignment` has the cells that nbgrader knows, in order, with a stub for each answer and with hidden tests."""
    originals = {_origin(cell): cell for cell in assignment}
    cells = [_bare(cell) for cell in submitted if not _is_outdated(cell, originals)]
    cells = _rejoined([piece for cell in cells for piece in _unmerged(cell, originals)])
    for name, original in originals.items():
        copies = [cell for cell in cells if _origin(cell) == name]
        if copies:
            (_settle_answer if _is(original, "solution") else _settle_locked)(cells, copies, original)
    locked = [cell for cell in assignment if not _is(cell, "solution")]
    for check in [cell for cell in reversed(locked) if _is(cell, "grade")]:
        _place_check(cells, check, assignment)
    for provided in [cell for cell in locked if not _is(cell, "grade")]:
        _place_provided(cells, provided, assignment)
    for cell in cells:
        if originals.get(_origin(cell)) is not cell:
            cell.metadata.clear()
    return cells


def _assignment(notebook: Notebook) -> list[NotebookNode]:
    kinds = {"grade": notebook.grade_cells, "solution": notebook.solution_cells, "task": notebook.task_cells}
    points = {each.name: each.max_score for each in [*kinds["grade"], *kinds["task"]]}
    cells = []
    for each in notebook.source_cells:
        name = each.name
        about = {"schema_version": NBGRADER_SCHEMA, "grade_id": name, "checksum": each.checksum, "locked": each.locked}
        about |= {kind: any(cell.name == name for cell in listed) for kind, listed in kinds.items()}
        if name in points:
            about["points"] = points[name]
        cells.append(_new_cell(each.cell_type, each.source, about))
    return cells


def _new_cell(kind: str, source: str, about: dict[str, object]) -> NotebookNode:
    new = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell}.get(kind, v4.new_raw_cell)
    # Its id is new, so no two cells are equal.
    cell: NotebookNode = new(source, metadata=from_dict({"nbgrader": about}))
    return cell


def _bare(cell: NotebookNode) -> NotebookNode:
    """Without outputs, or a tag such as `skip-execution`."""
    text = cell_source(cell.get("source") or "", "a cell").text
    bare = _new_cell(cell.get("cell_type", "code"), text, {"grade_id": _origin(cell)})
    if bare.cell_type == "markdown" and "attachments" in cell:
        bare.attachments = cell.attachments
    return bare


def _origin(cell: NotebookNode) -> str:
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(name)}}}:
            return name
    return ""


def _is(cell: NotebookNode, kind: str) -> bool:
    return bool(cell.metadata.nbgrader.get(kind))


def _is_outdated(cell: NotebookNode, originals: dict[str, NotebookNode]) -> bool:
    """A provided cell or a check of an earlier release."""
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(name), "locked": True}}}:
            return name not in originals
    return False


def _unmerged(cell: NotebookNode, originals: dict[str, NotebookNode]) -> list[NotebookNode]:
    """Code that shares a cell with a check below it gets a cell of its own."""
    source = Source("a cell", cell.source if cell.cell_type == "code" else "")
    check = next((line for line in magic_lines(source, 0) if line.name.text == "%%check"), None)
    if not check or leads(check, source, 0):
        return [cell]
    name, at = _origin(cell), check.name.start
    origins = ("", name) if name in originals and _is(originals[name], "grade") else (name, "")
    texts = source.text[:at].rstrip(), source.text[at:]
    return [_new_cell("code", text, {"grade_id": origin}) for text, origin in zip(texts, origins, strict=True)]


def _rejoined(cells: list[NotebookNode]) -> list[NotebookNode]:
    """A cell that was split in the middle of a declaration is made whole."""
    whole = []
    for (origin, kind), neighbours in groupby(cells, lambda cell: (_origin(cell), cell.cell_type)):
        pieces = list(neighbours)
        while pieces:
            texts = [each.source for each in pieces] if origin and kind == "code" else []
            count = next((n for n in range(1, len(texts) + 1) if _parses("\n".join(texts[:n]))), 1)
            pieces[0].source = "\n".join(each.source for each in pieces[:count])
            whole.append(pieces[0])
            del pieces[:count]
    return whole


def _parses(text: str) -> bool:
    try:
        parse_program(Source("an answer", text))
    except Failure:
        return False
    return True


def _settle_answer(cells: list[NotebookNode], copies: list[NotebookNode], original: NotebookNode) -> None:
    """All the pieces run, and the first stands for the answer. A spare stub would undo the one above it."""
    pieces = [each for each in copies if each.cell_type == original.cell_type] or copies[:1]
    written = [each for each in pieces if each.source.split() != original.source.split()] or pieces[:1]
    cells[:] = [cell for cell in cells if cell in written or cell not in pieces]
    original.source = written[0].source
    cells[cells.index(written[0])] = original


def _settle_locked(cells: list[NotebookNode], copies: list[NotebookNode], original: NotebookNode) -> None:
    """A copy that was made into something else is the student's own. So is a provided cell that was only added to."""
    first, *others = copies
    cells[:] = [cell for cell in cells if cell not in others or cell.source != first.source]
    is_own = first.cell_type == original.cell_type == "code" and _only_adds(first.source, original.source)
    cells[cells.index(first) : cells.index(first) + 1] = [original, *[first] * is_own]


def _only_adds(written: str, provided: str) -> bool:
    """Whether it has more in it, such as an answer or a class to derive, and all that was provided is as it was."""
    now, before = _items(written), _items(provided)
    return bool(now and before is not None and written != provided and all(each in now for each in before))


def _items(text: str) -> list[list[str]] | None:
    """The words of each, without what it derives. A check, or code that does not parse, has none."""
    source = Source("a cell", text)
    if any(line.name.text == "%%check" for line in magic_lines(source, 0)):
        return None
    try:
        items = parse_program(without_magics(source, 0))
    except Failure:
        return None
    return [_DERIVING.sub("", item.span.text).split() for item in items]


def _place_check(cells: list[NotebookNode], check: NotebookNode, assignment: list[NotebookNode]) -> None:
    """Where the student has it, unless that is nowhere or above its answer."""
    position = assignment.index(check)
    if check not in cells:
        cells.insert(_first_of(assignment[position:], cells), check)
    latest_answer = [_origin(cell) for cell in assignment[:position] if _is(cell, "solution")][-1:]
    answer = [cell for cell in cells if _origin(cell) in latest_answer and cell.cell_type == "code"]
    if answer and cells.index(check) < cells.index(answer[0]):
        cells.remove(check)
        cells.insert(cells.index(answer[-1]) + 1, check)


def _place_provided(cells: list[NotebookNode], provided: NotebookNode, assignment: list[NotebookNode]) -> None:
    """Above all that followed it. One that must move goes below the prose after the cell that it followed."""
    position = assignment.index(provided)
    latest = _first_of(assignment[position + 1 :], cells)
    if provided in cells[:latest]:
        return
    cells[:] = [cell for cell in cells if cell is not provided]
    place = max((index + 1 for index, cell in enumerate(cells[:latest]) if cell in assignment[:position]), default=0)
    while place < latest and cells[place].cell_type == "markdown":
        place += 1
    cells.insert(place, provided)


def _first_of(wanted: list[NotebookNode], cells: list[NotebookNode]) -> int:
    return next((index for index, cell in enumerate(cells) if cell in wanted), len(cells))
