"""What a program leaves blank: a hole, for the programmer to fill, and `_`, for unification."""

from dataclasses import dataclass

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.readback import InScope, contents
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.types import AmbiguousType, OpenHole
from pellucid.elaborate.expressions.holes import goal_of
from pellucid.elaborate.judgements import rule
from pellucid.elaborate.problems import require_total
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Check, Typed
from pellucid.syntax import tree

_WILDCARD = "what this `_` stands for"


@rule(tree.Hole)
def _hole(scope: Scope, node: tree.Hole, expected: v.Value | None) -> Typed:
    type, job = expected or scope.fresh_type(node.span), scope.job
    job.findings.holes.append(hole := t.Hole(node.name, node.span))
    job.unsolved.afterwards.append(HoleGoal(scope, node.span, node.name, type))
    return Typed(hole, type)


@dataclass(eq=False)
class HoleGoal(Check):
    name: str
    type: v.Value

    def __str__(self) -> str:
        return f"?{self.name} : {show(self.scope, self.type)}"

    def run(self) -> None:
        self.scope.job.findings.warnings.append(OpenHole(self.span, goal_of(self.scope, self.name, self.type)))


@rule(tree.Wildcard)
def _wildcard(scope: Scope, node: tree.Wildcard, expected: v.Value | None) -> Typed:
    type = expected or scope.fresh_type(node.span)
    meta = scope.fresh(type, node.span, _WILDCARD)
    if scope.job.inside.implicit_parameter:
        return Typed(t.Meta(meta.meta), type)
    if isinstance(scope.whnf(type), v.Sort):
        scope.job.unsolved.afterwards.append(TypeFound(scope, node.span, meta))
        return Typed(t.Meta(meta.meta), type)
    written = t.Pending(meta.meta)
    scope.job.unsolved.afterwards.append(ValueFound(scope, node.span, meta, written))
    return Typed(written, type)


@dataclass(eq=False)
class TypeFound(Check):
    meta: v.Flex

    def __str__(self) -> str:
        return f"the type {show(self.scope, self.meta)} is determined"

    def run(self) -> None:
        if isinstance(self.scope.whnf(self.meta), v.Flex) and not self.scope.job.findings.holes:
            raise Failure(AmbiguousType(self.span, _WILDCARD, "write the type out"))


@dataclass(eq=False)
class ValueFound(Check):
    """The value may be needed at run time, so it is written out in full, for the later passes to check."""

    meta: v.Flex
    place: t.Pending

    def __str__(self) -> str:
        return f"the value {show(self.scope, self.meta)} is determined"

    def run(self) -> None:
        scope = self.scope
        if contents(scope.reducer, self.meta).metas:
            raise Failure(AmbiguousType(self.span, _WILDCARD, "write the value out"))
        reader = InScope(scope.reducer, self.span)
        reader.keeps_skolems = False
        term = self.place.term = reader.term(self.meta, scope.size)
        require_total(scope, term, self.span, "a `_` may only stand for something total")
        if any(isinstance(part, t.App | t.Project) for part in t.subterms(term)):
            # Its calls will be made again, and must answer as the types have assumed.
            scope.job.work.relied_on.append(v.Tuple((scope.evaluate(term),)))
