"""Reading what a question is about: an expression, a name, a term with unknowns, or several of them."""

from collections.abc import Iterator
from contextlib import contextmanager

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.symbols import Class, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.budget import within_limits
from pellucid.elaborate.classes.goals import failure_of
from pellucid.elaborate.classes.search import Search
from pellucid.elaborate.classes.search import search as search_for
from pellucid.elaborate.declarations.signatures import FreeNames
from pellucid.elaborate.judgements import Inferred, infer
from pellucid.elaborate.names import resolve
from pellucid.elaborate.problems import finish, require_total
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.state import Typed
from pellucid.session.errors import WrongSubject
from pellucid.session.session import Session
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import tokenize
from pellucid.syntax.parser import parse_expression


@contextmanager
def asking(session: Session, span: Span) -> Iterator[tuple[Scope, tree.Expr]]:
    """The top-level scope, and the expression asked about."""
    job = session.new_cell().job(is_statement=True)
    with within_limits(job, span):
        yield job.scope(), parse_expression(*span)


def symbols_named(scope: Scope, node: tree.Expr) -> list[Symbol]:
    """What a bare name stands for. The program's own functions are enough, if it has any of that name."""
    found = resolve(scope, node)
    return [each.symbol for each in found if each.origin == found[0].origin] if isinstance(found, list) else []


def open_term(scope: Scope, node: tree.Expr) -> tuple[Typed, list[Variable]]:
    """Elaborate an expression in which short names that are not defined, and `_`, stand for variables."""
    free, job = FreeNames(scope), scope.job
    with free.allowed(unless_defined=True):
        typed = infer(scope, node)
    require_total(scope, typed.term, node.span, "the checker can only compute what is total")
    named = list(free.variables.values())
    free.generalise([each.type for each in named] + [scope.evaluate(typed.term)], set())
    finish(job)
    return typed, named


def open_type(scope: Scope, node: tree.Expr) -> v.Value:
    (term, _), _ = open_term(
        scope, tree.Ascription(node.span, node, Inferred(node.span, Typed(t.Sort(owned=True), v.TYPE)))
    )
    return scope.whnf(scope.evaluate(term))


def declarations_named(scope: Scope, node: tree.Expr) -> list[Symbol]:
    """The symbols that a name stands for, or the instance that a head such as `Eq(Int)` selects."""
    if symbols := symbols_named(scope, node):
        return symbols
    if isinstance(node, tree.Call) and any(isinstance(each, Class) for each in symbols_named(scope, node.function)):
        found = instance_search(scope, node)
        if not found.term:
            raise failure_of(found, node.span)
        return list(found.best)
    return []


def instance_search(scope: Scope, node: tree.Expr) -> Search:
    (term, type), _ = open_term(scope, node)
    goal = scope.whnf(scope.evaluate(term))
    if not isinstance(v.data_type(goal), Class) or not isinstance(scope.whnf(type), v.Sort):
        raise Failure(
            WrongSubject(node.span, node.span.text, "a class with its arguments", "an example is `Eq(List(Int))`")
        )
    assert isinstance(goal, v.Con) and isinstance(goal.symbol, Class)
    if goal.symbol.dependencies:
        asked = search_for(scope, _leaving_determined(scope, goal), node.span)
        if asked.improved_by:
            return asked
    return search_for(scope, goal, node.span)


def _leaving_determined(scope: Scope, goal: v.Con) -> v.Con:
    """In `Collection(List(Int), e)`, the variable asks what a dependency makes of it."""
    assert isinstance(goal.symbol, Class)
    arguments = list(goal.arguments)
    for position in {at for each in goal.symbol.dependencies for at in each.determined}:
        if isinstance(asked := scope.whnf(arguments[position]), v.Rigid) and not asked.spine:
            arguments[position] = v.Flex(scope.meta(asked.variable.type), scope.env)
    return v.Con(goal.symbol, tuple(arguments))


def split_at(span: Span, separator: str) -> list[Span]:
    """The parts between the separators that stand outside all brackets and blocks, such as `,` or the word `as`."""
    parts, start, depth, previous = [], span.start, 0, ""
    for token in tokenize(*span):
        depth += (token.kind in ("(", "[", "{", "do", "fn")) - (token.kind in (")", "]", "}", "end"))
        # With nothing before it, or as a field, such a word is one of the program's own names.
        is_name = token.kind == "NAME" and previous in ("", ".")
        if token.span.text == separator and not depth and not is_name:
            parts.append(Span(span.source, start, token.span.start))
            start = token.span.end
        previous = token.kind
    return [*parts, Span(span.source, start, span.end)]
