"""Building the notebooks from their MyST sources: `python -m pellucid_tiers.build [--check] [LESSON ...]`.

The same source always gives the same bytes, so a notebook is out of date exactly when building it changes it. The
exception is a cell with the tag `output-varies`, such as a timing: only the kinds of its outputs are compared.

A `pellucid` block in the prose whose first line only names a file, such as `# gallery/star.pel`, is a module. It is
saved beside the notebook, so what the learner reads is what the cells import.
"""

# mypy: allow-untyped-calls

import argparse
import hashlib
import json
import re
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from pellucid_tiers import kernelspec, terminal
from pellucid_tiers.commands.run_notebook import error_text
from pellucid_tiers.execution import execute
from pellucid_tiers.places import LESSONS, notebooks_folder

VARIES = "output-varies"

_MODULE = re.compile(r"^```pellucid\n# ((?:\w+/)*\w+\.pel)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class LessonError(Exception):
    """A cell of a lesson failed."""


def sources() -> list[Path]:
    return sorted(LESSONS.glob("*.md"))


def target(source: Path) -> Path:
    return notebooks_folder() / f"{source.stem}.ipynb"


def modules(source: Path, folder: Path) -> dict[Path, str]:
    """The text of each of the lesson's modules, by its place if the notebook is in this folder."""
    return {folder / name: text for name, text in _MODULE.findall(source.read_text(encoding="utf-8-sig"))}


def save(files: dict[Path, str]) -> None:
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())


def build(source: Path) -> str:
    """The text of the lesson's notebook, with its outputs."""
    terminal.require_extra("course", "jupytext", "jupytext")
    import jupytext  # type: ignore[import-untyped]

    notebook = jupytext.reads(source.read_text(encoding="utf-8-sig"), fmt="md:myst")
    notebook.metadata.pop("jupytext", None)
    notebook.metadata["kernelspec"] = {"name": kernelspec.NAME, "display_name": "Pellucid", "language": "pellucid"}
    notebook.nbformat_minor = 5
    _name_cells(notebook)
    with TemporaryDirectory() as folder:
        save(modules(source, Path(folder)))
        if failed := execute(notebook, Path(folder), _join_streams):
            errors = [error_text(output, colour=False) for output in failed.outputs if output.output_type == "error"]
            raise LessonError("\n".join([f"a cell of {source.name} failed:", *errors]))
    text: str = nbformat.writes(notebook)
    return text + "\n"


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


def _name_cells(notebook: NotebookNode) -> None:
    """An id comes from the cell's own text, so that editing one cell leaves the others' alone."""
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:12]


def _join_streams(cell: NotebookNode) -> None:
    """Where printed text is split into messages depends on timing."""
    joined: list[NotebookNode] = []
    for output in cell.outputs:
        if joined and output.output_type == joined[-1].output_type == "stream":
            joined[-1].text += output.text
        else:
            joined.append(output)
    cell.outputs = joined


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m pellucid_tiers.build", description="Build the lesson notebooks.")
    parser.add_argument("lessons", nargs="*", type=Path, metavar="LESSON", help="a MyST source; by default, all")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a notebook is out of date")
    arguments = parser.parse_args()
    status = terminal.SUCCEEDED
    for source in arguments.lessons or sources():
        try:
            terminal.require_file(source)
            files = {target(source): build(source), **modules(source, notebooks_folder())}
        except (LessonError, terminal.UsageError) as error:
            terminal.complain(str(error))
            status = terminal.FAILED
            continue
        for file, text in files.items():
            if is_current(file, text):
                print(f"{file.name} is up to date")
            elif arguments.check:
                terminal.complain(f"{file.name} is out of date")
                status = terminal.FAILED
            else:
                save({file: text})
                print(f"built {file.name}")
    return status


if __name__ == "__main__":
    sys.exit(main())
