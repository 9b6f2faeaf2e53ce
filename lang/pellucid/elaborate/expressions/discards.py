"""Statements whose value nothing uses.

A line break ends a statement, so `gross` above `- tax` is two of them. That is refused wherever it loses a value.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pellucid.check.observable import may_have_effect
from pellucid.check.owners import is_owned
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import known_as
from pellucid.core.conversion.unification import Unifier, attempt
from pellucid.core.symbols import DataType
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.discards import LeadingMinus, UnusedAction, UnusedComparison, UnusedResult, UnusedValue
from pellucid.elaborate.judgements import infer
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Check, Problem, Typed, Urgency
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import Token, tokenize


def discarded(scope: Scope, node: tree.Expr, infer: Callable[[Scope, tree.Expr], Typed] = infer) -> Typed:
    """Elaborate an expression that is run for its effect alone."""
    _refuse_discarded_negation(node)
    typed = infer(scope, node)
    if _has_open_monad(scope, typed.type) and scope.returns and _can_bind(scope):
        scope.job.unsolved.problems.append(DiscardedAction(scope, node.span, typed.type, scope.returns))
    scope.job.unsolved.afterwards.append(NothingLost(scope, node.span, node, typed))
    return typed


def _has_open_monad(scope: Scope, type: v.Value) -> bool:
    return isinstance(type := scope.reducer.resolve(type), v.Flex) and bool(type.spine)


def _can_bind(scope: Scope) -> bool:
    return bool(scope.find("bind") or scope.job.visible("bind"))


@dataclass(eq=False)
class DiscardedAction(Problem):
    """Nothing says what monad a discarded `put(1)` is in. The function's own was meant, with a `<-` to run it."""

    urgency = Urgency.FIELD
    type: v.Value
    returns: v.Value

    def __str__(self) -> str:
        return f"which monad {show(self.scope, self.type)} is in"

    def attempt(self, forced: bool) -> bool:
        scope, action = self.scope, self.scope.reducer.resolve(self.type)
        if not isinstance(action, v.Flex) or not action.spine:
            return True
        if forced and isinstance(last := action.spine[-1], v.Applied):
            other = v.Flex(action.meta, action.env, (*action.spine[:-1], last._replace(argument=self._any_type())))
            attempt(scope.reducer, partial(Unifier(scope.reducer).unify, other, self.returns))
        return forced

    def _any_type(self) -> v.Value:
        return v.Flex(self.scope.meta(v.TYPE), self.scope.env)


def _refuse_discarded_negation(node: tree.Expr) -> None:
    for statement in [node, *_continued_endings(node)]:
        source, start, _ = statement.span
        if source.text.startswith("-", start) and source.text[start - 1 : start] != "(":
            raise Failure(_leading_minus(source, start, "its value"))


@dataclass(eq=False)
class NothingLost(Check):
    """Whether a statement's value is lost depends on its type."""

    node: tree.Expr
    typed: Typed

    def __str__(self) -> str:
        return f"a value of {show(self.scope, self.typed.type)} can be discarded"

    def run(self) -> None:
        scope, node, typed = self.scope, self.node, self.typed
        type = scope.whnf(typed.type)
        if isinstance(type, v.Flex | v.Anything) or (isinstance(type, v.Tuple) and not type.items):
            return
        if (following := _token_after(node.span)) and following.kind == "-":
            raise Failure(_leading_minus(node.span.source, following.span.start, "the value before it"))
        last = node.statements[-1] if isinstance(node, tree.Block) and node.statements else node
        if known_as(type) is not Known.RESULT and _is_lost_action(scope, type):
            scope.job.findings.warnings.append(UnusedAction(last.span, show(scope, type)))
        elif known_as(type) is Known.RESULT:
            scope.job.findings.warnings.append(UnusedResult(last.span, show(scope, type)))
        elif not may_have_effect(scope.reducer, _final(typed, node), type):
            compares = isinstance(last, tree.Binary) and last.operator.text == "=="
            scope.job.findings.warnings.append(
                (UnusedComparison if compares else UnusedValue)(last.span, show(scope, type))
            )


def _is_lost_action(scope: Scope, type: v.Value) -> bool:
    """Whether it is of the monad that the function is in, where a `<-` would have run it."""
    if not scope.returns or not _can_bind(scope):
        return False
    match type, scope.whnf(scope.returns):
        case v.Con(symbol=DataType() as data, arguments=[_, *_]), v.Con() as result:
            return result.symbol is data and not is_owned(scope.reducer, type)
        case v.Rigid(spine=[_, *_]) as action, v.Rigid() as result:
            return result.variable is action.variable
    return False


def _final(typed: Typed, node: tree.Expr) -> t.Term:
    """Of a loop's body, only the last statement gives the value."""
    has_steps = isinstance(node, tree.Block) and len(node.statements) > 1
    return typed.term.result if has_steps and isinstance(typed.term, t.Block) else typed.term


def _continued_endings(node: tree.Expr) -> list[tree.Expr]:
    """The statements that give a block, an `if` or a `case` its value, where they follow another."""
    endings, waiting = list[tree.Expr](), [node]
    for part in waiting:
        if isinstance(part, tree.If):
            waiting += filter(None, (part.then, part.otherwise))
        elif isinstance(part, tree.Case):
            waiting += [branch.body for branch in part.branches]
        elif isinstance(part, tree.Block) and part.statements and isinstance(last := part.statements[-1], tree.Expr):
            waiting.append(last)
            endings += [last] * (len(part.statements) > 1)
    return endings


def _is_code(token: Token) -> bool:
    return bool(token.text.strip()) and not token.text.startswith("#")


def _token_after(span: Span) -> Token | None:
    """The first of the next statement. An expression's span leaves out the parentheses around it."""
    return next((each for each in tokenize(span.source, span.end) if _is_code(each) and each.text not in ");"), None)


def _leading_minus(source: Source, minus: int, lost: str) -> LeadingMinus:
    text, start = source.text, source.text.rfind("\n", 0, minus) + 1
    rest = _code_of_line(source, minus + 1)
    above: list[Token] = []
    while start and not above and not text[text.rfind("\n", 0, minus) + 1 : minus].strip():
        start = text.rfind("\n", 0, start - 1) + 1
        above = _code_of_line(source, start)
    if above and above[-1].text in ("do", "else", "end", "->", ";"):
        above = []
    return LeadingMinus(Span(source, minus, minus + 1), lost, _text_of(above), _text_of(rest))


def _code_of_line(source: Source, start: int) -> list[Token]:
    end = source.text.find("\n", start)
    return list(filter(_is_code, tokenize(source, start, end if end >= 0 else None)))


def _text_of(tokens: list[Token]) -> str:
    return tokens[0].span.to(tokens[-1].span).text if tokens else ""
