"""Checking a cell, or a file, from top to bottom. Nothing runs here, and nothing depends on what has run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pellucid.core import values as v
from pellucid.core.symbols import DataType, Key, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.declarations.attributes import attributes_of
from pellucid.elaborate.declarations.deriving import derived_from
from pellucid.elaborate.declarations.groups import members_of
from pellucid.elaborate.names import ANY_NAME, is_capitalised
from pellucid.elaborate.namespace import Import
from pellucid.elaborate.scope import Job
from pellucid.elaborate.spans import SpanTable
from pellucid.elaborate.state import Surroundings
from pellucid.lower.ownership.moves import Moves
from pellucid.session.charts import Charting
from pellucid.session.checking import Checked, CheckedStatement, after_moves
from pellucid.session.editing import Edit, keys_of
from pellucid.session.elaborating import errors_of
from pellucid.session.entries import Entry, declared_names, introduced_by
from pellucid.session.errors import NotReached
from pellucid.session.misread import Misread
from pellucid.session.variables import Unusable, Variables
from pellucid.session.versions import Version
from pellucid.source import Span
from pellucid.syntax import tree

if TYPE_CHECKING:
    from pellucid.session.advice.trials import Trials

MOST_ERRORS = 50


@dataclass(frozen=True)
class Evaluate:
    """A statement to run. Once it has finished, the variables that it `shadows` are out of reach."""

    statement: CheckedStatement
    version: Version
    shadows: tuple[Variable, ...] = ()


@dataclass(frozen=True)
class Unbind:
    """A variable's life ends, for a reason that is given if the variable is used again."""

    variable: Variable
    why: str = ""


class _InView(Mapping[str, Variable]):
    """The variables in scope. Those that this cell binds count even if its last run stopped before them."""

    def __init__(self, above: Mapping[str, Variable]) -> None:
        self.above = above
        self.own: dict[str, Variable | None] = {}

    def __getitem__(self, name: str) -> Variable:
        if variable := self.own[name] if name in self.own else self.above.get(name):
            return variable
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for name in dict.fromkeys([*self.above, *self.own]) if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@dataclass(eq=False)
class Cell:
    """`items` are the checked declarations and statements in order, and `steps` what is left to run.

    `names` and `keys` are what it declares and binds, or would have if it had checked.
    """

    edit: Edit
    variables: Variables
    # The items that an editor has asked about. They are checked afresh, and their tables are filled in.
    tables: dict[tree.Item, SpanTable] = field(default_factory=dict)
    items: list[Entry | CheckedStatement] = field(default_factory=list)
    steps: list[Evaluate | Unbind] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    keys: set[Key] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._in_view = _InView(self.variables.current)
        self._failed: dict[str | Variable, Diagnostic | None] = {}
        self._later: dict[str, Span] = {}
        self._fingerprints: set[str] = set()
        self._has_failed = False
        self._misread = Misread([], [])
        self._moves = Moves()
        self._shown: tree.Item | None = None
        self._taken_back: list[Version] = []

    def check(
        self,
        written: list[tree.Item],
        *,
        mistakes: Sequence[Diagnostic] = (),
        shows_result: bool = False,
        whole: bool = True,
    ) -> None:
        """Raises `Failure` with every error that does not follow from another, the parser's `mistakes` first.

        What is not the `whole` of its cell's code is the argument of a magic.
        """
        self._misread = Misread(written, list(mistakes))
        self._has_failed = bool(mistakes)
        items = self._with_derived(written)
        self._shown = written[-1] if written and shows_result else None
        declarations = [item for item in items if isinstance(item, tree.Declaration)]
        self._later = {name.text: name.span for item in reversed(declarations) for name in declared_names(item)}
        self.names.update(name.text for name in introduced_by(items))
        self._taken_back = self.variables.current.begin(self.edit.visit)
        if whole:
            self.edit.take_back(self._later)
        charting = Charting(items, self.items, self._spare_job)
        for item in items:
            before = len(self.diagnostics)
            self._item(item)
            if self._has_failed and self.edit.visit.runs:
                self.diagnostics[before:] = map(charting.with_chart, self.diagnostics[before:])
            if self._has_failed and len(self.diagnostics) >= MOST_ERRORS:
                break
        if self.edit.visit.charts is not None:
            self.edit.visit.charts += charting.charts(self.diagnostics)
        if self._has_failed:
            raise Failure(*self._misread.mistakes, *self.diagnostics[:MOST_ERRORS])
        self.edit.finish()

    @property
    def unread_words(self) -> set[str]:
        return self._misread.unread_words

    def retired(self) -> set[Version]:
        """What was in scope before the cell, and is not after it."""
        touched = [*self._taken_back, *[each.version for each in self.edit.before.values() if each.version]]
        return {each for each in touched if each in self.edit.entries.retired}

    def job(self, *, is_statement: bool) -> Job:
        entries = self.edit.entries
        unusable = Unusable(entries.unusable() | self.edit.awaiting() | self._failed, self.variables)
        return Job(entries.namespace, Surroundings(self._in_view, is_statement, self._later, unusable))

    def _spare_job(self, item: tree.Item) -> Job:
        return self.job(is_statement=not isinstance(item, tree.Declaration))

    def _job_for(self, item: tree.Item) -> Job:
        job = self._spare_job(item)
        job.spans = self.tables.get(item, job.spans)
        return job

    def _keeps(self, item: tree.Item) -> bool:
        """Nothing is remembered from the first item that an editor has asked about."""
        return not self.tables or item.span.start < next(iter(self.tables)).span.start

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

    def _item(self, item: tree.Item) -> None:
        before = len(self.diagnostics)
        self._respell(item)
        try:
            self._declaration(item) if isinstance(item, tree.Declaration) else self._statement(item)
        except Failure as failure:
            self._fail(item, failure)
        if self._misread.mistakes:
            self.diagnostics[before:] = [
                each for each in self.diagnostics[before:] if self._misread.is_independent(each, item)
            ]

    def _declaration(self, node: tree.Declaration) -> None:
        edit, entries = self.edit, self.edit.entries
        if isinstance(node, tree.Import):
            attributes_of(node, "an import")
        # The same words twice in one cell are a mistake, which has to point at both.
        is_new = node.fingerprint not in self._fingerprints
        self._fingerprints.add(node.fingerprint)
        version, said = edit.elaborator.declaration(
            edit.visit, self._job_for(node), node, reuse=is_new, keep=self._keeps(node)
        )
        said = self._advised(node, said) if version.failed else said
        self.keys.update(keys_of(node, version).values())
        entry = self._stand_in(node, version, said) if version.failed else edit.declare(node, version)
        self.diagnostics += said
        self._has_failed |= version.failed
        self.items.append(entry)
        if isinstance(version.meaning, Import):
            self._follow_files(version.meaning)
        for name in declared_names(node):
            entries.journal.put(entries.broken, name.text, None)
            if variable := self._in_view.get(name.text):
                self._in_view.own[name.text] = None
                self.variables.current.unbind(name.text, edit.visit)
                self.steps.append(Unbind(variable, f"a declaration in {edit.visit.name} took its name"))

    def _stand_in(self, node: tree.Declaration, version: Version, said: tuple[Diagnostic, ...]) -> Entry:
        """If its signatures stand, the rest of the cell can still be checked against them."""
        assert isinstance(checked := version.meaning, Checked)
        if len(checked.declaration.members) == len(members_of(node)) and all(
            map(_has_signature, checked.declaration.members.values())
        ):
            with suppress(Failure):
                return self.edit.declare(node, version)
        raise Failure(*said)

    def _follow_files(self, imported: Import) -> None:
        """Another import may have brought in an older version of a file that has now been read again."""
        fresh = {each.module: each for each in imported.module.reachable()}
        outdated = [
            other
            for other, older in self.edit.entries.imports.items()
            if any(fresh.get(each.module, each) is not each for each in older.module.reachable())
        ]
        self.edit.refresh(outdated, f"`{imported.module.module}` changed")

    def _statement(self, node: tree.Statement) -> None:
        if isinstance(node, tree.Error):
            raise Failure()
        visit, job = self.edit.visit, self._job_for(node)
        version, said = self.edit.elaborator.statement(
            visit, job, node, shown=node is self._shown, keep=self._keeps(node)
        )
        if not isinstance(version.meaning, CheckedStatement):
            raise Failure(*self._advised(node, said))
        self.diagnostics += said
        checked = after_moves(version.meaning, self._moves)
        self._moves = checked.moves
        shadows = tuple(self._in_view[each.name] for each in checked.bound if each.name in self._in_view)
        self._in_view.own.update((each.name, each) for each in checked.bound)
        self.variables.current.bind(version, visit)
        self.items.append(checked)
        self.steps.append(Evaluate(checked, version, shadows))

    def _trials(self, item: tree.Item) -> "Trials | None":
        """Advice takes further checks, so there is none for a cell whose errors nobody will see."""
        if not self.edit.visit.runs or self.tables:
            return None
        from pellucid.session.advice.trials import Trials

        def errors_in(other: tree.Item) -> list[Diagnostic]:
            return errors_of(self._spare_job(other), other)

        return Trials(item, self.edit.entries.namespace, errors_in)

    def _advised(self, item: tree.Item, said: tuple[Diagnostic, ...]) -> tuple[Diagnostic, ...]:
        return tuple(trials.advised(said)) if (trials := self._trials(item)) else said

    def _respell(self, item: tree.Item) -> None:
        """The parser knows only that its replacements parse."""
        misread = self._misread
        if (own := misread.within(item)) and (trials := self._trials(item)):
            misread.mistakes = [trials.respelt(each) if each in own else each for each in misread.mistakes]

    def _fail(self, item: tree.Item, failure: Failure) -> None:
        self._has_failed = True
        self.diagnostics += failure.diagnostics
        if isinstance(item, tree.Declaration):
            self._failed.update({name.text: None for name in declared_names(item)})
            if isinstance(item, tree.ErrorDeclaration) and is_capitalised(item.name.text):
                self.keys.add((item.name.text,))
            if (isinstance(item, tree.Import) and item.opened) or _is_unread_import(item):
                self._failed[ANY_NAME] = None
        elif isinstance(item, tree.Let):
            for name in introduced_by([item]):
                self._in_view.own[name.text] = variable = Variable(name.text, v.ANYTHING)
                self._failed[variable] = None

    def explained(self, error: Diagnostic, items: list[tree.Item]) -> Diagnostic:
        """A name that is unknown here may be known to the notebook."""
        if error.code != "unknown-name" or not (span := error.span) or span.text in self._later:
            return error
        declarations = [each.span for each in items if isinstance(each, tree.Declaration)]
        in_statement = not any(each.start <= span.now.start < each.end for each in declarations)
        if in_statement and (variable := self.variables.current.not_reached(span.text)):
            return NotReached(span, variable.name, self.variables.origin(variable).visit.name, variable.span)
        return self.edit.visit.elsewhere(span, in_statement) or error


def _is_unread_import(item: tree.Item) -> bool:
    return isinstance(item, tree.ErrorDeclaration) and item.span.text.startswith("import")


def _has_signature(symbol: Symbol) -> bool:
    return symbol.complete if isinstance(symbol, DataType) else True
