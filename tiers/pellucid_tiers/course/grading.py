"""What nbgrader needs to know about Pellucid. A course's `nbgrader_config.py` calls `configure`."""

# mypy: allow-untyped-calls, allow-subclassing-any, disable-error-code="import-untyped"

from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions, Execute, NbGraderPreprocessor
from nbgrader.utils import setenv
from traitlets import List
from traitlets.config import Config

from pellucid_tiers import kernelspec
from pellucid_tiers.course.answers import has_solution, stub
from pellucid_tiers.course.editions import NBGRADER_SCHEMA

Resources = dict[str, Any]


class LeaveHoles(ClearSolutions):
    """Gives students the stub that `pellucid course verify` has tried."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        if cell.cell_type != "code" or language != kernelspec.NAME:
            return bool(super()._replace_solution_region(cell, language))
        found, cell.source = has_solution(cell.source), stub(cell.source)
        return found


class DistrustMetadata(NbGraderPreprocessor):
    """A check that a tag keeps from running would score full marks, and a strange schema would stop the whole run."""

    def preprocess_cell(self, cell: NotebookNode, resources: Resources, index: int) -> tuple[NotebookNode, Resources]:
        cell.metadata.pop("tags", None)
        if cell.metadata.get("nbgrader"):
            cell.metadata.nbgrader["schema_version"] = NBGRADER_SCHEMA
        return cell, resources


class ExecuteApart(Execute):
    """The kernel starts in the submission's folder, where Python would otherwise look first for the kernel's code."""

    def preprocess(self, *arguments: Any, **options: Any) -> Any:
        with setenv(PYTHONSAFEPATH="1"), kernelspec.findable():
            return super().preprocess(*arguments, **options)


def configure(config: Config) -> None:
    config.ClearSolutions.code_stub = {kernelspec.NAME: "?answer", "python": "raise NotImplementedError()"}
    config.GenerateAssignment.preprocessors = _with(GenerateAssignment.preprocessors, ClearSolutions, LeaveHoles)
    config.Autograde.sanitize_preprocessors = [DistrustMetadata, *Autograde.sanitize_preprocessors.default()]
    config.Autograde.autograde_preprocessors = _with(Autograde.autograde_preprocessors, Execute, ExecuteApart)
    config.GenerateFeedback.preprocessors = [*GenerateFeedback.preprocessors.default(), ClearHiddenTests]


def _with(steps: "List[type]", old: type, new: type) -> list[type]:
    return [new if step is old else step for step in steps.default() or ()]
