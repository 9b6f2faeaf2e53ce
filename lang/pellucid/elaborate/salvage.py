"""Checking the parts of something that has failed, as far as they can be checked without it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.copying import makes_types
from pellucid.elaborate.mistakes import Mistakes
from pellucid.elaborate.names import qualifier
from pellucid.elaborate.problems import finish
from pellucid.elaborate.scope import Job, Scope
from pellucid.syntax import tree
from pellucid.syntax.walking import descendants

Check = Callable[[Scope, tree.Expr, v.Value], t.Term]
"""The judgement, which is handed in because it calls on this module."""

_ABOUT_NAMES = ("unknown-name", "private-name")


@contextmanager
def recovering(job: Job) -> Iterator[None]:
    """For a body or a statement, which is to be finished inside. Raises `Failure` with all its errors."""
    outer, job.mistakes = job.mistakes, Mistakes(recovers=True)
    try:
        yield
    except Failure as failure:
        job.mistakes.note(failure)
        with suppress(Failure):
            finish(job)
        job.findings.warnings[:] = [
            each for each in job.findings.warnings if not (each.span and job.mistakes.has_failed_in(each.span))
        ]
        raise Failure(*job.mistakes.errors) from None
    finally:
        job.mistakes = outer


def with_unknown(scope: Scope, names: Iterable[tree.Name]) -> Scope:
    """Each use of these fails in silence."""
    for name in names:
        scope = scope.bind(Variable(name.text, v.ANYTHING, span=name.span))
    return scope


def bound_by(pattern: tree.Pattern) -> list[tree.Name]:
    return [tree.Name(each.span, each.name) for each in descendants(pattern) if isinstance(each, tree.NamePattern)]


def salvage(scope: Scope, node: tree.Node, check: Check) -> None:
    """Check those parts of a failed expression, statement or branch that have not been begun."""
    for inner, part in _parts(scope, node, check):
        part = part.operand if isinstance(part, tree.Borrow) else part
        if part and part not in scope.job.spans.scopes:
            _check_alone(inner, part, check)


def _check_alone(scope: Scope, node: tree.Expr, check: Check) -> None:
    """With the type that was expected of it, the expression as a whole might have been right."""
    errors = scope.job.mistakes.errors
    before = len(errors)
    check(scope, node, v.ANYTHING)
    is_call = isinstance(node, tree.Call | tree.Binary | tree.Block)
    errors[before:] = [
        each for each in errors[before:] if each.code in _ABOUT_NAMES or is_call or each.span != node.span
    ]


def _parts(scope: Scope, node: tree.Node, check: Check) -> Iterator[tuple[Scope, tree.Expr | None]]:
    parts: Sequence[tree.Expr | None] = ()
    match node:
        case tree.Call(function=function):
            target = function.target if isinstance(function, tree.Field) else function
            is_path = isinstance(function, tree.Name) or qualifier(target)
            parts = [None if is_path else target, *node.arguments, *[value for _, value in node.named]]
        case tree.Field() if not qualifier(node.target):
            parts = [node.target]
        case tree.Binary() if node.operator.text != "|>" and not may_be_bind(node):
            parts = [node.left, node.right]
        case tree.Tuple() | tree.List():
            parts = node.items
        case tree.Dict():
            parts = [each for pair in node.pairs for each in pair]
        case tree.Record() | tree.Update():
            parts = [getattr(node, "record", None), *[value for _, value in node.fields]]
        case tree.Index():
            parts = [node.index]
        case tree.If():
            parts = [node.condition, node.then, node.otherwise]
        case tree.While():
            parts = [node.body]
        case tree.Let() | tree.Assign():
            parts = [node.value]
        case tree.Assert():
            parts = [node.condition]
        case tree.Case():
            for branch in node.branches:
                yield from _parts(scope, branch, check)
        case tree.Unpacking():
            yield from _parts(scope, node.branch, check)
        case tree.Bind():
            parts = [node.action, node.continuation]
        case tree.LocalDef():
            scope, parts = with_unknown(scope, [node.definition.name]), [node.rest]
        case tree.Branch():
            scope, parts = with_unknown(scope, bound_by(node.pattern)), [node.guard, node.body]
        case tree.For():
            scope, parts = with_unknown(scope, bound_by(node.pattern)), [node.body]
        case tree.Lambda() if node.body not in scope.job.spans.scopes:
            scope, parts = with_parameters(scope, node.parameters, check), [node.body]
    for part in parts:
        yield scope, part


def may_be_bind(node: tree.Binary) -> bool:
    return node.span.source.text.startswith("<-", node.operator.span.start)


def with_parameters(scope: Scope, parameters: Iterable[tree.Parameter], check: Check) -> Scope:
    """A type variable stays unknown, since what is known of it may lie in the part that failed."""
    for each in parameters:
        type = stated_type(scope, each.type, check)
        if each.name and (each.plicity != "explicit" or makes_types(scope, type)):
            type = v.ANYTHING
        if each.name:
            scope = scope.bind(Variable(each.name.text, type, erased=each.erased, mode=each.mode, span=each.span))
    return scope


def stated_type(scope: Scope, node: tree.Expr | None, check: Check) -> v.Value:
    """Away from its signature a type may be refused for what is right there, so only its names are judged."""
    if not node:
        return v.ANYTHING
    mistakes = scope.job.mistakes
    errors, failed = len(mistakes.errors), mistakes.count
    term = check(scope, node, v.OWNED)
    mistakes.errors[errors:] = [each for each in mistakes.errors[errors:] if each.code in _ABOUT_NAMES]
    if mistakes.count > failed or mistakes.has_failed_in(node.span):
        return v.ANYTHING
    return scope.delay(term, v.OWNED, node.span).computed() or v.ANYTHING
