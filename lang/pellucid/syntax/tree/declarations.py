"""Declarations."""

from __future__ import annotations

from dataclasses import dataclass, field

from pellucid.syntax.tree.expressions import (
    Block,
    Call,
    Expr,
    Name,
    Node,
    Parameter,
    Statement,
)


@dataclass(slots=True, eq=False)
class Attribute(Node):
    """`@total`, `@derive Eq, Ord` or `@extern math.sqrt`. Each argument is a name, which may have dots."""

    name: str
    arguments: list[Name]


@dataclass(slots=True, eq=False, kw_only=True)
class Declaration(Node):
    """`fingerprint` is the same for two top-level declarations that differ in comments and spacing alone."""

    attributes: list[Attribute] = field(default_factory=list)
    documentation: str = ""
    fingerprint: str = ""


@dataclass(slots=True, eq=False)
class ErrorDeclaration(Declaration):
    """A declaration of which only the name could be read."""

    name: Name


@dataclass(slots=True, eq=False)
class Def(Declaration):
    """A function, or a constant if `parameters` is `None`.

    Without a body it is a signature: a class's `eq : a -> a -> Bool`, a protocol's method, or an `@extern`.
    """

    name: Name
    parameters: list[Parameter] | None
    result: Expr | None
    body: Block | None


@dataclass(slots=True, eq=False)
class Alias(Def):
    """`type Pair(a) = (a, a)`: a function whose body is the type."""


@dataclass(slots=True, eq=False)
class Constructor(Declaration):
    name: Name
    fields: list[Parameter]
    result: Expr | None


@dataclass(slots=True, eq=False)
class TypeDeclaration(Declaration):
    name: Name
    header: list[Parameter]
    constructors: list[Constructor]
    methods: list[Def]


@dataclass(slots=True, eq=False)
class RecordDeclaration(Declaration):
    name: Name
    header: list[Parameter]
    fields: list[Parameter]
    methods: list[Def]


@dataclass(slots=True, eq=False)
class Dependency(Node):
    """`c -> e`: the class's parameters on the left determine those on the right."""

    given: list[Name]
    determined: list[Name]


@dataclass(slots=True, eq=False)
class Class(Declaration):
    name: Name
    header: list[Parameter]
    superclasses: list[Expr]
    methods: list[Def]
    dependencies: list[Dependency] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Instance(Declaration):
    """`instance Show(List(a)) [Show(a)]` has the head `Show(List(a))`, and one parameter in its context."""

    head: Call
    context: list[Parameter]
    methods: list[Def]


@dataclass(slots=True, eq=False)
class Constraint(Declaration):
    """Either requirements in a block, or components joined by `&`."""

    name: Name
    header: list[Parameter]
    requirements: list[Def]
    components: list[Expr]


@dataclass(slots=True, eq=False)
class Protocol(Declaration):
    name: Name
    header: list[Parameter]
    methods: list[Def]


@dataclass(slots=True, eq=False)
class Mutual(Declaration):
    members: list[Declaration]


@dataclass(slots=True, eq=False)
class Import(Declaration):
    """`opened` is whether all names come in unqualified, or else the ones that do."""

    path: Name
    opened: bool | list[Name]


Item = Declaration | Statement
