"""Finding the magic that a line names."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

from pellucid.diagnostics import Failure
from pellucid.reports import Result
from pellucid_kernel import errors
from pellucid_kernel.cells import MagicLine
from pellucid_kernel.magics import Call, Magic
from pellucid_kernel.runner import Cell

ENTRY_POINT_GROUP = "pellucid.magics"
_BUILT_IN = (
    "session",
    "help",
    "compiler",
    "classes",
    "indices",
    "interfaces",
    "costs",
    "trace",
    "owners",
    "fails",
    "python",
)


@dataclass(frozen=True)
class Registry:
    """`unloaded` explains each entry point that could not be loaded. The other magics work all the same."""

    magics: dict[str, Magic]
    unloaded: tuple[str, ...]


@cache
def registry() -> Registry:
    """The first magic to have a name keeps it, so a package cannot replace a built-in one."""
    modules = [import_module(f"{__package__}.{name}") for name in _BUILT_IN]
    magics = {each.name: each for module in modules for each in vars(module).values() if isinstance(each, Magic)}
    unloaded = []
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            for each in entry.load():
                magics.setdefault(each.name, each)
        except Exception as error:
            unloaded.append(f"the magics in `{entry.value}` could not be loaded: {errors.described(error)}")
    return Registry(magics, tuple(unloaded))


def prepare(cell: Cell, line: MagicLine, at_top: bool) -> Callable[[], Result | None]:
    """Check a magic line without running it, so that a slip in one stops the cell before anything has happened."""
    name = line.name.text
    magic = registry().magics.get(name)
    if magic is None:
        by_word = {known.lstrip("%"): known for known in registry().magics}
        similar = tuple(by_word[word] for word in get_close_matches(name.lstrip("%")[:40], by_word, n=1))
        raise Failure(errors.UnknownMagic(line.name, name, similar, registry().unloaded))
    if line.takes_cell and not at_top:
        raise Failure(errors.MisplacedMagic(line.name, name, magic.usage))
    if line.argument.text and not magic.parameter:
        raise Failure(errors.UnwantedArgument(line.argument, name, magic.usage))
    if not line.argument.text and magic.parameter and not magic.parameter.startswith("["):
        raise Failure(errors.MissingArgument(line.name, name, magic.usage))
    return lambda: magic.action(Call(cell, line))
