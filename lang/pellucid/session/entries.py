"""The declarations that a session or a module holds, with the tables that find them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pellucid import ir
from pellucid.core.symbols import Function, Key, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic
from pellucid.elaborate.classes.goals import instance_name
from pellucid.elaborate.classes.instances import is_derived
from pellucid.elaborate.declarations.groups import Checked, members_of
from pellucid.elaborate.namespace import Import, Namespace
from pellucid.session.errors import SetAside
from pellucid.session.journal import Journal
from pellucid.syntax import tree

Catalogue = dict[Symbol | ir.Global | ir.Variant, Checked]
"""The declaration behind each symbol, and behind each name that compiled code can ask for."""


@dataclass(eq=False)
class Entry:
    """One top-level declaration. It has a `meaning`, or else it is set `aside`.

    `needs` are the keys of the entries that it used when it last checked, and `sought` the names it looked up.
    """

    node: tree.Declaration
    cell: str | None
    title: str
    keys: dict[tree.Declaration, Key]
    meaning: Checked | Import | None
    aside: SetAside | None = None
    needs: frozenset[Key] = frozenset()
    sought: frozenset[str] = frozenset()
    # Later than that of everything it needs.
    order: int = 0
    # It took the place of a declaration from another cell.
    refines: bool = False

    @property
    def symbols(self) -> list[Symbol]:
        return self.meaning.job.declared if isinstance(self.meaning, Checked) else []


def declared_names(node: tree.Declaration) -> list[tree.Name]:
    """The names that a declaration would bring in, whether or not it checks. An instance brings in none of its own."""
    names = []
    for member in members_of(node):
        if isinstance(member, tree.Instance):
            owner = member.head.function
            name = owner.name if isinstance(owner, tree.Field) else owner
            names.append(tree.Name(member.span, instance_name(getattr(name, "text", ""))))
        elif isinstance(member, tree.Import):
            names.append(tree.Name(member.span, member.path.text.rpartition(".")[2]))
        elif not isinstance(member, tree.Mutual):
            parts: list[Any] = [member, *getattr(member, "constructors", ()), *getattr(member, "requirements", ())]
            names += [each.name for each in parts + (member.methods if isinstance(member, tree.Class) else [])]
    return names


def derived_for(node: tree.Declaration) -> list[str]:
    """The names of the types whose `@derive` wrote this declaration."""
    types = [
        each.head.arguments[0] for each in members_of(node) if isinstance(each, tree.Instance) and is_derived(each)
    ]
    heads = [each.function if isinstance(each, tree.Call) else each for each in types]
    return [each.text for each in heads if isinstance(each, tree.Name)]


def names_provided(entry: Entry) -> set[str]:
    """The names whose meaning may change when this entry comes or goes. Instances count under their class's name."""
    names = {name.text.removeprefix(instance_name("")) for name in declared_names(entry.node)}
    if isinstance(entry.meaning, Import):
        module = entry.meaning.module
        names |= {
            module.module,
            *module.symbols,
            *[owner.name for each in module.reachable() for owner in each.instances],
        }
    return names


@dataclass(eq=False)
class Entries:
    namespace: Namespace
    catalogue: Catalogue
    journal: Journal = field(default_factory=Journal)
    by_key: dict[Key, Entry] = field(default_factory=dict)
    by_fingerprint: dict[str, Entry] = field(default_factory=dict)
    by_cell: defaultdict[str | None, set[Entry]] = field(default_factory=lambda: defaultdict(set))
    needing: defaultdict[Key, set[Entry]] = field(default_factory=lambda: defaultdict(set))
    derived: defaultdict[str, set[Entry]] = field(default_factory=lambda: defaultdict(set))
    imports: dict[Entry, Import] = field(default_factory=dict)
    aside: dict[Entry, SetAside] = field(default_factory=dict)
    _count: int = 0

    def all(self) -> list[Entry]:
        return sorted(set(self.by_key.values()), key=lambda entry: entry.order)

    def attach(self, entry: Entry) -> None:
        entry.order = self._count = self._count + 1
        self.journal.change(partial(self._add, entry), partial(self._remove, entry))
        if isinstance(checked := entry.meaning, Checked):
            names = dict.fromkeys(catalogued(checked), checked)
            self.journal.change(
                lambda: self.catalogue.update(names), lambda: [self.catalogue.pop(each) for each in names]
            )

    def detach(self, entry: Entry) -> None:
        self.journal.change(partial(self._remove, entry), partial(self._add, entry))

    def move(self, entry: Entry, cell: str | None) -> None:
        def put(new: str | None) -> None:
            self.by_cell[entry.cell].discard(entry)
            self.by_cell[new].add(entry)
            entry.cell = new

        self.journal.change(partial(put, cell), partial(put, entry.cell))

    def _add(self, entry: Entry) -> None:
        self.by_key.update(dict.fromkeys(entry.keys.values(), entry))
        self.by_fingerprint[entry.node.fingerprint] = entry
        self.by_cell[entry.cell].add(entry)
        for key in entry.needs:
            self.needing[key].add(entry)
        for name in derived_for(entry.node):
            self.derived[name].add(entry)
        for symbol in entry.symbols:
            self.namespace.add(symbol)
        if isinstance(entry.meaning, Import):
            self.imports[entry] = entry.meaning
            self.namespace.imports.append(entry.meaning)
        if entry.aside:
            self.aside[entry] = entry.aside

    def _remove(self, entry: Entry) -> None:
        for key in entry.keys.values():
            del self.by_key[key]
        self.by_fingerprint.pop(entry.node.fingerprint, None)
        self.by_cell[entry.cell].discard(entry)
        for key in entry.needs:
            self.needing[key].discard(entry)
        for name in derived_for(entry.node):
            self.derived[name].discard(entry)
        for symbol in entry.symbols:
            self.namespace.remove(symbol)
        if entry in self.imports:
            self.namespace.imports.remove(self.imports.pop(entry))
        self.aside.pop(entry, None)

    def providers(self, used: Iterable[Symbol | Variable]) -> set[Entry]:
        """The entries that these symbols came from: their own, or the imports that lead to their modules."""
        symbols = [each for each in used if isinstance(each, Symbol)]
        own = self.namespace.module
        found = {self.by_key[each.key] for each in symbols if each.module == own and each.key in self.by_key}
        modules = {each.module for each in symbols} - {own, "Prelude"}
        for entry, imported in self.imports.items() if modules else ():
            if any(each.module in modules for each in imported.module.reachable()):
                found.add(entry)
        return found

    def dependents(self, entries: Iterable[Entry]) -> list[Entry]:
        """Whatever needs these, however indirectly, each after what it needs."""
        found, waiting = set(roots := list(entries)), list(roots)
        for entry in waiting:
            new = {each for key in entry.keys.values() for each in self.needing[key] if each.meaning} - found
            found |= new
            waiting += new
        return sorted(found.difference(roots), key=lambda entry: entry.order)

    def unusable(self) -> dict[str | Variable, Diagnostic | None]:
        return {name.text: error for entry, error in self.aside.items() for name in declared_names(entry.node)}


def catalogued(checked: Checked) -> list[Symbol | ir.Global | ir.Variant]:
    symbols = [*checked.job.declared, *checked.group.bodies]
    return [*symbols, *checked.variants, *[each.link for each in symbols if isinstance(each, Function)]]
