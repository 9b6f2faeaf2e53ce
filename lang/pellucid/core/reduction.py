"""Reduction: the work that evaluation left, done on demand and counted in steps.

What a value reduces to depends on where it is looked at. In a branch that has learned `n = succ(k)`, the call
`add(n, m)` unfolds, and outside that branch the very same value is stuck. So a reducer carries the refinements in
force, and nothing that used one is remembered.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.computing import Atom, Operand, builds_list, calculate, calculate_list, steps_for
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import FALSE, TRUE
from pellucid.core.evaluation import eliminate, evaluate, extended, project
from pellucid.core.symbols import Function, Method
from pellucid.core.variables import Refinements, Rewrite, Variable
from pellucid.core.work import Work
from pellucid.python.runtime.builtins import BUILTINS

if TYPE_CHECKING:
    from pellucid.core.conversion.rewriting import Rewriter, Rule

_FINISHED = frozenset({v.Con, v.Pi, v.Sort, v.Tuple, v.Constant, v.Lam, v.Anything})
_STUCK, _NO_MATCH = "stuck", "no match"


class Reducer:
    __slots__ = ("_rewriter", "_rewrites", "refinements", "stuck_at", "took", "waiting_for", "work")

    def __init__(self, work: Work | None = None, refinements: Refinements | None = None) -> None:
        self.work = work or Work()
        self.refinements = refinements or {}
        # The value whose shape the last stuck reduction needed.
        self.waiting_for: v.Value | None = None
        # For the views: the last `case` that could not choose, and the last branch that was chosen.
        self.stuck_at: t.Match | None = None
        self.took: t.Branch | None = None
        self._rewrites: list[Rewrite] | None = None
        self._rewriter: Rewriter | None = None

    def learning(self, subject: Variable | Rewrite, value: v.Value) -> Reducer:
        return Reducer(self.work, {**self.refinements, subject: value})

    @property
    def rewrites(self) -> list[Rewrite]:
        """The latest first."""
        if self._rewrites is None:
            self._rewrites = [each for each in self.refinements if type(each) is Rewrite][::-1]
        return self._rewrites

    def spend(self, steps: int = 1) -> None:
        work = self.work
        work.steps -= steps
        if work.steps < work.checkpoint:
            work.check()

    def resolve(self, value: v.Value) -> v.Value:
        """Look through solved metavariables and delayed arguments, and nothing else."""
        while True:
            if type(value) is v.Flex:
                meta = value.meta
                if meta.solution is None:
                    return value
                at_home = value.env is meta.env and meta.value
                value = eliminate(at_home or evaluate(meta.solution, value.env), value.spine)
            elif isinstance(value, v.Lazy):
                value = value.force()
            else:
                return value

    def whnf(self, value: v.Value) -> v.Value:
        """Weak head normal form: reduced until the outermost form is known, or is stuck."""
        if type(value) in _FINISHED:
            return value
        if type(value) is not v.Call:
            return self._reduced(value)
        work, used = self.work, self.work.assumed
        if value.reduced is None and work.may_race:
            head = work.race(partial(self._reduced, value), partial(self._compiled, value))
        else:
            head = self._reduced(value)
        if head is not value and work.trial is None and used == work.assumed:
            value.reduced = head
        return head

    def _compiled(self, value: v.Value) -> v.Value:
        from pellucid.core.compiled.machine import computed

        return computed(self, value)

    def _reduced(self, value: v.Value) -> v.Value:
        work = self.work
        opened = work.names_opened
        applied: list[Rule] | None = None
        while type(value) not in _FINISHED:
            reduced = self.step(value)
            if reduced is None and self.refinements and (work.through_names or opened == work.names_opened):
                applied = applied or []
                reduced = self._rewritten(value, applied)
            if reduced is None:
                break
            value = reduced
        return value

    def _rewritten(self, value: v.Value, applied: list[Rule]) -> v.Value | None:
        if not self.rewrites or not isinstance(value, v.Stuck):
            return None
        # Every type variable comes here, and is spared the search.
        if not v.is_call(value) and (type(value) is not v.Rigid or type(self.resolve(value.variable.type)) is v.Sort):
            return None
        if self._rewriter is None:
            # Rewriting compares values, and comparing reduces them.
            from pellucid.core.conversion.rewriting import Rewriter

            self._rewriter = Rewriter(self)
        return self._rewriter.rewritten(value, applied)

    def names_on_the_way(self, value: v.Value) -> list[v.Rigid]:
        """What the value reduces to on its way to its head, wherever that starts with the name of a call."""
        names = []
        reduced: v.Value | None = value
        while reduced is not None:
            if type(reduced) is v.Rigid and reduced.variable.names_call:
                names.append(reduced)
            reduced = self.step(reduced)
        return names

    def step(self, value: v.Value) -> v.Value | None:
        """One reduction at the head, if there is one."""
        if type(value) is v.Call:
            return value.reduced or self.unfold(value)
        if type(value) is v.Rigid:
            return self._look_up(value)
        if type(value) is v.Numeral:
            if value.count == 0:
                return v.Con(value.zero)
            return v.Con(value.succ, (v.Numeral(value.count - 1, value.zero, value.succ),))
        if type(value) is v.Suspended:
            return self._resume(value)
        resolved = self.resolve(value)
        if resolved is value:
            self.waiting_for = value
            return None
        return resolved

    def _look_up(self, value: v.Rigid) -> v.Value | None:
        variable = value.variable
        known = self.refinements.get(variable)
        if known is not None:
            self.work.refinements_used += 1
        elif (definition := variable.definition) is not None:
            if self.work.for_rewrite and definition.computed_if_complete() is None:
                self.waiting_for = value
                return None
            known = definition.computed()
            self.work.names_opened += variable.names_call
        if known is None:
            self.waiting_for = value
            return None
        return eliminate(known, value.spine)

    def unfold(self, call: v.Call) -> v.Value | None:
        """Replace a call by its body, unless a `case` there cannot choose: then the call itself is what is stuck."""
        function, arguments = call.function, call.arguments
        if function.broken:
            return v.ANYTHING
        self.waiting_for = None
        if len(arguments) < len(function.parameters):
            return None
        if function.body is None or not function.total or function.opaque:
            if isinstance(function, Method) and function.total:
                return self._select(function, call)
            return self._compute(function, arguments) if function.builtin else None
        value: v.Value | None = eliminate(evaluate(function.body, extended(v.EMPTY, arguments)), call.spine)
        self.spend()
        while type(value) is v.Suspended and value not in arguments:
            value = self._resume(value)
        return value

    def stuck_case(self, value: v.Value) -> v.Suspended | None:
        """The `case` that a reduced value is, or that keeps it from unfolding."""
        if type(value) is v.Call and v.is_call(value):
            function = value.function
            if function.body is None or not function.total or function.opaque:
                return None
            value = eliminate(evaluate(function.body, extended(v.EMPTY, value.arguments)), value.spine)
            while type(value) is v.Suspended and (resumed := self._resume(value)) is not None:
                value = resumed
        return value if type(value) is v.Suspended and type(value.term) is t.Match else None

    def _select(self, method: Method, call: v.Call) -> v.Value | None:
        dictionary = self.whnf(call.arguments[-1])
        # A type among the members has to be the same as `d.item`, which a program may write for it.
        is_type = type(dictionary) is v.Rigid and type(method.result) is v.Sort
        if not is_type and not isinstance(dictionary, v.Con | v.Anything):
            return None
        return eliminate(project(dictionary, method.owner.constructors[0], method.position), call.spine)

    def _compute(self, function: Function, arguments: tuple[v.Value, ...]) -> v.Value | None:
        builtin = function.builtin
        if builtin not in BUILTINS:
            return None
        operands: list[Operand] = []
        for argument in arguments[-BUILTINS[builtin].arity :]:
            operand = self.whnf(argument)
            if isinstance(operand, v.Con) and operand.symbol in (TRUE, FALSE):
                operands.append(operand.symbol is TRUE)
            elif isinstance(operand, v.Constant):
                operands.append(operand.value)
            elif (items := self._constants_in(operand)) is not None:
                operands.append(items)
            else:
                return operand if operand is v.ANYTHING else None
        self.spend(steps_for(operands))
        if isinstance(function.result, v.Con) and function.result.symbol.known is Known.LIST:
            return calculate_list(builtin, operands, function.result)
        result = calculate(builtin, operands)
        if isinstance(result, bool):
            return v.Con(TRUE if result else FALSE)
        return None if result is None else v.Constant(result)

    def _constants_in(self, value: v.Value) -> tuple[Atom, ...] | None:
        """The items of a list, if they are all known."""
        items: list[Atom] = []
        while isinstance(value, v.Con) and builds_list(value.symbol):
            self.spend()
            if len(value.arguments) == 1:
                return tuple(items)
            _, head, tail = value.arguments
            if not isinstance(head := self.whnf(head), v.Constant):
                return None
            items.append(head.value)
            value = self.whnf(tail)
        return None

    def _resume(self, value: v.Suspended) -> v.Value | None:
        self.spend()
        term = value.term
        if type(term) is t.Match:
            chosen = self._choose(term, value.env)
            return chosen and eliminate(chosen, value.spine)
        if type(term) is t.Hole:
            self.waiting_for = value
            return None
        if type(term) is t.Closed:
            return eliminate(self.step(term.value) or term.value, value.spine)
        return eliminate(evaluate(term, value.env), value.spine)

    def _choose(self, term: t.Match, env: v.Env) -> v.Value | None:
        subject = self.whnf(evaluate(term.subject, env))
        if subject is v.ANYTHING:
            return subject
        for branch in term.branches:
            inner = self._match(branch.pattern, subject, env)
            if inner is _STUCK:
                self.stuck_at = term
                return None
            if isinstance(inner, str):
                continue
            if branch.guard:
                guard = self.whnf(evaluate(branch.guard, inner))
                if not isinstance(guard, v.Con):
                    return None
                if guard.symbol is FALSE:
                    continue
            self.took = branch
            return evaluate(branch.body, inner)
        return None

    def _match(self, pattern: t.Pattern, value: v.Value, env: v.Env) -> v.Env | str:
        """The environment with the pattern's variables, for a value whose head is reduced; or why there is none."""
        if type(pattern) is not t.Split:
            if isinstance(pattern, t.Equals):
                if not isinstance(value, v.Constant):
                    return _STUCK
                return env if value.value == pattern.value else _NO_MATCH
            return (value, env)
        constructor = pattern.constructor
        if type(value) is v.Con:
            if value.symbol is not constructor:
                return _NO_MATCH
            parts = value.arguments
        elif type(value) is v.Tuple and len(value.items) == len(pattern.inner):
            parts = value.items
        elif constructor is None or constructor.data.record:
            parts = tuple([project(value, constructor, position) for position in range(len(pattern.inner))])
        else:
            return _STUCK
        for part in parts:
            env = (part, env)
        stuck = False
        for position in pattern.order or range(len(parts)):
            if (inner := pattern.inner[position]) is not None:
                self.work.steps -= 1
                outcome = self._match(inner, self.whnf(parts[position]), env)
                if outcome is _NO_MATCH:
                    return outcome
                if isinstance(outcome, str):
                    stuck = True
                else:
                    env = outcome
        return _STUCK if stuck else env
