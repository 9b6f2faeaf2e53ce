"""Finding the version of a declaration or a statement: in the memo if it is there, and otherwise by elaborating it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial

from pellucid.core.symbols import Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.declarations.groups import members_of
from pellucid.elaborate.namespace import Import
from pellucid.elaborate.scope import Job
from pellucid.session.checking import Checked, check_declaration, check_statement
from pellucid.session.entries import Entries, catalogued
from pellucid.session.versions import Memo, Version, Visit
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.wording import Relocation, wording

Importer = Callable[[tree.Import], Import]
Found = tuple[Version, tuple[Diagnostic, ...]]
"""A version, and what there is to say about it."""


@dataclass(eq=False)
class Elaborator:
    """`origins` has the statement that binds each top-level variable."""

    entries: Entries
    importer: Importer
    memo: Memo = field(default_factory=Memo)
    origins: dict[Variable, Version] = field(default_factory=dict)

    def declaration(
        self, visit: Visit, job: Job, node: tree.Declaration, *, reuse: bool = True, keep: bool = True
    ) -> Found:
        # What is left of a `mutual` block has no text of its own, so its members' names have to tell it apart.
        key = (node.fingerprint, *[each.name.text for each in members_of(node) if hasattr(each, "name")])
        if isinstance(node, tree.Import):
            imported = self.importer(node)
            version = Version(key, node.span, imported.module.module, imported, frozenset([imported.module]))
            return self._visited(visit, self.memo.remember(version, str), node.span), ()
        version, said = self._found(visit, job, key if reuse and keep else None, partial(_declaration, job, node))
        assert isinstance(checked := version.meaning, Checked)
        if keep and not version.failed:
            self.entries.catalogue.update(dict.fromkeys(catalogued(checked), checked))
        for old, new in zip(members_of(checked.declaration.node), members_of(node), strict=True):
            if old in checked.declaration.members:
                self.entries.journal.assign(checked.declaration.members[old], "documentation", new.documentation)
        return self._visited(visit, version, node.span), said

    def statement(self, visit: Visit, job: Job, node: tree.Statement, *, shown: bool, keep: bool = True) -> Found:
        """Two cells with the same statement bind two variables. A cell with no id is never read again."""
        key = None
        if visit.cell is not None and keep:
            visit.occurrences[words := wording(node.span)] += 1
            key = (visit.cell, words, visit.occurrences[words], shown and isinstance(node, tree.Expr))
        version, said = self._found(visit, job, key, partial(_statement, job, node, shown))
        self.origins.update(dict.fromkeys(version.bound, version))
        visit.statements.append(version)
        return self._visited(visit, version, node.span), said

    def _found(self, visit: Visit, job: Job, key: Hashable, elaborate: Callable[[Hashable], Version]) -> Found:
        if key is None:
            version = elaborate(object())
            return version, version.diagnostics
        meanings = partial(self._meaning, job)
        known = self.memo.recall(key, meanings)
        # A message may speak of anything in scope, so one that will be shown is always made afresh.
        if known and not (visit.runs and (known.diagnostics or known.failed)):
            return known, known.diagnostics
        version = elaborate(key)
        return self.memo.remember(version, meanings), version.diagnostics

    def _meaning(self, job: Job, name: str) -> object:
        variable = job.around.variables.get(name) if job.around.sees_variables else None
        return self.entries.stamps.get(name, 0), variable, (variable or name) in job.around.unusable

    def _visited(self, visit: Visit, version: Version, span: Span) -> Version:
        symbols = [each for each in version.uses if isinstance(each, Symbol)]
        declarations = [entry.version for entry in self.entries.providers(symbols) if entry.version]
        statements = [self.origins[each] for each in version.inputs if each in self.origins]
        version.sources = (*declarations, *statements)
        visit.versions.append(version)
        journal, old = self.entries.journal, version.span
        version.visit = visit
        follow: Callable[[Span], Span] | None = None if old == span else Relocation(old, span)
        journal.put(old.source.moved, range(old.start, old.end), follow)
        return version


def errors_of(job: Job, item: tree.Item) -> list[Diagnostic]:
    """Check an item, and keep nothing of it."""
    version = _declaration(job, item, None) if isinstance(item, tree.Declaration) else _statement(job, item, True, None)
    return [each for each in version.diagnostics if each.severity == "error"]


def _declaration(job: Job, node: tree.Declaration, key: Hashable) -> Version:
    checked = check_declaration(job, node)
    title = ", ".join(symbol.name for symbol in checked.declaration.members.values())
    uses, said = (
        frozenset(job.findings.used.difference(job.declared.symbols)),
        (*job.findings.warnings, *checked.errors),
    )
    return Version(key, node.span, title, checked, uses, frozenset(job.findings.sought), said, checked.failed)


def _statement(job: Job, node: tree.Statement, shown: bool, key: Hashable) -> Version:
    checked, errors = None, tuple[Diagnostic, ...]()
    try:
        checked = check_statement(job, node, shown=shown)
    except Failure as failure:
        errors = failure.diagnostics
    title = ", ".join(each.name for each in checked.bound) if checked else ""
    # The name of a variable that cannot be used is in neither set, so a failure is taken to depend on every word.
    sought = job.findings.sought.union([each.name for each in job.findings.used if isinstance(each, Variable)])
    sought.update(() if checked else wording(node.span))
    said = (*job.findings.warnings, *errors)
    return Version(
        key, node.span, title, checked, frozenset(job.findings.used), frozenset(sought), said, checked is None
    )
