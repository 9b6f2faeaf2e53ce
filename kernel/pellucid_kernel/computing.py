"""Showing that the checker is still computing in a type, and how much of its budget has gone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from pellucid.core.work import PROGRESS

if TYPE_CHECKING:
    from pellucid_kernel.runner import Outputs

SECONDS_BEFORE_SHOWING = 1.0
_SECONDS_BETWEEN_UPDATES = 0.25


@contextmanager
def showing_computation(outputs: "Outputs") -> Iterator[None]:
    display_id, due = "", None

    def report(used: float) -> None:
        nonlocal display_id, due
        due = due or monotonic() + SECONDS_BEFORE_SHOWING
        if monotonic() >= due:
            from pellucid_kernel.views import document as doc
            from pellucid_kernel.views.rendering.render import bundle

            is_new, display_id = not display_id, display_id or os.urandom(16).hex()
            label = doc.line(f"computing in a type: {used:.0%} of the limit")
            outputs.redraw(bundle(doc.Bar(used, label)), display_id, is_new)
            due = monotonic() + _SECONDS_BETWEEN_UPDATES

    listening = PROGRESS.set(report)
    try:
        yield
    finally:
        PROGRESS.reset(listening)
        if display_id:
            outputs.redraw({"text/plain": "", "text/html": ""}, display_id, False)
