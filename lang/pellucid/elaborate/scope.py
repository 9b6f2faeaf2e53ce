"""Where elaboration stands: a `Job` for one declaration or statement, and a `Scope` for each place inside it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pellucid.check.purity import Expression
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.evaluation import evaluate
from pellucid.core.indices import Fact
from pellucid.core.library import BY_NAME, Known
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import PRELUDE, Class, DataType, Instance, Key, Symbol
from pellucid.core.variables import Unknown, Variable
from pellucid.core.work import Work
from pellucid.diagnostics import Diagnostic
from pellucid.elaborate.mistakes import Mistakes
from pellucid.elaborate.namespace import Namespace, Origin, Visible, names_of
from pellucid.elaborate.spans import SpanTable
from pellucid.elaborate.watching import Watcher
from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.elaborate.patterns.refinements import CaseRecord, StepRecord


class Typed(NamedTuple):
    term: t.Term
    type: v.Value


class Urgency(IntEnum):
    """When nothing more can be solved, problems are forced in this order, since each may unblock the next."""

    CHOICE = 0
    EQUATION = 1
    FIELD = 2
    GOAL = 3


@dataclass(eq=False)
class Problem(ABC):
    """A postponed constraint: something that cannot be decided until an unknown is solved."""

    urgency: ClassVar[Urgency]
    scope: Scope
    span: Span

    @abstractmethod
    def attempt(self, forced: bool) -> bool:
        """Whether it is done. If `forced`, it gets somewhere or it fails."""

    @abstractmethod
    def __str__(self) -> str: ...


class Coverage(NamedTuple):
    """The branches that some value reaches, whether they name every constructor, and the subject as it is looked at."""

    reached: set[int]
    complete: bool
    subject: t.Term


class Opened(NamedTuple):
    """An unknown, with the words for what it stands for."""

    unknown: Unknown
    span: Span
    what: str


@dataclass(eq=False)
class Job:
    """`variables` are the top-level ones, which only a statement `sees_variables`."""

    namespace: Namespace
    variables: Mapping[str, Variable] = field(default_factory=dict)
    sees_variables: bool = False
    # Names that the rest of the file will declare.
    later: Mapping[str, Span] = field(default_factory=dict)
    # What exists but cannot be used, with the error for using it. `None` has been reported already.
    unusable: Mapping[str | Variable, Diagnostic | None] = field(default_factory=dict)
    spans: SpanTable = field(default_factory=SpanTable)
    mistakes: Mistakes = field(default_factory=Mistakes)
    work: Work = field(default_factory=Work)
    watcher: Watcher | None = None

    # The symbols being declared. They hide the older ones with their keys.
    declared: list[Symbol] = field(default_factory=list)
    _declared_as: dict[str, list[Symbol]] = field(default_factory=dict)
    _keys: set[Key] = field(default_factory=set)

    unknowns: list[Opened] = field(default_factory=list)
    # Types that outlive the job, so that no unknown may be left in them.
    stated: list[tuple[v.Value, Span, str]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # Checks that need every unknown solved, and solve none.
    afterwards: list[Callable[[], None]] = field(default_factory=list)
    # Inside a signature: makes the implicit parameter that a short free name stands for.
    implicit_parameter: Callable[[str, Span], Variable | None] | None = None
    # Inside a type's methods: what `Self` stands for.
    self_type: Callable[[Scope], t.Term] | None = None
    # What ownership has to look at, once every type is known.
    last_checks: list[Callable[[], None]] = field(default_factory=list)
    bound: list[Variable] = field(default_factory=list)
    typed: list[Typed] = field(default_factory=list)
    coverage: dict[t.Match | t.Let, Coverage] = field(default_factory=dict)
    # How many conformance checks are under way. Inside one, nothing is packed or mapped.
    conforming: int = 0
    local_names: set[str] = field(default_factory=set)

    warnings: list[Diagnostic] = field(default_factory=list)
    holes: list[t.Hole] = field(default_factory=list)
    cases: list[CaseRecord | StepRecord] = field(default_factory=list)
    equal_calls: list[v.Call] = field(default_factory=list)
    used: set[Symbol | Variable] = field(default_factory=set)
    # Those of `used` that only give an `assert a == b` its instance. A seal's digest leaves them out.
    unsealed: set[Symbol | Variable] = field(default_factory=set)
    sought: set[str] = field(default_factory=set)

    def declare(self, symbol: Symbol) -> None:
        if symbol.module == PRELUDE:
            symbol.known = BY_NAME.get(symbol.name)
        self.declared.append(symbol)
        self.spans.declared.append(symbol)
        self._keys.add(symbol.key)
        if not isinstance(symbol, Instance):
            for name in names_of(symbol):
                self._declared_as.setdefault(name, []).append(symbol)

    def abandon(self) -> None:
        """Forget the unfinished work of a part that has failed."""
        self.unknowns, self.stated, self.problems, self.afterwards = [], [], [], []

    @contextmanager
    def trying_conformance(self) -> Iterator[None]:
        """A check of its own, to be finished inside, which leaves the job's unfinished work alone."""
        outer = self.unknowns, self.stated, self.problems, self.afterwards
        self.abandon()
        self.conforming += 1
        checks = list(self.last_checks)
        try:
            with self.mistakes.trying():
                yield
        except Exception:
            self.last_checks = checks
            raise
        finally:
            self.conforming -= 1
            self.unknowns, self.stated, self.problems, self.afterwards = outer

    def visible(self, name: str) -> list[Visible]:
        self.sought.add(name)
        own = [Visible(symbol, Origin.OWN) for symbol in self._declared_as.get(name, ())]
        return own + [each for each in self.namespace.visible(name) if each.origin or self.may_use(each.symbol)]

    def may_use(self, own: Symbol) -> bool:
        return own.key not in self._keys

    def declared_instances(self, owner: Class) -> list[Instance]:
        return [each for each in self.declared if isinstance(each, Instance) and each.owner is owner]

    def prelude(self, name: str) -> list[Symbol]:
        """The prelude's own meaning of a name, whatever the program has declared."""
        prelude = self.namespace.prelude
        return prelude.symbols[name] if prelude else [each.symbol for each in self.visible(name)]

    def library(self, known: Known) -> Symbol:
        (symbol,) = self.prelude(known.value)
        return symbol

    def library_type(self, known: Known) -> DataType:
        data = self.library(known)
        assert isinstance(data, DataType)
        return data

    def scope(self) -> Scope:
        return Scope(self, None, 0, v.EMPTY, 0, Reducer(self.work), (), (), None)


@dataclass(slots=True, eq=False)
class Locals:
    """The innermost variable, and the rest. One that the program did not write has no `name` to be found by."""

    variable: Variable
    name: str | None
    outer: Locals | None
    # What has been looked up from here, so that a long block is not searched to its start for each mention.
    found: dict[str, Variable | None] = field(default_factory=dict)

    def find(self, name: str) -> Variable | None:
        entry = self
        while entry.name != name and name not in entry.found and entry.outer:
            entry = entry.outer
        variable = self.found[name] = entry.variable if entry.name == name else entry.found.get(name)
        return variable


@dataclass(slots=True, eq=False)
class Scope:
    """`size` variables, with their values in `env`, inside `depth` blocks. `facts` are what patterns have taught."""

    job: Job
    locals: Locals | None
    size: int
    env: v.Env
    depth: int
    reducer: Reducer
    facts: tuple[Fact, ...]
    dictionaries: tuple[Variable, ...]
    # The result type of the function that this is in, for `?`.
    returns: v.Value | None

    def bind(self, variable: Variable, value: v.Value | None = None, *, named: bool = True) -> Scope:
        variable.level, variable.depth = self.size, self.depth
        self.job.local_names.add(variable.name)
        self.job.bound.append(variable)
        inner = Scope(
            self.job,
            Locals(variable, variable.name if named else None, self.locals),
            self.size + 1,
            (value or v.Rigid(variable), self.env),
            self.depth,
            self.reducer,
            self.facts,
            (variable, *self.dictionaries) if variable.plicity == "instance" else self.dictionaries,
            self.returns,
        )
        if named and variable.name and variable.span:
            self.job.spans.names[variable.span] = inner, [variable]
        return inner

    def inside_block(self) -> Scope:
        return Scope(
            self.job,
            self.locals,
            self.size,
            self.env,
            self.depth + 1,
            self.reducer,
            self.facts,
            self.dictionaries,
            self.returns,
        )

    def knowing(self, reducer: Reducer, facts: list[Fact]) -> Scope:
        if not facts:
            return self
        known = (*self.facts, *facts)
        return Scope(
            self.job, self.locals, self.size, self.env, self.depth, reducer, known, self.dictionaries, self.returns
        )

    def entries(self) -> Iterator[Locals]:
        """Innermost first."""
        entry = self.locals
        while entry:
            yield entry
            entry = entry.outer

    def find(self, name: str) -> Variable | None:
        return self.locals.find(name) if self.locals and name in self.job.local_names else None

    def shows(self, name: str) -> bool:
        """Whether a message could already mean something by this name."""
        return name in self.job.local_names and any(entry.variable.name == name for entry in self.entries())

    def mention(self, variable: Variable, span: Span | None = None) -> t.Term:
        if not variable.positional:
            return t.Free(variable, self.size - variable.level, span)
        variable.mentioned |= variable.in_type
        return t.Var(self.size - variable.level - 1, variable, span)

    def head(self, value: v.Value) -> v.Value:
        return self.reducer.head(value)

    def evaluate(self, term: t.Term) -> v.Value:
        """For a term that is known to be total."""
        return evaluate(term, self.env)

    def delay(self, term: t.Term | None, type: v.Value, span: Span) -> Expression:
        """Any term, as a type would see it."""
        expression = Expression(self.reducer, self.env, self.size, self.depth, type, span)
        expression.term = term
        return expression

    def unknown(self, type: v.Value, name: str = "") -> Unknown:
        return Unknown(name, type, self.size, self.depth, self.env, self.reducer.refinements)

    def fresh(self, type: v.Value, span: Span, what: str, name: str = "") -> v.Flex:
        """An unknown that must be solved by the end of the job."""
        unknown = self.unknown(type, name)
        self.job.unknowns.append(Opened(unknown, span, what))
        return v.Flex(unknown, self.env)

    def fresh_type(self, span: Span, what: str = "the type of this") -> v.Flex:
        return self.fresh(v.OWNED, span, what)
