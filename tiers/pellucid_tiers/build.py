"""Building the notebooks from their MyST sources: `python -m pellucid_tiers.build [--check] [LESSON ...]`.

The same source always gives the same bytes, so a notebook is out of date exactly when building it changes it.
"""

# mypy: allow-untyped-calls

import argparse
import hashlib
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


class LessonError(Exception):
    """A cell of a lesson failed."""


def sources() -> list[Path]:
    return sorted(LESSONS.glob("*.md"))


def target(source: Path) -> Path:
    return notebooks_folder() / f"{source.stem}.ipynb"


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
        if failed := execute(notebook, Path(folder), _join_streams):
            errors = [error_text(output, colour=False) for output in failed.outputs if output.output_type == "error"]
            raise LessonError("\n".join([f"a cell of {source.name} failed:", *errors]))
    text: str = nbformat.writes(notebook)
    return text + "\n"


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
            text = build(source).encode()
        except (LessonError, terminal.UsageError) as error:
            terminal.complain(str(error))
            status = terminal.FAILED
            continue
        notebook = target(source)
        if notebook.exists() and notebook.read_bytes() == text:
            print(f"{notebook.name} is up to date")
        elif arguments.check:
            terminal.complain(f"{notebook.name} is out of date")
            status = terminal.FAILED
        else:
            notebook.parent.mkdir(exist_ok=True)
            notebook.write_bytes(text)
            print(f"built {notebook.name}")
    return status


if __name__ == "__main__":
    sys.exit(main())
