"""Zonking: the last step of elaboration, which takes every metavariable out of a term.

A solution is shared and not copied, since copies can grow exponentially. Terms are changed in place, because the table
of types and the skolems know them by identity. Nothing changes them afterwards.
"""

from dataclasses import dataclass, field
from typing import assert_never

from pellucid.check.owners import is_owned
from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.definitions import Typing
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Symbol
from pellucid.core.variables import Metavariable
from pellucid.elaborate.problems import leave_arbitrary
from pellucid.elaborate.scope import Job
from pellucid.elaborate.spans import SpanTable
from pellucid.elaborate.state import Coverage, OpenMeta, Tally
from pellucid.source import Span


def conclude(job: Job, span: Span) -> tuple["Zonker", Typing]:
    """Make the checks that waited for every type to be known, and hand over what was found."""
    for check in job.tally.last_checks:
        check.run()
    reducer, kept = Reducer(job.work), [each for each in job.tally.bound if not each.erased]
    distinct = dict.fromkeys([*[each.type for each in kept], *[each.type for each in job.tally.typed]])
    owners = {type for type in distinct if is_owned(reducer, type)}
    for variable in kept:
        variable.owned = variable.type in owners
    owned = frozenset([t.bare(term) for term, type in job.tally.typed if type in owners])
    for term, coverage in job.tally.coverage.items():
        _apply(coverage, term)
    types = dict(job.tally.typed)
    is_unfinished = bool(job.findings.holes) or any(
        isinstance(each, Symbol) and each.hole for each in job.findings.used
    )
    # The records of its branches keep the job alive. The span table stays only if an editor holds it.
    job.tally, job.spans = Tally(), SpanTable()
    return Zonker(types, span, bool(job.findings.holes)), Typing(
        types, owned, job.work.relied_on, job.findings.holes, is_unfinished
    )


def _apply(coverage: Coverage, term: t.Match | t.Let) -> None:
    term.complete = coverage.complete
    if isinstance(term, t.Let):
        term.value = coverage.subject
    else:
        term.subject, term.branches = coverage.subject, [term.branches[at] for at in sorted(coverage.reached)]


@dataclass(eq=False)
class Zonker:
    """A term that takes the place of another is entered in `types` for it. `span` is that of the whole text."""

    types: dict[t.Term, v.Value]
    span: Span
    has_holes: bool
    _solutions: dict[Metavariable, t.Term] = field(default_factory=dict)

    def terms(self, terms: list[t.Term]) -> None:
        terms[:] = [self.term(each) for each in terms]

    def term(self, term: t.Term) -> t.Term:
        if type(term) is t.Var or type(term) is t.Global:
            return term
        if type(term) is t.App:
            term.function = self.term(term.function)
            self.terms(term.arguments)
            return term
        match term:
            case t.Meta():
                self.terms(term.substitution or [])
                return self._replacing(term, self._solved(term.meta, term.distance, term.substitution))
            case t.Pending():
                return self._replacing(term, self.term(term.term) if term.term else self._solved(term.placeholder))
            case t.Block():
                self.terms(term.steps)
                term.result = self.term(term.result)
            case t.Match():
                self._match(term)
            case t.Let():
                term.type, term.value = term.type and self.term(term.type), self.term(term.value)
            case t.Lam():
                term.body = self.term(term.body)
            case t.Pi():
                term.domain, term.codomain = self.term(term.domain), self.term(term.codomain)
            case t.Tuple() | t.TupleType() | effects.Collection():
                self.terms(term.items)
            case t.Project() | t.Borrow() | effects.Inside():
                term.target = self.term(term.target)
            case t.Ascribed():
                term.value, term.type = self.term(term.value), self.term(term.type)
            case t.Unevaluated() | t.Marked():
                term.term = self.term(term.term)
            case t.Assert():
                term.left = self.term(term.left)
                term.right, term.eq = term.right and self.term(term.right), term.eq and self.term(term.eq)
            case t.Evidence():
                self._evidence(term)
            case effects.Assign():
                term.target, term.value = self.term(term.target), self.term(term.value)
            case effects.Index():
                term.target, term.index = self.term(term.target), self.term(term.index)
            case effects.While():
                term.condition, term.body = self.term(term.condition), self.term(term.body)
            case effects.For():
                term.subject, term.body = self.term(term.subject), self.term(term.body)
            case effects.Try() | effects.Jump():
                term.operand = self.term(term.operand)
            case t.Free() | t.Sort() | t.Constant() | t.Numeral() | t.Hole() | t.Closed() | t.Solved():
                pass
            case _:
                assert_never(term)
        return term

    def _solved(self, meta: Metavariable, distance: int = 0, substitution: list[t.Term] | None = None) -> t.Solved:
        """Only what depends on a hole is left with no solution. An instance's head may leave a parameter open."""
        if meta not in self._solutions:
            if meta.solution is None and not self.has_holes:
                what = "a parameter of an instance that this needs"
                leave_arbitrary(Reducer(), OpenMeta(meta, self.span, what), has_holes=False)
            self._solutions[meta] = self.term(meta.solution or t.Hole(meta.name or "_", self.span))
        return t.Solved(self._solutions[meta], meta.type, distance, substitution)

    def _replacing(self, old: t.Term, new: t.Term) -> t.Term:
        if old in self.types:
            self.types.setdefault(new, self.types[old])
        return new

    def _match(self, match: t.Match) -> None:
        match.subject = self.term(match.subject)
        for branch in match.branches:
            branch.guard, branch.body = branch.guard and self.term(branch.guard), self.term(branch.body)

    def _evidence(self, evidence: t.Evidence) -> None:
        self.terms(evidence.header)
        for witness in evidence.witnesses:
            witness.function, witness.call = self.term(witness.function), self.term(witness.call)
            witness.given = witness.given and (self.term(witness.given[0]), witness.given[1])
