"""Applying something to arguments, and inserting the ones that nobody wrote.

An implicit parameter gets an unknown, and a constraint gets a goal for instance search. The result type is compared
with the expected one *before* the arguments are checked, so that `some(2)` can learn that its `2` is a `Nat`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pellucid.analysis.purity import Expression, holds_code
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import result_of
from pellucid.core.unification import Unifier, attempt
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import UnknownMember
from pellucid.elaborate.errors.types import NotAFunction, TooManyArguments
from pellucid.elaborate.goals import dictionary_for
from pellucid.elaborate.judgements import check, package_expected
from pellucid.elaborate.names import require_distinct, similar
from pellucid.elaborate.problems import equate, follow_up, refuse, retry
from pellucid.elaborate.scope import Scope, Typed
from pellucid.elaborate.showing import show
from pellucid.source import Span
from pellucid.syntax import tree

Named = Sequence[tuple[tree.Name, tree.Expr]]


@dataclass(slots=True)
class Use:
    """A call as it was written. `name` is what messages call the function."""

    name: str
    span: Span
    arguments: Sequence[tree.Expr] = ()
    named: Named = ()
    in_order: bool = False


def apply(scope: Scope, function: Typed, use: Use, expected: v.Value | None) -> Typed:
    if not use.arguments and not use.named and not isinstance(scope.head(function.type), v.Pi):
        return function
    start = len(scope.job.problems)
    call = _Call(scope, use, function.type)
    call.take_arguments()
    matched = expected is not None and call.try_result(expected)
    call.check_waiting()
    retry(scope.job, start)
    term = t.applied(function.term, call.parameters, call.arguments, use.span)
    return Typed(term, expected if matched and expected else call.type)


@dataclass(slots=True)
class _Call:
    scope: Scope
    use: Use
    type: v.Value
    parameters: list[Variable] = field(default_factory=list)
    arguments: list[t.Term] = field(default_factory=list)
    # The arguments that have a place, by position, and have not been checked yet.
    waiting: list[tuple[int, tree.Expr, Expression]] = field(default_factory=list)

    def take_arguments(self) -> None:
        scope, use = self.scope, self.use
        require_distinct(name for name, _ in use.named)
        named = {name.text: value for name, value in use.named}
        written, taken = list(use.arguments), 0
        while True:
            arrow = scope.head(self.type)
            if not isinstance(arrow, v.Pi):
                if taken == len(written):
                    break
                arrow = self._demand_arrow(written, taken)
            parameter = arrow.parameter
            if parameter.plicity != "explicit":
                given = named.pop(parameter.name, None)
                self._place(arrow, given) if given else self._insert(arrow)
            elif taken < len(written):
                self._place(arrow, written[taken])
                taken += 1
            elif use.named and not written and arrow.domain is v.UNIT:
                written.append(tree.Tuple(use.span, []))
            else:
                break
        for name, _ in use.named:
            if name.text in named:
                known = [each.name for each in self.parameters if each.plicity != "explicit" and each.name]
                raise Failure(
                    UnknownMember(
                        name.span, name.text, similar(name.text, known) or tuple(known), use.name, "implicit parameter"
                    )
                )

    def _insert(self, arrow: v.Pi) -> None:
        scope, span, parameter = self.scope, self.use.span, arrow.parameter
        value: v.Value
        if parameter.plicity == "implicit":
            what = f"the implicit argument `{parameter.name}` of `{self.use.name}`"
            value = flex = scope.fresh(arrow.domain, span, what, parameter.name)
            term: t.Term = t.Meta(flex.unknown)
        else:
            term = dictionary_for(scope, arrow.domain, span)
            value = dictionary = scope.delay(term, arrow.domain, span)
            self._vouch(parameter, dictionary)
        self._advance(arrow, term, value)

    def _place(self, arrow: v.Pi, node: tree.Expr) -> None:
        argument = self.scope.delay(None, arrow.domain, node.span)
        self.waiting.append((len(self.arguments), node, argument))
        self._advance(arrow, t.UNIT, argument)
        if arrow.parameter.mentioned:
            self.check_waiting()

    def _advance(self, arrow: v.Pi, term: t.Term, value: v.Value) -> None:
        self.parameters.append(arrow.parameter)
        self.arguments.append(term)
        self.type = result_of(arrow, value)

    def check_waiting(self) -> None:
        """Arguments that say what their type is go first, so that the ones that need to be told can be."""
        waiting, self.waiting = self.waiting, []
        if len(waiting) > 1 and not self.use.in_order:
            waiting.sort(key=lambda each: _need_for_context(self.scope, each[1]))
        for position, node, argument in waiting:
            self.arguments[position] = argument.term = check(self.scope, node, argument.type)
            self._vouch(self.parameters[position], argument)

    def _vouch(self, parameter: Variable, argument: Expression) -> None:
        """The callee's types compute with a parameter that they mention, so any function in it has to be total."""
        if not parameter.mentioned or parameter.erased:
            return
        scope, subject = self.scope, f"the type of `{self.use.name}` computes with this argument"

        def vouch() -> None:
            if holds_code(scope.reducer, argument.type) == "yes":
                refuse(argument.obstacles, argument.span, subject)

        scope.job.afterwards.append(vouch)

    def _demand_arrow(self, written: list[tree.Expr], taken: int) -> v.Pi:
        """The type is not a function's yet. The arguments so far may make it one, or it may be unknown."""
        scope, use = self.scope, self.use
        self.check_waiting()
        retry(scope.job)
        type = scope.head(self.type)
        if isinstance(type, v.Flex):
            domain, result = scope.fresh_type(use.span), scope.fresh_type(use.span)
            type = v.Pi(Variable("", domain), domain, scope.env, t.Meta(result.unknown, 1))
            equate(scope, self.type, type, use.span)
        if isinstance(type, v.Pi):
            return type
        if type is v.ANYTHING:
            raise Failure()
        if taken:
            raise Failure(TooManyArguments(written[taken].span, use.name, taken, len(written)))
        is_unit = isinstance(written[0], tree.Tuple) and not written[0].items
        fix = f"write `{use.name}` without the brackets" if is_unit else ""
        raise Failure(NotAFunction(use.span, use.name, show(scope, self.type), fix))

    def try_result(self, expected: v.Value) -> bool:
        """Learn from the expected type. If it does not fit, the error waits until the arguments have filled it in."""
        scope = self.scope
        if not self.waiting or isinstance(scope.head(expected), v.Sort) or package_expected(scope, expected):
            return False
        unifier = Unifier(scope.reducer)
        if not attempt(scope.reducer, lambda: unifier.unify(self.type, expected)):
            return False
        follow_up(scope, unifier, self.type, expected, self.use.span)
        return True


def _need_for_context(scope: Scope, node: tree.Expr) -> int:
    if isinstance(node, tree.Lambda):
        return 3
    if isinstance(node, tree.Name) and not scope.find(node.text) and len(scope.job.visible(node.text)) > 1:
        return 2
    return int(
        isinstance(node, tree.List | tree.Hole | tree.Record)
        or (isinstance(node, tree.Constant) and isinstance(node.value, int))
    )
