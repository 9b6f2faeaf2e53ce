"""Rewriting: what a branch knows about calls that are stuck.

After `case p(x) do true -> …`, the call `p(x)` is `true`, wherever reduction comes upon it. Nothing is substituted.
When a value can reduce no further, it is compared with the call of each rewrite in force, the latest first, and
becomes the result of one that it equals. So a rewrite also reaches the calls that only unfolding brings to light.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import FALSE, TRUE
from pellucid.core.conversion.forms import same_form
from pellucid.core.conversion.solving import Mismatch
from pellucid.core.conversion.unification import Unifier
from pellucid.core.evaluation import eliminate, evaluate
from pellucid.core.readback import ReadBack, contents
from pellucid.core.reduction import Reducer
from pellucid.core.variables import Rewrite, Variable
from pellucid.core.work import OutOfSteps, Work

# A program may branch on a call that takes long to compute, and must not pay for that while it is checked.
_STEPS_TO_GET_STUCK = 5_000
_STEPS_TO_FIND_CIRCLE = 50_000
_STEPS_PER_COMPARISON = 10

Rule = tuple[Rewrite, int]
"""One of the equations that a rewrite amounts to."""


class _Found(NamedTuple):
    """A value, with the calls that had to be equal to reach it."""

    value: v.Value | None
    relied_on: list[v.Value]
    # The rule that gave it, if that took the whole of what it was given.
    by: Rule | None
    # If none applied, the rewrites that could not be tried.
    untried: frozenset[Rewrite]


class _Meaning(NamedTuple):
    """The stuck values that a rewrite speaks of, each with what it becomes."""

    equations: list[tuple[v.Stuck, v.Value]]
    relied_on: list[v.Value]


class _Undecided(Mismatch):
    def __init__(self, waiting_for: v.Value) -> None:
        self.waiting_for = waiting_for


class _Comparison(Unifier):
    """Solves nothing: that a rewrite would apply is no reason to give a metavariable a value."""

    def _flexible(self, found: v.Value, expected: v.Value) -> None:
        if not self._alike(found, expected):
            raise _Undecided(found if isinstance(found, v.Flex) else expected)


class Rewriter:
    """Applies the rewrites of one reducer."""

    def __init__(self, reducer: Reducer) -> None:
        self.reducer = reducer
        # Those that lead back to their own call, as they may once a later equation has made two variables one.
        self.retired: set[Rule] = set()
        self.meanings: dict[Rewrite, _Meaning] = {}
        # Comparing reduces, and so rewrites. These last as long as the outermost comparison does.
        self.in_use: set[Rewrite] = set()
        self.seen: dict[v.Value, _Found] = {}
        self.passing_meanings: dict[Rewrite, _Meaning] = {}
        self.depth = 0

    def rewritten(self, value: v.Stuck, applied: list[Rule]) -> v.Value | None:
        """`applied` are the rewrites that have led to this value, one after another."""
        reducer, work = self.reducer, self.reducer.work
        if (found := self.seen.get(value)) is None or not found.untried <= self.in_use:
            noted, stuck_at = len(work.relied_on), reducer.stuck_at
            self.depth += 1
            try:
                result, by = self._first_that_applies(value)
                untried = frozenset(() if result else self.in_use)
                found = self.seen[value] = _Found(result, work.relied_on[noted:], by, untried)
            finally:
                self.depth -= 1
                if not self.depth:
                    self.seen, self.passing_meanings = {}, {}
            del work.relied_on[noted:]
            reducer.stuck_at = stuck_at
        if found.by and found.by in applied:
            self.retired.add(found.by)
            self.seen.clear()
            return None
        if found.value:
            applied += [found.by] if found.by else []
            work.relied_on += found.relied_on
            work.rewrites_used += 1
        return found.value

    def _first_that_applies(self, value: v.Stuck) -> tuple[v.Value | None, Rule | None]:
        reducer, relied_on = self.reducer, self.reducer.work.relied_on
        waiting_for, noted = reducer.waiting_for, len(relied_on)
        for rewrite in reducer.rewrites:
            for number, (call, result) in enumerate((meaning := self._meaning(rewrite)).equations):
                if rewrite in self.in_use or (rewrite, number) in self.retired or not _may_start_with(value, call):
                    continue
                reducer.spend(_STEPS_PER_COMPARISON)
                start, rest = _cut(value, call)
                try:
                    self._compare(rewrite, start, call)
                except Mismatch as reason:
                    waiting_for = reason.waiting_for if isinstance(reason, _Undecided) else waiting_for
                    del relied_on[noted:]
                    continue
                rewrite.used = True
                relied_on += meaning.relied_on
                return eliminate(result, rest), None if rest else (rewrite, number)
        reducer.waiting_for = waiting_for
        return None, None

    def _compare(self, rewrite: Rewrite, start: v.Stuck, call: v.Stuck) -> None:
        # A rewrite is kept from its own call's arguments, or it would never end. The value's may need it, though.
        for argument in _arguments(start):
            self.reducer.whnf(argument)
        self.in_use.add(rewrite)
        try:
            comparison = _Comparison(self.reducer)
            with self.reducer.work.looking_into_rewrite():
                comparison.unify_stuck(start, call)
        finally:
            self.in_use.remove(rewrite)
        if comparison.blocked:
            raise Mismatch

    def _meaning(self, rewrite: Rewrite) -> _Meaning:
        """What it says now. Its call may get further than it did when it was learned."""
        if meaning := self.meanings.get(rewrite) or self.passing_meanings.get(rewrite):
            return meaning
        reducer, work, result = self.reducer, self.reducer.work, self.reducer.refinements[rewrite]
        call = rewrite.call.computed_if_complete() if isinstance(rewrite.call, v.Lazy) else rewrite.call
        self.passing_meanings[rewrite] = _Meaning([], [])
        noted, reducer.waiting_for = len(work.relied_on), None
        in_use, self.in_use = self.in_use, self.in_use | {rewrite}
        try:
            with work.aside(_STEPS_TO_GET_STUCK), work.looking_into_rewrite():
                equations = self._consequences(call, result, is_pattern=call is not rewrite.call) if call else []
        except OutOfSteps:
            equations = [(call, result)] if isinstance(call, v.Stuck) else []
        finally:
            self.in_use = in_use
        meaning = self.passing_meanings[rewrite] = _Meaning(equations, work.relied_on[noted:])
        del work.relied_on[noted:]
        if call and work.trial is None and self.depth == 1 and not isinstance(reducer.waiting_for, v.Flex):
            self.meanings[rewrite] = meaning
        return meaning

    def _consequences(self, call: v.Value, result: v.Value, *, is_pattern: bool) -> list[tuple[v.Stuck, v.Value]]:
        """A pattern's variables are new, so more can be made of one than of a proof without any risk of a circle."""
        equations: list[tuple[v.Stuck, v.Value]] = []
        waiting = [(call, result)]
        for one, other in waiting:
            one, other = self._stuck(one), self._stuck(other) if is_pattern else other
            if is_pattern and not v.is_call(one) and isinstance(other, v.Rigid):
                equations += [(other, one)] * (same_form(one, other) != [])
            elif isinstance(one, v.Stuck) and (is_pattern or v.is_call(one)):
                equations.append((one, other))
                waiting += _operands(one, other)
            elif is_pattern:
                waiting += _fields(one, other)
        return [pair for pair in equations if not self._is_circular(*pair)]

    def _is_circular(self, one: v.Stuck, other: v.Value) -> bool:
        """A variable may since have become a part of what it would turn into."""
        if not isinstance(one, v.Rigid) or one.spine:
            return False
        return one.variable in contents(self.reducer, other, refine=True).free

    def _stuck(self, value: v.Value) -> v.Value:
        while (further := self.reducer.step(value)) is not None:
            value = further
        return value


def _fields(one: v.Value, other: v.Value) -> list[tuple[v.Value, v.Value]]:
    parts = same_form(one, other) or []
    if not isinstance(one, v.Con):
        return parts
    return [pair for parameter, pair in zip(one.symbol.parameters, parts, strict=False) if not parameter.erased]


def _operands(condition: v.Stuck, answer: v.Value) -> list[tuple[v.Value, v.Value]]:
    """What follows from the answer to a `not`, an `&&` or an `||`."""
    if not isinstance(answer, v.Con) or answer.symbol not in (TRUE, FALSE):
        return []
    holds = answer.symbol is TRUE
    if isinstance(condition, v.Call) and condition.function.known is Known.NOT:
        return [(condition.arguments[0], v.Con(FALSE if holds else TRUE))]
    match = condition.term if isinstance(condition, v.Suspended) else None
    if isinstance(condition, v.Suspended) and isinstance(match, t.Match) and match.style == ("&&" if holds else "||"):
        return [(evaluate(side, condition.env), answer) for side in (match.subject, match.branches[not holds].body)]
    return []


def _may_start_with(value: v.Stuck, call: v.Stuck) -> bool:
    if isinstance(value, v.Rigid) or isinstance(call, v.Rigid):
        same = isinstance(value, v.Rigid) and isinstance(call, v.Rigid) and value.variable is call.variable
        return same and len(call.spine) <= len(value.spine)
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
    """Whether rewriting the call to the result would never be done."""

    def variables_left(becomes: v.Value) -> Collection[Variable]:
        work = Work(_STEPS_TO_FIND_CIRCLE, 0, trial=reducer.work.trial, through_names=True)
        reader = ReadBack(Reducer(work, {**reducer.refinements, Rewrite(call): becomes}), unfold=True)
        reader.term(result)
        return reader.free

    try:
        if (mark := Variable("", v.ANYTHING)) in variables_left(v.Rigid(mark)):
            return True
        if reducer.rewrites:
            # An earlier rewrite may take the call out of the result, but only by looking at it, which starts over.
            variables_left(result)
    except OutOfSteps:
        return True
    return False
