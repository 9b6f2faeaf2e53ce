"""What erased code refers to. A name is compared by identity; its text is only a hint for the Python name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from pellucid.source import Span

if TYPE_CHECKING:
    from pellucid.ir.definitions import Group

Mode = Literal["value", "&", "&mut"]


@dataclass(slots=True, eq=False)
class Local:
    """`owned` is about its type. If it is also borrowed, by `mode`, someone else is the owner."""

    name: str
    span: Span | None = None
    owned: bool = False
    mutable: bool = False
    mode: Mode = "value"
    # How many arguments it takes at once, if it is a function.
    arity: int = 1


@dataclass(slots=True, eq=False)
class Global:
    """A function, constant or top-level variable.

    `module` is empty for the user's own program. `title` is what messages call it, such as `Eq(Int).eq`.
    """

    name: str
    module: str
    title: str
    span: Span | None = None
    owned: bool = False
    mutable: bool = False
    mode: Mode = "value"
    # The code of a function that the compiler made, which no declaration holds.
    definition: Group | None = None

    @property
    def in_cell(self) -> bool:
        return self.owned or self.mutable


@dataclass(slots=True, eq=False)
class Variant:
    """A constructor as it exists at run time, without its erased arguments.

    A record's, or a dictionary's, is named after its type. `nil` and `cons` are the prelude's, which print with
    brackets. Printing and comparison skip the fields listed in `hidden`, which hold captured dictionaries. Only
    patterns have the `box`, whose field is the payload.
    """

    name: str
    module: str
    fields: tuple[str, ...]
    style: Literal["constructor", "record", "nil", "cons", "box"]
    hidden: frozenset[int] = frozenset()
    type_name: str = ""
    # The fields that may hold an owner, those that a type ties together, and the type's `drop` method.
    owning: tuple[int, ...] = ()
    tied: frozenset[int] = frozenset()
    drop: Global | None = None


@dataclass(frozen=True, slots=True)
class Descriptor:
    """What is remembered of a type that has been hidden: its name, and the size of its values in 64-bit words."""

    name: str
    words: int
    # In a method table, the protocol that it is the table for.
    interface: str = ""


@dataclass(frozen=True, slots=True)
class Interface:
    """A constraint at run time, with its requirements in the order of their slots."""

    name: str
    requirements: tuple[str, ...]
