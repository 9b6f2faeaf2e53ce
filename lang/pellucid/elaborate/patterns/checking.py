"""Checking a pattern against a type, from left to right, so that what one part teaches holds for the next.

A part whose type is not known yet waits for the parts after it, one of which may be a witness of that type.
"""

from dataclasses import dataclass, field

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.literals import natural_constructors, position_constructors
from pellucid.core.builtin.primitives import known_as, type_of_constant
from pellucid.core.conversion.indices import Fact
from pellucid.core.evaluation import result_of
from pellucid.core.symbols import Constructor, DataType
from pellucid.core.variables import Provenance, Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import Misplaced, Repeated, UnknownMember
from pellucid.elaborate.errors.patterns import (
    MatchedTooEarly,
    NotAConstructor,
    PatternArity,
    PatternTooDeep,
    WrongPattern,
)
from pellucid.elaborate.errors.types import AmbiguousType, NotARecord
from pellucid.elaborate.expressions.lists import list_shape
from pellucid.elaborate.expressions.records import position_of, record_named
from pellucid.elaborate.names import is_capitalised, require_distinct, resolve, similar, unknown_name, unusable
from pellucid.elaborate.patterns.splitting import Column, Supposition, bind_whole, split, suppose_constant
from pellucid.elaborate.problems import equate, retry
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.host.limits import NESTING
from pellucid.source import Span
from pellucid.syntax import tree

_Parts = dict[int, tree.Pattern]


class Impossible(Exception):
    """The pattern cannot match any value of the subject's type."""


@dataclass
class PatternChecker:
    """Checks one whole pattern. `scope` grows as it goes."""

    scope: Scope
    facts: list[Fact] = field(default_factory=list)
    named: dict[str, Variable] = field(default_factory=dict)
    # The type of the part that was looked at last is a variable, or a call that is stuck.
    _at_abstract_type: bool = False

    def check(self, node: tree.Pattern, column: Column) -> t.Pattern:
        if not self.is_binder(node, column.type):
            return self._refutable(node, column)
        name = node.name if isinstance(node, tree.NamePattern) else ""
        variable = Variable(
            name, column.type, erased=column.erased is not None, span=node.span, provenance=Provenance(column.origin)
        )
        self.scope, _ = bind_whole(self.scope, variable, column.subject)
        self._note([variable])
        return t.Bind(variable)

    def is_binder(self, node: tree.Pattern, type: v.Value | None) -> bool:
        """A lone name is a variable, unless it is a constructor that has no fields or belongs to the type."""
        if not isinstance(node, tree.NamePattern):
            return isinstance(node, tree.WildcardPattern)
        if is_capitalised(node.name):
            return False
        data = v.data_type(self.scope.whnf(type)) if type else None
        if (own := _own_constructors(data).get(node.name)) and not own.fields:
            return False
        found = [each.symbol for each in self.scope.job.visible(node.name) if isinstance(each.symbol, Constructor)]
        return not any(not each.fields or each.data is data for each in found)

    def _refutable(self, node: tree.Pattern, column: Column) -> t.Pattern:
        scope = self.scope
        if isinstance(scope.whnf(column.type), v.Flex):
            retry(scope.job)
        type = scope.whnf(column.type)
        self._at_abstract_type = isinstance(type, v.Rigid | v.Call | v.Suspended)
        if type is v.ANYTHING or isinstance(node, tree.ErrorPattern):
            raise Failure()
        if known_as(type) is Known.BOX:
            (box,) = scope.job.library_type(Known.BOX).constructors
            return self._split(column, box, {box.fields[0]: node}, node.span)
        match node:
            case tree.AlternativesPattern():
                raise Failure(Misplaced(node.span, "alternatives", "outside a `case`", "write a `case` for them"))
            case tree.ConstantPattern():
                return self._constant(node, column, v.data_type(type))
            case tree.TuplePattern():
                if isinstance(type, v.Flex):
                    items = tuple(scope.fresh_type(item.span) for item in node.items)
                    equate(scope, type := v.Tuple(items, is_type=True), column.type, node.span)
                if not isinstance(type, v.Tuple) or len(type.items) != len(node.items):
                    matches = f"a tuple of {len(node.items)}" if node.items else "`()`"
                    raise Failure(WrongPattern(node.span, matches, show(scope, type)))
                return self._split(column, None, dict(enumerate(node.items)), node.span)
            case tree.ListPattern():
                nil, cons = list_shape(scope, type)
                if not node.items:
                    return self._constructor(column, nil, [], {}, node.span)
                return self._constructor(
                    column, cons, [node.items[0], tree.ListPattern(node.span, node.items[1:])], {}, node.span
                )
            case tree.RecordPattern():
                record = record_named(scope, node.type)
                if record.data.kind != "record":
                    raise Failure(NotARecord(node.type.span, node.type.span.text))
                require_distinct(name for name, _ in node.fields)
                self._expect(column, record.data, node.span)
                parts = {position_of(scope, record, name): pattern for name, pattern in node.fields}
                return self._split(column, record, parts, node.span)
            case tree.NamePattern():
                return self._constructor(column, self._find(tree.Name(node.span, node.name), type), [], {}, node.span)
        assert isinstance(node, tree.ConstructorPattern)
        constructor = self._find(node.constructor, type)
        require_distinct(name for name, _ in node.named)
        named = {_implicit_position(constructor, name): pattern for name, pattern in node.named}
        return self._constructor(column, constructor, node.arguments, named, node.span)

    def _constant(self, node: tree.ConstantPattern, column: Column, data: DataType | None) -> t.Pattern:
        naturals = data and (natural_constructors(data) or position_constructors(data))
        if naturals and isinstance(node.value, int) and node.value >= 0:
            if node.value > NESTING:
                raise Failure(PatternTooDeep(node.span))
            inner: list[tree.Pattern] = [tree.ConstantPattern(node.span, node.value - 1)] if node.value else []
            return self._constructor(column, naturals[bool(inner)], inner, {}, node.span)
        own = v.data_type(type_of_constant(node.value))
        assert own
        self._expect(column, own, node.span)
        self._suppose(suppose_constant(self.scope, column, node.value))
        return t.Equals(node.value)

    def _find(self, node: tree.Name | tree.Field, type: v.Value) -> Constructor:
        scope, data = self.scope, v.data_type(type)
        own = _own_constructors(data)
        found = scope.job.visible(node.text) if isinstance(node, tree.Name) else resolve(scope, node)
        constructors = [each.symbol for each in found or () if isinstance(each.symbol, Constructor)]  # type: ignore[union-attr]
        name = node.text if isinstance(node, tree.Name) else node.name.text
        if isinstance(node, tree.Name) and name in own and not own[name].private:
            constructors.append(own[name])
        if constructors:
            return next((each for each in constructors if each.data is data), constructors[0])
        if name in scope.job.around.unusable:
            raise unusable(scope.job, name, node.span)
        if data and own:
            names = list(own)
            raise Failure(
                UnknownMember(node.span, name, similar(name, names) or tuple(names[:6]), data.name, "constructor")
            )
        raise Failure(NotAConstructor(node.span, name) if found else unknown_name(scope, name, node.span))

    def _constructor(
        self, column: Column, constructor: Constructor, written: list[tree.Pattern], named: _Parts, span: Span
    ) -> t.Pattern:
        self.scope.job.spans.chosen.append((span, constructor))
        self._expect(column, constructor.data, span)
        if len(written) != len(constructor.fields):
            raise Failure(PatternArity(span, constructor.name, len(constructor.fields), len(written)))
        return self._split(column, constructor, named | dict(zip(constructor.fields, written, strict=True)), span)

    def _expect(self, column: Column, data: DataType, span: Span) -> None:
        scope = self.scope
        scope.job.findings.used.add(data)
        if not data.complete:
            raise Failure(MatchedTooEarly(span, data.name))
        type = scope.whnf(column.type)
        if isinstance(type, v.Flex):
            equate(scope, instance_of(scope, data, span), type, span)
        elif v.data_type(type) is not data:
            raise Failure(
                WrongPattern(span, f"the type `{scope.job.namespace.name_of(data)}`", show(scope, column.type))
            )

    def _split(self, column: Column, constructor: Constructor | None, parts: _Parts, span: Span) -> t.Split:
        type = self.scope.whnf(column.type)
        if isinstance(type, v.Flex):
            # The pattern has said what it expects, and that equation had to be postponed.
            raise Failure(AmbiguousType(span, "the type of what this pattern matches"))
        types = [each.type for each in constructor.parameters] if constructor else list(getattr(type, "items", ()))
        binders = {at: part for at, part in parts.items() if self.is_binder(part, types[at])}
        names = {
            at: tree.Name(part.span, part.name) for at, part in binders.items() if isinstance(part, tree.NamePattern)
        }
        supposition = split(self.scope, column, constructor, names)
        self._note([supposition.variables[position] for position in names])
        self._suppose(supposition)
        tested = sorted(parts.keys() - binders.keys())
        inner = self._parts({position: parts[position] for position in tested}, supposition.columns)
        order = None if list(inner) == tested else list(inner)
        nested = [inner.get(at) for at in range(len(types))]
        return t.Split(constructor, supposition.variables, nested, span, order, column.erased is not None)

    def _parts(self, waiting: _Parts, columns: list[Column]) -> dict[int, t.Pattern]:
        """The patterns by position, in the order in which they could be checked."""
        checked: dict[int, t.Pattern] = {}
        while waiting:
            failures: list[Failure] = []
            for position, node in waiting.items():
                before = self.scope, list(self.facts), dict(self.named)
                try:
                    checked[position] = self._refutable(node, columns[position])
                    break
                except Failure as failure:
                    if not self._at_abstract_type:
                        raise
                    failures.append(failure)
                    self.scope, self.facts, self.named = before
            else:
                raise failures[0]
            del waiting[position]
        return checked

    def _suppose(self, supposition: Supposition) -> None:
        self.scope = supposition.scope
        self.facts += supposition.facts
        if not supposition.possible:
            raise Impossible

    def _note(self, variables: list[Variable]) -> None:
        for variable in variables:
            if variable.name in self.named:
                raise Failure(Repeated(variable.span, variable.name, self.named[variable.name].span))
            if variable.name:
                self.named[variable.name] = variable


def _own_constructors(data: DataType | None) -> dict[str, Constructor]:
    return data.by_name if data and data.complete else {}


def instance_of(scope: Scope, data: DataType, span: Span) -> v.Con:
    """A type with metavariables for its arguments."""
    arguments, kind = [], data.type
    while isinstance(kind, v.Pi):
        arguments.append(scope.fresh(kind.domain, span, f"the arguments of `{data.name}` here", kind.parameter.name))
        kind = result_of(kind, arguments[-1])
    return v.Con(data, tuple(arguments))


def _implicit_position(constructor: Constructor, name: tree.Name) -> int:
    hidden = {each.name: at for at, each in enumerate(constructor.parameters) if each.plicity != "explicit"}
    if name.text not in hidden:
        raise Failure(
            UnknownMember(name.span, name.text, tuple(filter(None, hidden)), constructor.name, "implicit argument")
        )
    return hidden[name.text]
