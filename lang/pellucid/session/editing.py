"""Putting declarations into a session, and following an edit through to what depends on it.

A declaration replaces the one with its key. Whatever used the old one is set aside, and comes back as soon as it
checks against the new one. So nothing usable ever mentions a symbol that is gone.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from pellucid.core.symbols import Instance, Key, Symbol
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.declarations.groups import Checked, check_declaration, members_of
from pellucid.elaborate.errors.names import Duplicate
from pellucid.elaborate.namespace import Import
from pellucid.elaborate.scope import Job
from pellucid.reports import Notice
from pellucid.session.entries import Entries, Entry, names_provided
from pellucid.session.errors import EditCycle, SetAside
from pellucid.source import Span
from pellucid.syntax import tree

Importer = Callable[[tree.Import], Import]


@dataclass(eq=False)
class Edit:
    """The changes that one cell makes. `removed` pairs each entry that lost its meaning with the change behind that."""

    entries: Entries
    importer: Importer
    cell: str | None
    declared: set[Entry] = field(default_factory=set)
    new_names: set[str] = field(default_factory=set)
    removed: dict[Entry, str] = field(default_factory=dict)
    withdrawn: list[str] = field(default_factory=list)
    # How each declaration that was touched indirectly stood before: whether it was usable.
    _before: dict[Key, bool] = field(default_factory=dict)

    def unchanged(self, node: tree.Declaration) -> Entry | None:
        """The entry that this declaration already has, unless the cell has just changed what its names could mean."""
        entry = self.entries.by_fingerprint.get(node.fingerprint)
        if (
            not entry
            or not isinstance(entry.meaning, Checked)
            or entry in self.declared
            or entry.sought & self.new_names
        ):
            return None
        return self._keep(entry, node)

    def _keep(self, entry: Entry, node: tree.Declaration) -> Entry:
        self.entries.move(entry, self.cell)
        if isinstance(entry.meaning, Checked):
            for old, new in zip(members_of(entry.node), members_of(node), strict=True):
                self.entries.journal.assign(entry.meaning.members[old], "documentation", new.documentation)
        self.declared.add(entry)
        return entry

    def declare(self, node: tree.Declaration, meaning: Checked | Import) -> Entry:
        entries = self.entries
        entry = self._entry(node, meaning, self.cell)
        older = {entries.by_key[key]: None for key in entry.keys.values() if key in entries.by_key}
        for old in older:
            if old in self.declared:
                raise Failure(_duplicate(entry, old))
            if old.node.fingerprint == node.fingerprint and _means_the_same(old, entry):
                return self._keep(old, node)
        affected = entries.dependents(older)
        if through := [each.title for each in [*older, *affected] if entry.needs & set(each.keys.values())]:
            raise Failure(EditCycle(_place(entry), entry.title, tuple(through)))
        change = f"`{entry.title}` changed"
        waiting = self._set_aside(affected, change)
        for old in older:
            self._detach(old, change)
            entry.refines |= old.refines or old.cell != self.cell or self.cell is None
            waiting = self._keep_rest(old, entry, change) + waiting
        entries.attach(entry)
        self.declared.add(entry)
        self.new_names |= names_provided(entry)
        self._restore(waiting, names_provided(entry))
        return entry

    def withdraw(self, gone: Iterable[Entry]) -> None:
        waiting = []
        for entry in sorted(gone, key=lambda entry: -entry.order):
            # Withdrawing another may have set this one aside, which makes a new entry.
            if current := self.entries.by_key.get(next(iter(entry.keys.values()))):
                change = f"`{entry.title}` was removed"
                waiting += self._set_aside(self.entries.dependents([current]), change)
                self._detach(current, change)
                self.withdrawn.append(entry.title)
        self._restore(waiting, set())

    def refresh(self, outdated: list[Entry], change: str) -> None:
        """Check these again, with what depends on them."""
        self._restore(self._set_aside(outdated + self.entries.dependents(outdated), change), set())

    def notice(self) -> Notice:
        now = {self.entries.by_key[key]: was for key, was in self._before.items() if key in self.entries.by_key}
        indirect = [(entry, was) for entry, was in now.items() if entry not in self.declared]
        # A later line of the cell may break what an earlier one declared.
        indirect += [(entry, True) for entry in now if entry in self.declared and entry.aside]

        def titles(before: bool, after: bool) -> tuple[str, ...]:
            return tuple(entry.title for entry, was in indirect if (was, entry.meaning is not None) == (before, after))

        return Notice(titles(True, True), titles(True, False), titles(False, True), tuple(reversed(self.withdrawn)))

    def _entry(self, node: tree.Declaration, meaning: Checked | Import, cell: str | None) -> Entry:
        if isinstance(meaning, Import):
            opened = sorted(meaning.opened) if isinstance(meaning.opened, frozenset) else [str(meaning.opened)]
            return Entry(node, cell, meaning.module.module, {node: ("import", meaning.module.module, *opened)}, meaning)
        job = meaning.job
        keys = {member: symbol.key for member, symbol in meaning.members.items()}
        providers = self.entries.providers(job.used.difference(job.declared))
        needs = frozenset(key for provider in providers for key in provider.keys.values())
        title = ", ".join(symbol.name for symbol in meaning.members.values())
        return Entry(node, cell, title, keys, meaning, None, needs, frozenset(job.sought))

    def _detach(self, entry: Entry, change: str) -> None:
        self.entries.detach(entry)
        if entry.meaning:
            self.removed[entry] = change

    def _set_aside(self, entries: list[Entry], change: str) -> list[Entry]:
        aside = []
        for entry in entries:
            self._detach(entry, change)
            aside.append(self._attach_aside(entry, change, None))
        return aside

    def _attach_aside(
        self,
        entry: Entry,
        change: str,
        problem: Diagnostic | None,
        waits_for: SetAside | None = None,
        sought: Iterable[str] = (),
    ) -> Entry:
        self._before.setdefault(next(iter(entry.keys.values())), entry.meaning is not None)
        why = SetAside(None, entry.title, change, entry.node.span.source.name, problem, waits_for)
        aside = replace(entry, meaning=None, aside=why, sought=entry.sought.union(sought))
        self._succeed(entry, aside)
        return aside

    def _succeed(self, old: Entry, new: Entry) -> None:
        self.entries.attach(new)
        if old in self.declared:
            self.declared.add(new)

    def _keep_rest(self, old: Entry, new: Entry, change: str) -> list[Entry]:
        """The members of a `mutual` block that were not declared again stay, as a smaller block."""
        keys = {member: key for member, key in old.keys.items() if key not in new.keys.values()}
        if not keys or (old.cell == self.cell and self.cell is not None):
            return []
        node = tree.Mutual(old.node.span, list(keys), fingerprint=f"{old.node.fingerprint}{len(keys)}")
        title = ", ".join(key[0] for key in keys.values())
        return [self._attach_aside(replace(old, node=node, keys=keys, title=title), change, None)]

    def _restore(self, waiting: list[Entry], changed: set[str]) -> None:
        """Try these, and any other that is set aside and looked for a name that has come back."""
        entries = self.entries
        queue = deque(waiting)
        tried_early = set(waiting)
        while True:
            queue += [each for each in entries.aside if each not in tried_early and each.sought & changed]
            changed = set()
            if not queue:
                return
            while queue:
                entry = queue.popleft()
                if entry in entries.aside and (restored := self._check_again(entry)):
                    changed |= names_provided(restored)
            tried_early = set()

    def _check_again(self, entry: Entry) -> Entry | None:
        entries, node = self.entries, entry.node
        assert entry.aside
        if blocked := [each.aside for key in sorted(entry.needs) if (each := entries.by_key.get(key)) and each.aside]:
            entries.detach(entry)
            self._attach_aside(entry, entry.aside.change, None, blocked[0].cause)
            return None
        try:
            meaning = self.importer(node) if isinstance(node, tree.Import) else _checked(Job(entries.namespace), node)
            new = self._entry(node, meaning, entry.cell)
            for key in new.keys.values():
                if entries.by_key.get(key, entry) is not entry:
                    raise Failure(_duplicate(new, entries.by_key[key]))
        except _Rejected as rejected:
            problems, sought = rejected.diagnostics, rejected.sought
        except Failure as failure:
            problems, sought = failure.diagnostics, set()
        else:
            self._before.setdefault(next(iter(new.keys.values())), False)
            new.refines = entry.refines
            entries.detach(entry)
            self._succeed(entry, new)
            return new
        entries.detach(entry)
        self._attach_aside(entry, entry.aside.change, problems[0] if problems else None, sought=sought)
        return None


class _Rejected(Failure):
    sought: set[str]


def _checked(job: Job, node: tree.Declaration) -> Checked:
    checked = check_declaration(job, node)
    if checked.failed:
        rejected = _Rejected(*checked.errors)
        rejected.sought = job.sought
        raise rejected
    return checked


def _means_the_same(old: Entry, new: Entry) -> bool:
    if isinstance(old.meaning, Import) and isinstance(new.meaning, Import):
        return old.meaning.module is new.meaning.module
    if not isinstance(old.meaning, Checked) or not isinstance(new.meaning, Checked):
        return False
    if new.meaning.failed:
        return False
    before, after = old.meaning.job, new.meaning.job
    return before.used.difference(before.declared) == after.used.difference(after.declared)


def _first_symbol(entry: Entry) -> Symbol | None:
    return next(iter(entry.meaning.members.values())) if isinstance(entry.meaning, Checked) else None


def _place(entry: Entry) -> Span:
    symbol = _first_symbol(entry)
    return symbol.span if symbol and symbol.span else entry.node.span


def _duplicate(new: Entry, old: Entry) -> Duplicate:
    symbol = _first_symbol(new)
    kind = "the instance " if isinstance(symbol, Instance) else "" if symbol else "the import of "
    return Duplicate(_place(new), f"{kind}`{new.title}`", _place(old))
