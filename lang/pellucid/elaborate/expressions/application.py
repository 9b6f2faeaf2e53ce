"""Applying something to arguments, and inserting the ones that nobody wrote.

An implicit parameter gets a metavariable, and a constraint gets a goal for instance search. The result type is compared
with the expected one *before* the arguments are checked, so that `some(2)` can learn that its `2` is a `Nat`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pellucid.check.purity import Expression
from pellucid.core import evaluation
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.conversion.unification import Unifier, attempt
from pellucid.core.evaluation import opened, result_of
from pellucid.core.readback import contents
from pellucid.core.symbols import Constructor, DataType, Function, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.classes.goals import dictionary_for
from pellucid.elaborate.copying import CopyableArgument, makes_types, require_curried
from pellucid.elaborate.errors.names import UnknownMember
from pellucid.elaborate.errors.types import NotAFunction, TooManyArguments
from pellucid.elaborate.expressions.borrows import Receiver, check_argument
from pellucid.elaborate.expressions.keys import require_key
from pellucid.elaborate.judgements import ERROR, package_expected
from pellucid.elaborate.names import require_distinct, similar
from pellucid.elaborate.problems import equate, follow_up, retry
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed
from pellucid.python.runtime.builtins import PRINTING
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
    if not use.arguments and not use.named and not isinstance(scope.whnf(function.type), v.Pi):
        return function
    start = len(scope.job.unsolved.problems)
    head = t.bare(function.term)
    call = _Call(scope, use, function.type, head.symbol if isinstance(head, t.Global) else None)
    call.take_arguments(expected)
    matched = expected is not None and call.try_result(expected)
    call.check_waiting()
    if isinstance(call.symbol, Constructor):
        _require_bounds(scope, call.symbol.data, call.type, use.span)
    retry(scope.job, start)
    term = t.applied(function.term, call.parameters, call.arguments, use.span)
    return Typed(term, expected if matched and expected else call.type)


def _require_bounds(scope: Scope, data: DataType, built: v.Value, span: Span) -> None:
    """A value is built only at types that meet the bounds of its header. It does not keep their tables."""
    while data.bounds and isinstance(built, v.Pi):
        built = opened(built)[1]
    for bound in data.bounds:
        assert isinstance(built, v.Con)
        dictionary_for(scope, evaluation.apply(bound, data.parameters, built.arguments), span)


@dataclass(slots=True)
class _Call:
    scope: Scope
    use: Use
    type: v.Value
    symbol: Symbol | None
    parameters: list[Variable] = field(default_factory=list)
    arguments: list[t.Term] = field(default_factory=list)
    # The arguments that have a place, by position, and have not been checked yet.
    waiting: list[tuple[int, tree.Expr, Expression]] = field(default_factory=list)

    def take_arguments(self, expected: v.Value | None) -> None:
        scope, use = self.scope, self.use
        require_distinct(name for name, _ in use.named)
        named = {name.text: value for name, value in use.named}
        written, taken = list(use.arguments), 0
        # The first of the arrows that were written together with the latest one.
        first: v.Pi | None = None
        while True:
            arrow = scope.whnf(self.type)
            if not isinstance(arrow, v.Pi):
                if taken == len(written):
                    break
                arrow = self._demand_arrow(written, taken)
            parameter = arrow.parameter
            if parameter.plicity != "explicit":
                given = named.pop(parameter.name, None)
                self._place(arrow, given) if given else self._insert(arrow)
            elif taken < len(written):
                if isinstance(self.symbol, DataType) and isinstance(scope.whnf(arrow.domain), v.Flex):
                    self._keep_generic(arrow.domain, written)
                if parameter.mentioned and expected:
                    self._look_ahead(arrow, len(written) - taken, expected)
                    expected = None
                self._place(arrow, written[taken])
                first, taken = (first or arrow) if arrow.continues else None, taken + 1
            elif use.named and not written and arrow.domain is v.UNIT:
                written.append(tree.Tuple(use.span, []))
            else:
                if first and len(self.parameters) != len(self.symbol.parameters if self.symbol else ()):
                    require_curried(scope, first, use.span, "this call leaves some out")
                break
        for name, _ in use.named:
            if name.text in named:
                known = [each.name for each in self.parameters if each.plicity != "explicit" and each.name]
                raise Failure(
                    UnknownMember(
                        name.span, name.text, similar(name.text, known) or tuple(known), use.name, "implicit parameter"
                    )
                )

    def _keep_generic(self, domain: v.Value, written: list[tree.Expr]) -> None:
        """`Equal(f, g)` is about two generic functions as a whole, since nothing says at which type to take them."""
        scope = self.scope
        variables = [scope.find(each.text) if isinstance(each, tree.Name) else None for each in written]
        types = [scope.whnf(each.type) for each in variables if each]
        generic = [each for each in types if isinstance(each, v.Pi) and each.parameter.plicity == "implicit"]
        if len(generic) == len(written) > 1:
            equate(scope, generic[0], domain, self.use.span)

    def _look_ahead(self, arrow: v.Pi, count: int, expected: v.Value) -> None:
        """A dependent argument is checked at once. The result can guide it, if it depends on none of the rest."""
        scope, later = self.scope, set[Variable]()
        result: v.Value = arrow
        while isinstance(result, v.Pi) and (count or result.parameter.plicity != "explicit"):
            variable, result = opened(result)
            later.add(variable)
            count -= variable.plicity == "explicit"
        if (
            not count
            and not package_expected(scope, expected)
            and later.isdisjoint(contents(scope.reducer, result).free)
        ):
            attempt(scope.reducer, lambda: Unifier(scope.reducer).unify(result, expected))

    def _insert(self, arrow: v.Pi) -> None:
        scope, span, parameter = self.scope, self.use.span, arrow.parameter
        value: v.Value
        if parameter.plicity == "implicit":
            what = f"the implicit argument `{parameter.name}` of `{self.use.name}`"
            value = flex = scope.fresh(arrow.domain, span, what, parameter.name)
            term: t.Term = t.Meta(flex.meta)
            self._keep_owners_out(arrow, flex, span)
        else:
            term = dictionary_for(scope, arrow.domain, span)
            value = scope.delay(term, arrow.domain, span)
        self._advance(arrow, term, value)

    def _place(self, arrow: v.Pi, node: tree.Expr) -> None:
        argument = self.scope.delay(None, arrow.domain, node.span)
        if isinstance(self.scope.whnf(arrow.domain), v.Sort):
            argument.type = v.OWNED
            self._keep_owners_out(arrow, argument, node.span)
        self.waiting.append((len(self.arguments), node, argument))
        self._advance(arrow, t.UNIT, argument)
        if arrow.parameter.mentioned or isinstance(node, Receiver):
            self.check_waiting()

    def _keep_owners_out(self, arrow: v.Pi, type: v.Value, span: Span) -> None:
        """A parameter of sort `Type` may be copied by the callee. One that data only stores takes an owner as well."""
        scope, symbol, position, name = self.scope, self.symbol, len(self.parameters), arrow.parameter.name
        kind = scope.whnf(arrow.domain)
        if isinstance(symbol, DataType) and symbol.known is Known.DICT and position == 0:
            require_key(scope, type, span, generic=True)
        if (
            (isinstance(kind, v.Sort) and kind.owned)
            or not (isinstance(kind, v.Flex) or makes_types(scope, kind))
            or self._prints
        ):
            return
        if isinstance(symbol, Constructor | DataType):
            data, at = (
                (symbol.data, symbol.forced.get(position)) if isinstance(symbol, Constructor) else (symbol, position)
            )
            because = (
                f"`{data.name}` does more with its `{name}` than store it"
                if at in data.uniform
                else f"`{name}` here is copyable"
            )
            check = CopyableArgument(scope, span, type, because, kind=kind, stored_in=(data, at))
        else:
            fix = f"a type variable accepts an owner if it is declared `{name} : Owned`, or bounded by a protocol"
            because = f"`{self.use.name}` may copy values of its type `{name}`"
            check = CopyableArgument(scope, span, type, because, fix, kind=kind)
        scope.job.tally.last_checks.append(check)

    @property
    def _prints(self) -> bool:
        """Printing only borrows, whatever its type says."""
        return isinstance(self.symbol, Function) and self.symbol.builtin in PRINTING and bool(self.use.arguments)

    def _advance(self, arrow: v.Pi, term: t.Term, value: v.Value) -> None:
        self.parameters.append(arrow.parameter)
        self.arguments.append(term)
        self.type = result_of(arrow, value)

    def check_waiting(self) -> None:
        """Arguments that say what their type is go first, so that the ones that need to be told can be."""
        waiting, self.waiting = self.waiting, []
        if len(waiting) > 1 and not self.use.in_order:
            waiting.sort(key=lambda each: need_for_context(self.scope, each[1]))
        for position, node, argument in waiting:
            node = node.operand if isinstance(node, tree.Borrow) and self._prints else node
            type = self._trusted(position, argument.type)
            self.arguments[position] = term = check_argument(self.scope, node, self.parameters[position].mode, type)
            # Types must not compute with an argument that was let through unchecked.
            argument.term = ERROR if type is v.ANYTHING else term

    def _trusted(self, position: int, type: v.Value) -> v.Value:
        """An argument of the wrong type may have taught wrong things about the implicit ones."""
        if not self.scope.job.mistakes.has_mismatch_in(self.use.span):
            return type
        return v.ANYTHING if contents(self.scope.reducer, self.parameters[position].type).free else type

    def _demand_arrow(self, written: list[tree.Expr], taken: int) -> v.Pi:
        """The type is not a function's yet. The arguments so far may make it one, or it may be unknown."""
        scope, use = self.scope, self.use
        self.check_waiting()
        retry(scope.job)
        type = scope.whnf(self.type)
        if isinstance(type, v.Flex):
            domain, result = scope.fresh_type(use.span), scope.fresh_type(use.span)
            type = v.Pi(Variable("", domain), domain, scope.env, t.Meta(result.meta, 1))
            equate(scope, self.type, type, use.span)
        if isinstance(type, v.Pi):
            return type
        if type is v.ANYTHING or scope.job.mistakes.has_failed_in(use.span):
            raise Failure()
        if taken:
            raise Failure(TooManyArguments(written[taken].span, use.name, taken, len(written)))
        is_unit = isinstance(written[0], tree.Tuple) and not written[0].items
        fix = f"write `{use.name}` without the brackets" if is_unit else ""
        raise Failure(NotAFunction(use.span, use.name, show(scope, self.type), fix))

    def try_result(self, expected: v.Value) -> bool:
        """Learn from the expected type. If it does not fit, the error waits until the arguments have filled it in."""
        scope = self.scope
        if not self.waiting or isinstance(scope.whnf(expected), v.Sort) or package_expected(scope, expected):
            return False
        unifier = Unifier(scope.reducer)
        if not attempt(scope.reducer, lambda: unifier.unify(self.type, expected)):
            return False
        follow_up(scope, unifier, self.type, expected, self.use.span)
        return True


def need_for_context(scope: Scope, node: tree.Expr) -> int:
    if isinstance(node, tree.Lambda):
        return 3
    if isinstance(node, tree.Name) and not scope.find(node.text) and len(scope.job.visible(node.text)) > 1:
        return 2
    return int(
        isinstance(node, tree.List | tree.Hole | tree.Record)
        or (isinstance(node, tree.Constant) and isinstance(node.value, int))
    )
