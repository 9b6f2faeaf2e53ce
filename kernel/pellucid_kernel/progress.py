"""A progress bar that names what is running, and is blank again when the job ends."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pellucid_kernel.runner import Outputs

_SECONDS_BETWEEN_UPDATES = 0.2


class Bar:
    """One output, which is `due` to be drawn again at that time."""

    def __init__(self, outputs: "Outputs") -> None:
        self._outputs, self._display_id = outputs, ""
        self.due = 0.0

    def draw(self, now: float, fraction: float, *label: str) -> None:
        from pellucid_kernel.views import document as doc
        from pellucid_kernel.views.rendering.render import bundle

        is_new, self._display_id = not self._display_id, self._display_id or os.urandom(16).hex()
        self._outputs.redraw(bundle(doc.Bar(fraction, doc.line(*label))), self._display_id, is_new)
        self.due = now + _SECONDS_BETWEEN_UPDATES

    def blank(self) -> None:
        """The protocol can change one output of a cell, but cannot remove it."""
        if self._display_id:
            self._outputs.redraw({"text/plain": "", "text/html": ""}, self._display_id, False)


@contextmanager
def progress_bar(outputs: "Outputs") -> Iterator[Callable[[int, int, str], None]]:
    """Gives a function to call with the runs that are done, the runs in all, and what runs next.

    Nothing can be drawn during a run. So a run is announced, unless its last one was quick; and as quick runs go by
    unannounced, the bar then names none.
    """
    bar = Bar(outputs)
    shown: str | None = None
    running: tuple[str, float] | None = None
    quick: dict[str, bool] = {}

    def advance(done: int, total: int, doing: str) -> None:
        nonlocal shown, running
        now = monotonic()
        if running:
            quick[running[0]] = now - running[1] < _SECONDS_BETWEEN_UPDATES
        running, name = (doing, now), "" if quick.get(doing) else doing
        if name or name != shown or now >= bar.due:
            shown = name
            bar.draw(now, done / total, f"run {done + 1:,} of {total:,}{':' * bool(name)}", name)

    try:
        yield advance
    finally:
        bar.blank()
