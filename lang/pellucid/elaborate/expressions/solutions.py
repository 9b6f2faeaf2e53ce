"""Whole terms that would fill a hole: a variable, a constructor or a lemma, applied to variables."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.conversion.unification import Unifier, attempt
from pellucid.core.evaluation import result_of
from pellucid.core.readback import ReadBack, contents
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import PRELUDE, DataType, Function, Symbol
from pellucid.core.variables import Variable
from pellucid.core.work import OutOfSteps, Work
from pellucid.elaborate.classes.search import matches
from pellucid.elaborate.scope import Scope

_STEPS_FOR_EACH = 4_000
_MOST_FOR_EACH = 2

Given = Mapping[int, Variable]


def is_statement(scope: Scope, goal: v.Value) -> bool:
    """Whether having the type says much about a term. Any number of things are an `Int`, and most would be wrong."""
    reader = ReadBack(Reducer(Work(_STEPS_FOR_EACH), scope.reducer.refinements), refine=True, unfold=True)
    with suppress(OutOfSteps):
        named = [part.symbol for part in t.subterms(reader.term(goal)) if isinstance(part, t.Global)]
        types = [each for each in named if isinstance(each, DataType) and each.kind == "type"]
        return not reader.metas and bool(reader.free or any(each.indexed or not each.constructors for each in types))
    return False


def lemmas(scope: Scope) -> list[Function]:
    """The total functions that the program has declared or opened, the latest first."""
    job = scope.job
    names = dict.fromkeys(job.namespace.visible_names())
    found = [
        each.symbol for name in names for each in job.namespace.visible(name) if each.origin or job.may_use(each.symbol)
    ]
    functions = [each for each in found if type(each) is Function and each.total and each.module != PRELUDE]
    return sorted([each for each in functions[::-1] if not each.broken], key=lambda each: bool(each.module))


def solutions(
    scope: Scope, goal: v.Value, callee: Variable | Symbol, given: Given, variables: Sequence[Variable]
) -> list[str]:
    """The calls of `callee` on variables that have exactly the goal's type. Those `given` are not free to choose."""
    if scope.find(callee.name) not in (None, callee):
        return []
    trial = replace(scope, reducer=Reducer(Work(_STEPS_FOR_EACH), scope.reducer.refinements))
    search = _Search(trial, goal, given, variables)
    with suppress(OutOfSteps):
        search.continuing(callee.type, [], [])
    return [callee.name + f"({', '.join(arguments)})" * bool(arguments) for arguments in search.found]


class _Search:
    def __init__(self, scope: Scope, goal: v.Value, given: Given, variables: Sequence[Variable]) -> None:
        self.scope, self.goal, self.given, self.variables = scope, goal, given, variables
        self.found: list[list[str]] = []

    def continuing(self, type: v.Value, written: list[str], implicit: list[v.Value]) -> None:
        """Try every way to go on from these arguments, after which `type` is left."""
        scope, position = self.scope, len(written) + len(implicit)
        arrow = scope.whnf(type)
        if isinstance(arrow, v.Pi) and arrow.parameter.plicity != "explicit":
            meta = v.Flex(scope.meta(arrow.domain), scope.env)
            return self.continuing(result_of(arrow, meta), written, [*implicit, meta])
        if position > max(self.given, default=-1):
            self._supposing(type, self.goal, lambda: self._note(written, implicit))
        if isinstance(arrow, v.Pi) and arrow.parameter.mode == "value" and self._could_end_well(arrow):
            for variable in self._choices(arrow.parameter, position):
                rest, more = result_of(arrow, v.Rigid(variable)), [*written, variable.name]
                self._supposing(variable.type, arrow.domain, partial(self.continuing, rest, more, implicit))
        return None

    def _choices(self, parameter: Variable, position: int) -> list[Variable]:
        if position in self.given:
            return [self.given[position]]
        return [each for each in self.variables if parameter.erased or not each.erased]

    def _could_end_well(self, type: v.Value) -> bool:
        scope = self.scope
        while isinstance(arrow := scope.whnf(type), v.Pi):
            type = result_of(arrow, v.Flex(scope.meta(arrow.domain), scope.env))
            if matches(scope, type, self.goal, or_may=True):
                return True
        return False

    def _supposing(self, found: v.Value, expected: v.Value, then: Callable[[], None]) -> None:
        def go_on() -> None:
            unifier = Unifier(self.scope.reducer)
            unifier.unify(found, expected)
            if not unifier.blocked:
                then()

        if len(self.found) < _MOST_FOR_EACH:
            attempt(self.scope.reducer, go_on, keep=False)

    def _note(self, written: list[str], implicit: list[v.Value]) -> None:
        if not contents(self.scope.reducer, v.Tuple(tuple(implicit))).metas:
            self.found.append(written)
