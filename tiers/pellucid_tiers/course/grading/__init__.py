"""What nbgrader needs to know about Pellucid. A course's `nbgrader_config.py` calls `configure`."""

# mypy: disable-error-code="import-untyped"

from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions, Execute, SaveCells
from traitlets import List
from traitlets.config import Config

from pellucid_tiers import kernelspec
from pellucid_tiers.course.grading.releasing import LeaveHoles, ReviseCells
from pellucid_tiers.course.grading.restoring import RestoreAssignment, SubmissionExporter
from pellucid_tiers.course.grading.running import ExecuteToTheEnd


def configure(config: Config) -> None:
    config.ClearSolutions.code_stub = {kernelspec.NAME: "?answer", "python": "raise NotImplementedError()"}
    releasing: dict[type, type] = {ClearSolutions: LeaveHoles, SaveCells: ReviseCells}
    config.GenerateAssignment.preprocessors = _with(GenerateAssignment.preprocessors, releasing)
    config.Autograde.exporter_class = SubmissionExporter
    config.Autograde.sanitize_preprocessors = [RestoreAssignment, *Autograde.sanitize_preprocessors.default()]
    config.Autograde.autograde_preprocessors = _with(Autograde.autograde_preprocessors, {Execute: ExecuteToTheEnd})
    config.GenerateFeedback.preprocessors = [*GenerateFeedback.preprocessors.default(), ClearHiddenTests]


def _with(steps: "List[type]", replacements: dict[type, type]) -> list[type]:
    return [replacements.get(step, step) for step in steps.default() or ()]
