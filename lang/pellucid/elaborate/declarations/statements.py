"""Elaborating one top-level statement. Its variables outlive it, so they leave the environment and become globals."""

from pellucid import ir
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.definitions import Statement
from pellucid.core.evaluation import entries
from pellucid.core.outlines import outline_of
from pellucid.core.variables import OUTERMOST, TopLevel, Variable
from pellucid.elaborate.budget import within_limits
from pellucid.elaborate.expressions.blocks import statement
from pellucid.elaborate.expressions.discards import discarded
from pellucid.elaborate.judgements import infer
from pellucid.elaborate.names import mention, resolve
from pellucid.elaborate.problems import finish
from pellucid.elaborate.salvage import recovering
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.state import Typed
from pellucid.elaborate.zonking import conclude
from pellucid.syntax import tree


def elaborate_statement(job: Job, node: tree.Statement, *, shown: bool) -> Statement:
    scope, variables, bound = job.scope(), list[Variable](), list[Variable]()
    with within_limits(job, node.span):
        with recovering(job):
            if not isinstance(node, tree.Expr):
                scope, term = statement(scope, node)
                type: v.Value = v.UNIT
                variables = t.bound_by(term.pattern) if isinstance(term, t.Let) else []
                bound = [each for each in variables if each.name and each.span]
            elif shown or job.namespace.is_check:
                term, type = infer_alone(scope, node)
            else:
                term, type = discarded(scope, node, infer_alone)
            job.unsolved.stated += [
                (each.type, each.span or node.span, f"the whole type of `{each.name}`") for each in bound
            ]
            finish(job)
        zonker, typing = conclude(job, node.span)
        _make_global(scope, variables, bound)
        return Statement(zonker.term(term), type, bound, typing)


def infer_alone(scope: Scope, node: tree.Expr) -> Typed:
    """A generic function that is only named has nothing to fix its type variables, and keeps them."""
    scope.job.spans.scopes[node] = scope
    found = resolve(scope, node)
    if isinstance(found, list) and len(found) == 1 and outline_of(found[0].symbol).parameters:
        return mention(scope.job, found[0].symbol, node.span)
    return infer(scope, node)


def _make_global(scope: Scope, variables: list[Variable], bound: list[Variable]) -> None:
    for variable, value in zip(variables, entries(scope.env), strict=True):
        is_itself = isinstance(value, v.Rigid) and value.variable is variable
        if known := scope.reducer.refinements.get(variable) if is_itself else value:
            variable.definition = v.known(known)
        variable.place = OUTERMOST
    for variable in [each for each in bound if not each.erased]:
        name = variable.name
        variable.top = TopLevel(ir.Global(name, "", name, variable.span, variable.owned, variable.mutable))
