"""What the author of an error may have meant. A guess may be wrong, since each is tried before it is offered."""

from collections.abc import Iterator
from itertools import permutations, takewhile
from typing import NamedTuple

from pellucid.core.symbols import DataType
from pellucid.diagnostics import Diagnostic, Replacement
from pellucid.elaborate.errors.names import Capitalisation, NotOpened, UnknownName
from pellucid.elaborate.errors.types import NotAFunction, TypeMismatch
from pellucid.elaborate.namespace import Namespace, Origin
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.habits.spellings import SPELLINGS
from pellucid.syntax.habits.words import FN, RECORD_VALUE
from pellucid.syntax.walking import enclosing

_MOST_REORDERED = 3
_EMPTY = {"Int": "0", "Float": "0.0", "String": '""', "List": "[]", "Option": "none"}
_SIZES = {
    "length({})": "`length(xs)` counts the items of a `List`",
    "string_length({})": "`string_length(text)` counts the characters of a `String`",
    "{}.len()": "`.len()` counts the items of an `Array` or a `Dict`",
}
# With any other error the call has a meaning, and another call would mean something else.
_NOT_UNDERSTOOD = frozenset({"unknown-name", "type-mismatch", "no-overload", "no-instance"})
_NAMES_FOR_SIZE = frozenset({"length", "len", "size", "count", "string_length"})


class Guess(NamedTuple):
    """One without a `diagnosis` only does what the error's own hint says."""

    span: Span
    text: str
    diagnosis: str = ""

    @property
    def replacement(self) -> Replacement:
        return Replacement(self.span, self.text, shown=bool(self.diagnosis))


def guesses(error: Diagnostic, item: tree.Node, namespace: Namespace) -> Iterator[Guess]:
    """The likeliest first."""
    if not error.span or not (path := enclosing(item, error.span)):
        return
    nearby = list(takewhile(lambda node: not isinstance(node, tree.Block), path))
    call = next((each for each in nearby if isinstance(each, tree.Call)), None)
    field = next((each for each in nearby[:2] if isinstance(each, tree.Field)), None)
    if field:
        yield from _without_dot(error, field, call if call and call.function is field else None)
    if call and error.code in _NOT_UNDERSTOOD:
        yield from _other_calls(error, call, namespace)
    if isinstance(error, TypeMismatch):
        yield from _conversions(error, path)
    if isinstance(error, UnknownName):
        yield from _names(error, error.span, nearby)
    if isinstance(error, NotOpened):
        yield Guess(error.span, error.qualified)
    if isinstance(error, Capitalisation):
        yield Guess(error.span, error.better)
    if index := next((each for each in nearby[:2] if isinstance(each, tree.Index)), None):
        yield Guess(index.span, index.span.text.replace("[", "(").replace("]", ")"))


def _written(call: tree.Call | None) -> list[str]:
    return [each.span.text for each in call.arguments] if call else []


def _sizes(span: Span, subject: str) -> Iterator[Guess]:
    return (Guess(span, form.format(subject), diagnosis) for form, diagnosis in _SIZES.items())


def _without_dot(error: Diagnostic, field: tree.Field, call: tree.Call | None) -> Iterator[Guess]:
    """`xs.map(f)`, and `console.log(x)`."""
    span, name, target = (call or field).span, field.name.text, field.target.span
    if isinstance(error, UnknownName) and error.span == target:
        name = "println" if name == "log" else SPELLINGS.get(name, name)
        if call:
            yield Guess(span, f"{name}({', '.join(_written(call))})", f"`{name}` needs nothing before it")
    elif name in _NAMES_FOR_SIZE and not _written(call):
        yield from _sizes(span, target.text)
    elif not isinstance(error, UnknownName):
        arguments = ", ".join([target.text, *_written(call)])
        yield Guess(span, f"{name}({arguments})", f"`{name}` is a function, and takes the value as its first argument")


def _other_calls(error: Diagnostic, call: tree.Call, namespace: Namespace) -> Iterator[Guess]:
    name, arguments = call.function.span.text, _written(call)
    if call.named:
        return
    is_built_in = all(each.origin == Origin.PRELUDE for each in namespace.visible(name))
    if name in _NAMES_FOR_SIZE and is_built_in and len(arguments) == 1:
        yield from _sizes(call.span, arguments[0])
    if isinstance(error, NotAFunction):
        for data in (each.symbol for each in namespace.visible(name)):
            if isinstance(data, DataType) and (record := data.record) and len(record.fields) == len(arguments):
                fields = [
                    f"{record.parameters[at].name}: {text}" for at, text in zip(record.fields, arguments, strict=True)
                ]
                yield Guess(call.span, f"%{name}{{{', '.join(fields)}}}", RECORD_VALUE)
        if len(arguments) == 2 and isinstance(call.arguments[0], tree.Name):
            yield Guess(call.span, f"{arguments[0]}({name}, {arguments[1]})", "a function comes before its arguments")
    elif error.code in ("type-mismatch", "no-overload", "no-instance") and 1 < len(arguments) <= _MOST_REORDERED:
        # Other languages put the data last, and keep the rest in order.
        for order in dict.fromkeys([(arguments[-1], *arguments[:-1]), *permutations(arguments)]):
            if list(order) != arguments:
                diagnosis = f"`{name}` takes its arguments in another order"
                yield Guess(call.span, f"{name}({', '.join(order)})", diagnosis)


def _conversions(error: TypeMismatch, path: list[tree.Node]) -> Iterator[Guess]:
    node, parent = path[0], path[min(1, len(path) - 1)]
    span, found = node.span, error.found.partition("(")[0]
    if isinstance(node, tree.Let):
        yield Guess(span, node.value.span.text, "a block's value is that of its last statement, and a `let` has none")
    elif isinstance(node, tree.Assign):
        yield Guess(span, f"{node.target.span.text} == {node.value.span.text}", "`=` assigns, and `==` compares")
        diagnosis = "a block's value is that of its last statement, and an assignment has none"
        yield Guess(span, f"{span.text}; {node.target.span.text}", diagnosis)
    elif error.expected == "Bool" and found in _EMPTY:
        diagnosis = "a condition is a `Bool`, and no other value counts as true or false"
        if isinstance(parent, tree.Unary):
            yield Guess(parent.span, f"{span.text} == {_EMPTY[found]}", diagnosis)
        elif _is_condition(node, parent):
            yield Guess(span, f"{span.text} != {_EMPTY[found]}", diagnosis)
    elif (found, error.expected) == ("Int", "Float"):
        yield Guess(span, f"{span.text}.0" if isinstance(node, tree.Constant) else f"to_float({span.text})")
    elif found in ("Int", "Float") and error.expected == "String":
        yield Guess(span, f"show({span.text})")


def _is_condition(node: tree.Node, parent: tree.Node) -> bool:
    if isinstance(parent, tree.If | tree.While | tree.Assert):
        return parent.condition is node
    return isinstance(parent, tree.Branch) or (isinstance(parent, tree.Binary) and parent.operator.text in ("&&", "||"))


def _names(error: UnknownName, span: Span, nearby: list[tree.Node]) -> Iterator[Guess]:
    match nearby:
        case [_, tree.Parameter(), tree.Arrow(parameters=parameters, result=body) as arrow, *_]:
            names = ", ".join(each.span.text for each in parameters)
            yield Guess(arrow.span, f"fn({names}) -> {body.span.text} end", FN)
        case [name, tree.Assign(target=target), *_] if name is target:
            yield Guess(span, f"let {error.name}")
    yield from (Guess(span, each) for each in error.similar)
