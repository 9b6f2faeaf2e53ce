"""The budget for computing in types, and what has been assumed on the way.

It is a count of steps and not a time, so that a program checks on every machine or on none.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

from pellucid.core import values as v
from pellucid.core.variables import Metavariable
from pellucid.host import limits

T = TypeVar("T")

PROGRESS: ContextVar[Callable[[float], None] | None] = ContextVar("progress", default=None)
"""Is told now and then how much of a declaration's budget has gone."""

PATIENCE = 3_000
_PATIENCE_GROWTH = 8
_STEPS_BETWEEN_REPORTS = 20_000


class OutOfSteps(Exception):
    """One declaration has used all the reduction that it is allowed."""


class GiveUp(Exception):
    """Compiled code has met something that only the reducer can decide."""


@dataclass(slots=True)
class Work:
    """What the reducers of one declaration share."""

    steps: int = limits.REDUCTION_STEPS
    compiled_steps: int = limits.REDUCTION_STEPS * limits.COMPILED_STEPS_PER_STEP
    # How long the reducer goes on with one computation before it tries compiled code.
    patience: int = field(default_factory=lambda: PATIENCE)
    # The steps that may not be used yet, and the count at which to look at that next.
    reserve: int = 0
    checkpoint: int = 0
    refinements_used: int = 0
    # During a trial, the metavariables solved so far; they may be unsolved again, so no unfolding is remembered.
    trial: list[Metavariable] | None = None
    # The calls that were taken to give the same answer as another. `check.reliance` sees to it that they do.
    relied_on: list[v.Value] = field(default_factory=list)
    # How often a variable that names a call has been replaced by that call.
    names_opened: int = 0
    rewrites_used: int = 0
    # A named answer is another evaluation than the one that a branch matched. To rewrite it is to rely on the function,
    # which is left for when two types have to be compared.
    through_names: bool = False
    # Only a rewrite, and no type, asks for what is being reduced, so unfinished code need not be total for its sake.
    for_rewrite: bool = False

    @property
    def assumed(self) -> int:
        """Grows with each step that must be seen to be taken, so that no unfolding with one is remembered."""
        return self.refinements_used + self.names_opened + self.rewrites_used

    @contextmanager
    def rewriting_names(self, wanted: bool = True) -> Iterator[None]:
        before, self.through_names = self.through_names, wanted
        try:
            yield
        finally:
            self.through_names = before

    @contextmanager
    def looking_into_rewrite(self) -> Iterator[None]:
        before, self.for_rewrite = self.for_rewrite, True
        try:
            yield
        finally:
            self.for_rewrite = before

    def allow(self, steps: int) -> None:
        self.steps, self.compiled_steps = steps, steps * limits.COMPILED_STEPS_PER_STEP
        self.checkpoint = max(steps - _STEPS_BETWEEN_REPORTS, 0)

    def check(self) -> None:
        if self.steps < self.reserve:
            raise OutOfSteps
        self.checkpoint = max(self.steps - _STEPS_BETWEEN_REPORTS, self.reserve)
        self._report()

    def allows_compiled(self, steps: int) -> bool:
        self.compiled_steps -= steps
        self._report()
        return self.compiled_steps >= 0

    def _report(self) -> None:
        if listener := PROGRESS.get():
            left = (self.steps + self.compiled_steps / limits.COMPILED_STEPS_PER_STEP) / (2 * limits.REDUCTION_STEPS)
            listener(min(max(1 - left, 0), 1))

    def hold_back(self, reserve: int) -> None:
        self.reserve, self.checkpoint = reserve, max(self.steps - _STEPS_BETWEEN_REPORTS, reserve)

    @contextmanager
    def aside(self, steps: int) -> Iterator[None]:
        """A short look at something, with steps of its own, which leaves every count as it was."""
        before = self.steps, self.reserve, self.checkpoint, self.names_opened, self.rewrites_used
        self.steps, self.reserve, self.checkpoint = steps, 1, 1
        try:
            yield
        finally:
            self.steps, self.reserve, self.checkpoint, self.names_opened, self.rewrites_used = before

    def race(self, reduce: Callable[[], T], run_compiled: Callable[[], T]) -> T:
        """Reduce for a while, then try compiled code, and if that gives up, reduce to the end.

        The first two cost the reducer nothing if they fail, so whatever it can do alone can still be done.
        """
        steps = self.steps
        for attempt, allowed in ((reduce, self.patience), (run_compiled, steps // 2)):
            self.hold_back(steps - allowed)
            try:
                return attempt()
            except (OutOfSteps, GiveUp):
                self.steps = steps
            finally:
                self.hold_back(0)
        self.patience *= _PATIENCE_GROWTH
        return reduce()

    @property
    def may_race(self) -> bool:
        return not self.reserve and self.compiled_steps > 0 and self.steps > self.patience
