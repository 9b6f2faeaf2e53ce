"""Making two values equal, by solving metavariables.

Two calls of one function are first compared as they stand, and are unfolded only if that fails. An equation that
waits on a metavariable, such as `add(?n, m) = zero`, is put aside in `blocked`: guessing could lose the solution.

Calls with equal arguments are equal only if they are pure, which is not known here. So wherever two evaluations are
taken for one, the call is added to the work's `relied_on`.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial

from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.conversion.forms import (
    as_projections,
    case_parts,
    next_parameter,
    passed_alike,
    same_form,
    spine_pairs,
)
from pellucid.core.conversion.solving import (
    Blocked,
    ComputeDifferently,
    Different,
    Mismatch,
    solve,
    spine_variables,
    type_of_neutral,
)
from pellucid.core.evaluation import apply, instantiate, opened, result_of
from pellucid.core.readback import contents, stood_for
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import DataType, Function
from pellucid.core.variables import Metavariable, Variable

_COMPUTED = (v.Call, v.Suspended, v.Lam)


class Unifier:
    """With `last_resort`, equal calls that wait on metavariables are assumed to have equal arguments."""

    def __init__(self, reducer: Reducer, *, last_resort: bool = False) -> None:
        self.reducer = reducer
        self.last_resort = last_resort
        self.blocked: list[tuple[v.Value, v.Value]] = []
        self.equal_calls: list[v.Call] = []
        # Function types that were matched with a shorter arrow, as `(A, B) -> C` is with `a -> b`.
        self.curried: list[v.Pi] = []
        # The functions whose bodies are being compared.
        self.opened: set[Function] = set()

    def unify(self, found: v.Value, expected: v.Value, *, may_race: bool = True) -> None:
        """Raises `Mismatch` if no solution makes them equal."""
        reducer = self.reducer
        while True:
            reducer.spend()
            found, expected = reducer.resolve(found), reducer.resolve(expected)
            if found is expected:
                return None
            if type(found) is v.Flex or type(expected) is v.Flex:
                return self._flexible(found, expected)
            if may_race and (type(found) in _COMPUTED or type(expected) in _COMPUTED) and reducer.work.may_race:
                by_reducing = partial(self.unify, found, expected, may_race=False)
                return reducer.work.race(by_reducing, partial(self._compiled, found, expected))
            if type(found) is type(expected) and type(found) is not v.Con and self._alike(found, expected):
                if type(found) is v.Call:
                    self.equal_calls.append(found)
                return None
            opened_before = reducer.work.names_opened
            left, left_waits = self._head(found)
            right, right_waits = self._head(expected)
            if reducer.work.names_opened != opened_before and self._share_name(found, expected):
                return None
            if type(left) is v.Flex or type(right) is v.Flex:
                return self._flexible(left, right)
            if left_waits or right_waits:
                return self._waiting(found, expected, left, right)
            # The last argument is compared by this loop, since numbers and lists nest there.
            if type(left) is v.Con and type(right) is v.Con and left.arguments:
                if left.symbol is not right.symbol or len(left.arguments) != len(right.arguments):
                    raise Different(left, right)
                is_callable = left.symbol.known is Known.BOXED_CALLABLE
                if is_callable and self._differ_in_arity(left.arguments[0], right.arguments[0]):
                    raise Different(left, right)
                if len(left.arguments) > 1:
                    self._pairwise(left.arguments[:-1], right.arguments[:-1])
                found, expected = left.arguments[-1], right.arguments[-1]
            else:
                return self._by_shape(left, right)

    def _compiled(self, found: v.Value, expected: v.Value) -> None:
        from pellucid.core.compiled.machine import are_equal

        if not are_equal(self.reducer, found, expected):
            raise ComputeDifferently(found, expected)

    def _differ_in_arity(self, one: v.Value, other: v.Value) -> bool:
        """A boxed callable is borrowed for one whole call, so its type is never curried."""
        one, other = self.reducer.whnf(one), self.reducer.whnf(other)
        return isinstance(one, v.Pi) and isinstance(other, v.Pi) and one.written_arity != other.written_arity

    def _head(self, value: v.Value) -> tuple[v.Value, bool]:
        """The reduced value, and whether a metavariable keeps it from reducing further."""
        reducer = self.reducer
        if type(value) is v.Con:
            return value, False
        with reducer.work.rewriting_names():
            value = reducer.whnf(value)
        return value, isinstance(value, v.Stuck) and type(reducer.waiting_for) is v.Flex

    def _share_name(self, one: v.Value, other: v.Value) -> bool:
        """Whether both come to the answer of the very same call, so that its purity does not matter."""
        mine, theirs = self.reducer.names_on_the_way(one), self.reducer.names_on_the_way(other)
        return any(self._alike(left, right) for left in mine for right in theirs if left.variable is right.variable)

    def _rely(self, one: v.Value, other: v.Value) -> None:
        mine, theirs = v.calls_in(one), v.calls_in(other)
        if len(mine) != len(theirs) or any(map(operator.is_not, mine, theirs)):
            self.reducer.work.relied_on += [one, other]

    def _alike(self, left: v.Value, right: v.Value) -> bool:
        """Whether two values are equal as they stand, with nothing unfolded or solved."""
        self.reducer.spend()
        left, right = self.reducer.resolve(left), self.reducer.resolve(right)
        if left is right:
            return True
        if type(left) is v.Numeral and type(right) is v.Numeral:
            return left.count == right.count and left.zero is right.zero
        if type(left) is v.Constant and type(right) is v.Constant:
            return v.same_constant(left.value, right.value)
        parts = same_form(left, right)
        if parts is None:
            return False
        noted = len(self.reducer.work.relied_on)
        for one, other in parts:
            if not self._alike(one, other):
                del self.reducer.work.relied_on[noted:]
                return False
        self._rely(left, right)
        return True

    def _pairwise(self, found: Sequence[v.Value], expected: Sequence[v.Value]) -> None:
        for one, other in zip(found, expected, strict=True):
            self.unify(one, other)

    def _waiting(self, found: v.Value, expected: v.Value, left: v.Value, right: v.Value) -> None:
        if left is v.ANYTHING or right is v.ANYTHING or self._alike(left, right):
            return
        as_written = stood_for(found) or found, stood_for(expected) or expected
        for calls in (as_written, (left, right)) if self.last_resort else ():
            if parts := same_form(*calls):
                self._rely(*calls)
                for one, other in parts:
                    self.unify(one, other)
                return
        self.blocked.append((found, expected))

    def unify_stuck(self, left: v.Stuck, right: v.Stuck) -> None:
        """For two values that are not to be reduced any further."""
        self._by_shape(left, right)

    def _by_shape(self, left: v.Value, right: v.Value) -> None:
        if left is v.ANYTHING or right is v.ANYTHING:
            return None
        if (parts := same_form(left, right)) is not None:
            self._rely(left, right)
            for one, other in parts:
                self.unify(one, other)
            if type(left) is v.Call:
                self.equal_calls.append(left)
            return None
        match left, right:
            case v.Sort(), v.Sort() if left.owned == right.owned:
                return None
            case v.Constant(), v.Constant() if v.same_constant(left.value, right.value):
                return None
            case v.Pi(), v.Pi() if passed_alike(left.parameter, right.parameter):
                if left.continues != right.continues:
                    self.curried.append(left if left.continues else right)
                self.unify(left.domain, right.domain)
                variable, result = opened(left)
                return self.unify(result, result_of(right, v.Rigid(variable)))
        if parameter := next_parameter(left) or next_parameter(right):
            if not all(isinstance(each, v.Stuck) or next_parameter(each) for each in (left, right)):
                raise Different(left, right)
            argument = (v.Rigid(parameter.like(parameter.type)),)
            return self.unify(apply(left, [parameter], argument), apply(right, [parameter], argument))
        if isinstance(right, v.Stuck) and (fields := as_projections(left, right)):
            return self._pairwise(*fields)
        if isinstance(left, v.Stuck) and (fields := as_projections(right, left)):
            return self._pairwise(*fields[::-1])
        return self._as_cases(left, right)

    def _as_cases(self, left: v.Value, right: v.Value) -> None:
        """A function equals its own body, and two stuck `case`s are equal if their subjects and branches are."""
        functions = {each.function for each in (left, right) if isinstance(each, v.Call)}
        # Two recursive functions would lead back here for ever.
        repeats = len(functions) == 2 and functions <= self.opened
        one, other = self.reducer.stuck_case(left), self.reducer.stuck_case(right)
        if repeats or not one or not other or (parts := case_parts(one, other)) is None:
            raise Different(left, right)
        self.reducer.work.relied_on += [left, right]
        before, self.opened = self.opened, self.opened | functions
        try:
            for mine, theirs in parts:
                self.unify(mine, theirs)
        except Different:
            if functions:
                raise Different(left, right) from None
            raise
        finally:
            self.opened = before

    def _flexible(self, found: v.Value, expected: v.Value) -> None:
        if isinstance(found, v.Flex) and isinstance(expected, v.Flex) and found.meta is expected.meta:
            spines = spine_pairs(found.spine, expected.spine)
            if spines is None or found.env is not expected.env:
                self.blocked.append((found, expected))
            self._rely(found, expected)
            for one, other in spines or ():
                self.unify(one, other)
            return None
        sides = [(one, other) for one, other in ((found, expected), (expected, found)) if isinstance(one, v.Flex)]
        if len(sides) == 2:
            sides.sort(key=lambda side: (len(side[0].spine), -side[0].meta.level))
        for flex, other in sides:
            try:
                return self._solve(flex, other)
            except Blocked:
                continue
        self.blocked.append((found, expected))

    def _solve(self, flex: v.Flex, value: v.Value) -> None:
        if flex.meta.awaited and flex.env is not flex.meta.env and not self.last_resort:
            # This is a function's unfinished body, for one argument. What it gives for the others would be a guess.
            raise Blocked
        if not flex.spine:
            return solve(self.reducer, flex, [], value)
        self.reducer.work.relied_on.append(flex)
        variables = spine_variables(self.reducer, flex.spine)
        kind = self.reducer.whnf(flex.meta.type)
        takes_types = isinstance(kind, v.Pi) and isinstance(self.reducer.whnf(kind.domain), v.Sort)
        if (takes_types or variables is None) and self._match_last_arguments(flex, self.reducer.whnf(value)):
            return None
        if variables is not None:
            return solve(self.reducer, flex, variables, value)
        if takes_types and not isinstance(self.reducer.whnf(value), v.Flex | v.Call | v.Anything):
            raise Different(value, flex)
        raise Blocked

    def _match_last_arguments(self, flex: v.Flex, value: v.Value) -> bool:
        """`?m(a) = Result(e, Int)` makes `?m` be `Result(e)`. In `Vec(Int, n)` the last *type* is the `Int`."""
        arguments = [step.argument for step in flex.spine if isinstance(step, v.Applied)]
        bare, count = v.Flex(flex.meta, flex.env), len(flex.spine)
        if len(arguments) < count:
            return False
        if isinstance(value, v.Rigid | v.Flex) and spine_pairs(flex.spine, value.spine[-count:]) is not None:
            front = value.spine[:-count]
            rest = (
                v.Rigid(value.variable, front) if isinstance(value, v.Rigid) else v.Flex(value.meta, value.env, front)
            )
            self._same_kind(flex, type_of_neutral(self.reducer, rest))
            self.unify(bare, rest)
            self._pairwise(arguments, [step.argument for step in value.spine[-count:] if isinstance(step, v.Applied)])
            return True
        if not isinstance(value, v.Con) or not isinstance(value.symbol, DataType):
            return False
        end = self._last_fitting(flex.meta, value.symbol.parameters[: len(value.arguments)], count)
        if end is None:
            return False
        before, taken, after = value.arguments[: end - count], value.arguments[end - count : end], value.arguments[end:]
        holes, later = self._same_kind(flex, instantiate(value.symbol.type, before))
        if not contents(self.reducer, later).free.keys().isdisjoint(holes):
            # The later arguments have types that depend on these, and so would fit no others.
            raise Different(value, flex)
        if not after and all(each.plicity == "explicit" and not each.erased for each in holes):
            holes = []
        solve(self.reducer, bare, holes, v.Con(value.symbol, (*before, *map(v.Rigid, holes), *after)))
        self._pairwise(arguments, taken)
        return True

    def _same_kind(self, flex: v.Flex, kind: v.Value) -> tuple[list[Variable], v.Value]:
        """The metavariable must take what its solution takes. Gives those parameters, and what is left of `kind`."""
        own, parameters = flex.meta.type, []
        for _ in flex.spine:
            mine, theirs = self.reducer.whnf(own), self.reducer.whnf(kind)
            if not (isinstance(mine, v.Pi) and isinstance(theirs, v.Pi)):
                raise Blocked
            # Whether an owner may stand there is checked where the metavariable was made.
            found, expected = (self.reducer.whnf(each.domain) for each in (theirs, mine))
            self.unify(v.TYPE if found is v.OWNED else found, v.TYPE if expected is v.OWNED else expected)
            parameter, kind = opened(theirs)
            parameters.append(parameter)
            own = result_of(mine, v.Rigid(parameter))
        return parameters, kind

    def _last_fitting(self, meta: Metavariable, given: Sequence[Variable], count: int) -> int | None:
        """Where the last run of `count` header positions ends that a metavariable of this kind could take."""
        kind, domains = self.reducer.whnf(meta.type), list[v.Value]()
        while isinstance(kind, v.Pi) and len(domains) < count:
            domains.append(self.reducer.whnf(kind.domain))
            kind = self.reducer.whnf(opened(kind)[1])
        header = [self.reducer.whnf(each.type) for each in given]
        for end in range(len(header), count - 1, -1):
            pairs = zip(domains, header[end - count : end], strict=False)
            if all(_may_be_same_kind(one, other) for one, other in pairs):
                return end
        return None


def _may_be_same_kind(one: v.Value, other: v.Value) -> bool:
    if isinstance(one, v.Con) and isinstance(other, v.Con):
        return one.symbol is other.symbol
    if isinstance(one, v.Flex):
        return True
    if isinstance(one, v.Sort | v.Pi) or isinstance(other, v.Sort | v.Pi):
        return type(one) is type(other)
    return True


def attempt(reducer: Reducer, action: Callable[[], object], *, keep: bool = True) -> bool:
    """Whether `action` raises no `Mismatch`. What it solved is unsolved again if it does, or unless `keep`."""
    work = reducer.work
    outer, solved = work.trial, list[Metavariable]()
    work.trial, succeeded, noted = solved, False, len(work.relied_on)
    try:
        action()
        succeeded = True
    except Mismatch:
        pass
    finally:
        work.trial = outer
        if not (succeeded and keep):
            del work.relied_on[noted:]
            for meta in solved:
                meta.solution = meta.value = None
        elif outer is not None:
            outer += solved
    return succeeded
