"""The declarations that are in scope at one point of a notebook or a module, with the tables that find them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pellucid import ir
from pellucid.core.symbols import Function, Instance, Key, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic
from pellucid.elaborate.classes.goals import instance_name
from pellucid.elaborate.classes.instances import is_derived
from pellucid.elaborate.declarations.groups import members_of
from pellucid.elaborate.namespace import Import, Namespace, names_of
from pellucid.session.checking import Checked
from pellucid.session.errors import InBrokenCell, SetAside
from pellucid.session.journal import Journal
from pellucid.session.versions import Version, Visit
from pellucid.syntax import tree

Catalogue = dict[Symbol | ir.Global | ir.Variant, Checked]
"""The declaration behind each symbol, and behind each name that compiled code can ask for."""


@dataclass(eq=False)
class Entry:
    """One top-level declaration. It has a `version`, or else it is set `aside`.

    `needs` are the keys of the entries that it used when it last checked, and `sought` the names it looked up.
    """

    node: tree.Declaration
    visit: Visit
    title: str
    keys: dict[tree.Declaration, Key]
    version: Version | None
    aside: SetAside | InBrokenCell | None = None
    needs: frozenset[Key] = frozenset()
    sought: frozenset[str] = frozenset()
    # What it replaced in other cells, which comes back if this is withdrawn.
    hides: tuple[Entry, ...] = ()
    # Later than that of everything it needs.
    order: int = 0

    @property
    def cell(self) -> str | None:
        return self.visit.cell

    @property
    def key(self) -> Key:
        return next(iter(self.keys.values()))

    @property
    def meaning(self) -> Checked | Import | None:
        meaning = self.version and self.version.meaning
        return meaning if isinstance(meaning, Checked | Import) else None

    @property
    def symbols(self) -> Sequence[Symbol]:
        return self.meaning.declaration.symbols if isinstance(self.meaning, Checked) else []


@dataclass(frozen=True)
class BrokenCell:
    """A cell that does not check. It is listed under each name that it may have meant to declare.

    Of those, the names that it `blocks` cannot be used.
    """

    visit: Visit
    why: InBrokenCell
    blocks: frozenset[str]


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
    return [each for each in names if each.text]


def introduced_by(items: Iterable[tree.Item]) -> list[tree.Name]:
    """The names that these would declare or bind."""
    names, patterns = list[tree.Name](), list[tree.Pattern]()
    for item in items:
        names += declared_names(item) if isinstance(item, tree.Declaration) else []
        patterns += [item.pattern] if isinstance(item, tree.Let) else []
    for part in patterns:
        patterns += [*getattr(part, "items", ()), *getattr(part, "arguments", ())]
        patterns += [inner for _, inner in (*getattr(part, "fields", ()), *getattr(part, "named", ()))]
    return names + [tree.Name(part.span, part.name) for part in patterns if isinstance(part, tree.NamePattern)]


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
    for symbol in entry.symbols:
        names.update([symbol.owner.name] if isinstance(symbol, Instance) else names_of(symbol))
    if isinstance(entry.meaning, Import):
        module = entry.meaning.module
        path = module.module.split(".")
        names.update(module.symbols, [".".join(path[at:]) for at in range(len(path))])
        names.update(owner.name for each in module.reachable()[:-1] or [module] for owner in each.instances)
    return names


@dataclass(eq=False)
class Entries:
    """`retired` pairs each version that has gone out of scope with the change behind that."""

    namespace: Namespace
    catalogue: Catalogue
    journal: Journal = field(default_factory=Journal)
    by_key: dict[Key, Entry] = field(default_factory=dict)
    by_cell: defaultdict[str | None, set[Entry]] = field(default_factory=lambda: defaultdict(set))
    needing: defaultdict[Key, set[Entry]] = field(default_factory=lambda: defaultdict(set))
    derived: defaultdict[str, set[Entry]] = field(default_factory=lambda: defaultdict(set))
    imports: dict[Entry, Import] = field(default_factory=dict)
    aside: dict[Entry, SetAside | InBrokenCell] = field(default_factory=dict)
    broken: dict[str, BrokenCell] = field(default_factory=dict)
    retired: dict[Version, str] = field(default_factory=dict)
    # For each name, the stamps of the versions that provide it.
    stamps: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    # The versions that are known to rest on nothing retired.
    _sound: set[Version] = field(default_factory=set)
    _count: int = 0

    def all(self) -> list[Entry]:
        return sorted(set(self.by_key.values()), key=lambda entry: entry.order)

    def attach(self, entry: Entry) -> None:
        entry.order = self._count = self._count + 1
        self.journal.change(partial(self._add, entry), partial(self._remove, entry))
        if entry.version:
            self.retire(entry.version, None)

    def detach(self, entry: Entry, change: str) -> None:
        self.journal.change(partial(self._remove, entry), partial(self._add, entry))
        if entry.version:
            self.retire(entry.version, change)

    def retire(self, version: Version, change: str | None) -> None:
        """With no change, the version is in scope again."""
        if change or version in self.retired:
            self.journal.change(self._sound.clear, self._sound.clear)
            self.journal.put(self.retired, version, change)

    def retired_under(self, versions: Iterable[Version]) -> Version | None:
        """One of these that is retired, or one that they rest on, however indirectly."""
        found = set(waiting := [each for each in versions if each not in self._sound] if self.retired else [])
        for version in waiting:
            if version in self.retired:
                return version
            waiting += (new := [each for each in version.sources if each not in found and each not in self._sound])
            found.update(new)
        self._sound |= found
        return None

    def clear(self) -> None:
        for entry in self.all():
            self.detach(entry, "the session was reset")
        for name in list(self.broken):
            self.journal.put(self.broken, name, None)

    def _add(self, entry: Entry) -> None:
        self.by_key.update(dict.fromkeys(entry.keys.values(), entry))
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
        self._toggle_stamp(entry)

    def _remove(self, entry: Entry) -> None:
        for key in entry.keys.values():
            del self.by_key[key]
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
        self._toggle_stamp(entry)

    def _toggle_stamp(self, entry: Entry) -> None:
        if entry.version:
            for name in names_provided(entry):
                self.stamps[name] ^= entry.version.stamp

    def providers(self, used: Iterable[object]) -> set[Entry]:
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
        found: dict[str | Variable, Diagnostic | None] = {
            name.text: why.about(name.text) for entry, why in self.aside.items() for name in declared_names(entry.node)
        }
        blocked = [(name, cell) for name, cell in self.broken.items() if name in cell.blocks]
        return found | {name: cell.why.about(name) for name, cell in blocked if not cell.visit.superseded}


def catalogued(checked: Checked) -> list[Symbol | ir.Global | ir.Variant]:
    symbols = [*checked.declaration.symbols, *checked.declaration.functions]
    return [*symbols, *checked.variants, *[each.link for each in symbols if isinstance(each, Function)]]
