"""Building a course: which files each lesson gives, and what is in them.

The same sources always give the same bytes, so a notebook is out of date exactly when building it changes it. The
exception is a cell with the tag `output-varies`, such as a timing: only the kinds of its outputs are compared.
"""

# mypy: allow-untyped-calls

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from pellucid_tiers.course.editions import Edition, notebook_for
from pellucid_tiers.course.lesson import VARIES, Lesson, LessonError, read_lesson
from pellucid_tiers.course.rehearsal import rehearse
from pellucid_tiers.execution import error_text, execute
from pellucid_tiers.files import save
from pellucid_tiers.places import LESSONS, notebooks_folder


@dataclass(frozen=True)
class Course:
    """`lessons` is the folder of the sources."""

    lessons: Path

    @property
    def is_built_in(self) -> bool:
        return self.lessons.resolve() == LESSONS.resolve()

    def sources(self) -> list[Path]:
        return sorted(each for each in self.lessons.glob("[!.]*.md") if each.name.lower() != "readme.md")

    def folders(self, lesson: Lesson) -> dict[Edition, Path]:
        if self.is_built_in:
            return {"learner": notebooks_folder()}
        root = self.lessons.parent if self.lessons.name == "lessons" else self.lessons
        folders: dict[Edition, Path] = {"learner": root / "learner", "solutions": root / "solutions"}
        if lesson.exercises:
            folders["graded"] = root / "source" / lesson.name
        return folders

    def build(self, lesson: Lesson) -> dict[Path, str]:
        """The text of every file that the lesson gives. Only the learner's notebook has outputs."""
        seals, files = rehearse(lesson), {}
        for edition, folder in self.folders(lesson).items():
            notebook = notebook_for(lesson, seals, edition, is_graded=not self.is_built_in)
            if edition == "learner":
                self._fill_in_outputs(lesson, notebook)
            files[folder / f"{lesson.name}.ipynb"] = nbformat.writes(notebook) + "\n"
            files |= {folder / name: text for name, text in lesson.modules.items()}
        return files

    @cached_property
    def _empty_notebooks(self) -> dict[str, str]:
        """All that `%tiers` reads of each lesson. One that is broken is reported when its own turn comes."""
        notebooks = {}
        for source in self.sources():
            with suppress(LessonError):
                notebooks[f"{source.stem}.ipynb"] = json.dumps({"metadata": read_lesson(source).outline.as_metadata()})
        return notebooks

    def _fill_in_outputs(self, lesson: Lesson, notebook: NotebookNode) -> None:
        with TemporaryDirectory() as folder:
            save({Path(folder, name): text for name, text in (self._empty_notebooks | lesson.modules).items()})
            if failed := execute(notebook, Path(folder), _join_streams):
                errors = [error_text(each, colour=False) for each in failed.outputs if each.output_type == "error"]
                raise LessonError("\n".join([f"{lesson.source.name}: with no exercise done, a cell fails:", *errors]))


def is_current(file: Path, text: str) -> bool:
    """Whether the file is what a build just gave, apart from the outputs that vary."""
    if not file.exists():
        return False
    if file.suffix != ".ipynb":
        return file.read_bytes() == text.encode()
    try:
        return _repeatable(file.read_text(encoding="utf-8")) == _repeatable(text)
    except (ValueError, LookupError, TypeError):  # A damaged notebook is simply built again.
        return False


def _repeatable(text: str) -> object:
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        if VARIES in cell["metadata"].get("tags", ()):
            cell["outputs"] = [output["output_type"] for output in cell.get("outputs", ())]
    return notebook


def _join_streams(cell: NotebookNode) -> None:
    """Where printed text is split into messages depends on timing."""
    joined: list[NotebookNode] = []
    for output in cell.outputs:
        if joined and output.output_type == joined[-1].output_type == "stream":
            joined[-1].text += output.text
        else:
            joined.append(output)
    cell.outputs = joined
