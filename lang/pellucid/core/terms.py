"""Core terms: the program with every name resolved, and every implicit argument and dictionary written out.

A variable is an index, counted outwards from its use. It also points at its binder, so that passes which only read
a term need no environment.

`Term` is a closed union. A pass either follows `children`, or has a case for each term and ends in `assert_never`.
The commonest terms are `final`, so that a hot loop can rule them out with `type(term) is …`, which is much cheaper
than a `case`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, assert_never, final

from pellucid import ir
from pellucid.core.effects import AnyEffect
from pellucid.core.symbols import Constructor, DataType, Function, Interface, Method
from pellucid.core.variables import Metavariable, Variable
from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.core.values import Value


class _Leaf:
    __slots__ = ()

    def children(self) -> list[Term]:
        """The terms directly inside this one, in the order they are evaluated."""
        return []


@final
@dataclass(slots=True, eq=False)
class Var(_Leaf):
    index: int
    variable: Variable
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Free(_Leaf):
    """A variable with no slot in the environment, `distance` binders below the place where it was made."""

    variable: Variable
    distance: int = 0
    span: Span | None = None


@final
@dataclass(slots=True, eq=False)
class Global(_Leaf):
    symbol: Function | Constructor | DataType
    span: Span | None = None


@final
@dataclass(slots=True, eq=False)
class App:
    """Each argument fills the parameter beside it, which says whether it is implicit or erased.

    A record's fields may be written in any `order`, and are evaluated in that order.
    """

    function: Term
    parameters: list[Variable]
    arguments: list[Term]
    span: Span | None = None
    order: list[int] | None = None

    def children(self) -> list[Term]:
        return [self.function, *self.arguments]


@dataclass(slots=True, eq=False)
class Lam:
    parameter: Variable
    body: Term

    def children(self) -> list[Term]:
        return [self.body]


@final
@dataclass(slots=True, eq=False)
class Pi:
    parameter: Variable
    domain: Term
    codomain: Term

    def children(self) -> list[Term]:
        return [self.domain, self.codomain]


@final
@dataclass(slots=True, eq=False)
class Sort(_Leaf):
    """`Type`, or `Owned`."""

    owned: bool = False


@dataclass(slots=True, eq=False)
class Constant(_Leaf):
    value: int | float | str


@dataclass(slots=True, eq=False)
class Numeral(_Leaf):
    """An integer literal at a type shaped like the natural numbers."""

    count: int
    zero: Constructor
    succ: Constructor
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Tuple:
    items: list[Term]

    def children(self) -> list[Term]:
        return self.items


@dataclass(slots=True, eq=False)
class TupleType:
    items: list[Term]

    def children(self) -> list[Term]:
        return self.items


@dataclass(slots=True, eq=False)
class Project:
    """An argument of the constructor that built `target`, or an item of a tuple if there is no `constructor`."""

    target: Term
    constructor: Constructor | None
    position: int
    span: Span | None = None

    def children(self) -> list[Term]:
        return [self.target]


@dataclass(slots=True, eq=False)
class Ascribed:
    value: Term
    type: Term

    def children(self) -> list[Term]:
        return [self.value, self.type]


@dataclass(slots=True, eq=False)
class Unevaluated:
    """An erased proof that is matched. It does not run, so if it depends on a hole the program `stops_at` that here."""

    term: Term
    span: Span
    stops_at: Hole | None = None

    def children(self) -> list[Term]:
        return [self.term]


@dataclass(slots=True, eq=False)
class Borrow:
    """An argument or a subject that is lent. If it was `passed on`, it is a variable that was borrowed already."""

    mode: ir.Mode
    target: Term
    span: Span
    kind: Literal["written", "receiver", "passed on"]

    def children(self) -> list[Term]:
        return [self.target]


@dataclass(slots=True, eq=False)
class Bind:
    variable: Variable


@dataclass(slots=True, eq=False)
class Equals:
    value: int | float | str


@dataclass(slots=True, eq=False)
class Split:
    """Takes apart a constructor, or a tuple.

    It binds a variable for every argument, erased or not, and then matches those that have an `inner` pattern. They
    are matched from left to right, unless one has a type that only a later one reveals: then `order` lists them.
    """

    constructor: Constructor | None
    variables: list[Variable]
    inner: list[Pattern | None]
    span: Span | None = None
    order: list[int] | None = None
    # What it takes apart does not exist at run time, and can have no other constructor.
    erased: bool = False

    def nested(self) -> list[tuple[int, Pattern]]:
        """The inner patterns with their positions, in the order they are matched and bind their variables."""
        return [(at, inner) for at in self.order or range(len(self.inner)) if (inner := self.inner[at])]


Pattern = Bind | Equals | Split


def bound_by(pattern: Pattern) -> list[Variable]:
    """The variables of a pattern, outermost first."""
    variables: list[Variable] = []
    waiting = [pattern]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Bind):
            variables.append(part.variable)
        elif isinstance(part, Split):
            variables += part.variables
            waiting += [inner for _, inner in reversed(part.nested())]
        elif not isinstance(part, Equals):
            assert_never(part)
    return variables


@dataclass(slots=True, eq=False)
class Branch:
    pattern: Pattern
    guard: Term | None
    body: Term


@final
@dataclass(slots=True, eq=False)
class Match:
    """A `case`. `if`, `&&` and `||` are matches on `Bool`, with the branch for `true` first.

    It is `complete` if its branches cover every constructor, even those that the subject's type rules out.
    """

    subject: Term
    branches: list[Branch]
    style: Literal["case", "if", "&&", "||"]
    span: Span | None = None
    complete: bool = True

    def children(self) -> list[Term]:
        return [self.subject, *[part for each in self.branches for part in (each.guard, each.body) if part]]


@dataclass(slots=True, eq=False)
class Let:
    """A step of a block, whose variables the later steps see."""

    pattern: Pattern
    type: Term | None
    value: Term
    span: Span | None = None
    complete: bool = True

    def children(self) -> list[Term]:
        return [self.type, self.value] if self.type else [self.value]


@dataclass(slots=True, eq=False)
class Block:
    """An `update`, `%{r | x: e}`, is a `let` for the original, and then the record built from old and new fields."""

    steps: list[Term]
    result: Term
    update: bool = False

    def children(self) -> list[Term]:
        return [*self.steps, self.result]


@dataclass(slots=True, eq=False)
class Assert:
    """`assert left`; or that two sides are equal, or `differ`, by their type's `eq` or else by structure."""

    left: Term
    right: Term | None
    span: Span
    differ: bool = False
    eq: Term | None = None

    @property
    def sides(self) -> list[Term]:
        return [self.left, self.right] if self.right else [self.left]

    def children(self) -> list[Term]:
        return [*self.sides, self.eq] if self.eq else self.sides


@final
@dataclass(slots=True, eq=False)
class Hole(_Leaf):
    name: str
    span: Span


@final
@dataclass(slots=True, eq=False)
class Meta(_Leaf):
    """A metavariable, `distance` binders below its own scope, or else with a `substitution` for its variables."""

    meta: Metavariable
    distance: int = 0
    substitution: list[Term] | None = None

    @property
    def solution(self) -> Term | None:
        return self.meta.solution

    @property
    def type(self) -> Value:
        return self.meta.type


@final
@dataclass(slots=True, eq=False)
class Solved(_Leaf):
    """What zonking leaves of a `Meta`. Nobody wrote it and it never runs, so it has no `children`."""

    solution: Term
    type: Value
    distance: int = 0
    substitution: list[Term] | None = None


@dataclass(slots=True, eq=False)
class Pending:
    """A place that is filled in later, such as a dictionary whose goal still has metavariables.

    If a type `needed` its value before then, it saw `placeholder`.
    """

    placeholder: Metavariable
    term: Term | None = None
    needed: bool = False

    def children(self) -> list[Term]:
        return [self.term] if self.term else []


@final
@dataclass(slots=True, eq=False)
class Closed(_Leaf):
    """A value with no variables or metavariables, which solutions share and do not copy."""

    value: Value


@dataclass(slots=True, eq=False)
class Marked(_Leaf):
    """A part for the printer to pick out."""

    term: Term


@dataclass(slots=True, eq=False)
class Witness:
    """`function` takes `parameters` and makes `call`. If that is a bound's own requirement, `given` says which.

    It is a `closure` if it needs a table that exists only while the code around it runs.
    """

    function: Term
    parameters: list[Variable]
    call: Term
    title: str
    given: tuple[Term, Method] | None
    closure: bool = False


@dataclass(slots=True, eq=False)
class Evidence:
    """That a type meets a constraint or a protocol: a witness for each requirement. The type is last in `header`."""

    owner: Interface
    header: list[Term]
    descriptor: ir.Descriptor
    witnesses: list[Witness]
    span: Span

    def children(self) -> list[Term]:
        return [witness.function for witness in self.witnesses]


Term = (
    Var | Free | Global | App | Lam | Pi | Sort | Constant | Numeral | Tuple | TupleType | Project | Ascribed
    | Unevaluated | Borrow | Match | Let | Block | Assert | Hole | Evidence | AnyEffect | Meta
    | Solved | Pending | Closed | Marked
)  # fmt: skip

UNIT = Tuple([])


def subterms(term: Term) -> list[Term]:
    """The term and everything inside it."""
    parts = [term]
    for part in parts:
        parts += part.children()
    return parts


def bare(term: Term) -> Term:
    """The term without what only checking needed: ascriptions, filled places, and blocks of one expression."""
    while True:
        if isinstance(term, Pending) and term.term:
            term = term.term
        elif isinstance(term, Ascribed):
            term = term.value
        elif isinstance(term, Block) and not term.steps:
            term = term.result
        else:
            return term


def unapplied(term: Term) -> tuple[Term, list[Variable], list[Term]]:
    """The head of a call, with every parameter and argument, however the call was bracketed."""
    term = bare(term)
    if not isinstance(term, App):
        return term, [], []
    head, parameters, arguments = unapplied(term.function)
    return head, parameters + term.parameters, arguments + term.arguments


def applied(function: Term, parameters: list[Variable], arguments: list[Term], span: Span | None = None) -> Term:
    return App(function, parameters[: len(arguments)], arguments, span) if arguments else function
