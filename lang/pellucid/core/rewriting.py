"""Rewriting: what a branch knows about calls that are stuck.

After `case p(x) do true -> …`, the call `p(x)` is `true`, wherever reduction comes upon it. Nothing is substituted.
When a value can reduce no further, it is compared with the call of each rewrite in force, the latest first, and
becomes the result of one that it equals. So a rewrite also reaches the calls that only unfolding brings to light.
"""

from dataclasses import replace
from typing import NamedTuple

from pellucid.core import values as v
from pellucid.core.evaluation import eliminate
from pellucid.core.readback import ReadBack
from pellucid.core.reduction import Reducer
from pellucid.core.solving import Mismatch
from pellucid.core.unification import Unifier
from pellucid.core.variables import Rewrite, Variable
from pellucid.core.work import OutOfSteps, Work

# A program may branch on a call that takes long to compute, and must not pay for that while it is checked.
_STEPS_TO_GET_STUCK = 5_000
_STEPS_TO_FIND_CIRCLE = 50_000


class _Found(NamedTuple):
    """A value, with the calls that had to be equal to reach it."""

    value: v.Value | None
    relied_on: list[v.Value]


class _Undecided(Mismatch):
    def __init__(self, waiting_for: v.Value) -> None:
        self.waiting_for = waiting_for


class _Comparison(Unifier):
    """Solves nothing: that a rewrite would apply is no reason to give an unknown a value."""

    def _flexible(self, found: v.Value, expected: v.Value) -> None:
        if not self._alike(found, expected):
            raise _Undecided(found if isinstance(found, v.Flex) else expected)


class Rewriter:
    """Applies the rewrites of one reducer."""

    def __init__(self, reducer: Reducer) -> None:
        self.reducer = reducer
        self.calls: dict[Rewrite, _Found] = {}
        # Comparing reduces, and so rewrites. These last as long as the outermost comparison does.
        self.in_use: set[Rewrite] = set()
        self.seen: dict[v.Value, _Found] = {}
        self.passing_calls: dict[Rewrite, _Found] = {}
        self.depth = 0

    def rewritten(self, value: v.Stuck) -> v.Value | None:
        reducer, work = self.reducer, self.reducer.work
        if (found := self.seen.get(value)) is None:
            noted, stuck_at = len(work.relied_on), reducer.stuck_at
            self.depth += 1
            try:
                found = self.seen[value] = _Found(self._first_that_applies(value), work.relied_on[noted:])
            finally:
                self.depth -= 1
                if not self.depth:
                    self.seen, self.passing_calls = {}, {}
            del work.relied_on[noted:]
            reducer.stuck_at = stuck_at
        if found.value:
            work.relied_on += found.relied_on
            work.rewrites_used += 1
        return found.value

    def _first_that_applies(self, value: v.Stuck) -> v.Value | None:
        reducer, relied_on = self.reducer, self.reducer.work.relied_on
        waiting_for, noted = reducer.waiting_for, len(relied_on)
        for rewrite in reducer.rewrites:
            call, assumed = self._call_of(rewrite)
            if rewrite in self.in_use or not isinstance(call, v.Stuck) or not _may_start_with(value, call):
                continue
            start, rest = _cut(value, call)
            try:
                self._compare(rewrite, start, call)
            except Mismatch as reason:
                waiting_for = reason.waiting_for if isinstance(reason, _Undecided) else waiting_for
                del relied_on[noted:]
                continue
            rewrite.used = True
            relied_on += assumed
            return eliminate(reducer.refinements[rewrite], rest)
        reducer.waiting_for = waiting_for
        return None

    def _compare(self, rewrite: Rewrite, start: v.Stuck, call: v.Stuck) -> None:
        # A rewrite is kept from its own call's arguments, or it would never end. The value's may need it, though.
        for argument in _arguments(start):
            self.reducer.head(argument)
        self.in_use.add(rewrite)
        try:
            comparison = _Comparison(self.reducer)
            comparison.unify_stuck(start, call)
        finally:
            self.in_use.remove(rewrite)
        if comparison.blocked:
            raise Mismatch

    def _call_of(self, rewrite: Rewrite) -> _Found:
        """Where its call gets stuck now. That may be further on than when it was learned."""
        if found := self.calls.get(rewrite) or self.passing_calls.get(rewrite):
            return found
        reducer, work = self.reducer, self.reducer.work
        call = rewrite.call.computed_if_complete() if isinstance(rewrite.call, v.Lazy) else rewrite.call
        self.passing_calls[rewrite] = _Found(None, [])
        steps, reserve, noted, reducer.waiting_for = work.steps, work.reserve, len(work.relied_on), None
        work.steps, counts = 1 + _STEPS_TO_GET_STUCK, (work.names_opened, work.rewrites_used)
        work.hold_back(1)
        try:
            stuck = call
            while stuck is not None and (further := reducer.step(stuck)) is not None:
                stuck = further
        except OutOfSteps:
            stuck = call
        finally:
            work.steps, (work.names_opened, work.rewrites_used) = steps, counts
            work.hold_back(reserve)
        found = self.passing_calls[rewrite] = _Found(stuck, work.relied_on[noted:])
        del work.relied_on[noted:]
        if call and work.trial is None and self.depth == 1 and not isinstance(reducer.waiting_for, v.Flex):
            self.calls[rewrite] = found
        return found


def _may_start_with(value: v.Stuck, call: v.Stuck) -> bool:
    if isinstance(value, v.Rigid) or isinstance(call, v.Rigid):
        same = isinstance(value, v.Rigid) and isinstance(call, v.Rigid) and value.variable is call.variable
        return same and 0 < len(call.spine) <= len(value.spine)
    if isinstance(value, v.Call) and isinstance(call, v.Call) and value.function is not call.function:
        return False
    return len(call.spine) <= len(value.spine)


def _cut(value: v.Stuck, call: v.Stuck) -> tuple[v.Stuck, v.Spine]:
    """The part of the value that could be the call, and what is then done with it."""
    length = len(call.spine)
    if len(value.spine) == length:
        return value, ()
    if isinstance(value, v.Call):
        return v.Call(value.function, value.arguments, value.spine[:length]), value.spine[length:]
    return replace(value, spine=value.spine[:length]), value.spine[length:]


def _arguments(value: v.Stuck) -> list[v.Value]:
    own = value.arguments if isinstance(value, v.Call) else ()
    return [*own, *[step.argument for step in value.spine if isinstance(step, v.Applied)]]


def goes_in_circles(reducer: Reducer, call: v.Value, result: v.Value) -> bool:
    """Whether the result has the call inside it, so that rewriting one to the other would never be done."""
    mark = Variable("", v.ANYTHING)
    work = Work(_STEPS_TO_FIND_CIRCLE, 0, trial=reducer.work.trial, through_names=True)
    reader = ReadBack(Reducer(work, {**reducer.refinements, Rewrite(call): v.Rigid(mark)}), unfold=True)
    try:
        reader.term(result)
    except OutOfSteps:
        return True
    return mark in reader.free
