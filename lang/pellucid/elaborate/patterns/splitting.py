"""One step of matching: supposing that a given constructor built a value.

Checking a pattern and checking coverage both go through `split`, so they cannot disagree about what a branch learns
or about which branches are possible.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pellucid.check.purity import Expression
from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.primitives import BOOL, TRUE
from pellucid.core.conversion.indices import Fact, unify_indices
from pellucid.core.evaluation import instantiate, result_of
from pellucid.core.printing import unused_name
from pellucid.core.symbols import Constructor
from pellucid.core.variables import Provenance, Rewrite, Variable
from pellucid.elaborate.scope import Scope
from pellucid.source import Span
from pellucid.syntax import tree

Subject = v.Value | tuple["Subject", ...] | None
"""What a match may equate with its pattern: a variable, an `Expression`, the items of a tuple, or nothing."""


@dataclass(slots=True, eq=False)
class Column:
    """A value that is being matched. `origin` is the whole expression that it is a part of."""

    subject: Subject
    type: v.Value
    origin: v.Lazy | None = None
    # It does not exist at run time: it is a part of an erased subject, or is in an erased field.
    erased: Literal["subject", "field"] | None = None
    # The items of a tuple that is written out, and the terms in it that are erased.
    items: list[t.Term] | None = None
    erased_parts: frozenset[t.Term] = frozenset()


class Supposition(NamedTuple):
    """The scope inside a constructor's pattern, with a variable and a column for each of its arguments."""

    scope: Scope
    variables: list[Variable]
    columns: list[Column]
    facts: list[Fact]
    builds: v.Value | None = None

    @property
    def possible(self) -> bool:
        return not (self.facts and self.facts[-1].impossible)


def subject_of(scope: Scope, term: t.Term, type: v.Value, span: Span) -> Subject:
    term = t.bare(term)
    if isinstance(term, t.Borrow):
        return subject_of(scope, term.target, type, span)
    if isinstance(term, t.Tuple) and isinstance(product := scope.whnf(type), v.Tuple):
        items = zip(term.items, product.items, strict=True)
        return tuple([subject_of(scope, item, own, getattr(item, "span", None) or span) for item, own in items])
    if isinstance(term, t.Var | t.Free):
        return None if term.variable.changes else scope.evaluate(term)
    head = t.unapplied(term)[0]
    is_built = isinstance(head, t.Global) and isinstance(head.symbol, Constructor)
    return (
        scope.delay(term, type, span)
        if isinstance(term, t.App | t.Global | t.Project | t.Match) and not is_built
        else None
    )


def as_written(column: Column, term: t.Term, erased_parts: frozenset[t.Term]) -> Column:
    """Note what is erased of the term that a column matches."""
    column.erased_parts, column.erased = erased_parts, "subject" if term in erased_parts else None
    if erased_parts and isinstance(inside := t.bare(term), t.Tuple):
        column.items = list(inside.items)
    return column


def bind_whole(scope: Scope, variable: Variable, subject: Subject, *, named: bool = True) -> tuple[Scope, v.Value]:
    """A variable that matches all of a variable is another name for it. One that matches an expression is a `let`."""
    if isinstance(subject, Expression):
        variable.definition, subject = subject, None
    value = subject if isinstance(subject, v.Value) else v.Rigid(variable)
    return scope.bind(variable, value, named=named), value


def split(
    scope: Scope,
    column: Column,
    constructor: Constructor | None,
    names: dict[int, tree.Name],
    *,
    to_refute: bool = False,
) -> Supposition:
    """`names` are those that the pattern gives to arguments, by position. No constructor means a tuple.

    A program that chooses among constructors is not made to rely on a function, unless that is `to_refute` one.
    """
    type = scope.whnf(column.type)
    if constructor is None:
        assert isinstance(type, v.Tuple)
        return _split_tuple(scope, column, type, names)
    assert isinstance(type, v.Con)
    variables: list[Variable] = []
    columns: list[Column] = []
    values: list[v.Value] = []
    facts: list[Fact] = []
    rest = constructor.type
    for position, declared in enumerate(constructor.parameters):
        assert isinstance(rest, v.Pi)
        name = names.get(position)
        hidden = unused_name(declared.name, scope.shows) if declared.plicity == "implicit" else ""
        variable = declared.like(rest.domain, name.text if name else hidden)
        variable.provenance, variable.erased = Provenance(column.origin), declared.erased or column.erased is not None
        variable.span = name.span if name else None
        value: v.Value = v.Rigid(variable)
        if position in constructor.forced:
            value = type.arguments[constructor.forced[position]]
            variable.provenance = Provenance(column.origin, value)
            if constructor.data.indexed and not isinstance(scope.reducer.resolve(value), v.Rigid):
                facts.append(Fact(v.Rigid(variable), value, "solved"))
        scope = scope.bind(variable, value, named=name is not None)
        variables.append(variable)
        values.append(value)
        columns.append(Column(value, rest.domain, column.origin, "field" if declared.erased else column.erased))
        rest = result_of(rest, value)
    assert isinstance(rest, v.Con)
    indices = [
        pair
        for at, pair in enumerate(zip(type.arguments, rest.arguments, strict=True))
        if at not in constructor.forced.values()
    ]
    with scope.reducer.work.rewriting_names(to_refute or len(constructor.data.constructors) == 1):
        reducer, learned = unify_indices(scope.reducer, indices)
    supposition = Supposition(
        scope.knowing(reducer, learned), variables, columns, facts + learned, constructor_result(constructor, variables)
    )
    return _equated(supposition, column.subject, v.Con(constructor, tuple(values)))


def constructor_result(constructor: Constructor, variables: list[Variable]) -> v.Lazy:
    """The type that a constructor builds from these arguments, before any equation is applied. Only views ask."""
    return v.Later(lambda: instantiate(constructor.type, map(v.Rigid, variables)))


def _split_tuple(scope: Scope, column: Column, type: v.Tuple, names: dict[int, tree.Name]) -> Supposition:
    subjects = column.subject if isinstance(column.subject, tuple) else (None,) * len(type.items)
    variables, columns, values = [], [], []
    for position, (item, subject) in enumerate(zip(type.items, subjects, strict=True)):
        name = names.get(position)
        variable = Variable(
            name.text if name else "", item, span=name.span if name else None, provenance=Provenance(column.origin)
        )
        scope, value = bind_whole(scope, variable, subject, named=name is not None)
        part = Column(subject or value, item, column.origin, column.erased)
        columns.append(as_written(part, column.items[position], column.erased_parts) if column.items else part)
        variable.erased = part.erased is not None
        variables.append(variable)
        values.append(value)
    return _equated(Supposition(scope, variables, columns, []), column.subject, v.Tuple(tuple(values)))


def suppose_guard(scope: Scope, guard: t.Term, span: Span) -> Scope:
    """The scope of a branch whose guard has passed."""
    subject = subject_of(scope, guard, BOOL, span)
    return split(scope, Column(subject, BOOL), TRUE, {}).scope if isinstance(subject, Expression) else scope


def suppose_constant(scope: Scope, column: Column, constant: int | float | str) -> Supposition:
    # `0.0` matches `-0.0`, which a type tells apart; so a float teaches nothing.
    subject = None if isinstance(constant, float) else column.subject
    return _equated(Supposition(scope, [], [], []), subject, v.Constant(constant))


def _equated(supposition: Supposition, subject: Subject, built: v.Value) -> Supposition:
    if not isinstance(subject, v.Value) or not supposition.possible:
        return supposition
    scope = supposition.scope
    reducer = scope.reducer
    if isinstance(subject, Expression):
        # It is not compared with what is known already: the same call, made again, need not give the same answer.
        fact = Fact(subject, built, "solved", rewrite := Rewrite(subject))
        inside = scope.knowing(reducer.learning(rewrite, built), [fact])
        return supposition._replace(scope=inside, facts=[*supposition.facts, fact])
    while isinstance(subject := reducer.resolve(subject), v.Rigid) and subject.variable in reducer.refinements:
        subject = reducer.step(subject) or subject
    if isinstance(subject, v.Rigid) and not subject.spine:
        # A `let` is not looked into: its value would rule out branches that the programmer has every reason to write.
        reducer, learned = reducer.learning(subject.variable, built), [Fact(subject, built, "solved")]
        if isinstance(subject.variable.definition, Expression):
            reducer = reducer.learning(Rewrite(subject.variable.definition), built)
        if not subject.variable.name:
            return supposition._replace(scope=replace(scope, reducer=reducer))
    else:
        reducer, learned = unify_indices(reducer, [(subject, built)])
    return supposition._replace(scope=scope.knowing(reducer, learned), facts=supposition.facts + learned)
