"""`rewrite proof`, which matches the erased proof against `refl` for the rest of its block."""

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.symbols import Constructor
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.patterns import NeverMatches, NotAnEquation, RewritesInCircles
from pellucid.elaborate.judgements import infer
from pellucid.elaborate.patterns.refinements import StepRecord
from pellucid.elaborate.patterns.splitting import Column, split
from pellucid.elaborate.problems import retry
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import equation, show
from pellucid.syntax import tree


def as_rewrite(scope: Scope, node: tree.Statement) -> tree.Rewrite | None:
    """`rewrite (proof)` reads as a call, and is one if the program has a function of that name."""
    match node:
        case tree.Call(function=tree.Name(text="rewrite"), arguments=[proof], named=[]):
            is_defined = (
                scope.find("rewrite") or "rewrite" in scope.job.around.variables or scope.job.visible("rewrite")
            )
            return None if is_defined else tree.Rewrite(node.span, proof)
    return node if isinstance(node, tree.Rewrite) else None


def rewrite(scope: Scope, node: tree.Rewrite, goal: v.Value) -> tuple[Scope, t.Term]:
    """The step, and the scope of the rest of its block, whose type is `goal`."""
    span = node.proof.span
    proof, type = infer(scope, node.proof)
    retry(scope.job)
    step = t.Unevaluated(proof, span)
    if isinstance(t.bare(proof), t.Hole):
        return scope, step
    refl = _reflexivity(scope, type)
    if refl is None:
        raise Failure() if scope.whnf(type) is v.ANYTHING else Failure(NotAnEquation(span, show(scope, type)))
    supposition = split(scope, Column(None, type, erased="subject"), refl, {})
    inner = supposition.scope
    for fact in supposition.facts:
        if fact.outcome == "circle":
            raise Failure(RewritesInCircles(span, equation(inner, fact)))
        if fact.impossible:
            raise Failure(NeverMatches(span, str(equation(inner, fact))))
    scope.job.findings.cases.append(
        StepRecord(scope, "rewrite", span, type, goal, [(refl.name, inner, supposition.facts)])
    )
    pattern = t.Split(refl, supposition.variables, [None] * len(supposition.variables), span, erased=True)
    return inner, t.Let(pattern, None, step, node.span)


def _reflexivity(scope: Scope, type: v.Value) -> Constructor | None:
    """An equation is any type like `Equal`: its one constructor holds nothing but what the indices show."""
    data = v.data_type(scope.whnf(type))
    if not data or not data.complete or not data.indexed or len(data.constructors) != 1:
        return None
    (constructor,) = data.constructors
    return constructor if all(each.erased or each.mentioned for each in constructor.parameters) else None
