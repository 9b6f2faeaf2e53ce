"""Magics: lines that ask the kernel for a view, or that say how to run a cell.

A package adds its own by naming a list of `Magic` in an entry point of the group `pellucid.magics`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pellucid.reports import Result
from pellucid.session import Session
from pellucid.source import Span
from pellucid_kernel.cells import MagicLine
from pellucid_kernel.runner import Cell
from pellucid_kernel.views.document import Block, Stack


@dataclass(frozen=True)
class Call:
    """One use of a magic."""

    cell: Cell
    line: MagicLine

    @property
    def session(self) -> Session:
        return self.cell.runner.session

    @property
    def argument(self) -> Span:
        return self.line.argument

    @property
    def body(self) -> Span:
        """The rest of the cell."""
        return Span(self.cell.source, self.line.end, len(self.cell.source.text))

    def show(self, *blocks: Block) -> None:
        if blocks:
            self.cell.runner.show(Stack(blocks))


Action = Callable[[Call], Result | None]
"""What a magic does. It raises `Failure` for a mistake, and what it returns is the cell's result."""


Runs = Literal["nothing", "its body", "a body that fails", "its argument", "a reset"]


@dataclass(frozen=True)
class Magic:
    """`usage` is the name and then the argument, if any: `%type expression`, or `%help [topic]` if it is optional.

    `example` is a whole cell that runs in an empty session. What the magic `runs` counts for the cells below it, even
    if its own cell never does.
    """

    usage: str
    summary: str
    example: str
    action: Action
    runs: Runs = "nothing"

    @property
    def name(self) -> str:
        return self.usage.partition(" ")[0]

    @property
    def parameter(self) -> str:
        return self.usage.partition(" ")[2]


def magic(usage: str, summary: str, example: str, runs: Runs = "nothing") -> Callable[[Action], Magic]:
    """Make a function into a magic."""
    return lambda action: Magic(usage, summary, example, action, runs)
