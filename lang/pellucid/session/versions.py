"""Versions: what a declaration or a statement means, given what its names mean.

The same words among the same meanings always give the same version, with the same symbols and variables. So a cell
can be read again as often as need be, at little cost, and a value stays good for exactly as long as its statement
keeps its version.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic
from pellucid.elaborate.namespace import Import
from pellucid.reports.owners import OwnerChart
from pellucid.session.checking import Checked, CheckedStatement
from pellucid.source import Span

Meanings = Callable[[str], object]
"""Gives for a name something that is equal wherever the name means the same."""

_ALWAYS_KEPT = 500


@dataclass(eq=False)
class Visit:
    """One reading of one cell, which may also run it. A cell is `placed` if its client has said where it stands."""

    cell: str | None = None
    name: str = ""
    placed: bool = False
    runs: bool = True
    # It is meant to fail, and if it does not check it leaves no trace.
    may_fail: bool = False
    # These words have checked before, so whatever is wrong with them now comes from a change elsewhere.
    has_checked: bool = False
    # Given an unknown name and whether a statement used it: a better error, if the notebook has the name elsewhere.
    elsewhere: Callable[[Span, bool], Diagnostic | None] = lambda *_: None
    # If there is a list, the charts of the cell's owners are added to it.
    charts: list[OwnerChart] | None = None

    has_code: bool = False
    failed: bool = False
    # The cell has been run again since.
    superseded: bool = False
    versions: list[Version] = field(default_factory=list)
    statements: list[Version] = field(default_factory=list)
    # Tells apart the cell's statements that have the same words.
    occurrences: Counter[Hashable] = field(default_factory=Counter)


@dataclass(eq=False)
class Version:
    """`key` stands for the words, and `uses` is what their names came to. A statement that failed has no `meaning`."""

    key: Hashable
    span: Span
    title: str
    meaning: Checked | Import | CheckedStatement | None
    uses: frozenset[object]
    sought: frozenset[str] = frozenset()
    diagnostics: tuple[Diagnostic, ...] = ()
    failed: bool = False
    # The versions that provide what it uses, and the latest reading that came upon it.
    sources: tuple[Version, ...] = ()
    visit: Visit = field(default_factory=Visit)
    # A set of versions is known by the exclusive or of their stamps, which can be kept up as they come and go.
    stamp: int = field(default_factory=lambda: int.from_bytes(os.urandom(16)))

    @property
    def inputs(self) -> list[Variable]:
        return sorted([each for each in self.uses if isinstance(each, Variable)], key=lambda each: each.name)

    @property
    def statement(self) -> CheckedStatement:
        assert isinstance(self.meaning, CheckedStatement)
        return self.meaning

    @property
    def bound(self) -> list[Variable]:
        return self.meaning.bound if isinstance(self.meaning, CheckedStatement) else []

    @property
    def changed(self) -> list[Variable]:
        return self.meaning.changed if isinstance(self.meaning, CheckedStatement) else []


def with_sources(versions: Iterable[Version]) -> set[Version]:
    found = set(waiting := list(versions))
    for version in waiting:
        waiting += (new := [each for each in version.sources if each not in found])
        found.update(new)
    return found


def change_between(old: Version, new: Version) -> str:
    """The edit behind two versions of the same words, as in "`price` changed"."""
    while fresh := [each for each in new.sources if each not in old.sources]:
        new = min(fresh, key=lambda each: each.title)
        if not (before := [each for each in old.sources if each.key == new.key]):
            return f"`{new.title}` changed"
        old = before[0]
    gone = sorted(each.title for each in old.sources if each not in new.sources)
    return f"`{gone[0]}` was removed" if gone else "a cell above changed"


@dataclass(eq=False)
class Memo:
    """Every version that may be wanted again, with what its names meant each time that it was found."""

    latest: dict[Hashable, Version] = field(default_factory=dict)
    _found: dict[Hashable, list[tuple[dict[str, object], Version]]] = field(default_factory=dict)
    _room: int = _ALWAYS_KEPT

    def recall(self, key: Hashable, meanings: Meanings) -> Version | None:
        for meant, version in reversed(self._found.get(key, ())):
            if all(meanings(name) == meaning for name, meaning in meant.items()):
                self.latest[key] = version
                return version
        return None

    def remember(self, new: Version, meanings: Meanings) -> Version:
        """A new overload or instance may leave every name as it was. Then the version is the one that it was too."""
        found = self._found.setdefault(new.key, [])
        version = next((old for _, old in found if (old.uses, old.failed) == (new.uses, new.failed)), new)
        if version.failed:
            version.meaning, version.diagnostics, version.span = new.meaning, new.diagnostics, new.span
        if (record := ({name: meanings(name) for name in new.sought}, version)) not in found:
            found.append(record)
            self._room -= 1
        self.latest[new.key] = version
        return version

    @property
    def is_full(self) -> bool:
        return self._room < 0

    def keep_only(self, wanted: set[Version]) -> set[Version]:
        """Gives those that were let go. There is then room for as many again, so this costs little on average."""
        gone = {version for found in self._found.values() for _, version in found} - wanted
        kept = {key: [each for each in found if each[1] in wanted] for key, found in self._found.items()}
        self._found = {key: found for key, found in kept.items() if found}
        self.latest = {key: version for key, version in self.latest.items() if version in wanted}
        self._room = _ALWAYS_KEPT + len(wanted)
        return gone
