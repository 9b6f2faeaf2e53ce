"""The Pellucid language: from source text to running Python."""

from os import PathLike
from pathlib import Path
from typing import Any


def load(path: str | PathLike[str]) -> Any:
    """A Python module of a `.pel` file's functions and constructors, without their erased arguments.

    The file's statements are checked but not run. A mistake in the file, a value of the wrong type and a run-time
    error all raise `pellucid.diagnostics.Failure`.
    """
    from pellucid.session import Session
    from pellucid.syntax.files import read_source

    file = Path(path)
    session = Session(file.parent, lambda text: print(text, end=""))
    session.check_file(read_source(file, str(path)))
    return session.python_view()
