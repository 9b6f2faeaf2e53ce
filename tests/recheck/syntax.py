"""The second checker's terms. Variables have names, and a term is its own value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple


class Rejected(Exception):
    """A term breaks a rule."""


@dataclass(eq=False)
class Name:
    text: str
    erased: bool = False


@dataclass(eq=False)
class Call(Name):
    """Names a call, so that what is known of it can be kept with what is known of variables."""

    term: Any = None
    is_pattern: bool = False


class Term:
    """A term's fields are terms, lists of terms, and labels. Its `names`, if it has any, are bound in all of them."""

    __match_args__: tuple[str, ...] = ()
    names: tuple[Name, ...]
    free: frozenset[Name] = frozenset()

    def __post_init__(self) -> None:
        free = self.free
        for part in self.parts():
            if part.free:
                free = free | part.free
        if free:
            self.free = free.difference(getattr(self, "names", ()))

    def fields(self) -> list[Any]:
        return [getattr(self, each) for each in self.__match_args__]

    def parts(self) -> list[Term]:
        parts = []
        for each in self.fields():
            if isinstance(each, Term):
                parts.append(each)
            elif type(each) is list:
                parts += each
        return parts


@dataclass(eq=False, repr=False)
class Global(Term):
    """A declared name. One with a `body` unfolds once it has `arity` arguments."""

    text: str
    kind: Literal["type", "record", "primitive", "constructor", "function"]
    in_prelude: bool = False
    arity: int = 0
    type: Term = field(init=False)
    body: Term | None = field(init=False, default=None)
    builtin: str | None = field(init=False, default=None)
    constructors: list[Global] = field(init=False, default_factory=list)
    builds: Global | None = field(init=False, default=None)
    # A weak reference to what Pellucid declared.
    symbol: Any = field(init=False, default=None)
    levels: tuple[object, ...] = field(init=False, default=())

    @cached_property
    def origin(self) -> Global:
        """The same name without levels."""
        return self


@dataclass(eq=False)
class Atom(Term):
    """A value of which only its name is known, until a pattern teaches more."""

    name: Name

    def __post_init__(self) -> None:
        self.free = frozenset([self.name]).union(*[each.free for each in self.parts()])


@dataclass(eq=False)
class Var(Atom):
    def __post_init__(self) -> None:
        self.free = frozenset([self.name])


@dataclass(eq=False)
class Once(Atom):
    """An expression that a type may not compute. It equals only itself, at this one place in the program."""

    term: Term


@dataclass(eq=False)
class Arbitrary(Atom):
    """An erased argument that nothing determines, for which any value of its type would do."""

    type: Term


@dataclass(eq=False)
class Hole(Atom):
    pass


@dataclass(eq=False)
class Sort(Term):
    """Levels are there only while they are being verified."""

    level: object = None


@dataclass(eq=False)
class Constant(Term):
    value: int | float | str


@dataclass(eq=False)
class Numeral(Term):
    count: int
    zero: Global
    succ: Global


@dataclass(eq=False)
class Lam(Term):
    names: tuple[Name]
    body: Term


class Passing(NamedTuple):
    plicity: str
    erased: bool
    mode: str


@dataclass(eq=False)
class Pi(Term):
    passing: Passing
    domain: Term
    codomain: Lam


@dataclass(eq=False)
class App(Term):
    """`erased` says which arguments the compiler will leave out. Only calls that run have it."""

    function: Term
    arguments: list[Term]
    erased: tuple[bool, ...] = ()


@dataclass(eq=False)
class Tuple(Term):
    items: list[Term]


@dataclass(eq=False)
class TupleType(Term):
    items: list[Term]


@dataclass(eq=False)
class Project(Term):
    """An argument of a constructor, or with none, an item of a tuple."""

    target: Term
    constructor: Global | None
    position: int


@dataclass(eq=False)
class The(Term):
    type: Term
    term: Term


@dataclass(eq=False)
class Unevaluated(Term):
    """A subject that does not run. If it `stops`, the program does so here instead."""

    term: Term
    stops: bool


@dataclass(frozen=True)
class Whole:
    """Matches anything, and binds it."""


@dataclass(frozen=True)
class Equals:
    value: int | float | str


@dataclass(frozen=True)
class Split:
    """Binds every argument of a constructor or a tuple, and then whatever the `inner` patterns bind."""

    constructor: Global | None
    inner: tuple[Pattern | None, ...]
    order: tuple[int, ...] = ()

    def beside(self, parts: list[Any]) -> list[tuple[Pattern, Any]]:
        """Each inner pattern with its part, in the order they are matched."""
        pairs = list(zip(self.inner, parts, strict=True))
        return [(inner, part) for inner, part in [pairs[at] for at in self.order] or pairs if inner]


Pattern = Whole | Equals | Split


@dataclass(eq=False)
class Branch(Term):
    names: tuple[Name, ...]
    pattern: Pattern
    guard: Term | None
    body: Term


@dataclass(eq=False)
class Match(Term):
    subject: Term
    branches: list[Branch]


@dataclass(eq=False)
class Let(Term):
    value: Term
    rest: Branch


@dataclass(eq=False)
class Effect(Term):
    kind: Literal[
        "assign",
        "assert",
        "Array",
        "Dict",
        "index",
        "contents",
        "function",
        "while",
        "for",
        "try",
        "fail",
        "return",
        "break",
        "continue",
    ]
    operands: list[Term]


TYPE, UNIT, UNIT_TYPE = Sort(), Tuple([]), TupleType([])
INT, FLOAT, STRING, CHAR = (Global(each, "primitive", True) for each in ("Int", "Float", "String", "Char"))
BOOL = Global("Bool", "type", True)
FALSE, TRUE = BOOL.constructors = [Global(each, "constructor", True) for each in ("false", "true")]
INT.type = FLOAT.type = STRING.type = CHAR.type = BOOL.type = TYPE
FALSE.type = TRUE.type = FALSE.builds = TRUE.builds = BOOL


def applied(function: Term, arguments: Sequence[Term]) -> Term:
    if not arguments:
        return function
    if isinstance(function, App):
        return App(function.function, [*function.arguments, *arguments])
    return App(function, list(arguments))


def lambdas(names: Sequence[Name], body: Term) -> Term:
    for name in reversed(names):
        body = Lam((name,), body)
    return body


Step = tuple[Term, tuple[Name, ...], Pattern]


def sequence(steps: Sequence[Step], result: Term) -> Term:
    for value, names, pattern in reversed(steps):
        result = Let(value, Branch(names, pattern, None, result))
    return result


def origin(term: Term) -> Term:
    return term.origin if isinstance(term, Global) else term


def unapplied(term: Term) -> tuple[Term, list[Term]]:
    return (term.function, term.arguments) if isinstance(term, App) else (term, [])


def substitute(term: Term, values: Mapping[Name, Term]) -> Term:
    if term.free.isdisjoint(values):
        return term
    if type(term) is Var:
        return values[term.name]
    fields = term.fields()
    if isinstance(term, Lam | Branch):
        # New names cannot capture anything.
        fields[0] = tuple([Name(each.text, each.erased) for each in term.names])
        values = {**values, **{old: Var(new) for old, new in zip(term.names, fields[0], strict=True)}}
    for at, each in enumerate(fields):
        if isinstance(each, Term):
            fields[at] = substitute(each, values)
        elif type(each) is list:
            fields[at] = [substitute(part, values) for part in each]
    return type(term)(*fields)


def opened(function: Lam, argument: Term) -> Term:
    return substitute(function.body, {function.names[0]: argument})


def show(term: object, depth: int = 6) -> str:
    """For the message of a failing test."""
    match term:
        case Global() | Name():
            return term.text
        case Var():
            return term.name.text or "_"
        case _ if not depth:
            return "…"
        case App():
            return show(term.function, depth) + show(term.arguments, depth)
        case Term():
            return type(term).__name__ + show(term.fields(), depth)
        case list() | tuple():
            return f"({', '.join(show(each, depth - 1) for each in term)})"
    return repr(term)
