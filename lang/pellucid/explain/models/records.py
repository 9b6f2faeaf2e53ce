"""What a model is given, and what it answers."""

from dataclasses import dataclass
from typing import Literal

Place = Literal["variable", "allocated", "shared"]
Standing = Literal["allowed", "limited", "refused"]
Mention = Literal["", "handed out", "taken in"]


@dataclass(frozen=True)
class Word:
    """One 64-bit word, or a run of `count` that are too many to name. A pointer's `target` is a block's name."""

    text: str
    kind: Literal["payload", "pointer", "code", "bookkeeping", "unused"] = "bookkeeping"
    target: str = ""
    count: int = 1


@dataclass(frozen=True)
class Block:
    """Words that lie together: in the variable itself, allocated for each value, or shared by all of one type."""

    name: str
    place: Place
    words: tuple[Word, ...]

    @property
    def size(self) -> int:
        return sum(word.count for word in self.words)


@dataclass(frozen=True)
class Specimen:
    """A value whose type is hidden, standing for `count` of that type. A real package also has its `indices`."""

    type: str
    payload: tuple[Word, ...]
    methods: tuple[str, ...]
    is_box: bool
    indices: tuple[int, ...] = ()
    count: int = 1

    @property
    def words(self) -> int:
        return sum(word.count for word in self.payload)


@dataclass(frozen=True)
class Shape:
    """How one requirement uses the hidden type.

    Besides the `receiver`, the other parameters may ask the caller for such a value (`takes_more`) or only lend it one,
    as a callback's parameter does. `result` says how the result mentions it. `problem` is Pellucid's own objection.
    """

    name: str
    has_receiver: bool
    takes_more: bool
    calls_back: bool
    result: Mention
    is_generic: bool
    consumes: bool
    problem: str


@dataclass(frozen=True)
class Remark:
    """What stands in the way of one requirement. If it is `limited`, the type exists, but some call does not."""

    requirement: str
    standing: Standing
    reason: str


@dataclass(frozen=True)
class Layout:
    specimen: Specimen
    blocks: tuple[Block, ...]

    def words(self, place: Place) -> int:
        return sum(block.size for block in self.blocks if block.place == place)


@dataclass(frozen=True)
class Account:
    """One language's answer. If it refuses the interface, it has no `layouts`."""

    language: str
    form: str
    conformance: str
    table_built: str
    standing: Standing
    remarks: tuple[Remark, ...]
    layouts: tuple[Layout, ...]

    @property
    def total(self) -> int:
        """The words of all the values, without what they share and without the collection that holds them."""
        return sum(each.specimen.count * (each.words("variable") + each.words("allocated")) for each in self.layouts)


@dataclass(frozen=True)
class Comparison:
    subject: str
    interface: str
    specimens: tuple[Specimen, ...]
    accounts: tuple[Account, ...]
