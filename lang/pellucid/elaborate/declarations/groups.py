"""Checking one top-level declaration. A lone declaration is a `mutual` block of one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial

from pellucid import ir
from pellucid.check.erased_proofs import check_proofs
from pellucid.check.owners import classify_owners
from pellucid.check.positivity import classify
from pellucid.check.reliance import infer_conduct
from pellucid.core import terms as t
from pellucid.core.dictionaries import implementation, known_instance, method_call
from pellucid.core.reduction import OutOfSteps
from pellucid.core.symbols import DataType, Function, Instance, Symbol
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.classes.declaring import Default, declare_class
from pellucid.elaborate.classes.instances import declare_instance, inherit, lay_out
from pellucid.elaborate.copying import require_copyable, settle_owners
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.data import DataNode, declare_type, define_constructors
from pellucid.elaborate.declarations.definitions import declare_function, define_against
from pellucid.elaborate.declarations.methods import declare_methods
from pellucid.elaborate.declarations.remains import all_errors
from pellucid.elaborate.declarations.totality import Group
from pellucid.elaborate.errors.names import ConstantCycle, Duplicate, Misplaced
from pellucid.elaborate.errors.types import TooMuchReduction
from pellucid.elaborate.expressions.functions import check_body
from pellucid.elaborate.interfaces.constraints import declare_constraint
from pellucid.elaborate.interfaces.protocols import declare_protocol, define_protocol
from pellucid.elaborate.patterns.refinements import CaseRecord, StepRecord
from pellucid.elaborate.problems import finish
from pellucid.elaborate.salvage import recovering
from pellucid.elaborate.scope import Job, Scope
from pellucid.host import limits
from pellucid.lower.arities import uncurried_parameters
from pellucid.lower.calling import is_constant
from pellucid.lower.erasure import erase_function
from pellucid.lower.ownership.ledger import Ledger
from pellucid.source import Span
from pellucid.syntax import tree

_STEPS_PER_CHARACTER = 10


@dataclass(eq=False)
class Checked:
    """What came of a declaration. `members` has the main symbol of each part that got as far as declaring one."""

    node: tree.Declaration
    job: Job
    group: Group
    members: dict[tree.Declaration, Symbol] = field(default_factory=dict)
    cases: dict[Function, list[CaseRecord | StepRecord]] = field(default_factory=dict)
    errors: list[Diagnostic] = field(default_factory=list)
    ledgers: list[Ledger] = field(default_factory=list)
    failed: bool = False

    @property
    def variants(self) -> list[ir.Variant]:
        types = [each for each in self.job.declared if isinstance(each, DataType) and each.kind != "constraint"]
        return [constructor.variant for data in types for constructor in data.constructors]

    @cached_property
    def erased(self) -> ir.Group:
        bodies, functions, refusals = self.group.bodies, [], list[Diagnostic]()
        links = {each.link for each in bodies}
        with limits.deep_recursion():
            for function, body in bodies.items():
                self.ledgers.append(ledger := Ledger(function.link, function.span))
                try:
                    code, drops = erase_function(function, body, self.job.owned_terms, links, ledger)
                except Failure as failure:
                    refusals += failure.diagnostics
                    continue
                functions.append(code)
                self.group.dropping |= {function} if drops else set()
        if refusals:
            raise Failure(*dict.fromkeys(refusals))
        return ir.Group(self.variants, functions)

    @contextmanager
    def reporting(self, span: Span) -> Iterator[None]:
        """Note a failure, and leave the job fit to check the next part."""
        try:
            with within_limits(self.job, span, self.node.span):
                yield
        except Failure as failure:
            self.errors += failure.diagnostics
            self.failed = True
            self.job.abandon()


@contextmanager
def within_limits(job: Job, span: Span, whole: Span | None = None) -> Iterator[None]:
    # Checking takes steps too, so a long text is allowed more.
    allowed = job.namespace.patience
    job.work.steps = allowed + _STEPS_PER_CHARACTER * ((whole or span).end - (whole or span).start)
    try:
        with limits.deep_recursion():
            yield
    except (OutOfSteps, RecursionError):
        raise Failure(TooMuchReduction(span)) from None
    finally:
        job.work.steps = allowed


def members_of(node: tree.Declaration) -> list[tree.Declaration]:
    return node.members if isinstance(node, tree.Mutual) else [node]


def check_declaration(job: Job, node: tree.Declaration) -> Checked:
    checked = Checked(node, job, Group(job.namespace))
    heading = Span(node.span.source, node.span.start, node.span.start + len(node.span.text.partition("\n")[0]))
    with checked.reporting(heading):
        try:
            definitions = _declare(checked, members_of(node))
        except Failure as failure:
            raise Failure(*all_errors(job, node, failure)) from None
        for define in definitions:
            define()
        hole = next((each.name for each in job.holes), None)
        hole = hole or min((each.hole for each in job.used if isinstance(each, Symbol) and each.hole), default=None)
        for symbol in [*job.declared, *checked.group.bodies]:
            symbol.hole = hole
        if not checked.failed:
            _require_no_constant_cycle(checked.group)
            for function in filter(is_constant, checked.group.bodies):
                fix = f"make it a function, `def {function.name}() : …`"
                require_copyable(
                    job.scope(), function.result, function.span or heading, "a constant is copied at each use", fix
                )
            types = job.typed
            settle_owners(job)
            for function, body in checked.group.bodies.items():
                function.uncurried = uncurried_parameters(function, body, job.scope().reducer)
            if not job.namespace.library:
                _ = checked.erased
            if errors := checked.group.settle(job.scope().reducer):
                raise Failure(*errors)
            infer_conduct(checked.group.bodies, job.work.relied_on, types, heading)
            if check_proofs(checked.group.bodies, types, heading).stops:
                vars(checked).pop("erased", None)
    if checked.failed:
        for symbol in [*job.declared, *checked.cases]:
            if isinstance(symbol, Function):
                symbol.broken = True
    return checked


def _declare(checked: Checked, members: list[tree.Declaration]) -> list[Callable[[], None]]:
    """Declare every name, and give the work of checking the bodies."""
    job, bodies = checked.job, list[Callable[[], None]]()
    if any(isinstance(each, tree.ErrorDeclaration) for each in members):
        raise Failure()
    if isinstance(checked.node, tree.Mutual):
        attributes_of(checked.node, "`mutual`")
        for each in members:
            if not isinstance(each, DataNode | tree.Def | tree.Instance | tree.Protocol):
                raise Failure(
                    Misplaced(each.span, "this", "in `mutual`", "only functions, types, instances and protocols can")
                )
    protocols = {each: declare_protocol(job, each) for each in members if isinstance(each, tree.Protocol)}
    types = {each: declare_type(job, each) for each in members if isinstance(each, DataNode)}
    for written, data in types.items():
        _note(checked, written, data)
        define_constructors(job, written, data)
    classify(list(types.values()), job.scope().reducer)
    with_drop = {data for written, data in types.items() if any(each.name.text == "drop" for each in written.methods)}
    classify_owners(list(types.values()), with_drop, job.scope().reducer)
    for definition, protocol in protocols.items():
        _note(checked, definition, protocol)
        define_protocol(job, protocol, definition)
    for written, data in types.items():
        bodies += [partial(_define, checked, *method) for method in declare_methods(job, data, written)]
    for node in members:
        if isinstance(node, tree.Def):
            function, scope = declare_function(job, node)
            _note(checked, node, function)
            if len(members) > 1 or not node.body:
                finish(job)
            if node.body:
                bodies.append(
                    partial(_define, checked, function, partial(check_body, scope, node.body, function.result))
                )
        elif isinstance(node, tree.Instance):
            instance, scope = declare_instance(job, node)
            _note(checked, node, instance)
            bodies.append(partial(_define_instance, checked, scope, instance, node))
        elif isinstance(node, tree.Constraint):
            _note(checked, node, declare_constraint(job, node))
        elif isinstance(node, tree.Class):
            owner, defaults = declare_class(job, node)
            _note(checked, node, owner)
            bodies += [partial(_define_default, checked, default) for default in defaults]
    return bodies


def _note(checked: Checked, node: tree.Declaration, symbol: Symbol) -> None:
    if first := next((each for each in checked.members.values() if each.key == symbol.key), None):
        raise Failure(Duplicate(symbol.span, f"`{symbol.name}`", first.span))
    checked.members[node] = symbol


def _define(checked: Checked, function: Function, body: Callable[[], t.Term]) -> None:
    job = checked.job
    checked.cases[function] = job.cases = []
    with checked.reporting(function.span or checked.node.span), recovering(job):
        term = body()
        finish(job)
        checked.group.bodies[function] = term


def _define_default(checked: Checked, default: Default) -> None:
    function = default.function
    function.total = any(each.name == "total" for each in default.node.attributes)
    checked.group.inferred.add(function)
    _define(checked, function, partial(define_against, default.scope, function, default.node, default.type))


def _define_instance(checked: Checked, scope: Scope, instance: Instance, node: tree.Instance) -> None:
    group = checked.group
    for function, written, type in lay_out(scope, instance, node):
        body = (
            partial(define_against, scope, function, written, type)
            if written
            else partial(inherit, scope, instance, function, type)
        )
        _define(checked, function, body)
        if not function.total:
            group.inferred.add(function)
        if function in group.bodies and not _mentioned(group.bodies[function]) & set(checked.job.declared):
            # It stands on its own, so a law among the later methods can already compute with it.
            function.body = group.bodies[function]
            function.total = function.total or not group.obstacles(function, frozenset())
    assert instance.body
    group.bodies[instance] = instance.body
    if not instance.total:
        group.inferred.add(instance)


def _mentioned(term: t.Term) -> set[Symbol]:
    return {part.symbol for part in t.subterms(term) if isinstance(part, t.Global)}


def _called(term: t.Term) -> set[Symbol]:
    """What a term mentions, with the methods that it calls in place of the instances that it takes them from."""
    uses = [(use[0], known_instance(use[1])) for use in map(method_call, t.subterms(term)) if use]
    methods = {implementation(known[0], method) for method, known in uses if known}
    return {each for each in _mentioned(term) if not isinstance(each, Instance)} | methods


def _require_no_constant_cycle(group: Group) -> None:
    for constant in group.bodies:
        if not isinstance(constant, Instance) and is_constant(constant):
            reached = [constant]
            for function in reached:
                mentioned = _called(group.bodies[function])
                if constant in mentioned:
                    raise Failure(ConstantCycle(constant.span, constant.name))
                reached += [each for each in group.bodies if each in mentioned and each not in reached]
