"""What the names of one module, or of a session, stand for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from pellucid.core import values as v
from pellucid.core.builtin.library import FIRM
from pellucid.core.builtin.primitives import BOXED
from pellucid.core.outlines import Form, form_of
from pellucid.core.reduction import Reducer
from pellucid.core.symbols import PRELUDE, Class, Instance, PackageType, Packer, Symbol
from pellucid.host import limits


class Origin(IntEnum):
    """Of two names that fit equally well, the lower wins."""

    OWN = 0
    IMPORT = 1
    PRELUDE = 2


class Visible(NamedTuple):
    symbol: Symbol
    origin: Origin


@dataclass(frozen=True, eq=False)
class Import:
    """`opened` is whether all the module's names come in unqualified, or else those that do."""

    module: Namespace
    opened: bool | frozenset[str]

    def opens(self, name: str) -> bool:
        return self.opened if isinstance(self.opened, bool) else name in self.opened


@dataclass(eq=False, repr=False)
class Namespace:
    """`module` is empty for the user's own program. A `library` may use builtins, and is trusted with Python."""

    module: str
    prelude: Namespace | None
    library: bool = False
    allow_python: bool = True
    # The steps of computation that one declaration or statement may take.
    patience: int = limits.REDUCTION_STEPS
    # In a check, assertions go by structure, which no answer can redefine, and an item's value is not a lost one.
    is_check: bool = field(default=False, kw_only=True)
    symbols: dict[str, list[Symbol]] = field(default_factory=dict)
    # By the form of the first argument, so that a search passes over most instances without looking.
    instances: dict[Class, dict[Form, list[Instance]]] = field(default_factory=dict)
    imports: list[Import] = field(default_factory=list)

    def add(self, symbol: Symbol) -> None:
        if self.library:
            symbol.standing = "firm" if symbol.name in FIRM.get(self.module, "").split() else "yielding"
        for table in self._tables(symbol):
            table.append(symbol)  # type: ignore[arg-type]

    def remove(self, symbol: Symbol) -> None:
        for table in self._tables(symbol):
            table.remove(symbol)  # type: ignore[arg-type]

    def _tables(self, symbol: Symbol) -> list[list[Symbol]] | list[list[Instance]]:
        if isinstance(symbol, Instance):
            form = first_form(Reducer(), symbol.result)
            return [self.instances.setdefault(symbol.owner, {}).setdefault(form, [])]
        return [self.symbols.setdefault(name, []) for name in names_of(symbol)]

    def exported(self, name: str) -> list[Symbol]:
        return [symbol for symbol in self.symbols.get(name, ()) if not symbol.private]

    def visible(self, name: str) -> list[Visible]:
        found = [Visible(symbol, Origin.OWN) for symbol in self.symbols[name]] if name in self.symbols else []
        if self.imports:
            opened = [symbol for each in self.imports if each.opens(name) for symbol in each.module.exported(name)]
            found += [Visible(symbol, Origin.IMPORT) for symbol in dict.fromkeys(opened)]
        if self.prelude and name in self.prelude.symbols:
            found += [Visible(symbol, Origin.PRELUDE) for symbol in self.prelude.exported(name)]
        return found

    def visible_names(self) -> Iterator[str]:
        yield from (name for name, symbols in self.symbols.items() if symbols)
        for each in self.imports:
            yield from (name for name in each.module.symbols if each.opens(name) and each.module.exported(name))
        if self.prelude:
            yield from (name for name in self.prelude.symbols if self.prelude.exported(name))

    def modules_called(self, path: str) -> list[Namespace]:
        """A module answers to its whole name, and to the last part of it."""
        if path == PRELUDE:
            return [self.prelude or self]
        found = {each.module: None for each in self.imports if f".{each.module.module}".endswith(f".{path}")}
        return list(found)

    def reachable(self) -> list[Namespace]:
        """Every module whose instances apply here: this one, what it imports however indirectly, and the prelude."""
        found = {self: None}
        waiting = [self]
        for namespace in waiting:
            new = [each.module for each in namespace.imports if each.module not in found]
            found.update(dict.fromkeys(new))
            waiting += new
        return [*found, self.prelude] if self.prelude else list(found)

    def name_of(self, symbol: Symbol) -> str:
        """What this program has to call a symbol: a type that is hidden, or not opened, needs its module."""
        name = symbol.name
        if isinstance(symbol, PackageType):
            return f"some {self.name_of(symbol.constraint)}"
        if symbol is BOXED:
            return self.name_of((self.prelude or self).symbols[name][0])
        if isinstance(symbol, Packer):
            return name
        if symbol.module == self.module or isinstance(symbol, Instance):
            return name
        found = self.visible(name)
        if name[0].isupper():
            found = [each for each in found if each.origin == found[0].origin]
        if symbol.module == PRELUDE and not (name[0].isupper() and found):
            return name
        if any(each.symbol is symbol for each in found):
            return name
        return f"{symbol.module.rpartition('.')[2]}.{name}"


def names_of(symbol: Symbol) -> tuple[str, ...]:
    return (symbol.name, symbol.record_name) if isinstance(symbol, Class) else (symbol.name,)


def first_form(reducer: Reducer, goal: v.Value) -> Form:
    """The form of a class's first argument."""
    return form_of(reducer, goal.arguments[0]) if isinstance(goal, v.Con) and goal.arguments else None


def origin_name(module: str) -> str:
    return {"": "this session", PRELUDE: "the prelude"}.get(module, module)
