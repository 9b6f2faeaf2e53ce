"""How a process that runs Pellucid is set up, be it the kernel or the command."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


def python_allowed() -> bool:
    default = "0" if os.environ.get("NBGRADER_EXECUTION") == "autograde" else "1"
    return (os.environ.get("PELLUCID_ALLOW_PYTHON") or default) != "0"


def collect_garbage_rarely() -> None:
    """For a process that is Pellucid's own. Programs allocate much and make few cycles, so this saves much time."""
    gc.set_threshold(100_000, 20, 100)


@contextmanager
def loading_language() -> Iterator[None]:
    """Modules and the prelude are no garbage, and to search them for some would be an eighth of a start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
