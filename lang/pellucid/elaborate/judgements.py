"""The two questions of bidirectional checking.

`infer` asks what type an expression has, and `check` whether it has a given one. Knowing the expected type is what
lets `[]`, `fn(x) -> …` or `3` mean the right thing without annotations. Each construct registers one rule, which
serves both questions: it is told the expected type if there is one, and may ignore it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import opened, result_of
from pellucid.core.readback import InScope
from pellucid.core.symbols import PackageType
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import dictionary_for
from pellucid.elaborate.copying import makes_types, require_copyable
from pellucid.elaborate.errors.habits import list_type_advice
from pellucid.elaborate.errors.types import NotAType
from pellucid.elaborate.problems import MissingTerm, equate, require_total
from pellucid.elaborate.salvage import salvage
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed, Urgency
from pellucid.source import Span
from pellucid.syntax import tree

ERROR = t.Closed(v.ANYTHING)
"""Takes the place of an expression that has failed."""

E = TypeVar("E", bound=tree.Expr)
Rule = Callable[[Scope, E, v.Value | None], Typed]

_RULES: dict[type[tree.Expr], Rule[Any]] = {}


def rule(node: type[E]) -> Callable[[Rule[E]], Rule[E]]:
    def register(function: Rule[E]) -> Rule[E]:
        _RULES[node] = function
        return function

    return register


@dataclass(slots=True, eq=False)
class Inferred(tree.Expr):
    """An expression that has been elaborated already, so that no expression is elaborated twice."""

    typed: Typed


@rule(Inferred)
def _inferred(scope: Scope, node: Inferred, expected: v.Value | None) -> Typed:
    return node.typed


@dataclass(slots=True, eq=False)
class Mention(tree.Expr):
    """A variable that the checker has bound itself, and that has no name to be found by."""

    variable: Variable


@rule(Mention)
def _mention(scope: Scope, node: Mention, expected: v.Value | None) -> Typed:
    return Typed(scope.mention(node.variable, node.span), node.variable.type)


@dataclass(slots=True, eq=False)
class CompareOr(tree.Expr):
    """`Ord`'s private method, which no text can name."""


def elaborate(scope: Scope, node: tree.Expr, expected: v.Value | None) -> Typed:
    """Apply the rule, leaving it to the caller to compare its type with the expected one."""
    job = scope.job
    job.spans.scopes[node] = scope
    apply = _RULES[type(node)]
    try:
        typed = job.watcher.apply(apply, scope, node, expected) if job.watcher else apply(scope, node, expected)
    except Failure as failure:
        recover(scope, node, failure)
        raise Failure() from None
    job.spans.types[node] = typed.type
    job.tally.typed.append(typed)
    return typed


def recover(scope: Scope, node: tree.Node, failure: Failure) -> None:
    """Note that the node has failed, and check what is left of it. If the job does not recover, raise it again."""
    scope.job.mistakes.note(failure, node.span)
    salvage(scope, node, check)


def infer(scope: Scope, node: tree.Expr) -> Typed:
    return elaborate(scope, node, None)


def check(scope: Scope, node: tree.Expr, expected: v.Value, *, named: bool = False) -> t.Term:
    """If `named`, the node may mention the implicit parameters that `expected` starts with."""
    wanted = scope.whnf(expected)
    if isinstance(wanted, v.Pi) and wanted.parameter.plicity != "explicit" and _needs_binder(node):
        parameter = wanted.parameter.like(wanted.domain)
        is_free = named and not scope.find(parameter.name) and not scope.job.visible(parameter.name)
        inner = scope.bind(parameter, named=is_free)
        result = result_of(wanted, v.Rigid(parameter))
        require_copyable(inner, result, node.span, "a value that has every type at once is copied at each")
        # Waiting for a dictionary makes it a function, which `?` would leave in place of the one that was written.
        inner = inner if parameter.erased else replace(inner, returns=wanted)
        return t.Lam(parameter, check(inner, node, result, named=named))
    try:
        return coerce(scope, elaborate(scope, node, expected), expected, node.span)
    except Failure as failure:
        scope.job.mistakes.note(failure, node.span)
        return ERROR


def _needs_binder(node: tree.Expr) -> bool:
    return not isinstance(node, tree.Lambda | Inferred | Mention) and not _ends_in_binder(node)


def _ends_in_binder(node: tree.Node) -> bool:
    """Whether its value is a `fn` that writes an implicit parameter or a dictionary itself."""
    match node:
        case tree.Lambda(parameters=[first, *_]):
            return first.plicity != "explicit"
        case tree.Block(statements=[*_, last]):
            return _ends_in_binder(last)
        case tree.If(then=then, otherwise=tree.Block() as otherwise):
            return _ends_in_binder(then) or _ends_in_binder(otherwise)
        case tree.Case():
            return True in [_ends_in_binder(branch.body) for branch in node.branches]
    return False


def coerce(scope: Scope, found: Typed, expected: v.Value, span: Span) -> t.Term:
    """Use a term where a type is expected."""
    wanted = scope.whnf(expected)
    if not (isinstance(wanted, v.Sort) and wanted.owned) and makes_types(scope, found.type):
        type = scope.delay(found.term, found.type, span)
        require_copyable(scope, type, span, "only a copyable type can stand here", "no index or computed type is owned")
    if found.type is expected:
        return found.term
    if (package := package_expected(scope, expected)) and not scope.job.inside.conforming:
        packing = Packing(scope, span, v.Con(package), package, found)
        return packing.build(False) or packing.postponed()
    if isinstance(scope.whnf(expected), v.Sort):
        kind = scope.whnf(found.type)
        if isinstance(kind, v.Sort):
            return found.term
        if not isinstance(kind, v.Flex | v.Anything):
            raise Failure(_not_a_type(scope, kind, span))
        expected = v.TYPE
    equate(scope, found.type, expected, span)
    return found.term


def package_expected(scope: Scope, expected: v.Value | None) -> PackageType | None:
    data = v.data_type(scope.whnf(expected)) if expected else None
    return data if isinstance(data, PackageType) else None


@dataclass(eq=False)
class Packing(MissingTerm):
    """A value is packed wherever `some C` is expected, unless it turns out to be such a package already."""

    urgency = Urgency.CHOICE
    package: PackageType
    found: Typed

    def __str__(self) -> str:
        return f"whether to pack {show(self.scope, self.found.type)} as {show(self.scope, self.type)}"

    def build(self, forced: bool) -> t.Term | None:
        scope, span, owner = self.scope, self.span, self.package.constraint
        type, packer = scope.whnf(self.found.type), owner.packer
        assert packer
        if isinstance(type, v.Flex) and not forced:
            return None
        if isinstance(type, v.Flex | v.Anything) or v.data_type(type) is self.package:
            equate(scope, type, self.type, span)
            return self.found.term
        scope.job.findings.used.add(owner)
        require_copyable(scope, type, span, "a package is copied freely", "for an owner, use a protocol and `Box(P)`")
        arguments = [InScope(scope.reducer).term(type, scope.size), dictionary_for(scope, v.Con(owner, (type,)), span)]
        return t.App(t.Global(packer, span), packer.parameters, [*arguments, self.found.term], span)


def _not_a_type(scope: Scope, kind: v.Value, span: Span) -> NotAType:
    result, missing = kind, []
    while isinstance(result, v.Pi):
        missing.append(result.parameter.name or "_")
        result = scope.whnf(opened(result)[1])
    if missing and isinstance(result, v.Sort):
        fix = (
            f"give it the rest, as in `{span.text.partition('(')[0]}({'…, ' * ('(' in span.text)}{', '.join(missing)})`"
        )
        return NotAType(span, f"`{span.text}`, which still needs arguments", fix)
    return NotAType(span, f"a value of type `{show(scope, kind)}`", list_type_advice(span))


def check_type(scope: Scope, node: tree.Expr, kind: v.Value = v.OWNED) -> tuple[t.Term, v.Value]:
    """Elaborate a type, which may compute only with what is total."""
    term = check(scope, node, kind)
    if scope.job.mistakes.has_failed_in(node.span):
        return ERROR, v.ANYTHING
    require_total(scope, term, node.span, "a type may only compute what is total")
    return term, scope.evaluate(term)
