"""A progress bar that names what is running, and is blank again when the job ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from uuid import uuid4

from pellucid_kernel.runner import Outputs
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.rendering.render import bundle

_SECONDS_BETWEEN_UPDATES = 0.2
# The protocol can change one output of a cell, but cannot remove it.
_BLANK = {"text/plain": "", "text/html": ""}


@contextmanager
def progress_bar(outputs: Outputs) -> Iterator[Callable[[int, int, str], None]]:
    """Gives a function to call with the runs that are done, the runs in all, and what runs next.

    Nothing can be drawn during a run. So a run is announced, unless its last one was quick; and as quick runs go by
    unannounced, the bar then names none.
    """
    display_id, due = uuid4().hex, 0.0
    shown: str | None = None
    running: tuple[str, float] | None = None
    quick: dict[str, bool] = {}

    def advance(done: int, total: int, doing: str) -> None:
        nonlocal due, shown, running
        now = monotonic()
        if running:
            quick[running[0]] = now - running[1] < _SECONDS_BETWEEN_UPDATES
        running, name = (doing, now), "" if quick.get(doing) else doing
        if name or name != shown or now >= due:
            label = doc.line(f"run {done + 1:,} of {total:,}{':' * bool(name)}", name)
            is_new, shown, due = shown is None, name, now + _SECONDS_BETWEEN_UPDATES
            outputs.redraw(bundle(doc.Bar(done / total, label)), display_id, is_new)

    try:
        yield advance
    finally:
        if shown is not None:
            outputs.redraw(_BLANK, display_id, False)
