"""`pellucid run` on a notebook. The file itself is left as it is."""

# mypy: allow-untyped-calls

import sys
import warnings
from pathlib import Path

import nbformat
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from pellucid_tiers import terminal
from pellucid_tiers.execution import error_text, execute


def run_notebook(path: Path) -> int:
    try:
        notebook = _read(path)
    except OSError as error:
        terminal.complain(f"cannot read {path}: {(error.strerror or str(error)).lower()}")
        return terminal.FAILED
    except Exception as error:  # nbformat has no one exception for JSON of the wrong shape.
        reason = str(error).partition("\n")[0][:200]
        terminal.complain(f"{path} is damaged, or is not a notebook: {reason}")
        return terminal.FAILED
    language = notebook.metadata.get("kernelspec", {}).get("language", "pellucid")
    if language != "pellucid":
        raise terminal.UsageError(f"{path} is a {language} notebook, not a Pellucid one")
    try:
        failed = execute(notebook, path.absolute().parent, _show_outputs)
    except DeadKernelError:
        terminal.complain(f"the kernel died while it ran {path}")
        return terminal.FAILED
    return terminal.FAILED if failed else terminal.SUCCEEDED


def _read(path: Path) -> NotebookNode:
    with warnings.catch_warnings(action="ignore"):  # Missing or repeated cell ids do not matter here.
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
        notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
        repaired: NotebookNode = nbformat.validator.normalize(notebook)[1]
        nbformat.validate(repaired, relax_add_props=True)
    return repaired


def _show_outputs(cell: NotebookNode) -> None:
    for output in cell.outputs:
        if output.output_type == "stream":
            terminal.write(output.text)
        elif output.output_type == "error":
            terminal.tell(error_text(output, terminal.wants_colour()))
        elif (text := output.data.get("text/plain", "")).startswith("warning["):
            terminal.tell(text)
        else:
            print(text)
    if cell.outputs:
        print()
    sys.stdout.flush()
