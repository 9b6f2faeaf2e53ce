"""What declarations declare. Terms point at these objects, so a later declaration of a name never captures them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from pellucid import ir
from pellucid.core.builtin.library import Known
from pellucid.core.conduct import Conduct
from pellucid.core.variables import Variable
from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.core.levels import Scheme
    from pellucid.core.outlines import Outline
    from pellucid.core.terms import Term
    from pellucid.core.values import Value

PRELUDE = "Prelude"

Key = tuple[str, ...]
"""What makes two declarations the same one: a name, with the outermost types of a function's parameters."""

Passes = Mapping[int, tuple[frozenset[tuple[int, bool]], ...]]
"""For a parameter that is called, and each of its arguments: the parameters that this is no larger than, or smaller."""


@dataclass(eq=False, repr=False)
class Symbol:
    """`module` is empty in the user's own program. `type` binds `parameters` in order, and ends in `result`."""

    name: str
    module: str
    span: Span | None
    type: Value
    parameters: list[Variable]
    result: Value
    documentation: str = field(default="", kw_only=True)
    private: bool = field(default=False, kw_only=True)
    # A constructor has its type's key, and a method its class's.
    key: Key = field(default=(), kw_only=True)
    # The name of a hole that it depends on.
    hole: str | None = field(default=None, kw_only=True)
    # Which of the prelude's symbols this is, if the compiler treats it specially.
    known: Known | None = field(default=None, kw_only=True)
    # Whose it is, and for the library's whether it yields to a program's function that fits.
    standing: Literal["program", "firm", "yielding"] = field(default="program", kw_only=True)
    # What `outline_of` has worked out.
    outline: Outline | None = field(default=None, kw_only=True)
    # What `scheme_of` has worked out.
    universes: Scheme | None = field(default=None, kw_only=True)


@dataclass(eq=False, repr=False)
class Alias(Symbol):
    """A built-in name for a term, such as `Unit`."""

    term: Term


@dataclass(eq=False, repr=False)
class DataType(Symbol):
    """A type with constructors. A record has one, and a class is the record type of its dictionaries.

    `uniform` holds the header positions that are parameters, as opposed to indices. Of those, `positive_in` holds
    the ones that occur strictly positively.
    """

    kind: Literal["primitive", "type", "record", "class", "constraint", "protocol"]
    constructors: list[Constructor] = field(default_factory=list)
    complete: bool = False
    uniform: frozenset[int] = frozenset()
    positive: bool = True
    positive_in: frozenset[int] = frozenset()
    holds_code: bool = False
    holds_proofs: bool = False
    # Whether its values are owned in any case, and the header positions that accept an owner.
    owned: bool = False
    stores: frozenset[int] = frozenset()
    own_methods: dict[str, Function] = field(default_factory=dict)
    # For each bound in its header, a function from the type's arguments to the table that the bound asks for.
    bounds: list[Value] = field(default_factory=list)

    @cached_property
    def by_name(self) -> dict[str, Constructor]:
        """The constructors that patterns can name. Ask only once the type is `complete`."""
        return {} if self.record else {each.name: each for each in self.constructors}

    @property
    def indexed(self) -> bool:
        return len(self.uniform) < len(self.parameters)

    @property
    def record(self) -> Constructor | None:
        """The constructor that every value has, if fields may be read without a `case`."""
        return self.constructors[0] if self.constructors and self.kind in ("record", "class") else None


@dataclass(eq=False, repr=False)
class Interface(DataType):
    """A class, a constraint or a protocol: the type of a record of functions, which `methods` select from."""

    methods: list[Method] = field(default_factory=list)
    # The wrappers and tables that erasure has made for it, so that each is made once.
    generated: dict[tuple[object, ...], ir.Global] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Constraint(Interface):
    """There is a `package` type, with a `packer` to make its values, only if the constraint is object-safe."""

    package: PackageType | None = None
    packer: Packer | None = None


@dataclass(eq=False, repr=False)
class Protocol(Interface):
    """Its last parameter is the implementing type. `boxed` has its methods as they are called on a `Box(P)`."""

    boxed: list[Dispatch] = field(default_factory=list)
    being_defined: bool = False


@dataclass(eq=False, repr=False)
class PackageType(DataType):
    """`some C`."""

    constraint: Constraint = field(kw_only=True)


class Dependency(NamedTuple):
    """A functional dependency, between positions of a class's header."""

    given: tuple[int, ...]
    determined: tuple[int, ...]


@dataclass(eq=False, repr=False)
class Class(Interface):
    """The dictionary's fields are the superclasses' dictionaries, and then the methods."""

    bridged: bool = False
    dependencies: list[Dependency] = field(default_factory=list)

    def written(self, dependency: Dependency) -> str:
        return " -> ".join(" ".join(self.parameters[at].name for at in side) for side in dependency)

    @property
    def record_name(self) -> str:
        return f"{self.name}Dict"

    @property
    def superclass_positions(self) -> range:
        return range(len(self.parameters), len(self.constructors[0].parameters) - len(self.methods))


@dataclass(eq=False, repr=False)
class Constructor(Symbol):
    """`forced` maps each implicit parameter that the result type shows outright to that position of the header."""

    data: DataType
    forced: dict[int, int]
    variant: ir.Variant

    def is_tied(self, position: int) -> bool:
        return sum(not each.erased for each in self.parameters[:position]) in self.variant.tied

    @property
    def fields(self) -> list[int]:
        """The positions of the parameters that a call or a pattern writes out."""
        return [position for position, each in enumerate(self.parameters) if each.plicity == "explicit"]


@dataclass(eq=False, repr=False)
class Function(Symbol):
    """A function or a constant. `body` lies under its parameters, and is set only once it has passed every check."""

    link: ir.Global
    body: Term | None = field(default=None, kw_only=True)
    total: bool = field(default=False, kw_only=True)
    builtin: str | None = field(default=None, kw_only=True)
    extern: str | None = field(default=None, kw_only=True)
    # Its body was rejected, and that has been reported.
    broken: bool = field(default=False, kw_only=True)
    # It is the default of a class's method, or was written as `type Name = …`.
    is_default: bool = field(default=False, kw_only=True)
    is_alias: bool = field(default=False, kw_only=True)
    # It may leave early, by `?` or `return`, which evaluation has no rule for; so types do not unfold it.
    opaque: bool = field(default=False, kw_only=True)
    # The parameters that are functions of several arguments at once when the program runs, and of how many.
    uncurried: dict[Variable, int] = field(default_factory=dict, kw_only=True)
    conduct: Conduct | None = field(default=None, kw_only=True)
    trust: Conduct | None = field(default=None, kw_only=True)
    # It is not total, and an erased proof in it is sound only if its callers admit universe levels too.
    needs_levels: bool = field(default=False, kw_only=True)
    # What `passes_of` has worked out.
    passes: Passes | None = field(default=None, kw_only=True)


@dataclass(eq=False, repr=False)
class Method(Function):
    """Takes a class's arguments and its dictionary, and gives the field at `position`.

    `signature` lists the parameters of that field's own type.
    """

    owner: Interface
    position: int
    signature: list[Variable]
    default: Function | None = None

    @property
    def slot(self) -> int:
        return self.position - len(self.owner.parameters)


@dataclass(eq=False, repr=False)
class Requirement(Method):
    """A constraint's function, for a type variable that the constraint bounds. `component` first asked for it."""

    component: str = ""


@dataclass(eq=False, repr=False)
class Dispatch(Method):
    """A function of a package or of a `Box(P)`. It takes no dictionary: the argument at `receiver` holds one."""

    receiver: int = 0
    repacks: bool = False


@dataclass(eq=False, repr=False)
class Packer(Function):
    """Takes a type, its witnesses and a payload, and gives a package. The checker inserts it; no program names it."""

    interface: ir.Interface


@dataclass(eq=False, repr=False)
class Implementation(Function):
    """One method of one instance. It takes the instance's parameters and then the method's own.

    If the instance leaves the method out, this only calls the `inherited` default. Where that makes `compare_or` the
    same as the instance's `compare`, compiled code takes the `shortcut` to it.
    """

    inherited: Function | None = None
    shortcut: Function | None = None


@dataclass(eq=False, repr=False)
class Instance(Function):
    """Builds a dictionary, from the dictionaries that its context asks for."""

    owner: Class
    methods: list[Implementation] = field(default_factory=list)
    superclasses: list[Term] = field(default_factory=list)
