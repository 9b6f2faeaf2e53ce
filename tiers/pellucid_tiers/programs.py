"""A `.pel` file, ready to be checked or run."""

from pathlib import Path

from pellucid.session import Session
from pellucid.source import Source
from pellucid.syntax.files import read_source
from pellucid_kernel.settings import python_allowed
from pellucid_tiers import terminal


def open_program(path: Path) -> tuple[Session, Source]:
    source = read_source(path, str(path))
    return Session(path.absolute().parent, terminal.write, allow_python=python_allowed()), source
