"""Building, reading and updating records. A dictionary is one too."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from pellucid.core import terms as t
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.conversion.unification import Unifier, attempt
from pellucid.core.evaluation import field_type, instantiate, project, result_of
from pellucid.core.readback import InScope
from pellucid.core.symbols import Constructor, DataType, Function
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.errors.names import UnknownMember
from pellucid.elaborate.errors.types import AmbiguousType, BrokenDependency, MissingFields, NoFields, NotARecord
from pellucid.elaborate.expressions.application import Use, apply
from pellucid.elaborate.expressions.payloads import innermost, through_boxes
from pellucid.elaborate.judgements import Inferred, check, coerce, elaborate, rule
from pellucid.elaborate.library_names import library_names
from pellucid.elaborate.names import mention, renamed, require_distinct, resolve, similar
from pellucid.elaborate.problems import MissingTerm, retry
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show
from pellucid.elaborate.state import Typed, Urgency
from pellucid.source import Span
from pellucid.syntax import tree

_BUILDERS: dict[Known | None, Known] = {Known.NUM: Known.NUM_DICTIONARY, Known.ORD: Known.ORD_DICTIONARY}


def record_named(scope: Scope, node: tree.Expr) -> Constructor:
    found = resolve(scope, node)
    symbol = renamed(found[0].symbol) if isinstance(found, list) else None
    if not isinstance(symbol, DataType) or not symbol.record:
        raise Failure(NotARecord(node.span, node.span.text))
    scope.job.findings.used.add(symbol)
    return symbol.record


def position_of(scope: Scope, record: Constructor, name: tree.Name) -> int:
    if not name.text:
        raise Failure()
    fields = {each.name: at for at, each in enumerate(record.parameters) if at >= len(record.data.parameters)}
    if name.text not in fields:
        raise Failure(UnknownMember(name.span, name.text, similar(name.text, fields), record.name, "field"))
    scope.job.spans.names[name.span] = scope, [record.parameters[fields[name.text]]]
    return fields[name.text]


def field_of(scope: Scope, target: Typed, node: tree.Field, methods: Sequence[str] = ()) -> Typed:
    """`methods` are the names of those that the type has, for a suggestion."""
    if (payload := v.data_type(innermost(scope, target.type))) and payload.record:
        target = through_boxes(scope, target, node.target.span)
    type, name = scope.whnf(target.type), node.name
    if isinstance(type, v.Flex):
        again = replace(node, target=Inferred(node.target.span, target))
        return when_known(scope, type, node.target.span, again, None)
    data = v.data_type(type)
    if type is v.ANYTHING:
        raise Failure()
    fields = [each.name for each in data.record.parameters[len(data.parameters) :]] if data and data.record else []
    if methods and name.text not in fields:
        close = similar(name.text, [*fields, *methods]) or tuple(each for each in methods if each != "drop")[:6]
        raise Failure(
            UnknownMember(name.span, name.text, close, show(scope, type), "field or method" if fields else "method")
        )
    if not isinstance(type, v.Con) or not data or not data.record:
        fix = "take it apart with `case`" if isinstance(type, v.Tuple) or (data and data.constructors) else ""
        if scope.job.visible(name.text):
            fix = f"`{name.text}` is a function, and no function is called with a dot"
        elif modules := library_names().get(name.text):
            imports = " or ".join(f"`{each}`" for each in modules)
            fix = f"`{name.text}` is a function to import from {imports}, and no function is called with a dot"
        raise Failure(NoFields(node.span, show(scope, type), name.text, fix))
    scope.job.findings.used.add(data)
    position = position_of(scope, data.record, name)
    value = scope.delay(target.term, type, node.target.span)
    return Typed(
        t.Project(target.term, data.record, position, node.span), field_type(data.record, type, value, position)
    )


def when_known(scope: Scope, record: v.Value, subject: Span, node: tree.Expr, expected: v.Value | None) -> Typed:
    """Wait until it is known what kind of `record` the subject is. In `node`, the subject is `Inferred` already."""
    result = scope.fresh_type(subject)
    return Typed(FieldUse(scope, subject, result, record, node, expected).postponed(), result)


@dataclass(eq=False)
class FieldUse(MissingTerm):
    urgency = Urgency.FIELD
    record: v.Value
    node: tree.Expr
    expected: v.Value | None

    def __str__(self) -> str:
        return f"which record {show(self.scope, self.record)} is, for {self.node.span.text}"

    def build(self, forced: bool) -> t.Term | None:
        if not isinstance(self.scope.whnf(self.record), v.Flex):
            return coerce(self.scope, elaborate(self.scope, self.node, self.expected), self.type, self.span)
        if forced:
            raise Failure(AmbiguousType(self.span, "which record this is", "give the parameter a type"))
        return None


def _builder(scope: Scope, record: Constructor, given: Container[int]) -> Constructor | Function:
    """The last field of a `NumDict` or an `OrdDict` is private. Unless it is given, it follows from the others."""
    known = _BUILDERS.get(record.data.known)
    if known is None or record.fields[-1] in given:
        return record
    builder = scope.job.library(known)
    assert isinstance(builder, Function)
    return builder


@rule(tree.Record)
def _record(scope: Scope, node: tree.Record, expected: v.Value | None) -> Typed:
    record = record_named(scope, node.type)
    require_distinct(name for name, _ in node.fields)
    given = {position_of(scope, record, name): value for name, value in node.fields}
    builder = _builder(scope, record, given)
    fields = [at for at in record.fields if at < len(builder.parameters)]
    if missing := [record.parameters[position].name for position in fields if position not in given]:
        raise Failure(MissingFields(node.span, record.name, tuple(missing)))
    named = [(name, value) for name, value in node.fields if position_of(scope, record, name) not in record.fields]
    use = Use(record.name, node.span, [given[position] for position in fields], named)
    mention(scope.job, record, node.span)
    typed = apply(scope, Typed(t.Global(builder, node.span), builder.type), use, expected)
    if isinstance(typed.term, t.App) and list(given) != sorted(given):
        typed.term.order = list(given)
    return typed


@rule(tree.Update)
def _update(scope: Scope, node: tree.Update, expected: v.Value | None) -> Typed:
    original = elaborate(scope, node.record, None)
    if isinstance(scope.whnf(original.type), v.Flex):
        again = tree.Update(node.span, Inferred(node.record.span, original), node.fields)
        return when_known(scope, original.type, node.record.span, again, expected)
    type = scope.whnf(original.type)
    data = v.data_type(type)
    if not isinstance(type, v.Con) or not data or not (record := data.record):
        raise Failure(NotARecord(node.record.span, show(scope, type)))
    scope.job.findings.used.add(data)
    require_distinct(name for name, _ in node.fields)
    given = {position_of(scope, record, name): value for name, value in node.fields}
    old = Variable("original", type, definition=scope.delay(original.term, type, node.record.span))
    inner = scope.bind(old, named=False)
    arguments = [InScope(inner.reducer).term(argument, inner.size) for argument in type.arguments]
    rest = instantiate(record.type, type.arguments)
    while isinstance(rest, v.Pi):
        position = len(arguments)
        if position in given:
            term = check(inner, given[position], rest.domain)
            value: v.Value = inner.delay(term, rest.domain, given[position].span)
        else:
            _require_kept(inner, node, rest, field_type(record, type, v.Rigid(old), position))
            term = t.Project(inner.mention(old), record, position, node.span)
            value = project(v.Rigid(old), record, position)
            scope.job.tally.typed.append(Typed(term, rest.domain))
        arguments.append(term)
        rest = result_of(rest, value)
    builder = _builder(scope, record, given)
    built = t.App(t.Global(builder), builder.parameters, arguments[: len(builder.parameters)], node.span, list(given))
    let = t.Let(t.Bind(old), None, original.term, node.span)
    return Typed(t.Block([let], built, update=builder is record), original.type)


def _require_kept(scope: Scope, node: tree.Update, field: v.Pi, found: v.Value) -> None:
    retry(scope.job)
    unifier = Unifier(scope.reducer)
    if not attempt(scope.reducer, lambda: unifier.unify(found, field.domain)) or unifier.blocked:
        expected = show(scope, field.domain)
        raise Failure(BrokenDependency(node.span, field.parameter.name, expected, show(scope, found, unfold=True)))
