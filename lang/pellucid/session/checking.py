"""One declaration or statement through every stage: elaborated, and then judged by the passes over what that leaves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pellucid import ir
from pellucid.check.erased_proofs import check_proofs, check_statement_proofs
from pellucid.check.reliance import infer_conduct, infer_holdings
from pellucid.core.conduct import Taint
from pellucid.core.definitions import Statement
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import DataType, Function
from pellucid.core.variables import Variable
from pellucid.core.work import Work
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.budget import spending
from pellucid.elaborate.declarations.groups import Declaration, elaborate_declaration
from pellucid.elaborate.declarations.statements import elaborate_statement
from pellucid.elaborate.declarations.totality import Group
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.scope import Job
from pellucid.host import limits
from pellucid.lower.arities import uncurried_parameters
from pellucid.lower.definitions import Lowered, lower
from pellucid.lower.erasure import erase_statement
from pellucid.lower.ownership.ledger import Ledger
from pellucid.lower.ownership.moves import Moves, Ownership
from pellucid.syntax import tree


@dataclass(frozen=True, eq=False)
class Checked:
    """A declaration, and what the passes made of it. The library is `lowered` only when its code is wanted."""

    declaration: Declaration
    totality: Group
    lowered: Lowered | None
    errors: tuple[Diagnostic, ...]
    failed: bool

    @property
    def variants(self) -> list[ir.Variant]:
        types = [each for each in self.declaration.symbols if isinstance(each, DataType) and each.kind != "constraint"]
        return [constructor.variant for data in types for constructor in data.constructors]

    @cached_property
    def erased(self) -> ir.Group:
        with limits.deep_recursion():
            lowered = self.lowered or lower(self.declaration.definitions)
        if lowered.refusals:
            raise Failure(*lowered.refusals)
        return ir.Group(self.variants, lowered.functions)


@dataclass(frozen=True, eq=False)
class CheckedStatement:
    node: tree.Statement
    core: Statement
    erased: ir.Statement
    # The top-level variables that it reads, those that it may change, and the owners that may be gone after it.
    inputs: list[Variable]
    changed: list[Variable]
    moves: Moves
    # Its value is an owner that no variable holds, to be dropped once it has been shown.
    gives_owner: bool
    # Why running it again could give another answer.
    impure: Taint | None
    shown: bool
    ledger: Ledger

    @property
    def bound(self) -> list[Variable]:
        return self.core.bound


AUDITORS: list[Callable[[Checked | CheckedStatement], None]] = []
"""Each is shown whatever is accepted. The tests put a second checker here."""


def check_declaration(job: Job, node: tree.Declaration) -> Checked:
    checked = _judged(elaborate_declaration(job, node), job.namespace)
    if checked.failed:
        for symbol in [*checked.declaration.symbols, *checked.declaration.functions]:
            if isinstance(symbol, Function):
                symbol.broken = True
    for audit in () if checked.failed else AUDITORS:
        audit(checked)
    return checked


def _judged(declaration: Declaration, namespace: Namespace) -> Checked:
    definitions, heading, work = declaration.definitions, declaration.heading, Work()
    bodies = {each.symbol: each.body for each in definitions}
    group, lowered, reducer = Group(namespace, bodies, set(declaration.inferred)), None, Reducer(work)
    if declaration.failed:
        return Checked(declaration, group, None, declaration.errors, True)
    try:
        with spending(work, namespace.patience, heading, declaration.node.span):
            for function, body in bodies.items():
                function.uncurried = uncurried_parameters(function, body, reducer)
            if not namespace.library:
                lowered = lower(definitions)
                _refuse(lowered.refusals)
                group = replace(group, dropping=set(lowered.dropping))
            _refuse(group.settle(reducer))
            types = declaration.typing.types.items()
            infer_conduct(bodies, declaration.typing.relied_on, types, heading)
            if check_proofs(bodies, types, heading).stops and lowered:
                lowered = lower(definitions)
    except Failure as failure:
        return Checked(declaration, group, lowered, failure.diagnostics, True)
    return Checked(declaration, group, lowered, (), False)


def _refuse(errors: Sequence[Diagnostic]) -> None:
    if errors:
        raise Failure(*errors)


def check_statement(job: Job, node: tree.Statement, *, shown: bool = False) -> CheckedStatement:
    """As if no owner had been moved before it. A value that is `shown` is only borrowed."""
    core, ownership = elaborate_statement(job, node, shown=shown), Ownership()
    with spending(Work(), job.namespace.patience, node.span, node.span):
        impure = infer_holdings(core.term, core.typing.relied_on, core.typing.types.items(), node.span)
        check_statement_proofs(core.term, core.typing.types.items(), node.span)
        code, gives_owner = erase_statement(core, ownership, shown=shown)
    inputs = [each for each in job.findings.used if isinstance(each, Variable)]
    changed = [each for each in inputs if each.top.link in ownership.changed]
    checked = CheckedStatement(
        node, core, code, inputs, changed, ownership.moves, gives_owner, impure, shown, ownership.ledger
    )
    for audit in AUDITORS:
        audit(checked)
    return checked


def after_moves(checked: CheckedStatement, moves: Moves) -> CheckedStatement:
    """The statement where earlier ones may have moved these owners. It is refused if it still needs one."""
    if not any(each.top.link in moves.at for each in checked.inputs):
        own = checked.moves
        return replace(checked, moves=Moves(moves.at | own.at, moves.certain | own.certain))
    ownership = Ownership(moves.copy())
    with limits.deep_recursion():
        code, _ = erase_statement(checked.core, ownership, shown=checked.shown)
    return replace(checked, erased=code, moves=ownership.moves, ledger=ownership.ledger)
