"""A progress bar that appears only once a job has proved long, and is blank again when the job ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from uuid import uuid4

from pellucid_kernel.runner import Outputs
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.rendering.render import bundle

SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN_UPDATES = 0.2
# The protocol can change one output of a cell, but cannot remove it.
_BLANK = {"text/plain": "", "text/html": ""}


@contextmanager
def progress_bar(outputs: Outputs) -> Iterator[Callable[[int, int, str], None]]:
    """Gives a function to call with the runs that are done, the runs in all, and what is running now."""
    display_id, due, is_shown = uuid4().hex, monotonic() + SECONDS_BEFORE_SHOWING, False

    def advance(done: int, total: int, doing: str) -> None:
        nonlocal due, is_shown
        if monotonic() >= due:
            is_new, is_shown = not is_shown, True
            bar = doc.Bar(done / total, doc.line(f"run {done + 1:,} of {total:,}:", doing))
            outputs.redraw(bundle(bar), display_id, is_new)
            due = monotonic() + _SECONDS_BETWEEN_UPDATES

    try:
        yield advance
    finally:
        if is_shown:
            outputs.redraw(_BLANK, display_id, False)
