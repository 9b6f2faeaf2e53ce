"""Core terms: the program with every name resolved, and every implicit argument and dictionary written out.

A variable is an index, counted outwards from its use. It also points at its binder, so that passes which only read
a term need no environment.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from pellucid import ir
from pellucid.core.symbols import Constructor, DataType, Function, Interface, Method
from pellucid.core.variables import Unknown, Variable
from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.core.values import Value


class Term:
    __slots__ = ()

    def children(self) -> list[Term]:
        """The terms directly inside this one, in the order they are evaluated."""
        return []


@dataclass(slots=True, eq=False)
class Var(Term):
    index: int
    variable: Variable
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Free(Term):
    """A variable with no slot in the environment, `distance` binders below the place where it was made."""

    variable: Variable
    distance: int = 0
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Global(Term):
    symbol: Function | Constructor | DataType
    span: Span | None = None


@dataclass(slots=True, eq=False)
class App(Term):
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
class Lam(Term):
    parameter: Variable
    body: Term

    def children(self) -> list[Term]:
        return [self.body]


@dataclass(slots=True, eq=False)
class Pi(Term):
    parameter: Variable
    domain: Term
    codomain: Term

    def children(self) -> list[Term]:
        return [self.domain, self.codomain]


@dataclass(slots=True, eq=False)
class Sort(Term):
    """`Type`, or `Owned`."""

    owned: bool = False


@dataclass(slots=True, eq=False)
class Constant(Term):
    value: int | float | str


@dataclass(slots=True, eq=False)
class Numeral(Term):
    """An integer literal at a type shaped like the natural numbers."""

    count: int
    zero: Constructor
    succ: Constructor
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Tuple(Term):
    items: list[Term]

    def children(self) -> list[Term]:
        return self.items


@dataclass(slots=True, eq=False)
class TupleType(Term):
    items: list[Term]

    def children(self) -> list[Term]:
        return self.items


@dataclass(slots=True, eq=False)
class Project(Term):
    """An argument of the constructor that built `target`, or an item of a tuple if there is no `constructor`."""

    target: Term
    constructor: Constructor | None
    position: int
    span: Span | None = None

    def children(self) -> list[Term]:
        return [self.target]


@dataclass(slots=True, eq=False)
class Ascribed(Term):
    value: Term
    type: Term

    def children(self) -> list[Term]:
        return [self.value, self.type]


@dataclass(slots=True, eq=False)
class Borrow(Term):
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

    It binds a variable for every argument, erased or not, and then matches those that have an `inner` pattern.
    """

    constructor: Constructor | None
    variables: list[Variable]
    inner: list[Pattern | None]
    span: Span | None = None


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
            waiting += [inner for inner in reversed(part.inner) if inner is not None]
    return variables


@dataclass(slots=True, eq=False)
class Branch:
    pattern: Pattern
    guard: Term | None
    body: Term


@dataclass(slots=True, eq=False)
class Match(Term):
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
class Let(Term):
    """A step of a block, whose variables the later steps see."""

    pattern: Pattern
    type: Term | None
    value: Term
    span: Span | None = None
    complete: bool = True

    def children(self) -> list[Term]:
        return [self.type, self.value] if self.type else [self.value]


@dataclass(slots=True, eq=False)
class Block(Term):
    steps: list[Term]
    result: Term

    def children(self) -> list[Term]:
        return [*self.steps, self.result]


@dataclass(slots=True, eq=False)
class Update(Block):
    """`%{r | x: e}`: a `let` for the original, and then the record built from its fields and the new ones."""


@dataclass(slots=True, eq=False)
class Assert(Term):
    """`assert left`, or `assert left == right`."""

    left: Term
    right: Term | None
    span: Span

    def children(self) -> list[Term]:
        return [self.left, self.right] if self.right else [self.left]


@dataclass(slots=True, eq=False)
class Hole(Term):
    name: str
    span: Span


@dataclass(slots=True, eq=False)
class Meta(Term):
    """An unknown, `distance` binders below its own scope, or else with a `substitution` for that scope's variables."""

    unknown: Unknown
    distance: int = 0
    substitution: list[Term] | None = None


@dataclass(slots=True, eq=False)
class Pending(Term):
    """A place that is filled in later, such as a dictionary whose goal still has unknowns.

    If a type `needed` its value before then, it saw `placeholder`.
    """

    placeholder: Unknown
    term: Term | None = None
    needed: bool = False

    def children(self) -> list[Term]:
        return [self.term] if self.term else []


@dataclass(slots=True, eq=False)
class Closed(Term):
    """A value with no variables or unknowns, shared by the solutions that mention it instead of copied into them."""

    value: Value


@dataclass(slots=True, eq=False)
class Marked(Term):
    """A part for the printer to pick out."""

    term: Term


@dataclass(slots=True, eq=False)
class Witness:
    """`function` takes `parameters` and makes `call`. If that is a bound's own requirement, `given` says which."""

    function: Term
    parameters: list[Variable]
    call: Term
    title: str
    given: tuple[Term, Method] | None


@dataclass(slots=True, eq=False)
class Evidence(Term):
    """That a type meets a constraint or a protocol: a witness for each requirement. The type is last in `header`."""

    owner: Interface
    header: list[Term]
    descriptor: ir.Descriptor
    witnesses: list[Witness]
    span: Span

    def children(self) -> list[Term]:
        return [witness.function for witness in self.witnesses]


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
