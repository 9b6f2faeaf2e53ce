"""What a type may compute.

A type may call what is total, and any variable that cannot change. Any other expression is represented there by a
variable of its own, equal to nothing else.

A variable may hold an impure function, so an expression that calls one has such a *skolem* too, which equals itself
whatever happens. This one is defined as the call, for the equations that need more; `reliance` answers for those.
"""

from dataclasses import dataclass

from pellucid.core import effects
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.evaluation import evaluate
from pellucid.core.functional import holds_code
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import Constructor, DataType, Dispatch, Function, Instance, Interface, Method
from pellucid.core.variables import Place, Provenance, Variable
from pellucid.source import Span

_LONGEST_NAME = 40
_EFFECTS: dict[type, str] = {
    effects.Assign: "an assignment is an effect",
    effects.While: "it has a loop",
    effects.For: "it has a loop",
    effects.Try: "`?` can leave early",
    effects.Jump: "it can leave early",
    t.Borrow: "a mutable borrow is an effect",
}


@dataclass(frozen=True)
class Obstacle:
    """Why a term is not total. `reason` is a clause, such as "`spin` is not marked `@total`"."""

    span: Span | None
    reason: str
    fix: str = ""


class ObstacleSearch:
    """Looks through a term that lies under `level` variables. `trusted` functions are being checked with it."""

    def __init__(self, level: int, trusted: frozenset[Function] = frozenset()) -> None:
        self.level = level
        self.trusted = trusted
        self.obstacles: list[Obstacle] = []
        # A total function may use `?`, but an expression in a type has nothing to return from.
        self.in_definition = self.leaves_early = False
        self.variables: list[Variable] = []
        self.makes_call = False

    def look(self, term: t.Term) -> list[Obstacle]:
        waiting = [term]
        while waiting:
            term = waiting.pop()
            if isinstance(term, t.Var | t.Free):
                self._variable(term)
            elif isinstance(term, t.Global):
                self.name(term)
            else:
                self.construct(term)
                waiting += reversed(term.children())
        return self.obstacles

    def construct(self, term: t.Term) -> None:
        match term:
            case t.App(function=function):
                self.makes_call |= not isinstance(function, t.Global) or isinstance(function.symbol, Function)
            case t.Pending(term=None):
                term.needed = True
            case t.Assert():
                self.obstacles.append(Obstacle(term.span, "`assert` can stop the program"))
            case effects.Try() | effects.Jump() if self.in_definition:
                self.leaves_early = True
            case effects.Effect() | t.Borrow(mode="&mut"):
                self.obstacles.append(
                    Obstacle(term.span, _EFFECTS.get(type(term), "it uses an `Array`, a `Dict` or a box"))
                )
            case t.Project(constructor=Constructor(data=data)):
                self.makes_call |= isinstance(data, Interface)
                self._taken_apart(data, term.span)
            case t.Match():
                for branch in term.branches:
                    self._pattern(branch.pattern)
            case t.Let():
                self._pattern(term.pattern)

    def _pattern(self, pattern: t.Pattern | None) -> None:
        if isinstance(pattern, t.Split):
            if pattern.constructor:
                self._taken_apart(pattern.constructor.data, pattern.span)
            for inner in pattern.inner:
                self._pattern(inner)

    def _taken_apart(self, data: DataType, span: Span | None) -> None:
        if not data.positive:
            reason = f"`{data.name}` is not strictly positive, so taking it apart can loop without any recursion"
            self.obstacles.append(Obstacle(span, reason))

    def name(self, term: t.Global) -> None:
        symbol = term.symbol
        if isinstance(symbol, Method):
            self._taken_apart(symbol.owner, term.span)
        if not isinstance(symbol, Function) or symbol.total or symbol.broken or symbol in self.trusted:
            return
        if isinstance(symbol, Instance):
            fix = "mark the instance `@total` to see why" if not symbol.module else ""
            obstacle = Obstacle(term.span, f"the instance `{symbol.name}` is not total", fix)
        elif isinstance(symbol, Dispatch):
            obstacle = Obstacle(
                term.span, f"`{symbol.name}` is called through a package or a box, which could hold any code"
            )
        elif symbol.known is Known.RECURSIVE:
            fix = "each of its calls to itself must pass on a part of an argument, taken out by a pattern"
            obstacle = Obstacle(term.span, "this local function may not end", fix)
        elif symbol.builtin:
            obstacle = Obstacle(term.span, f"`{symbol.name}` has an effect")
        elif symbol.extern:
            obstacle = Obstacle(term.span, f"`{symbol.name}` calls Python")
        else:
            fix = f"write `@total` above `def {symbol.name}`" if not symbol.module else ""
            obstacle = Obstacle(term.span, f"`{symbol.name}` is not marked `@total`", fix)
        self.obstacles.append(obstacle)

    def _variable(self, term: t.Var | t.Free) -> None:
        variable = term.variable
        if variable.place.positional and variable.place.level >= self.level:
            return
        if variable.changes:
            fix = f"copy it first, with `let fixed = {variable.name}`"
            self.obstacles.append(Obstacle(term.span, f"`{variable.name}` can change from one read to the next", fix))
        elif not variable.erased:
            self.variables.append(variable)


def obstacle_in(term: t.Term) -> Obstacle | None:
    """What keeps the term itself from being total, whatever its parts are."""
    survey = ObstacleSearch(0)
    survey.in_definition = True
    if isinstance(term, t.Global):
        survey.name(term)
    elif not isinstance(term, t.Pending):
        survey.construct(term)
    return survey.obstacles[0] if survey.obstacles else None


def _is_fixed(term: t.Term) -> bool:
    """A variable that cannot change, or a field of one, is one value even if calling it would not be."""
    while isinstance(term := t.bare(term), t.Project):
        term = term.target
    return isinstance(term, t.Var | t.Free) and not term.variable.changes


class Expression(v.Lazy):
    """An argument, or the value of a `let`, as a type sees it. `term` is filled in once it has been checked."""

    __slots__ = ("_calls", "_skolem", "_survey", "_value", "depth", "env", "level", "reducer", "span", "term", "type")

    def __init__(self, reducer: Reducer, env: v.Env, level: int, depth: int, type: v.Value, span: Span) -> None:
        self.reducer, self.env, self.level, self.depth = reducer, env, level, depth
        self.type, self.span = type, span
        self.term: t.Term | None = None
        self._survey: ObstacleSearch | None = None
        self._calls: bool | None = None
        self._value: v.Value | None = None
        self._skolem: v.Value | None = None

    @property
    def obstacles(self) -> list[Obstacle]:
        if self._survey is None and self.term is not None:
            survey = ObstacleSearch(self.level)
            survey.look(self.term)
            self._survey = survey
        return self._survey.obstacles if self._survey else []

    def calls_variable(self) -> bool:
        if self._calls is None and self.term is not None:
            survey, reducer = None if self.obstacles else self._survey, Reducer(refinements=self.reducer.refinements)
            self._calls = (
                survey is not None
                and survey.makes_call
                and not isinstance(t.bare(self.term), t.Lam)
                and any(holds_code(reducer, each.type) == "yes" for each in survey.variables)
                and not isinstance(reducer.whnf(self.type), v.Sort)
            )
        return bool(self._calls)

    def computed(self) -> v.Value | None:
        if self._value is None and self.term is not None and (_is_fixed(self.term) or not self.obstacles):
            self._value = evaluate(self.term, self.env)
        return self._value

    def computed_if_complete(self) -> v.Value | None:
        parts = t.subterms(self.term) if self.term and not self._survey else ()
        return None if any(isinstance(part, t.Pending) and not part.term for part in parts) else self.computed()

    def force(self) -> v.Value:
        if self._skolem is None and (value := self.computed()) is not None and not self.calls_variable():
            return value
        if self._skolem is None:
            text = " ".join(self.span.text.split())
            name = f"‹{text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + '…'}›"
            variable = Variable(name, self.type, span=self.span, place=Place(self.level, self.depth, False))
            variable.provenance = Provenance(skolem_of=(self.term, self.env) if self.term else None)
            variable.definition = self if self.calls_variable() else None
            self._skolem = v.Rigid(variable)
        return self._skolem
