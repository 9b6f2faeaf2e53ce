"""Values of `some C`, and the table that their calls go through.

A package holds no functions. It holds integers, which were fixed where it was packed, and which select rows of one
table that the whole program shares. A call is `CODE[package.indices[slot]](package.payload)`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pellucid.ir import Code, Descriptor, Global, Interface
from pellucid.python.runtime.printing import Printable, Verbatim


class Witnesses(NamedTuple):
    """What a static bound passes: a package without its payload."""

    descriptor: Descriptor
    indices: tuple[int, ...]


class Package(Printable):
    __slots__ = ("descriptor", "indices", "interface", "payload")

    def __init__(self, interface: Interface, descriptor: Descriptor, payload: object, indices: tuple[int, ...]) -> None:
        self.interface = interface
        self.descriptor = descriptor
        self.payload = payload
        self.indices = indices

    def printed_parts(self) -> Iterable[object]:
        return [Verbatim(f"<some {self.interface.name}>")]

    def compared_parts(self) -> list[object]:
        return [self.descriptor.name, self.payload]


def repacked(package: Package, payload: object) -> Package:
    """A result of the hidden type goes back behind the same witnesses."""
    return Package(package.interface, package.descriptor, payload, package.indices)


@dataclass
class CodeTable:
    """A function has one row, however many places pack it. Its entry in `functions` is set when it is linked."""

    rows: list[Code] = field(default_factory=list)
    functions: list[Callable[..., object] | None] = field(default_factory=list)
    indices: dict[Global, int] = field(default_factory=dict)

    def index_of(self, code: Code) -> int:
        if code.function not in self.indices:
            self.functions.append(None)
            self.rows.append(code)
            self.indices[code.function] = len(self.rows) - 1
        return self.indices[code.function]
