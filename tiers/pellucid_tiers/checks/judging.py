"""Putting one item of a check to the answer in a sandbox."""

from collections.abc import Callable
from dataclasses import replace

from pellucid.core import values as v
from pellucid.core.symbols import Function, Instance, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure, listed
from pellucid.elaborate.budget import within_limits
from pellucid.elaborate.declarations.signatures import elaborate_signature
from pellucid.elaborate.judgements import check, check_type
from pellucid.elaborate.problems import equate, finish
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.explain.asking import declarations_named
from pellucid.python.runtime.faults import SHOWN_CHARACTERS, AssertionFalse, HoleReached, SidesDiffer
from pellucid.python.runtime.printing import as_source
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid_tiers.checks.errors import BadCheck
from pellucid_tiers.checks.items import Item, Kind
from pellucid_tiers.checks.results import Finding
from pellucid_tiers.checks.sandbox import Sandbox

_LITERALS = (tree.Constant, tree.List, tree.Tuple, tree.Record)


def judge(sandbox: Sandbox, item: Item) -> Finding:
    sandbox.namespace.is_check = True
    try:
        return _JUDGES[item.kind](sandbox, item)
    except Failure as failure:
        return _stopped(item, _errors(failure)[0])


def _passed(item: Item) -> Finding:
    return Finding(item.span.text, "passed")


def _failed(item: Item, expected: str, found: str) -> Finding:
    return Finding(item.span.text, "failed", expected, found)


def _errors(failure: Failure) -> list[Diagnostic]:
    errors = [each for each in failure.diagnostics if each.severity == "error"]
    return errors or [BadCheck(None, "this depends on something that has an error")]


def _stopped(item: Item, error: Diagnostic) -> Finding:
    if isinstance(error, HoleReached):
        return Finding(item.span.text, "waiting")
    is_the_items_own = isinstance(error, SidesDiffer | AssertionFalse) and not error.calls
    if isinstance(error, SidesDiffer) and is_the_items_own:
        expected, found = (error.left, error.right) if _starts_with_literal(item) else (error.right, error.left)
        return _failed(item, f"`{expected}`", f"`{found}`")
    if is_the_items_own:
        return _failed(item, "`true`", "`false`")
    return _refused(item, "no error", error)


def _refused(item: Item, expected: str, error: Diagnostic) -> Finding:
    return Finding(item.span.text, "failed", expected, f"error[{error.code}]: {error.message}", error)


def _starts_with_literal(item: Item) -> bool:
    """In `assert 4 == double(2)` the expected value comes first."""
    match item.node:
        case tree.Assert(condition=tree.Binary(left=left, right=right)):
            return isinstance(left, _LITERALS) and not isinstance(right, _LITERALS)
    return False


def _run(sandbox: Sandbox, item: Item) -> Finding:
    sandbox.run(sandbox.check([item.node]), None)
    return _passed(item)


def _prints(sandbox: Sandbox, item: Item) -> Finding:
    text = item.subject_node
    assert isinstance(text, tree.Constant)
    sandbox.printed = ""
    _run(sandbox, item)
    if sandbox.printed == text.value:
        return _passed(item)
    expected, found = [f"`{as_source(each, SHOWN_CHARACTERS)}`" for each in (text.value, sandbox.printed)]
    return _failed(item, expected, found)


def _rejects(sandbox: Sandbox, item: Item) -> Finding:
    code = item.subject.text
    try:
        with sandbox.entries.journal.rehearsal():
            (cell := sandbox.new_cell()).check([item.node])
            sandbox.runner.admit(cell.steps)
    except Failure as failure:
        errors = _errors(failure)
        if any(error.code == code for error in errors):
            return _passed(item)
        return _refused(item, f"error[{code}]", errors[0])
    return _failed(item, f"error[{code}]", "that the checker accepts it")


def _scope(sandbox: Sandbox) -> Scope:
    return sandbox.new_cell().job(is_statement=True).scope()


def _named(sandbox: Sandbox, node: tree.Item) -> list[Symbol]:
    assert isinstance(node, tree.Expr)
    scope = _scope(sandbox)
    with within_limits(scope.job, node.span):
        symbols = declarations_named(scope, node)
    if not symbols:
        raise Failure(BadCheck(node.span, f"`{node.span.text}` is neither a declaration nor an instance"))
    return symbols


def _total(sandbox: Sandbox, item: Item) -> Finding:
    symbols = _named(sandbox, item.node)
    sandbox.jobs[-1].findings.used.update(symbols)
    if any(symbol.hole for symbol in symbols):
        return Finding(item.span.text, "waiting")
    for symbol in symbols:
        if not isinstance(symbol, Function):
            return _failed(item, "a total function", f"that `{symbol.name}` is no function")
        if not symbol.total:
            reasons = sandbox.entries.catalogue[symbol].totality.report(symbol).obstacles
            why = f"that {reasons[0]}" if reasons else "no `@total` above it"
            return _failed(item, f"a total {'instance' if isinstance(symbol, Instance) else 'function'}", why)
    return _passed(item)


def _has_type(sandbox: Sandbox, item: Item) -> Finding:
    symbols, scope, node = _named(sandbox, item.subject_node), _scope(sandbox), item.node
    assert isinstance(node, tree.Expr)
    with within_limits(scope.job, node.span):
        expected = elaborate_signature(scope, None, lambda inner: check_type(inner, node)[1], node.span).type
        finish(scope.job)
    same = [each for each in symbols if _are_same(sandbox, each.type, expected, node.span)]
    scope.job.findings.used.update(same or symbols)
    if same:
        return _passed(item)
    # The learner's own names for things, so that a type which their declaration hides is told apart from theirs.
    theirs = replace(scope.job, namespace=sandbox.lender.namespace).scope()
    return _failed(item, f"`{show(theirs, expected)}`", listed(show(theirs, each.type) for each in symbols))


def _are_same(sandbox: Sandbox, first: v.Value, second: v.Value, span: Span) -> bool:
    """Equal, or each usable as the other: the order of the hidden parameters is the learner's own affair."""

    def holds(attempt: Callable[[Scope], object]) -> bool:
        scope = _scope(sandbox)
        try:
            with within_limits(scope.job, span):
                attempt(scope)
                finish(scope.job)
        except Failure:
            return False
        return True

    def serves(given: v.Value, wanted: v.Value) -> bool:
        name = tree.Name(span, "given")
        return holds(lambda scope: check(scope.bind(Variable(name.text, given)), name, wanted))

    return holds(lambda scope: equate(scope, first, second, span)) or (serves(first, second) and serves(second, first))


_JUDGES: dict[Kind, Callable[[Sandbox, Item], Finding]] = {
    "assert": _run,
    "setup": _run,
    "prints": _prints,
    "rejects": _rejects,
    "total": _total,
    "type": _has_type,
}
