"""Telling Jupyter how to start the kernel of this very installation."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

NAME = "pellucid"


@contextmanager
def written() -> Iterator[Path]:
    """A kernelspec in a temporary Jupyter data directory. It names this Python, so that any Jupyter can use it."""
    spec = {
        # Without `-P`, a `random.py` beside the notebook would take the place of Python's own.
        "argv": [sys.executable, "-P", "-m", "pellucid_kernel", "-f", "{connection_file}"],
        "display_name": "Pellucid",
        "language": NAME,
    }
    with TemporaryDirectory(prefix="pellucid-") as data:
        folder = Path(data, "kernels", NAME)
        folder.mkdir(parents=True)
        for logo in (files("pellucid_kernel") / "logos").iterdir():
            (folder / logo.name).write_bytes(logo.read_bytes())
        (folder / "kernel.json").write_text(json.dumps(spec, indent=2) + "\n", encoding="utf-8")
        yield folder


@contextmanager
def findable() -> Iterator[None]:
    """Meanwhile Jupyter finds this kernel first, whether another one is registered or none."""
    before = os.environ.get("JUPYTER_PATH")
    with written() as folder:
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [str(folder.parents[1]), before]))
        try:
            yield
        finally:
            if before is None:
                del os.environ["JUPYTER_PATH"]
            else:
                os.environ["JUPYTER_PATH"] = before
