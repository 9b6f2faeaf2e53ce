"""Coverage: does some branch match every value?

The branches are the rows of a table. Take the first test of the first row, and split on every constructor of that
column's type; each split keeps the rows that agree with it. That builds a decision tree. A leaf with no rows left is
a missing case, unless the indices rule it out, and a row that reaches no leaf is shadowed.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.conversion.indices import Fact
from pellucid.core.symbols import Constructor, DataType
from pellucid.elaborate.patterns.splitting import Column, split, suppose_constant
from pellucid.elaborate.scope import Scope
from pellucid.python.runtime.printing import as_source
from pellucid.syntax.characters import Char

MOST_MISSING = 8
_LONGEST_CONSTANT = 60
_STEPS_PER_LEAF = 200

_Case = Constructor | int | float | str | None
"""What a column was found to be. `None` is a tuple."""

_Tests = list[tuple[Column, t.Split | t.Equals]]


class _Row(NamedTuple):
    number: int
    tests: _Tests
    guarded: bool


class Path(NamedTuple):
    """The decisions that lead to a node of the tree, last first."""

    column: Column
    case: _Case
    parts: list[Column]
    earlier: "Path | None"


class Leaf(NamedTuple):
    """A kind of value that no branch matches, with what was learned on the way to it."""

    scope: Scope
    path: Path | None
    facts: tuple[Fact, ...]
    # The result type of the last constructor supposed.
    builds: v.Value | None = None
    # Some constant on the path stands for all those that no branch names.
    has_example: bool = False

    @property
    def impossible(self) -> bool:
        return bool(self.facts) and self.facts[-1].impossible

    @property
    def needs_no_branch(self) -> bool:
        return self.impossible or any(fact.outcome == "refuted" for fact in self.facts)


@dataclass
class DecisionTree:
    root: Column
    reached: set[int] = field(default_factory=set)
    missing: list[Leaf] = field(default_factory=list)
    ruled_out: list[Leaf] = field(default_factory=list)
    # The erased columns that running code would have to look at, each with a pattern that tests it.
    looks_at: dict[Column, t.Split | t.Equals] = field(default_factory=dict)

    def grow(self, scope: Scope, branches: list[tuple[t.Pattern, bool]]) -> None:
        """Each branch is its pattern, and whether it has a guard."""
        rows = [_Row(at, _tests([(self.root, pattern)]), guarded) for at, (pattern, guarded) in enumerate(branches)]
        self._node(Leaf(scope, None, ()), rows, [self.root])

    def _node(self, here: Leaf, rows: list[_Row], unsplit: list[Column]) -> None:
        here.scope.reducer.spend(1 + len(rows))
        for position, row in enumerate(rows):
            if row.tests:
                return self._split(here, row.tests[0], rows[position:], unsplit)
            self.reached.add(row.number)
            if not row.guarded:
                return None
        if len(self.missing) <= MOST_MISSING:
            self._no_rows(here, unsplit)
        return None

    def _split(
        self, here: Leaf, test: tuple[Column, t.Split | t.Equals], rows: list[_Row], unsplit: list[Column]
    ) -> None:
        column, pattern = test
        unsplit = [each for each in unsplit if each is not column]
        agreeing: dict[_Case, list[tuple[_Row, t.Split | t.Equals]]] = {}
        indifferent = []
        for row in rows:
            if own := next((each for tested, each in row.tests if tested is column), None):
                agreeing.setdefault(_case_of(own), []).append((row, own))
            else:
                indifferent.append(row)
        cases: list[_Case] = list(agreeing) if isinstance(pattern, t.Equals) else [None]
        if isinstance(pattern, t.Split) and pattern.constructor:
            cases = list(pattern.constructor.data.constructors)
        possible = set(agreeing)
        for case in cases:
            below = _suppose(here, column, case, to_refute=case not in agreeing and not indifferent)
            assert below.path
            if below.impossible:
                self.ruled_out.append(below)
                continue
            if not below.needs_no_branch:
                possible.add(case)
            kept = [_without(row, column, own, below.path.parts) for row, own in agreeing.get(case, ())]
            self._node(below, sorted(kept + indifferent, key=lambda row: row.number), below.path.parts + unsplit)
        if column.erased and (len(possible) > 1 or isinstance(pattern, t.Equals)):
            self.looks_at[column] = pattern
        if isinstance(pattern, t.Equals):
            self._node(self._another_constant(here, column, pattern.value, agreeing), indifferent, unsplit)

    def _another_constant(self, here: Leaf, column: Column, like: int | float | str, named: Container[_Case]) -> Leaf:
        """Inside a larger pattern, `_` would also stand for constants that are covered, so an example stands there."""
        if column is self.root:
            return here
        constants: Iterator[int | float | str] = map(type(like), count())
        if isinstance(like, Char):
            constants = (Char(chr(code)) for code in count(ord("a")))
        example = next(each for each in constants if each not in named)
        return here._replace(path=Path(column, example, [], here.path), has_example=True)

    def _no_rows(self, here: Leaf, unsplit: list[Column]) -> None:
        """No branch is needed if some part of the value has a type with no possible constructor.

        An erased field need not exist, so it counts only if the program matches it, and so demands that it be total.
        """
        if here.needs_no_branch:
            self.ruled_out.append(here)
            return
        for column in unsplit:
            data = v.data_type(here.scope.whnf(column.type))
            if (
                data
                and column.erased != "field"
                and data.kind == "type"
                and data.complete
                and (data.indexed or not data.constructors or not here.path)
            ):
                leaves = [_suppose(here, column, constructor, to_refute=True) for constructor in data.constructors]
                if all(leaf.needs_no_branch for leaf in leaves):
                    self.ruled_out += leaves or [here]
                    return
                if not here.path:
                    for leaf in leaves:
                        if leaf.path and not leaf.impossible:
                            self._no_rows(leaf, leaf.path.parts)
                    return
        self.missing.append(here)

    def each_constructor(self, scope: Scope, data: DataType) -> list[Leaf]:
        return [_suppose(Leaf(scope, None, ()), self.root, constructor) for constructor in data.constructors]

    def each_combination(self, scope: Scope) -> list[Leaf]:
        """For a tuple: each choice of constructors for the items that have them."""
        whole = _suppose(Leaf(scope, None, ()), self.root, None)
        assert whole.path
        leaves = [whole._replace(builds=self.root.type)]
        for column in whole.path.parts:
            if (data := v.data_type(scope.whnf(column.type))) and data.kind == "type":
                scope.reducer.spend(_STEPS_PER_LEAF * len(leaves) * len(data.constructors))
                leaves = [
                    each._replace(builds=self.root.type)
                    for leaf in leaves
                    for each in ([leaf] if leaf.impossible else [_suppose(leaf, column, c) for c in data.constructors])
                ]
        return leaves

    def pattern_of(self, leaf: Leaf) -> str:
        decided, path = {}, leaf.path
        while path:
            decided[id(path.column)] = path
            path = path.earlier
        return _written(self.root, decided)


def _suppose(here: Leaf, column: Column, case: _Case, *, to_refute: bool = False) -> Leaf:
    if isinstance(case, Constructor | None):
        supposition = split(here.scope, column, case, {}, to_refute=to_refute)
    else:
        supposition = suppose_constant(here.scope, column, case)
    path, facts = Path(column, case, supposition.columns, here.path), (*here.facts, *supposition.facts)
    return Leaf(supposition.scope, path, facts, supposition.builds, here.has_example)


def _case_of(pattern: t.Split | t.Equals) -> _Case:
    return pattern.value if isinstance(pattern, t.Equals) else pattern.constructor


def _tests(patterns: list[tuple[Column, t.Pattern]]) -> _Tests:
    return [(column, each) for column, each in patterns if isinstance(each, t.Split | t.Equals)]


def _without(row: _Row, column: Column, passed: t.Split | t.Equals, parts: list[Column]) -> _Row:
    """A row whose test of one column has passed, leaving the tests of that column's parts in its place."""
    tests: _Tests = []
    for test in row.tests:
        if test[0] is not column:
            tests.append(test)
        elif isinstance(passed, t.Split):
            tests += _tests([(parts[position], inner) for position, inner in passed.nested()])
    return _Row(row.number, tests, row.guarded)


def _written(column: Column, decided: dict[int, Path]) -> str:
    path = decided.get(id(column))
    if path is None:
        return "_"
    case, parts = path.case, [_written(part, decided) for part in path.parts]
    if case is None:
        return f"({', '.join(parts)})"
    if not isinstance(case, Constructor):
        return as_source(case, _LONGEST_CONSTANT)
    if case.data.known is Known.BOX:
        return parts[-1]
    if case.data.record:
        fields = [f"{case.parameters[at].name}: {parts[at]}" for at in case.fields if parts[at] != "_"]
        return f"%{case.name}{{{', '.join(fields)}}}"
    return case.name + (f"({', '.join(parts[at] for at in case.fields)})" if case.fields else "")
