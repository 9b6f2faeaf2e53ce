"""Going on after an error, so that one check reports every mistake that does not follow from another.

What is checked against a known type can fail by itself: its error is noted, and a term that equals anything takes its
place. What had to tell its own type takes the expression around it down too, in silence, and so does each use of a
variable that it was bound to. Nothing is done with a term that has an error in it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.errors.patterns import WrongPattern
from pellucid.source import Span

_MOST_FAILURES = 200


@dataclass(eq=False)
class Mistakes:
    """Unless a part of the job `recovers`, its first failure ends it."""

    recovers: bool = False
    count: int = 0
    errors: list[Diagnostic] = field(default_factory=list)
    failed: list[Span] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        return self.recovers and self.count > 0

    def note(self, failure: Failure, span: Span | None = None) -> None:
        """Keep what is new in the failure of the text at `span`, or else raise it again."""
        if not self.recovers:
            raise failure
        self.count += 1
        if len(self.failed) < _MOST_FAILURES:
            self.errors += [each for each in failure.diagnostics if self._is_independent(each)]
            places = [each.span for each in failure.diagnostics] or [span]
            self.failed += [each for each in places if each and not self.has_failed_in(each)]

    def has_failed_in(self, span: Span) -> bool:
        return self.has_failed and any(span.start <= each.start and each.end <= span.end for each in self.failed)

    def has_mismatch_in(self, span: Span) -> bool:
        places = (each.span for each in self.errors if each.code == "type-mismatch")
        return self.has_failed and any(each and span.start <= each.start and each.end <= span.end for each in places)

    def _is_independent(self, error: Diagnostic) -> bool:
        if not self.failed:
            return True
        # What has failed might have determined any type, and a missing name or a wrong subject is one mistake.
        if error.code.startswith("ambiguous-") or not error.span or self.has_failed_in(error.span):
            return False
        may_recur = error.code == "unknown-name" or isinstance(error, WrongPattern)
        return not may_recur or all(each.message != error.message for each in self.errors)

    @contextmanager
    def trying(self) -> Iterator[None]:
        """For code that catches a `Failure`, to try something else."""
        outer, self.recovers = self.recovers, False
        try:
            yield
        finally:
            self.recovers = outer
