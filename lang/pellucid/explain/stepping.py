"""Reduction in slow motion: the checker's own `unfold`, applied to one call at a time, innermost first."""

from pellucid import reports
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.dictionaries import builtin_behind
from pellucid.core.evaluation import evaluate
from pellucid.core.printing import Printer
from pellucid.core.readback import ReadBack
from pellucid.core.symbols import Implementation, Method
from pellucid.core.variables import Variable
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show

MOST_STEPS = 100
# Each step reads and prints the whole term, so only a small one is followed further.
_MOST_PARTS = 150
_MOST_STUCK = 20


class _OneStep(ReadBack):
    """Reads a value back, with the first call that can unfold replaced by its unfolding."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.reducer)
        self.scope = scope
        self.done: tuple[str, str] | None = None
        self.parts = self._hidden = 0

    def term(self, value: v.Value, level: int = 0) -> t.Term:
        value = self._reduced(value)
        self.parts += not self._hidden
        if isinstance(value, v.Suspended) and (chosen := self._chosen(value)):
            return t.Marked(super().term(chosen, level))
        term = super().term(value, level)
        if self.done or self._hidden or not isinstance(value, v.Call | v.Rigid):
            return term
        self.reducer.took = None
        result = self._unfolded(value) if isinstance(value, v.Call) else self.reducer.step(value)
        if result is None:
            return term
        self.done = show(self.scope, value), self._why(value)
        return t.Marked(super().term(result, level))

    def _reduced(self, value: v.Value) -> v.Value:
        """Choosing the branch of a `case` is a step of its own."""
        while isinstance(value := self.reducer.resolve(value), v.Suspended) and not isinstance(
            value.term, t.Match | t.Hole
        ):
            value = self.reducer.step(value) or value
        return value

    def _chosen(self, value: v.Suspended) -> v.Value | None:
        """The branch, once the subject has no steps left in it."""
        match, ahead = value.term, _OneStep(self.scope)
        if self.done or self._hidden or not isinstance(match, t.Match):
            return None
        subject = ahead.term(evaluate(match.subject, value.env))
        chosen = None if ahead.done else self.reducer.step(value)
        if chosen:
            self.done = str(_text(self.scope, subject)), f"it decides the `{match.style}`"
        return chosen

    def arguments(self, parameters: list[Variable], values: tuple[v.Value, ...], level: int) -> list[t.Term]:
        """A step inside an implicit argument or a dictionary would change nothing that is shown."""
        terms = []
        for parameter, value in zip(parameters, values, strict=False):
            self._hidden += parameter.plicity != "explicit"
            terms.append(self.term(value, level))
            self._hidden -= parameter.plicity != "explicit"
        return terms

    def _unfolded(self, call: v.Call) -> v.Value | None:
        """Going from an operator through its dictionary to a builtin counts as one step."""
        result = self.reducer.unfold(call)
        while isinstance(call.function, Method) and isinstance(result, v.Call) and builtin_behind(result.function):
            result = self.reducer.unfold(result)
        if isinstance(call.function, Method) and isinstance(result, v.Suspended):
            result = self._reduced(result)
        return result

    def _why(self, value: v.Call | v.Rigid) -> str:
        if isinstance(value, v.Rigid):
            return f"the value of `{value.variable.name}`"
        function = value.function
        if isinstance(function, Method):
            return f"by its `{function.owner.name}` instance"
        if function.builtin:
            return "a builtin"
        name = function.link.title if isinstance(function, Implementation) else function.name
        branch = self.reducer.took
        return f"the branch `{_pattern(self.scope, branch.pattern)}` of `{name}`" if branch else f"the body of `{name}`"


def _pattern(scope: Scope, pattern: t.Pattern) -> str:
    printer = Printer(scope.job.namespace.name_of)
    printer.pattern(pattern)
    return str(printer.text)


def _text(scope: Scope, term: t.Term) -> reports.Text:
    printer = Printer(scope.job.namespace.name_of)
    printer.term(term)
    return printer.text


def steps_of(scope: Scope, value: v.Value, most: int) -> tuple[list[reports.Step], bool]:
    """The first steps from a value, and whether there are more."""
    steps: list[reports.Step] = []
    while True:
        stepper = _OneStep(scope)
        term = stepper.term(value)
        if stepper.done is None or len(steps) >= (most if stepper.parts <= _MOST_PARTS else min(most, MOST_STEPS)):
            return steps, stepper.done is not None
        steps.append(reports.Step(_text(scope, term), *stepper.done))
        value = evaluate(term, v.EMPTY)


class StuckCalls(ReadBack):
    """Computes a normal form, and notes each call that is left in it, with what it waits for."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.reducer, unfold=True)
        self.scope = scope
        self.stuck: dict[tuple[str, str], None] = {}

    def term(self, value: v.Value, level: int = 0) -> t.Term:
        reducer = self.reducer
        if not isinstance(value, v.Numeral):
            reducer.stuck_at = None
            value = reducer.whnf(value)
        if isinstance(value, v.Call) and reducer.waiting_for and len(self.stuck) < _MOST_STUCK:
            match, awaited = reducer.stuck_at, f"`{show(self.scope, reducer.waiting_for)}`"
            if match and match.style == "case":
                patterns = [_pattern(self.scope, branch.pattern) for branch in match.branches]
                awaited += f": its `case {_text(self.scope, match.subject)}` cannot tell {_choices(patterns)}"
            self.stuck[show(self.scope, value, unfold=True), awaited] = None
        return super().term(value, level)


def _choices(patterns: list[str]) -> str:
    return f"`{patterns[0]}` from `{patterns[1]}`" if len(patterns) > 1 else "that its pattern fits"
