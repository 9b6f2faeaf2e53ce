"""Where elaboration stands: a `Job` for one declaration or statement, and a `Scope` for each place inside it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pellucid.check.purity import Expression
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import BY_NAME, Known
from pellucid.core.conversion.indices import Fact
from pellucid.core.evaluation import evaluate
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import PRELUDE, Class, DataType, Instance, Symbol
from pellucid.core.variables import Metavariable, Place, Variable
from pellucid.core.work import Work
from pellucid.elaborate.mistakes import Mistakes
from pellucid.elaborate.namespace import Namespace, Origin, Visible, names_of
from pellucid.elaborate.spans import SpanTable
from pellucid.elaborate.state import (
    Declared,
    Findings,
    Inside,
    OpenMeta,
    Surroundings,
    Tally,
    Unsolved,
)
from pellucid.elaborate.watching import Watcher
from pellucid.source import Span


@dataclass(eq=False, repr=False)
class Job:
    namespace: Namespace
    around: Surroundings = field(default_factory=Surroundings)
    work: Work = field(default_factory=Work)
    declared: Declared = field(default_factory=Declared)
    unsolved: Unsolved = field(default_factory=Unsolved)
    tally: Tally = field(default_factory=Tally)
    inside: Inside = field(default_factory=Inside)
    findings: Findings = field(default_factory=Findings)
    spans: SpanTable = field(default_factory=SpanTable)
    mistakes: Mistakes = field(default_factory=Mistakes)
    local_names: set[str] = field(default_factory=set)
    watcher: Watcher | None = None

    def declare(self, symbol: Symbol) -> None:
        if symbol.module == PRELUDE:
            symbol.known = BY_NAME.get(symbol.name)
        self.declared.symbols.append(symbol)
        self.spans.declared.append(symbol)
        self.declared.keys.add(symbol.key)
        if not isinstance(symbol, Instance):
            for name in names_of(symbol):
                self.declared.by_name.setdefault(name, []).append(symbol)

    def abandon(self) -> None:
        """Forget the unfinished work of a part that has failed."""
        self.unsolved = Unsolved()

    @contextmanager
    def trying_conformance(self) -> Iterator[None]:
        """A check of its own, to be finished inside, which leaves the job's unfinished work alone."""
        outer, checks = self.unsolved, list(self.tally.last_checks)
        self.abandon()
        self.inside.conforming += 1
        try:
            with self.mistakes.trying():
                yield
        except Exception:
            self.tally.last_checks = checks
            raise
        finally:
            self.inside.conforming -= 1
            self.unsolved = outer

    def visible(self, name: str) -> list[Visible]:
        self.findings.sought.add(name)
        found = self.namespace.visible(name)
        if not self.declared.symbols:
            return found
        own = [Visible(symbol, Origin.OWN) for symbol in self.declared.by_name.get(name, ())]
        return own + [each for each in found if each.origin or self.may_use(each.symbol)]

    def may_use(self, own: Symbol) -> bool:
        return own.key not in self.declared.keys

    def declared_instances(self, owner: Class) -> list[Instance]:
        return [each for each in self.declared.symbols if isinstance(each, Instance) and each.owner is owner]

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


@dataclass(slots=True, eq=False, repr=False)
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
        variable.place = Place(self.size, self.depth, variable.place.positional)
        self.job.local_names.add(variable.name)
        self.job.tally.bound.append(variable)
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

    def without_name(self, variable: Variable) -> Scope:
        """The variable is still bound, but its name means what it does outside."""
        entries: Locals | None = None
        for each in reversed(list(self.entries())):
            entries = Locals(each.variable, None if each.variable is variable else each.name, entries)
        return replace(self, locals=entries)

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
        if not variable.place.positional:
            return t.Free(variable, self.size - variable.place.level, span)
        variable.mentioned |= variable.in_type
        return t.Var(self.size - variable.place.level - 1, variable, span)

    def whnf(self, value: v.Value) -> v.Value:
        return self.reducer.whnf(value)

    def evaluate(self, term: t.Term) -> v.Value:
        """For a term that is known to be total."""
        return evaluate(term, self.env)

    def delay(self, term: t.Term | None, type: v.Value, span: Span) -> Expression:
        """Any term, as a type would see it."""
        expression = Expression(self.reducer, self.env, self.size, self.depth, type, span)
        expression.term = term
        return expression

    def meta(self, type: v.Value, name: str = "") -> Metavariable:
        return Metavariable(name, type, self.size, self.depth, self.env, self.reducer.refinements)

    def fresh(self, type: v.Value, span: Span, what: str, name: str = "") -> v.Flex:
        """A metavariable that must be solved by the end of the job."""
        meta = self.meta(type, name)
        self.job.unsolved.metas.append(OpenMeta(meta, span, what))
        return v.Flex(meta, self.env)

    def fresh_type(self, span: Span, what: str = "the type of this") -> v.Flex:
        return self.fresh(v.OWNED, span, what)
