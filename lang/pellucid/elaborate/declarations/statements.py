"""Checking one top-level statement. Its variables outlive it, so they leave the environment and become globals."""

from dataclasses import dataclass, replace

from pellucid import ir
from pellucid.check.erased_proofs import check_statement_proofs
from pellucid.check.reliance import infer_holdings
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conduct import Taint
from pellucid.core.evaluation import entries
from pellucid.core.outlines import outline_of
from pellucid.core.variables import Variable
from pellucid.elaborate.copying import settle_owners
from pellucid.elaborate.declarations.groups import within_limits
from pellucid.elaborate.expressions.blocks import statement
from pellucid.elaborate.expressions.discards import discarded
from pellucid.elaborate.judgements import infer
from pellucid.elaborate.names import mention, resolve
from pellucid.elaborate.problems import finish
from pellucid.elaborate.salvage import recovering
from pellucid.elaborate.scope import Job, Scope, Typed
from pellucid.lower.erasure import erase_statement
from pellucid.lower.ownership.ledger import Ledger
from pellucid.lower.ownership.moves import Moves, Ownership
from pellucid.syntax import tree


@dataclass(frozen=True, eq=False)
class CheckedStatement:
    node: tree.Statement
    scope: Scope
    typed: Typed
    bound: list[Variable]
    erased: ir.Statement
    # The top-level variables that it may change, and the owners that may be gone after it.
    changed: list[Variable]
    moves: Moves
    # Its value is an owner that no variable holds, to be dropped once it has been shown.
    gives_owner: bool
    # Why running it again could give another answer.
    impure: Taint | None
    shown: bool
    ledger: Ledger


def check_statement(job: Job, node: tree.Statement, *, shown: bool = False) -> CheckedStatement:
    """As if no owner had been moved before it. A value that is `shown` is only borrowed."""
    scope, bound, types = job.scope(), [], job.typed
    with within_limits(job, node.span):
        if isinstance(node, tree.Expr):
            is_used = shown or job.namespace.is_check
            with recovering(job):
                typed = infer_alone(scope, node) if is_used else discarded(scope, node, infer_alone)
                finish(job)
            settle_owners(job)
        else:
            with recovering(job):
                inner, step = statement(scope, node)
                typed, variables = Typed(step, v.UNIT), t.bound_by(step.pattern) if isinstance(step, t.Let) else []
                bound = [each for each in variables if each.name and each.span]
                job.stated += [
                    (each.type, each.span or node.span, f"the whole type of `{each.name}`") for each in bound
                ]
                finish(job)
            settle_owners(job)
            _make_global(inner, variables, bound)
        impure = infer_holdings(typed.term, job.work.relied_on, types, node.span)
        check_statement_proofs(typed.term, types, node.span)
        ownership = Ownership()
        code, gives_owner = erase_statement(typed.term, job.owned_terms, ownership, shown=shown)
        changed = [each for each in job.used if isinstance(each, Variable) and each.link in ownership.changed]
        return CheckedStatement(
            node, scope, typed, bound, code, changed, ownership.moves, gives_owner, impure, shown, ownership.ledger
        )


def after_moves(checked: CheckedStatement, moves: Moves) -> CheckedStatement:
    """The statement where earlier ones may have moved these owners. It is refused if it still needs one."""
    job = checked.scope.job
    if not any(isinstance(each, Variable) and each.link in moves.at for each in job.used):
        own = checked.moves
        return replace(checked, moves=Moves(moves.at | own.at, moves.certain | own.certain))
    ownership = Ownership(moves.copy())
    with within_limits(job, checked.node.span):
        code, _ = erase_statement(checked.typed.term, job.owned_terms, ownership, shown=checked.shown)
    return replace(checked, erased=code, moves=ownership.moves, ledger=ownership.ledger)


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
        variable.positional, variable.level, variable.depth = False, 0, 0
    for variable in bound:
        variable.link = (
            None
            if variable.erased
            else ir.Global(variable.name, "", variable.name, variable.span, variable.owned, variable.mutable)
        )
