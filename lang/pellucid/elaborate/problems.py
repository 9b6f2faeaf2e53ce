"""Work that has to wait.

An overload, an instance or an equation may depend on a metavariable that later code solves. Each waits in the job's
list, is tried again when the call around it is finished, and is forced, or reported, at the end of the job.
"""

from abc import abstractmethod
from dataclasses import dataclass, field

from pellucid.check.purity import ObstacleSearch
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conversion.solving import Mismatch, assign
from pellucid.core.conversion.unification import Unifier
from pellucid.core.functional import is_inhabited
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.variables import OUTERMOST, Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.copying import require_curried
from pellucid.elaborate.errors.mismatches import mismatch
from pellucid.elaborate.errors.types import AmbiguousType, NotTotal
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import OpenMeta, Problem, Urgency
from pellucid.source import Span


def equate(scope: Scope, found: v.Value, expected: v.Value, span: Span) -> None:
    """Make two types equal, now or once the metavariables in the way are solved."""
    unifier, watcher = Unifier(scope.reducer), scope.job.watcher
    if watcher:
        watcher.equating(scope, found, expected, span)
    try:
        unifier.unify(found, expected)
    except Mismatch as reason:
        if watcher:
            watcher.clashed()
        raise Failure(mismatch(scope, span, found, expected, reason)) from None
    follow_up(scope, unifier, found, expected, span)


def follow_up(scope: Scope, unifier: Unifier, found: v.Value, expected: v.Value, span: Span) -> None:
    """Keep what a unification that has not failed left to do."""
    if unifier.equal_calls or unifier.curried or unifier.blocked:
        equation = Equation(scope, span, found, expected, scope.job.findings.equal_calls)
        if not equation.after(unifier):
            scope.job.unsolved.problems.append(equation)


@dataclass(eq=False)
class Equation(Problem):
    """Of its parts, those that are `blocked` remain. `equal_calls` are those of the branch that it arose in."""

    urgency = Urgency.EQUATION
    found: v.Value
    expected: v.Value
    equal_calls: list[v.Call]
    blocked: list[tuple[v.Value, v.Value]] = field(default_factory=list)

    def __str__(self) -> str:
        return ", ".join(f"{show(self.scope, one)} = {show(self.scope, other)}" for one, other in self.blocked)

    def attempt(self, forced: bool) -> bool:
        unifier = Unifier(self.scope.reducer, last_resort=forced)
        try:
            for one, other in self.blocked:
                unifier.unify(one, other)
        except Mismatch as reason:
            raise self._failure(reason) from None
        if forced and unifier.blocked == self.blocked:
            raise self._failure(None)
        return self.after(unifier)

    def after(self, unifier: Unifier) -> bool:
        self.equal_calls += unifier.equal_calls
        for arrow in unifier.curried:
            require_curried(self.scope, arrow, self.span, "here it would be given them one at a time")
        self.blocked = unifier.blocked
        return not self.blocked

    def _failure(self, reason: Mismatch | None) -> Failure:
        return Failure(mismatch(self.scope, self.span, self.found, self.expected, reason))


@dataclass(eq=False)
class MissingTerm(Problem):
    """A term of this `type`, which cannot be written yet."""

    type: v.Value
    place: t.Pending = field(init=False)

    @abstractmethod
    def build(self, forced: bool) -> t.Term | None: ...

    def postponed(self) -> t.Pending:
        self.place = t.Pending(self.scope.meta(self.type))
        self.place.placeholder.awaited = True
        self.scope.job.unsolved.problems.append(self)
        return self.place

    def attempt(self, forced: bool) -> bool:
        scope, place = self.scope, self.place
        place.term = self.build(forced)
        if place.term and place.needed:
            require_total(scope, place.term, self.span, "a type needs the value of this")
            equate(scope, v.Flex(place.placeholder, scope.env), scope.evaluate(place.term), self.span)
        return place.term is not None


def require_total(scope: Scope, term: t.Term, span: Span, subject: str) -> None:
    if obstacles := ObstacleSearch(scope.size).look(term):
        raise Failure(NotTotal(obstacles[0].span or span, subject, obstacles[0].reason, obstacles[0].fix))


def _attempt(job: Job, problem: Problem, *, forced: bool) -> bool:
    try:
        return job.watcher.attempt(problem, forced) if job.watcher else problem.attempt(forced)
    except Failure as failure:
        job.mistakes.note(failure)
        return True


def retry(job: Job, start: int = 0) -> None:
    """Try the problems from `start` on, for as long as that gets somewhere."""
    while batch := job.unsolved.problems[start:]:
        del job.unsolved.problems[start:]
        stuck = 0
        for problem in batch:
            job.work.steps -= 1
            if not _attempt(job, problem, forced=False):
                job.unsolved.problems.append(problem)
                stuck += 1
        if stuck == len(batch):
            return


def force(job: Job) -> None:
    """Leave no problem waiting, unless something has failed that might have solved it."""
    retry(job)
    while job.unsolved.problems and not job.mistakes.has_failed:
        problem = min(job.unsolved.problems, key=lambda each: each.urgency)
        job.unsolved.problems.remove(problem)
        if not _attempt(job, problem, forced=True):
            job.unsolved.problems.append(problem)
        retry(job)


def finish(job: Job) -> None:
    """Solve or report all that is left, and freeze the metavariables, so that no later code can give them a meaning."""
    force(job)
    while checks := job.unsolved.afterwards:
        job.unsolved.afterwards = []
        for check in checks:
            try:
                with job.mistakes.trying():
                    check.run()
            except Failure as failure:
                job.mistakes.note(failure)
    if job.mistakes.has_failed:
        raise Failure()
    reducer = Reducer(job.work)
    for type, span, what in job.unsolved.stated:
        if not job.findings.holes and contents(reducer, type).metas:
            raise Failure(AmbiguousType(span, what))
    job.unsolved.stated.clear()
    # The unsolved ones come first, since their own words say best what is missing.
    for each in sorted(job.unsolved.metas, key=lambda each: each.meta.solution is not None):
        leave_arbitrary(reducer, each, has_holes=bool(job.findings.holes))
    job.unsolved.metas.clear()


def leave_arbitrary(reducer: Reducer, unknown: OpenMeta, *, has_holes: bool) -> None:
    """What nothing determines may be any value of its type, so there has to be one."""
    # Confining a metavariable to an outer scope solves it, but only by another.
    left = reducer.resolve(v.Flex(unknown.meta, unknown.meta.env))
    if isinstance(left, v.Flex):
        meta = left.meta
        if not has_holes and not is_inhabited(reducer, meta.type):
            raise Failure(AmbiguousType(unknown.span, unknown.what))
        type = v.TYPE if meta.type is v.OWNED else meta.type
        assign(reducer, meta, t.Free(Variable(meta.name or "_", type, erased=True, place=OUTERMOST)))
