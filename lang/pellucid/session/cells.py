"""Checking a cell, or a file, from top to bottom. Nothing runs here."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from pellucid.core import values as v
from pellucid.core.symbols import DataType, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.cursor import Cursor
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.data import DataNode
from pellucid.elaborate.declarations.deriving import derived_from
from pellucid.elaborate.declarations.groups import Checked, check_declaration, members_of
from pellucid.elaborate.declarations.statements import CheckedStatement, check_statement
from pellucid.elaborate.names import ANY_NAME
from pellucid.elaborate.scope import Job
from pellucid.session.editing import Edit
from pellucid.session.entries import Entry, declared_names, derived_for
from pellucid.session.variables import Variables
from pellucid.source import Span
from pellucid.syntax import tree

MOST_ERRORS = 50


@dataclass(frozen=True)
class Unbind:
    """A variable's life ends: a declaration has taken its name, or it is an owner that has become `stale`."""

    variable: Variable
    stale: bool = False


class _InView(Mapping[str, Variable]):
    """The session's variables, as the statements checked so far will leave them."""

    def __init__(self, current: dict[str, Variable]) -> None:
        self.current = current
        self.changes: dict[str, Variable | None] = {}

    def __getitem__(self, name: str) -> Variable:
        if variable := self.changes.get(name, self.current.get(name)):
            return variable
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for name in self.current | self.changes if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@dataclass(eq=False)
class Cell:
    """`items` are the checked declarations and statements in order, and `steps` what is left to run."""

    edit: Edit
    variables: Variables = field(default_factory=Variables)
    cursor: Cursor | None = None
    items: list[Entry | CheckedStatement] = field(default_factory=list)
    steps: list[CheckedStatement | Unbind] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    outdated: list[Variable] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._in_view = _InView(self.variables.current)
        self._failed: dict[str | Variable, Diagnostic | None] = {}
        self._later: dict[str, Span] = {}
        self._to_come: set[str] = set()
        self._types: set[str] = set()
        self._removals_seen = 0
        self._has_failed = False
        self._moves = self.variables.moves
        self._shown: tree.Item | None = None

    def check(self, written: list[tree.Item], *, shows_result: bool = False) -> None:
        """Raises `Failure` with every error that does not follow from another."""
        items = self._with_derived(written)
        self._shown = written[-1] if written and shows_result else None
        declarations = [item for item in items if isinstance(item, tree.Declaration)]
        self._later = {name.text: name.span for item in reversed(declarations) for name in declared_names(item)}
        self._to_come = {item.fingerprint for item in declarations}
        self._types = {
            each.name.text for item in declarations for each in members_of(item) if isinstance(each, DataNode)
        }
        self._withdraw_what_has_gone()
        for item in items:
            try:
                self._declaration(item) if isinstance(item, tree.Declaration) else self._statement(item)
            except Failure as failure:
                self._fail(item, failure)
                if len(self.diagnostics) >= MOST_ERRORS:
                    break
        if self._has_failed:
            raise Failure(*self.diagnostics)
        self.edit.withdraw(self._left_over())
        self.follow_removals()

    def job(self, *, is_statement: bool) -> Job:
        entries = self.edit.entries
        unusable = ChainMap(self._failed, self.variables.stale, entries.unusable())
        return Job(
            entries.namespace,
            self._in_view,
            is_statement,
            self._later,
            self._hider(is_statement),
            unusable,
            self.cursor,
        )

    def _hider(self, is_statement: bool) -> Callable[[Symbol], bool]:
        """As in a file, a declaration is not visible above its place, even if an earlier run of the cell made it."""
        edit = self.edit

        def is_hidden(symbol: Symbol) -> bool:
            entry = edit.entries.by_key.get(symbol.key)
            if entry is None or entry in edit.declared:
                return False
            if any(name in self._types and name in edit.new_names for name in derived_for(entry.node)):
                return True
            if entry.refines and is_statement:
                return False
            return entry.node.fingerprint in self._to_come or (edit.cell is not None and entry.cell == edit.cell)

        return is_hidden

    def _with_derived(self, written: list[tree.Item]) -> list[tree.Item]:
        items = []
        for item in written:
            items.append(item)
            try:
                items += derived_from(item) if isinstance(item, tree.Declaration) else []
            except Failure as failure:
                self._fail(item, failure)
                items.pop()
        return [item for item in items if not (isinstance(item, tree.Mutual) and not item.members)]

    def _left_over(self) -> set[Entry]:
        """What this run has not declared again: of the cell's last run, and of what its types used to derive."""
        edit = self.edit
        last_run = set() if edit.cell is None else edit.entries.by_cell[edit.cell]
        return last_run.union(*[edit.entries.derived[name] for name in self._types]) - edit.declared

    def _withdraw_what_has_gone(self) -> None:
        names = self._later.keys()
        self.edit.withdraw(
            [each for each in self._left_over() if names.isdisjoint(name.text for name in declared_names(each.node))]
        )
        self.follow_removals()

    def _declaration(self, node: tree.Declaration) -> None:
        edit = self.edit
        entry = edit.unchanged(node)
        if entry is None:
            entry = self._import(node) if isinstance(node, tree.Import) else self._declare(node)
            for name in declared_names(node):
                if variable := self._in_view.get(name.text):
                    self._in_view.changes[name.text] = None
                    self.steps.append(Unbind(variable))
        if isinstance(entry.meaning, Checked):
            self.diagnostics += [*entry.meaning.job.warnings, *entry.meaning.errors]
            self._has_failed |= entry.meaning.failed
        self.items.append(entry)
        self.follow_removals()

    def _declare(self, node: tree.Declaration) -> Entry:
        checked = check_declaration(self.job(is_statement=False), node)
        if not checked.failed:
            return self.edit.declare(node, checked)
        if len(checked.members) == len(members_of(node)) and all(map(_has_signature, checked.members.values())):
            # Its signatures stand, so the rest of the cell can still be checked against them.
            with suppress(Failure):
                return self.edit.declare(node, checked)
        raise Failure(*checked.job.warnings, *checked.errors)

    def _import(self, node: tree.Import) -> Entry:
        attributes_of(node, "an import")
        edit = self.edit
        imported = edit.importer(node)
        entry = edit.declare(node, imported)
        # Another import may have brought in an older version of a file that has now been read again.
        fresh = {each.module: each for each in imported.module.reachable()}
        outdated = [
            other
            for other, older in edit.entries.imports.items()
            if any(fresh.get(each.module, each) is not each for each in older.module.reachable())
        ]
        edit.refresh(outdated, f"`{node.path.text}` changed")
        return entry

    def _statement(self, node: tree.Statement) -> None:
        job = self.job(is_statement=True)
        try:
            checked = check_statement(job, node, self._moves, shown=node is self._shown)
        finally:
            self.diagnostics += job.warnings
        sources = self.edit.entries.providers(job.used)
        sources = sources.union(*[self.variables.sources(each) for each in job.used if isinstance(each, Variable)])
        for variable in checked.bound:
            self._in_view.changes[variable.name] = variable
        for variable in checked.bound + checked.changed:
            self.variables.depend(variable, sources, self.edit.entries.journal)
        self._moves = checked.moves
        self.items.append(checked)
        self.steps.append(checked)

    def _fail(self, item: tree.Item, failure: Failure) -> None:
        self._has_failed = True
        self.diagnostics += failure.diagnostics
        if isinstance(item, tree.Declaration):
            self._failed.update({name.text: None for name in declared_names(item)})
            if isinstance(item, tree.Import) and item.opened:
                self._failed[ANY_NAME] = None
        elif isinstance(item, tree.Let):
            for name in _names_in(item.pattern):
                self._in_view.changes[name] = variable = Variable(name, v.ANYTHING)
                self._failed[variable] = None

    def follow_removals(self) -> None:
        """Variables that were computed from what the edit has removed so far become stale."""
        removed = self.edit.removed
        for entry, change in islice(removed.items(), self._removals_seen, None):
            outdated = self.variables.outdate(entry, change, self.edit.entries.journal)
            self.outdated += outdated
            self.steps += [Unbind(each, stale=True) for each in reversed(outdated) if each.owned]
        self._removals_seen = len(removed)


def _has_signature(symbol: Symbol) -> bool:
    return symbol.complete if isinstance(symbol, DataType) else True


def _names_in(pattern: tree.Pattern) -> list[str]:
    parts = [pattern]
    for part in parts:
        parts += [*getattr(part, "items", ()), *getattr(part, "arguments", ())]
        parts += [inner for _, inner in (*getattr(part, "fields", ()), *getattr(part, "named", ()))]
    return [part.name for part in parts if isinstance(part, tree.NamePattern)]
