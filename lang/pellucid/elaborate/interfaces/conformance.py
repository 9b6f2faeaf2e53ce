"""Whether a type meets a constraint. Nothing is declared: each required call is simply tried, here and now."""

from collections.abc import Callable
from dataclasses import dataclass

from pellucid import reports
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.dictionaries import implementation, known_instance, method_call
from pellucid.core.evaluation import field_type, result_of
from pellucid.core.readback import InScope
from pellucid.core.symbols import Class, Dispatch, Function, Interface, Method, Requirement
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import solver
from pellucid.elaborate.errors.classes import NoOverload
from pellucid.elaborate.errors.interfaces import ConformanceDepth, NotConforming
from pellucid.elaborate.errors.types import TypeMismatch
from pellucid.elaborate.expressions.application import Use
from pellucid.elaborate.expressions.functions import lambda_term
from pellucid.elaborate.expressions.overloads import call_overloaded
from pellucid.elaborate.interfaces.descriptors import descriptor_of
from pellucid.elaborate.judgements import Mention, coerce
from pellucid.elaborate.problems import finish
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import method_type, show, signature
from pellucid.host import limits
from pellucid.source import Span


class Unmet(Exception):
    """Why a type has no function for a requirement."""


@dataclass(frozen=True)
class Attempt:
    """What was found for each requirement, and the evidence if all were met."""

    report: reports.Conformance
    evidence: t.Evidence | None


Finder = Callable[[Scope, Method, list[Variable], v.Value, Span], t.Term]
"""Gives the call that meets a requirement, from its parameters and result type, or raises `Unmet`."""


def conformance(scope: Scope, goal: v.Con, span: Span, find: Finder) -> Attempt:
    owner, job = goal.symbol, scope.job
    assert isinstance(owner, Interface)
    if job.inside.conforming >= limits.INSTANCE_DEPTH:
        raise Failure(ConformanceDepth(span, show(scope, goal), limits.INSTANCE_DEPTH))
    rows, witnesses = [], []
    for method in owner.methods:
        type = field_type(owner.constructors[0], goal, v.ANYTHING, method.position)
        component = method.component if isinstance(method, Requirement) and method.component != owner.name else ""
        try:
            witnesses.append(_witness(scope, method, type, span, find))
            rows.append(
                reports.Witness(method.name, method_type(scope, type), component, True, witnesses[-1].title, "")
            )
        except Unmet as unmet:
            rows.append(reports.Witness(method.name, method_type(scope, type), component, False, "", str(unmet)))
    *arguments, subject = goal.arguments
    report = reports.Conformance(
        show(scope, subject), show(scope, v.Con(owner, tuple(arguments))), owner.kind, tuple(rows)
    )
    if len(witnesses) < len(rows):
        return Attempt(report, None)
    header = InScope(scope.reducer).terms(goal.arguments, scope.size)
    return Attempt(
        report,
        t.Evidence(
            owner,
            header,
            descriptor_of(scope, subject, report.interface if owner.kind == "protocol" else ""),
            witnesses,
            span,
        ),
    )


def _witness(outer: Scope, method: Method, type: v.Value, span: Span, find: Finder) -> t.Witness:
    scope, parameters = outer, list[Variable]()
    for declared in method.signature:
        assert isinstance(type, v.Pi)
        parameters.append(
            declared.like(type.domain, declared.name or ("" if type.domain is v.UNIT else "xyz"[len(parameters) % 3]))
        )
        scope, type = scope.bind(parameters[-1], named=False), result_of(type, v.Rigid(parameters[-1]))
    with scope.job.trying_conformance():
        call = find(scope, method, parameters, type, span)
        finish(scope.job)
    needed = [each for each in t.subterms(call) if isinstance(each, t.Var) and each.variable.place.level < outer.size]
    use = method_call(call)
    if use and isinstance(use[0], Requirement) and isinstance(given := t.bare(use[1]), t.Var) and len(needed) == 1:
        title = f"the caller's, from [{show(scope, given.variable.type)}]"
        return t.Witness(lambda_term(parameters, call), parameters, call, title, (given, use[0]))
    running = [each.variable for each in needed if not each.variable.erased]
    if running and method.owner.kind != "protocol":
        needs = (
            f"it would need the dictionary `{show(scope, running[0].type)}`, which exists only while this function runs"
        )
        raise Unmet(f"{needs}, and a table can hold only plain code")
    return t.Witness(lambda_term(parameters, call), parameters, call, _title(scope, call), None, bool(running))


def _title(scope: Scope, call: t.Term) -> str:
    namespace, head, use = scope.job.namespace, t.unapplied(call)[0], method_call(call)
    if use and isinstance(use[0].owner, Class) and (known := known_instance(use[1])):
        return implementation(known[0], use[0]).link.title
    assert isinstance(head, t.Global)
    if isinstance(head.symbol, Dispatch) and head.symbol.owner.kind == "protocol":
        return f"the box's own {head.symbol.name}"
    if type(head.symbol) is Function and head.symbol.link.title != head.symbol.name:
        return head.symbol.link.title
    prefix = f"{head.symbol.module}." if head.symbol.module not in ("", "Prelude") else ""
    return prefix + signature(namespace, head.symbol).removeprefix("def ")


def resolving_call(
    scope: Scope, requirement: Method, parameters: list[Variable], result: v.Value, span: Span
) -> t.Term:
    """The call that the requirement's name would make here. A local variable of that name does not count."""
    job, name = scope.job, requirement.name
    arguments = [Mention(span, each) for each in parameters if each.plicity == "explicit"]
    written = f"`{name}({', '.join(show(scope, each.variable.type) for each in arguments)})`"
    candidates = job.visible(name)
    if not candidates:
        raise Unmet(f"nothing called `{name}` is visible here")
    try:
        found = call_overloaded(scope, candidates, Use(name, span, arguments), None if arguments else result)
        try:
            call = coerce(scope, found, result, span)
        except Failure:
            raise Unmet(f"{written} gives `{show(scope, found.type)}`, not `{show(scope, result)}`") from None
        finish(job)
    except Failure as failure:
        if not failure.diagnostics or failure.diagnostics[0].code in ("stale", "instance-depth", "limit"):
            raise
        first = failure.diagnostics[0]
        raise Unmet(
            f"no function visible here fits {written}"
            if isinstance(first, NoOverload | TypeMismatch)
            else first.message
        ) from None
    return call


@solver("constraint")
def _evidence(scope: Scope, goal: v.Con, span: Span) -> t.Term:
    attempt = conformance(scope, goal, span, resolving_call)
    if attempt.evidence:
        return attempt.evidence
    missing = next(each for each in attempt.report.witnesses if not each.met)
    fix = f"declare a function `{missing.name}` of type `{missing.type}`, or open the module that has one"
    if isinstance(scope.whnf(goal.arguments[0]), v.Rigid):
        fix = f"ask the caller for it: add `[{show(scope, goal)}]` to the signature"
    raise Failure(NotConforming(span, attempt.report, fix))
