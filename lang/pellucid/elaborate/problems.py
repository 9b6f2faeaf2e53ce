"""Work that has to wait.

An overload, an instance or an equation may depend on an unknown that later code solves. Each waits in the job's
list, is tried again when the call around it is finished, and is forced, or reported, at the end of the job.
"""

from collections.abc import Callable

from pellucid.check.purity import Survey
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.functional import is_inhabited
from pellucid.core.readback import contents
from pellucid.core.reduction import Reducer
from pellucid.core.solving import Mismatch, assign
from pellucid.core.unification import Unifier
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.copying import require_curried
from pellucid.elaborate.errors.mismatches import mismatch
from pellucid.elaborate.errors.types import AmbiguousType, NotTotal
from pellucid.elaborate.scope import Job, Problem, Scope, Urgency
from pellucid.source import Span


def equate(scope: Scope, found: v.Value, expected: v.Value, span: Span) -> None:
    """Make two types equal, now or once the unknowns in the way are solved."""
    unifier = Unifier(scope.reducer)
    try:
        unifier.unify(found, expected)
    except Mismatch as reason:
        raise Failure(mismatch(scope, span, found, expected, reason)) from None
    follow_up(scope, unifier, found, expected, span)


def follow_up(scope: Scope, unifier: Unifier, found: v.Value, expected: v.Value, span: Span) -> None:
    """Keep what a unification that has not failed left to do."""
    equal_calls = scope.job.equal_calls

    def note(done: Unifier) -> None:
        equal_calls.extend(done.equal_calls)
        for arrow in done.curried:
            require_curried(scope, arrow, span, "here it would be given them one at a time")

    note(unifier)
    blocked = unifier.blocked

    def try_again(forced: bool) -> bool:
        again = Unifier(scope.reducer, last_resort=forced)
        try:
            for one, other in blocked:
                again.unify(one, other)
        except Mismatch as reason:
            raise Failure(mismatch(scope, span, found, expected, reason)) from None
        if forced and again.blocked == blocked:
            raise Failure(mismatch(scope, span, found, expected, None))
        note(again)
        blocked[:] = again.blocked
        return not blocked

    if blocked:
        scope.job.problems.append(Problem(Urgency.EQUATION, try_again))


def postpone(
    scope: Scope, type: v.Value, span: Span, urgency: Urgency, build: Callable[[bool], t.Term | None]
) -> t.Pending:
    """A place for the term that `build(forced)` will give once it can."""
    pending = t.Pending(scope.unknown(type))
    pending.placeholder.awaited = True

    def try_again(forced: bool) -> bool:
        term = build(forced)
        if term is None:
            return False
        pending.term = term
        if pending.needed:
            require_total(scope, term, span, "a type needs the value of this")
            equate(scope, v.Flex(pending.placeholder, scope.env), scope.evaluate(term), span)
        return True

    scope.job.problems.append(Problem(urgency, try_again))
    return pending


def require_total(scope: Scope, term: t.Term, span: Span, subject: str) -> None:
    if obstacles := Survey(scope.size).look(term):
        raise Failure(NotTotal(obstacles[0].span or span, subject, obstacles[0].reason, obstacles[0].fix))


def _attempt(job: Job, problem: Problem, *, forced: bool) -> bool:
    try:
        return problem.attempt(forced)
    except Failure as failure:
        job.mistakes.note(failure)
        return True


def retry(job: Job, start: int = 0) -> None:
    """Try the problems from `start` on, for as long as that gets somewhere."""
    while batch := job.problems[start:]:
        del job.problems[start:]
        stuck = 0
        for problem in batch:
            job.work.steps -= 1
            if not _attempt(job, problem, forced=False):
                job.problems.append(problem)
                stuck += 1
        if stuck == len(batch):
            return


def force(job: Job) -> None:
    """Leave no problem waiting, unless something has failed that might have solved it."""
    retry(job)
    while job.problems and not job.mistakes.has_failed:
        problem = min(job.problems, key=lambda each: each.urgency)
        job.problems.remove(problem)
        if not _attempt(job, problem, forced=True):
            job.problems.append(problem)
        retry(job)


def finish(job: Job) -> None:
    """Solve or report all that is left, and freeze the unknowns, so that no later code can give them a meaning."""
    force(job)
    while checks := job.afterwards:
        job.afterwards = []
        for check in checks:
            try:
                with job.mistakes.trying():
                    check()
            except Failure as failure:
                job.mistakes.note(failure)
    if job.mistakes.has_failed:
        raise Failure()
    reducer = Reducer(job.work)
    for type, span, what in job.stated:
        if not job.holes and contents(reducer, type).unknowns:
            raise Failure(AmbiguousType(span, what))
    job.stated.clear()
    for unknown, span, what in job.unknowns:
        if unknown.solution is None and not job.holes and not is_inhabited(reducer, unknown.type):
            raise Failure(AmbiguousType(span, what))
    for unknown, _, _ in job.unknowns:
        left = reducer.resolve(v.Flex(unknown, unknown.env))
        if isinstance(left, v.Flex):
            any_value = Variable(
                left.unknown.name or "_",
                v.TYPE if left.unknown.type is v.OWNED else left.unknown.type,
                erased=True,
                level=0,
                positional=False,
            )
            assign(reducer, left.unknown, t.Free(any_value))
    job.unknowns.clear()
