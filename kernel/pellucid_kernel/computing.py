"""Showing that the checker is still computing in a type, and how much of its budget has gone."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from pellucid.core.work import PROGRESS
from pellucid_kernel.progress import Bar

if TYPE_CHECKING:
    from pellucid_kernel.runner import Outputs

SECONDS_BEFORE_SHOWING = 1.0


@contextmanager
def showing_computation(outputs: "Outputs") -> Iterator[None]:
    bar = Bar(outputs)

    def report(used: float) -> None:
        now = monotonic()
        bar.due = bar.due or now + SECONDS_BEFORE_SHOWING
        if now >= bar.due:
            bar.draw(now, used, f"computing in a type: {used:.0%} of the limit")

    listening = PROGRESS.set(report)
    try:
        yield
    finally:
        PROGRESS.reset(listening)
        bar.blank()
