"""Putting declarations into scope, and following a replacement through to what depends on it.

A declaration replaces the one with its key. Whatever used the old one is set aside, and comes back as soon as it
checks against the new one. So nothing usable ever mentions a symbol that is gone.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from pellucid.core.symbols import Instance, Key, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.declarations.data import DataNode
from pellucid.elaborate.declarations.groups import members_of
from pellucid.elaborate.errors.names import Duplicate
from pellucid.elaborate.namespace import Import
from pellucid.elaborate.scope import Job
from pellucid.reports import Notice
from pellucid.session.checking import Checked
from pellucid.session.elaborating import Elaborator
from pellucid.session.entries import Entries, Entry, declared_names, names_provided
from pellucid.session.errors import EditCycle, InBrokenCell, SetAside
from pellucid.session.versions import Version, Visit
from pellucid.source import Span
from pellucid.syntax import tree

Cause = SetAside | InBrokenCell


@dataclass(eq=False)
class Edit:
    """The changes that one cell makes."""

    elaborator: Elaborator
    visit: Visit
    # How each declaration that was touched stood before.
    before: dict[Key, Entry] = field(default_factory=dict)
    # Those that are not tried again yet, and the declaration that the cell is about to give them.
    _awaiting: dict[Key, str] = field(default_factory=dict)

    @property
    def entries(self) -> Entries:
        return self.elaborator.entries

    def take_back(self, to_come: Iterable[str]) -> None:
        """Withdraw what an earlier run of the cell declared. What needs a name that is `to_come` again waits for it."""
        names, waiting = set(to_come), list[Entry]()
        for key in [each.key for each in sorted(self._of_earlier_run(), key=lambda entry: -entry.order)]:
            # Withdrawing another may have set this one aside, which makes a new entry.
            entry = self.entries.by_key[key]
            comes_again = any(name.text in names for name in declared_names(entry.node))
            dependents = self._withdraw(entry, f"`{entry.title}` {'changed' if comes_again else 'was removed'}")
            if comes_again:
                self._awaiting |= {each.key: entry.title for each in dependents}
            waiting += self._uncover(entry) + ([] if comes_again else dependents)
        self._restore(waiting, set())

    def awaiting(self) -> dict[str | Variable, Diagnostic | None]:
        """To use one of these before its wait is over would tie a knot."""
        entries = [(self.entries.by_key.get(key), title) for key, title in self._awaiting.items()]
        return {
            name.text: EditCycle(None, title, (entry.title,))
            for entry, title in entries
            if entry and isinstance(entry.aside, SetAside) and not entry.aside.cause.problem
            for name in declared_names(entry.node)
        }

    def finish(self) -> None:
        keys, self._awaiting = self._awaiting, {}
        self._restore([self.entries.by_key[key] for key in keys if key in self.entries.by_key], set())

    def declare(self, node: tree.Declaration, version: Version) -> Entry:
        entries = self.entries
        entry = self._entry(node, version, self.visit)
        older = list({entries.by_key[key]: None for key in entry.keys.values() if key in entries.by_key})
        if twice := [old for old in older if old.visit is self.visit]:
            raise Failure(_duplicate(entry, twice[0]))
        replaced = [old for old in older if old.version is not version]
        if through := [
            each.title for each in [*replaced, *entries.dependents(replaced)] if entry.needs & set(each.keys.values())
        ]:
            raise Failure(EditCycle(_place(entry), entry.title, tuple(through)))
        # An instance is derived from one text of its type, and goes with that.
        types = [each.name.text for each in members_of(node) if isinstance(each, DataNode)]
        derived = sorted({each for name in types for each in entries.derived[name]}, key=lambda each: each.order)
        change, waiting = f"`{entry.title}` changed", list[Entry]()
        for old in derived:
            self._awaiting |= {each.key: old.title for each in self._withdraw(entries.by_key[old.key], change)}
        for old in [entries.by_key[each.key] for each in older if each.key in entries.by_key]:
            if old.version is version:
                self._detach(old, change)
            else:
                waiting = self._withdraw(entries.by_key[old.key], change) + waiting
                waiting = self._keep_rest(old, entry, change) + waiting
        # What a cell with no id replaces can never come back.
        entry.hides = tuple(older + derived) if self.visit.cell is not None else ()
        entries.attach(entry)
        self._restore(waiting, names_provided(entry))
        return entry

    def block(self, keys: Iterable[Key], why: InBrokenCell) -> None:
        """The cell does not check, so what it declared before cannot be used. Nor can what has one of these keys."""
        entries = self.entries
        blocked = self._of_earlier_run() | {entries.by_key[key] for key in keys if key in entries.by_key}
        for key in [each.key for each in sorted(blocked, key=lambda entry: -entry.order)]:
            entry = entries.by_key[key]
            for each in self._withdraw(entry, f"`{entry.title}` stopped checking"):
                self._set_aside_for(each, why.problem, why.about(entry.title))
            entries.attach(replace(entry, visit=self.visit, version=None, aside=why))

    def refresh(self, outdated: list[Entry], change: str) -> None:
        """Check these again, with what depends on them."""
        self._restore(self._set_aside(outdated + self.entries.dependents(outdated), change), set())

    def notice(self) -> Notice:
        touched = sorted(self.before.items(), key=lambda pair: pair[1].order)
        pairs = {self.entries.by_key[key]: old for key, old in touched if key in self.entries.by_key}
        indirect = {new: old for new, old in pairs.items() if new.visit is not self.visit}
        return Notice(
            tuple(new.title for new, old in indirect.items() if old.version and new.version not in (None, old.version)),
            # A later line of the cell may break what an earlier one declared.
            tuple(new.title for new, old in pairs.items() if new.aside and (old.version or new not in indirect)),
            tuple(new.title for new, old in indirect.items() if new.version and not old.version),
            tuple(old.title for key, old in touched if key not in self.entries.by_key),
        )

    def _of_earlier_run(self) -> set[Entry]:
        own = self.entries.by_cell.get(self.visit.cell, ()) if self.visit.cell is not None else ()
        return {each for each in own if each.visit is not self.visit}

    def _entry(self, node: tree.Declaration, version: Version, visit: Visit) -> Entry:
        keys = keys_of(node, version)
        needs = frozenset(key for provider in self.entries.providers(version.uses) for key in provider.keys.values())
        return Entry(node, visit, version.title, keys, version, None, needs, version.sought)

    def _detach(self, entry: Entry, change: str) -> None:
        self.before.setdefault(entry.key, entry)
        self.entries.detach(entry, change)

    def _withdraw(self, entry: Entry, change: str) -> list[Entry]:
        """Gives what depended on it, set aside."""
        dependents = self._set_aside(self.entries.dependents([entry]), change)
        self._detach(entry, change)
        return dependents

    def _uncover(self, withdrawn: Entry) -> list[Entry]:
        """What it hid is set aside to be tried, if the cell that declared that still does."""
        entries, hidden, uncovered = self.entries, list(withdrawn.hides), []
        for old in hidden:
            holders = {entries.by_key[key] for key in old.keys.values() if key in entries.by_key}
            if old.visit.superseded:
                hidden += old.hides
            elif all(each.visit is old.visit for each in holders):
                for rest in holders:
                    uncovered += self._withdraw(entries.by_key[rest.key], f"`{old.title}` changed")
                uncovered.append(self._attach_aside(old, f"`{withdrawn.title}` was removed", None))
        return uncovered

    def _set_aside(self, entries: list[Entry], change: str) -> list[Entry]:
        aside = []
        for entry in entries:
            self._detach(entry, change)
            aside.append(self._attach_aside(entry, change, None))
        return aside

    def _set_aside_for(
        self, entry: Entry, problem: Diagnostic | None, waits_for: Cause | None = None, sought: Iterable[str] = ()
    ) -> None:
        """It stays aside, for this reason now."""
        assert isinstance(entry.aside, SetAside)
        self._detach(entry, "")
        self._attach_aside(replace(entry, sought=entry.sought.union(sought)), entry.aside.change, problem, waits_for)

    def _attach_aside(
        self, entry: Entry, change: str, problem: Diagnostic | None, waits_for: Cause | None = None
    ) -> Entry:
        why = SetAside(None, entry.title, change, entry.visit.name, problem, waits_for)
        aside = replace(entry, version=None, aside=why)
        self.entries.attach(aside)
        return aside

    def _keep_rest(self, old: Entry, new: Entry, change: str) -> list[Entry]:
        """The members of a `mutual` block that were not declared again stay, as a smaller block."""
        keys = {member: key for member, key in old.keys.items() if key not in new.keys.values()}
        if not keys:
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
                if isinstance(entries.aside.get(entry), SetAside) and (restored := self._check_again(entry)):
                    changed |= names_provided(restored)
            tried_early = set()

    def _check_again(self, entry: Entry) -> Entry | None:
        entries, node = self.entries, entry.node
        for key in sorted(entry.needs):
            if (needed := entries.by_key.get(key)) and (why := needed.aside):
                self._set_aside_for(entry, why.problem, why.about(needed.title).cause)
                return None
        sought = frozenset[str]()
        try:
            version, said = self.elaborator.declaration(self.visit, Job(entries.namespace), node)
            sought = version.sought
            if version.failed:
                raise Failure(*[each for each in said if each.severity == "error"])
            new = replace(self._entry(node, version, entry.visit), hides=entry.hides)
            for key in new.keys.values():
                if entries.by_key.get(key, entry) is not entry:
                    raise Failure(_duplicate(new, entries.by_key[key]))
        except Failure as failure:
            self._set_aside_for(entry, next(iter(failure.diagnostics), None), sought=sought)
            return None
        self._detach(entry, "")
        entries.attach(new)
        return new


def keys_of(node: tree.Declaration, version: Version) -> dict[tree.Declaration, Key]:
    """The key of each member that got as far as having one."""
    meaning = version.meaning
    if isinstance(meaning, Import):
        opened = sorted(meaning.opened) if isinstance(meaning.opened, frozenset) else [str(meaning.opened)]
        return {node: ("import", meaning.module.module, *opened)}
    assert isinstance(meaning, Checked)
    written = dict(zip(members_of(meaning.declaration.node), members_of(node), strict=True))
    return {written[member]: symbol.key for member, symbol in meaning.declaration.members.items()}


def _first_symbol(entry: Entry) -> Symbol | None:
    return next(iter(entry.meaning.declaration.members.values())) if isinstance(entry.meaning, Checked) else None


def _place(entry: Entry) -> Span:
    symbol = _first_symbol(entry)
    return symbol.span if symbol and symbol.span else entry.node.span


def _duplicate(new: Entry, old: Entry) -> Duplicate:
    symbol = _first_symbol(new)
    kind = "the instance " if isinstance(symbol, Instance) else "" if symbol else "the import of "
    return Duplicate(_place(new), f"{kind}`{new.title}`", _place(old))
