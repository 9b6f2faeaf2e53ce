"""The limit on what checking one declaration or statement may compute."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from pellucid.core.work import OutOfSteps, Work
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.types import TooMuchReduction
from pellucid.elaborate.scope import Job
from pellucid.host import limits
from pellucid.source import Span

_STEPS_PER_CHARACTER = 10


def within_limits(job: Job, span: Span, whole: Span | None = None) -> AbstractContextManager[None]:
    return spending(job.work, job.namespace.patience, span, whole or span)


@contextmanager
def spending(work: Work, allowed: int, span: Span, whole: Span) -> Iterator[None]:
    # Checking takes steps too, so a long text is allowed more.
    work.allow(allowed + _STEPS_PER_CHARACTER * (whole.end - whole.start))
    try:
        with limits.deep_recursion():
            yield
    except (OutOfSteps, RecursionError):
        raise Failure(TooMuchReduction(span)) from None
    finally:
        work.allow(allowed)
