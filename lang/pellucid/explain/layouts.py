"""Finding the values and the interface that a learner asks about, and putting them to each language's model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pellucid import ir
from pellucid.core import values as v
from pellucid.core.builtin.library import Known
from pellucid.core.builtin.primitives import BOXED
from pellucid.core.symbols import Interface, PackageType, Protocol
from pellucid.diagnostics import Diagnostic, Failure, listed
from pellucid.elaborate.errors.interfaces import NotConforming
from pellucid.elaborate.interfaces.descriptors import descriptor_of
from pellucid.elaborate.scope import Job, Scope
from pellucid.elaborate.showing import show
from pellucid.explain.asking import split_at
from pellucid.explain.interfaces import conformance_to
from pellucid.explain.models.languages import languages
from pellucid.explain.models.records import Comparison, Specimen, Word
from pellucid.explain.models.shapes import shape_of
from pellucid.host import limits
from pellucid.python.runtime.data import Data, elements, fields
from pellucid.python.runtime.owners import Box
from pellucid.python.runtime.packages import Package
from pellucid.python.runtime.printing import as_source
from pellucid.session.checking import CheckedStatement
from pellucid.session.errors import WrongSubject
from pellucid.session.session import Session
from pellucid.source import Span
from pellucid.syntax.parser import parse_expression

MOST_WORDS_NAMED = 8
_LONGEST_VALUE = 24
# A record with no fields is a part until it is opened, so there may be more parts than words for a while.
_MOST_SURPLUS = 1_000


class UnknownLanguage(Diagnostic):
    code = "magic-usage"
    says = "{problem}"
    advises = "after `as`, list any of {known}, with commas between them"
    name: str

    @property
    def problem(self) -> str:
        return f"there is no model of `{self.name}`" if self.name else "a language is missing here"

    @property
    def known(self) -> str:
        return listed(languages())


def layouts(session: Session, span: Span) -> Comparison:
    """The span is `expression [: interface] [as language, …]`. Nothing runs until all of it has been checked."""
    span, chosen = _split(span, "as")
    names = _languages_named(chosen) if chosen else list(languages())
    subject, written = _split(span, ":")
    node = parse_expression(*subject)
    cell = session.check([node], shows_result=True)
    (statement,) = cell.items
    assert isinstance(statement, CheckedStatement)
    scope, type = Job(session.namespace).scope(), statement.core.type
    with limits.deep_recursion():
        owner = _met_by(session, type, written) if written else _hiding(scope, type, node.span)
        descriptor = descriptor_of(scope, type)
        shapes = [shape_of(scope.reducer, each) for each in owner.methods]
    with session.keeping_results():
        result = session.run(cell, None)
        value = result.value if result else None
        found = [(descriptor, value, ())] if written else _hidden_in(value)
        specimens = _specimens(owner, list(found))
    if not specimens:
        raise Failure(WrongSubject(node.span, node.span.text, "anything to lay out", "it is empty"))
    models = languages(isinstance(owner, Protocol))
    accounts = [models[name].account(owner.name, shapes, specimens) for name in names]
    return Comparison(node.span.text, owner.name, specimens, tuple(accounts))


def _split(span: Span, separator: str) -> tuple[Span, Span | None]:
    """What stands before and after the last separator."""
    *before, last = split_at(span, separator)
    return (span._replace(end=before[-1].end), last) if before else (span, None)


def _languages_named(span: Span) -> list[str]:
    names = [each.strip() for each in span.text.split(",")]
    for name in names:
        if name.lower() not in languages():
            start = span.start + span.text.index(name)
            raise Failure(UnknownLanguage(Span(span.source, start, start + len(name)) if name else span, name))
    return list(dict.fromkeys(name.lower() for name in names))


def _hiding(scope: Scope, whole: v.Value, span: Span) -> Interface:
    """The interface of a package or a box, which may be inside lists and arrays."""
    type = scope.whnf(whole)
    while isinstance(type, v.Con) and type.symbol.known in (Known.LIST, Known.ARRAY):
        type = scope.whnf(type.arguments[0])
    if isinstance(type, v.Con):
        if isinstance(type.symbol, PackageType):
            return type.symbol.constraint
        if type.symbol is BOXED and isinstance(owner := v.data_type(scope.whnf(type.arguments[0])), Protocol):
            return owner
    fix = f"its type is `{show(scope, whole)}`; to see it behind an interface, write `%layout {span.text} : Interface`"
    raise Failure(WrongSubject(span, span.text, "a `some C`, a `Box(P)`, or a list or array of them", fix))


def _met_by(session: Session, type: v.Value, span: Span) -> Interface:
    """The interface that the span names. The type must conform to it, but Pellucid need not be able to hide it."""
    owner, report = conformance_to(session, type, span)
    if not all(each.met for each in report.witnesses):
        raise Failure(
            NotConforming(parse_expression(*span).span, report, "no language can hide it behind this interface")
        )
    return owner


_Hidden = tuple[ir.Descriptor, object, tuple[int, ...]]


def _hidden_in(whole: object) -> Iterator[_Hidden]:
    waiting = [whole]
    while waiting:
        value = waiting.pop()
        if isinstance(value, Package):
            yield value.descriptor, value.payload, value.indices
        elif isinstance(value, Box):
            descriptor = fields(value.table)[0]
            assert isinstance(descriptor, ir.Descriptor)
            yield descriptor, value.contents, ()
        else:
            waiting += reversed(value if isinstance(value, list) else elements(value))


def _specimens(owner: Interface, found: list[_Hidden]) -> tuple[Specimen, ...]:
    """The first value of each type."""
    methods, is_box = tuple(each.name for each in owner.methods), isinstance(owner, Protocol)
    first: dict[tuple[str, int], Specimen] = {}
    for descriptor, payload, indices in found:
        if (key := (descriptor.name, descriptor.words)) not in first:
            first[key] = Specimen(descriptor.name, _payload(payload, descriptor.words), methods, is_box, indices)
    counts = Counter((descriptor.name, descriptor.words) for descriptor, _, _ in found)
    return tuple(replace(specimen, count=counts[key]) for key, specimen in first.items())


def _payload(payload: object, words: int) -> tuple[Word, ...]:
    """The count is the type's. Generic code counts a type variable as one word, whatever record it then stands for."""
    shown = words if words <= MOST_WORDS_NAMED else MOST_WORDS_NAMED - 1
    texts = [f"word {at + 1}" for at in range(shown)]
    for parts in _unfoldings(payload):
        if len(parts) == words:
            texts = [f"{path} = " * bool(path) + _brief(value) for path, value in parts[:shown]]
        elif len(parts) > words + _MOST_SURPLUS:
            break
    rest = [Word(f"… {words - shown:,} more", "payload", count=words - shown)] if shown < words else []
    return (*[Word(text, "payload") for text in texts], *rest)


def _unfoldings(payload: object) -> Iterator[list[tuple[str, object]]]:
    """The payload whole, and then with one more level of records opened each time. Each part has its path."""
    parts = [("", payload)]
    yield parts
    while any(_is_record(value) for _, value in parts):
        parts = [each for path, value in parts for each in _opened(path, value)]
        yield parts


def _opened(path: str, value: object) -> list[tuple[str, object]]:
    if not _is_record(value):
        return [(path, value)]
    assert isinstance(value, Data)
    named = zip(value.__variant__.fields, fields(value), strict=True)
    return [(f"{path}.{name}".lstrip("."), held) for name, held in named]


def _is_record(value: object) -> bool:
    return isinstance(value, Data) and value.__variant__.style == "record"


def _brief(value: object) -> str:
    """Every word is drawn as tall as the tallest, so there is no room to say how much is cut."""
    text = as_source(value, _LONGEST_VALUE)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
