"""A `.pel` file, ready to be checked or run."""

from pathlib import Path
from typing import TYPE_CHECKING

from pellucid.source import Source
from pellucid.syntax.files import read_source
from pellucid_kernel.settings import loading_language, python_allowed
from pellucid_tiers import terminal

if TYPE_CHECKING:
    from pellucid.session import Session


def open_program(path: Path) -> tuple["Session", Source]:
    source = read_source(path, str(path))
    with loading_language():
        from pellucid.session import Session

        return Session(path.absolute().parent, terminal.write, allow_python=python_allowed()), source
