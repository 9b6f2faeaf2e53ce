"""The two questions of bidirectional checking.

`infer` asks what type an expression has, and `check` whether it has a given one. Knowing the expected type is what
lets `[]`, `fn(x) -> …` or `3` mean the right thing without annotations. Each construct registers one rule, which
serves both questions: it is told the expected type if there is one, and may ignore it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import opened, result_of
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.types import NotAType
from pellucid.elaborate.problems import equate, require_total
from pellucid.elaborate.scope import Scope, Typed
from pellucid.elaborate.showing import show
from pellucid.source import Span
from pellucid.syntax import tree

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


def elaborate(scope: Scope, node: tree.Expr, expected: v.Value | None) -> Typed:
    """Apply the rule, leaving it to the caller to compare its type with the expected one."""
    return _RULES[type(node)](scope, node, expected)


def infer(scope: Scope, node: tree.Expr) -> Typed:
    return elaborate(scope, node, None)


def check(scope: Scope, node: tree.Expr, expected: v.Value) -> t.Term:
    wanted = scope.head(expected)
    if isinstance(wanted, v.Pi) and wanted.parameter.plicity != "explicit" and _needs_binder(node):
        parameter = wanted.parameter.like(wanted.domain)
        inner = scope.bind(parameter, named=False)
        return t.Lam(parameter, check(inner, node, result_of(wanted, v.Rigid(parameter))))
    return coerce(scope, elaborate(scope, node, expected), expected, node.span)


def _needs_binder(node: tree.Expr) -> bool:
    return not isinstance(node, tree.Lambda | Inferred)


def coerce(scope: Scope, found: Typed, expected: v.Value, span: Span) -> t.Term:
    """Use a term where a type is expected."""
    if found.type is expected:
        return found.term
    if isinstance(scope.head(expected), v.Sort):
        kind = scope.head(found.type)
        if isinstance(kind, v.Sort):
            return found.term
        if not isinstance(kind, v.Flex | v.Anything):
            raise Failure(_not_a_type(scope, kind, span))
        expected = v.TYPE
    equate(scope, found.type, expected, span)
    return found.term


def _not_a_type(scope: Scope, kind: v.Value, span: Span) -> NotAType:
    result, missing = kind, []
    while isinstance(result, v.Pi):
        missing.append(result.parameter.name or "_")
        result = scope.head(opened(result)[1])
    if missing and isinstance(result, v.Sort):
        fix = (
            f"give it the rest, as in `{span.text.partition('(')[0]}({'…, ' * ('(' in span.text)}{', '.join(missing)})`"
        )
        return NotAType(span, f"`{span.text}`, which still needs arguments", fix)
    return NotAType(span, f"a value of type `{show(scope, kind)}`", "")


def check_type(scope: Scope, node: tree.Expr, kind: v.Value = v.OWNED) -> tuple[t.Term, v.Value]:
    """Elaborate a type, which may compute only with what is total."""
    term = check(scope, node, kind)
    require_total(scope, term, node.span, "a type may only compute what is total")
    return term, scope.evaluate(term)
