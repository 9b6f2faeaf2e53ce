"""Elaborating one top-level declaration. A lone declaration is a `mutual` block of one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from pellucid.check.owners import classify_owners
from pellucid.check.positivity import classify
from pellucid.core import terms as t
from pellucid.core.definitions import Definition, Typing
from pellucid.core.dictionaries import implementation, known_instance, method_call
from pellucid.core.symbols import Function, Instance, Symbol
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.budget import within_limits
from pellucid.elaborate.classes.declaring import Default, declare_class
from pellucid.elaborate.classes.instances import declare_instance, inherit, lay_out
from pellucid.elaborate.copying import require_copyable
from pellucid.elaborate.declarations.aliases import declare_alias
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.data import DataNode, declare_type, define_constructors
from pellucid.elaborate.declarations.definitions import declare_function, define_against
from pellucid.elaborate.declarations.methods import declare_methods
from pellucid.elaborate.declarations.remains import all_errors
from pellucid.elaborate.declarations.totality import Group
from pellucid.elaborate.errors.names import ConstantCycle, Duplicate, Misplaced
from pellucid.elaborate.expressions.functions import check_body
from pellucid.elaborate.interfaces.constraints import declare_constraint
from pellucid.elaborate.interfaces.protocols import declare_protocol, define_protocol
from pellucid.elaborate.patterns.refinements import CaseRecord, StepRecord
from pellucid.elaborate.problems import finish
from pellucid.elaborate.salvage import recovering
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.zonking import conclude
from pellucid.lower.calling import is_constant
from pellucid.source import Span
from pellucid.syntax import tree


@dataclass(frozen=True, eq=False)
class Declaration:
    """What elaborating one leaves. `members` has the main symbol of each part that got as far as declaring one.

    The `inferred` definitions are total if they can be. If it `failed`, it has no definitions.
    """

    node: tree.Declaration
    heading: Span
    members: Mapping[tree.Declaration, Symbol]
    symbols: Sequence[Symbol]
    definitions: Sequence[Definition]
    inferred: frozenset[Function]
    typing: Typing
    # The symbols of other declarations that it uses, and those of them that a seal's digest leaves out.
    used: frozenset[Symbol]
    unsealed: frozenset[object]
    # For views alone: what each function's branches learned.
    cases: Mapping[Function, Sequence[CaseRecord | StepRecord]]
    errors: tuple[Diagnostic, ...]
    failed: bool

    @property
    def functions(self) -> list[Function]:
        """Those with bodies, whether or not these checked."""
        return list(dict.fromkeys([*self.cases, *[each.symbol for each in self.definitions]]))


@dataclass(eq=False)
class _Draft:
    node: tree.Declaration
    job: Job
    members: dict[tree.Declaration, Symbol] = field(default_factory=dict)
    bodies: dict[Function, t.Term] = field(default_factory=dict)
    inferred: set[Function] = field(default_factory=set)
    cases: dict[Function, list[CaseRecord | StepRecord]] = field(default_factory=dict)
    errors: list[Diagnostic] = field(default_factory=list)
    failed: bool = False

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


def members_of(node: tree.Declaration) -> list[tree.Declaration]:
    return node.members if isinstance(node, tree.Mutual) else [node]


def elaborate_declaration(job: Job, node: tree.Declaration) -> Declaration:
    draft, definitions, typing = (
        _Draft(node, job),
        list[Definition](),
        Typing({}, frozenset(), [], job.findings.holes, True),
    )
    heading = Span(node.span.source, node.span.start, node.span.start + len(node.span.text.partition("\n")[0]))
    with draft.reporting(heading):
        try:
            bodies = _declare(draft, members_of(node))
        except Failure as failure:
            raise Failure(*all_errors(job, node, failure)) from None
        for define in bodies:
            define()
        hole = next((each.name for each in job.findings.holes), None)
        hole = hole or min(
            (each.hole for each in job.findings.used if isinstance(each, Symbol) and each.hole), default=None
        )
        for symbol in [*job.declared.symbols, *draft.bodies]:
            symbol.hole = hole
        if not draft.failed:
            definitions, typing = _finished(draft, heading)
    used = frozenset(each for each in job.findings.used.difference(job.declared.symbols) if isinstance(each, Symbol))
    return Declaration(
        node, heading, draft.members, job.declared.symbols, definitions, frozenset(draft.inferred), typing,
        used, frozenset(job.findings.unsealed), draft.cases, tuple(draft.errors), draft.failed,
    )  # fmt: skip


def _finished(draft: _Draft, heading: Span) -> tuple[list[Definition], Typing]:
    job = draft.job
    _require_no_constant_cycle(draft.bodies)
    for function in filter(is_constant, draft.bodies):
        because, fix = "a constant is copied at each use", f"make it a function, `def {function.name}() : …`"
        require_copyable(job.scope(), function.result, function.span or heading, because, fix)
    zonker, typing = conclude(job, heading)
    for instance in [each for each in draft.bodies if isinstance(each, Instance)]:
        zonker.terms(instance.superclasses)
    return [Definition(function, zonker.term(body), typing) for function, body in draft.bodies.items()], typing


def _declare(draft: _Draft, members: list[tree.Declaration]) -> list[Callable[[], None]]:
    """Declare every name, and give the work of checking the bodies."""
    job, bodies = draft.job, list[Callable[[], None]]()
    if any(isinstance(each, tree.ErrorDeclaration) for each in members):
        raise Failure()
    if isinstance(draft.node, tree.Mutual):
        attributes_of(draft.node, "`mutual`")
        for each in members:
            if not isinstance(each, DataNode | tree.Def | tree.Instance | tree.Protocol):
                raise Failure(
                    Misplaced(each.span, "this", "in `mutual`", "only functions, types, instances and protocols can")
                )
    protocols = {each: declare_protocol(job, each) for each in members if isinstance(each, tree.Protocol)}
    types = {each: declare_type(job, each) for each in members if isinstance(each, DataNode)}
    for named in [each for each in members if isinstance(each, tree.Alias)]:
        _note(draft, named, alias := declare_alias(job, named))
        assert alias.body
        draft.bodies[alias] = alias.body
    for written, data in types.items():
        _note(draft, written, data)
        define_constructors(job, written, data)
    classify(list(types.values()), job.scope().reducer)
    with_drop = {data for written, data in types.items() if any(each.name.text == "drop" for each in written.methods)}
    classify_owners(list(types.values()), with_drop, job.scope().reducer)
    for definition, protocol in protocols.items():
        _note(draft, definition, protocol)
        define_protocol(job, protocol, definition)
    for written, data in types.items():
        bodies += [partial(_define, draft, *method) for method in declare_methods(job, data, written)]
    for node in members:
        if isinstance(node, tree.Def) and not isinstance(node, tree.Alias):
            function, scope = declare_function(job, node)
            _note(draft, node, function)
            if len(members) > 1 or not node.body:
                finish(job)
            if node.body:
                body = partial(check_body, scope, function.parameters, node.body, function.result)
                bodies.append(partial(_define, draft, function, body))
        elif isinstance(node, tree.Instance):
            instance, scope = declare_instance(job, node)
            _note(draft, node, instance)
            bodies.append(partial(_define_instance, draft, scope, instance, node))
        elif isinstance(node, tree.Constraint):
            _note(draft, node, declare_constraint(job, node))
        elif isinstance(node, tree.Class):
            owner, defaults = declare_class(job, node)
            _note(draft, node, owner)
            bodies += [partial(_define_default, draft, default) for default in defaults]
    return bodies


def _note(draft: _Draft, node: tree.Declaration, symbol: Symbol) -> None:
    if first := next((each for each in draft.members.values() if each.key == symbol.key), None):
        raise Failure(Duplicate(symbol.span, f"`{symbol.name}`", first.span))
    draft.members[node] = symbol


def _define(draft: _Draft, function: Function, body: Callable[[], t.Term]) -> None:
    job = draft.job
    draft.cases[function] = job.findings.cases = []
    with draft.reporting(function.span or draft.node.span), recovering(job):
        term = body()
        finish(job)
        draft.bodies[function] = term


def _define_default(draft: _Draft, default: Default) -> None:
    function = default.function
    function.total = any(each.name == "total" for each in default.node.attributes)
    draft.inferred.add(function)
    _define(draft, function, partial(define_against, default.scope, function, default.node, default.type))


def _define_instance(draft: _Draft, scope: Scope, instance: Instance, node: tree.Instance) -> None:
    for function, written, type in lay_out(scope, instance, node):
        body = (
            partial(define_against, scope, function, written, type)
            if written
            else partial(inherit, scope, instance, function, type)
        )
        _define(draft, function, body)
        if not function.total:
            draft.inferred.add(function)
        if function in draft.bodies and not _mentioned(draft.bodies[function]) & set(draft.job.declared.symbols):
            # It stands on its own, so a law among the later methods can already compute with it.
            function.body = draft.bodies[function]
            obstacles = Group(draft.job.namespace, draft.bodies).obstacles(function, frozenset())
            function.total = function.total or not obstacles
    assert instance.body
    draft.bodies[instance] = instance.body
    if not instance.total:
        draft.inferred.add(instance)


def _mentioned(term: t.Term) -> set[Symbol]:
    return {part.symbol for part in t.subterms(term) if isinstance(part, t.Global)}


def _called(term: t.Term) -> set[Symbol]:
    """What a term mentions, with the methods that it calls in place of the instances that it takes them from."""
    uses = [(use[0], known_instance(use[1])) for use in map(method_call, t.subterms(term)) if use]
    methods = {implementation(known[0], method) for method, known in uses if known}
    return {each for each in _mentioned(term) if not isinstance(each, Instance)} | methods


def _require_no_constant_cycle(bodies: dict[Function, t.Term]) -> None:
    for constant in bodies:
        if not isinstance(constant, Instance) and is_constant(constant):
            reached = [constant]
            for function in reached:
                mentioned = _called(bodies[function])
                if constant in mentioned:
                    raise Failure(ConstantCycle(constant.span, constant.name))
                reached += [each for each in bodies if each in mentioned and each not in reached]
