"""The working state of elaborating one declaration or statement, a record for each concern."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.symbols import Key, Symbol
from pellucid.core.variables import Metavariable, Variable
from pellucid.diagnostics import Diagnostic
from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.elaborate.patterns.refinements import CaseRecord, StepRecord
    from pellucid.elaborate.scope import Scope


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
    """A postponed constraint: something that cannot be decided until a metavariable is solved."""

    urgency: ClassVar[Urgency]
    scope: Scope
    span: Span

    @abstractmethod
    def attempt(self, forced: bool) -> bool:
        """Whether it is done. If `forced`, it gets somewhere or it fails."""

    @abstractmethod
    def __str__(self) -> str: ...


@dataclass(eq=False)
class Check(ABC):
    """What can be judged only once the metavariables are solved. Unlike a `Problem`, it solves none."""

    scope: Scope
    span: Span

    @abstractmethod
    def run(self) -> None: ...

    @abstractmethod
    def __str__(self) -> str: ...


class Coverage(NamedTuple):
    """The branches that some value reaches, whether they name every constructor, and the subject as it is looked at."""

    reached: set[int]
    complete: bool
    subject: t.Term


class OpenMeta(NamedTuple):
    """A metavariable, with the words for what it stands for."""

    meta: Metavariable
    span: Span
    what: str


@dataclass(frozen=True)
class Surroundings:
    """What the text around it adds to its namespace. Only a statement `sees_variables`, the top-level ones."""

    variables: Mapping[str, Variable] = field(default_factory=dict)
    sees_variables: bool = False
    # Names that the rest of the file will declare.
    later: Mapping[str, Span] = field(default_factory=dict)
    # What exists but cannot be used, with the error for using it. `None` has been reported already.
    unusable: Mapping[str | Variable, Diagnostic | None] = field(default_factory=dict)


@dataclass
class Declared:
    """The symbols being declared. They hide the older ones with their keys."""

    symbols: list[Symbol] = field(default_factory=list)
    by_name: dict[str, list[Symbol]] = field(default_factory=dict)
    keys: set[Key] = field(default_factory=set)


@dataclass
class Unsolved:
    """What has to be settled by the end of one signature or body."""

    metas: list[OpenMeta] = field(default_factory=list)
    # Types that outlive the job, so that no metavariable may be left in them.
    stated: list[tuple[v.Value, Span, str]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    afterwards: list[Check] = field(default_factory=list)


@dataclass
class Tally:
    """What is gone through once more at the very end, when every type is known."""

    last_checks: list[Check] = field(default_factory=list)
    bound: list[Variable] = field(default_factory=list)
    typed: list[Typed] = field(default_factory=list)
    coverage: dict[t.Match | t.Let, Coverage] = field(default_factory=dict)


@dataclass
class Inside:
    """The kinds of place in which some names and rules are different."""

    # In a signature: makes the implicit parameter that a short free name stands for.
    implicit_parameter: Callable[[str, Span], Variable | None] | None = None
    # In a type's methods: what `Self` stands for.
    self_type: Callable[[Scope], t.Term] | None = None
    # How many conformance checks are under way. In one, nothing is packed or mapped.
    conforming: int = 0


@dataclass
class Findings:
    """What the session and the views are told."""

    warnings: list[Diagnostic] = field(default_factory=list)
    holes: list[t.Hole] = field(default_factory=list)
    cases: list[CaseRecord | StepRecord] = field(default_factory=list)
    equal_calls: list[v.Call] = field(default_factory=list)
    used: set[Symbol | Variable] = field(default_factory=set)
    # Those of `used` that only give an `assert a == b` its instance. A seal's digest leaves them out.
    unsealed: set[Symbol | Variable] = field(default_factory=set)
    sought: set[str] = field(default_factory=set)
