"""Completion. The word at the cursor is replaced by a name that nothing has, and the checker says what is there."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from pellucid.core import values as v
from pellucid.core.evaluation import field_type
from pellucid.core.symbols import DataType, Symbol
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.expressions.functions import protocol_named
from pellucid.elaborate.expressions.method_calls import methods_of
from pellucid.elaborate.library_names import import_line, library_names
from pellucid.elaborate.names import members_of, qualifier
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import show, signature
from pellucid.ide.survey import Survey, surveyed
from pellucid.ide.unfinished import code_tokens
from pellucid.session.describing import kind_of
from pellucid.session.pages import Code
from pellucid.session.session import Session
from pellucid.session.versions import Visit
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import KEYWORDS, Token, tokenize
from pellucid.syntax.walking import enclosing

MOST_COMPLETIONS = 200

_PROBE = "the_word_being_typed"
_ATTRIBUTES = ("derive", "extern", "private", "protocol", "total")
_IMPORTING = re.compile(r"\s*import\s+([\w.]*)$")


@dataclass(frozen=True)
class Completion:
    text: str
    kind: str
    signature: str


@dataclass(frozen=True)
class Completions:
    """Each item would replace the text from `start` to `end`. The nearest in scope come first."""

    start: int
    end: int
    items: tuple[Completion, ...]

    @property
    def is_cut_short(self) -> bool:
        return len(self.items) >= MOST_COMPLETIONS


_Offer = tuple[str, str, Callable[[], str]]
"""A name, its kind, and the way to its signature, which is worked out only for the names that are kept."""


def complete(session: Session, source: Source, offset: int, visit: Visit | None = None) -> Completions:
    text, offset = source.text, max(0, min(offset, len(source.text)))
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    last = next(reversed(list(tokenize(source, offset - len(line), offset))), None)
    if (
        last
        and last.span.end == offset
        and last.kind in ("COMMENT", "OPEN_STRING", "STRING", "CHARACTER", "NUMBER", "HOLE")
    ):
        return Completions(offset, offset, ())
    if importing := _IMPORTING.match(line):
        return _narrowed(importing[1], offset, _plain("module", session.loader.available()))
    word = (
        last.text.lstrip("@")
        if last and last.span.end == offset and re.search(r"\w", last.text) and last.kind != "&mut"
        else ""
    )
    start = offset - len(last.span.text.lstrip("@")) if last and word else offset
    if line[: len(line) - (offset - start)].endswith("@"):
        return _narrowed(word, offset, _plain("keyword", _ATTRIBUTES))
    probed = Source(source.name, text[:start] + _PROBE + re.sub(r"^\w*", "", text[offset:]))
    with surveyed(session, Code(probed, 0), range(start, start + 1), visit) as survey:
        found = _narrowed(word, offset, _offers(survey, start, code_tokens(probed, start), word))
        return Completions(start, offset, found.items)


def _narrowed(word: str, end: int, offers: Iterator[_Offer]) -> Completions:
    kept: dict[str, Completion] = {}
    for name, kind, described in offers:
        if name.startswith(word) and name not in kept and name != _PROBE and len(kept) < MOST_COMPLETIONS:
            kept[name] = Completion(name, kind, described())
    return Completions(end - len(word), end, tuple(kept.values()))


def _plain(kind: str, names: Iterable[str]) -> Iterator[_Offer]:
    return ((name, kind, str) for name in sorted(names))


def _symbols(scope: Scope, symbols: Iterable[tuple[str, Symbol]]) -> Iterator[_Offer]:
    for name, symbol in sorted(symbols, key=lambda each: each[0]):
        yield name, kind_of(symbol), partial(signature, scope.job.namespace, symbol)


def _offers(survey: Survey, start: int, before: list[Token], word: str) -> Iterator[_Offer]:
    path = [node for item in survey.tables for node in enclosing(item, _probe_at(item, start))]
    rows = survey.around(start)
    scope = rows[0][1] if rows else survey.top
    if before and before[-1].kind == ".":
        field = next((each for each in path[:2] if isinstance(each, tree.Field)), None)
        target = field.target if field else _name_before_dot(before)
        with suppress(Failure):
            yield from _members(survey, scope, target) if target else ()
        return
    match path:
        case [name, tree.Update() as update, *_] if any(label is name for label, _ in update.fields):
            yield from _fields(scope, scope.whnf(survey.type_of(update.record)))
            return
    if record := _record_being_built(scope, before):
        yield from _fields(scope, record.constructors[0].result)
        return
    job = scope.job
    variables = [entry.variable for entry in scope.entries() if entry.name]
    for variable in [*variables, *(job.around.variables.values() if job.around.sees_variables else ())]:
        if variable not in job.around.unusable:
            yield variable.name, "variable", partial(show, scope, variable.type)
    names = {*job.namespace.visible_names(), *[each.name for each in job.declared.symbols]}
    visible = [(found[0].origin, name, found[0].symbol) for name in names if (found := job.visible(name))]
    for origin in sorted({each[0] for each in visible}):
        yield from _symbols(scope, [(name, symbol) for own, name, symbol in visible if own == origin])
    yield from _plain("module", [each.module.module.rpartition(".")[2] for each in job.namespace.imports] + ["Prelude"])
    yield from _plain("keyword", KEYWORDS | {"elif", "return", "break", "continue"})
    if not rows or isinstance(rows[0][0], tree.Error):
        # The checker did not get this far, so any name written above may be in scope.
        yield from _plain("variable", {token.text for token in before if token.kind == "NAME"})
    # What has not been imported comes last, with the import in place of a signature.
    for unimported, modules in sorted(library_names().items()) if word else ():
        yield unimported, "library", partial(import_line, modules[0])


def _probe_at(item: tree.Item, start: int) -> Span:
    return Span(item.span.source, start, start + len(_PROBE))


def _name_before_dot(before: list[Token]) -> tree.Name | None:
    return tree.Name(before[-2].span, before[-2].text) if len(before) > 1 and before[-2].kind == "NAME" else None


def _members(survey: Survey, scope: Scope, target: tree.Expr) -> Iterator[_Offer]:
    if path := qualifier(target):
        for module in scope.job.namespace.modules_called(path):
            yield from _symbols(scope, [(name, each) for name in module.symbols for each in module.exported(name)])
        members = [member for each in scope.job.visible(path)[:1] for member in members_of(each.symbol)]
        yield from _symbols(scope, [(each.name, each) for each in members if not (each.private and each.module)])
        return
    if isinstance(type := scope.whnf(survey.type_of(target)), v.Sort):
        if isinstance(target, tree.Call) and any(protocol_named(scope, each) for each in target.arguments):
            yield from _plain("method", ["new"])
        elif isinstance(target, tree.Call):
            yield from _members(survey, scope, target.function)
        return
    yield from _fields(scope, type)
    for name, found in sorted(methods_of(scope, type).items()):
        if name != "drop":
            yield name, "method", partial(signature, scope.job.namespace, found.symbol)


def _fields(scope: Scope, type: v.Value) -> Iterator[_Offer]:
    if isinstance(type, v.Con) and (data := v.data_type(type)) and (record := data.record):
        whole = v.Rigid(Variable("self", type))
        for position in range(len(data.parameters), len(record.parameters)):
            yield (
                record.parameters[position].name,
                "field",
                partial(show, scope, field_type(record, type, whole, position)),
            )


def _record_being_built(scope: Scope, before: list[Token]) -> DataType | None:
    """The record, if the cursor is where one of its field names goes in `%Name{…}`."""
    depth = 0
    for position in reversed(range(len(before) if before and before[-1].kind in ("{", ",") else 0)):
        depth += (before[position].kind in (")", "]", "}")) - (before[position].kind in ("(", "[", "{"))
        if depth < 0:
            is_record = before[position].kind == "{" and position > 1 and before[position - 2].kind == "%"
            found = scope.job.visible(before[position - 1].text) if is_record else []
            return data if found and isinstance(data := found[0].symbol, DataType) and data.record else None
    return None
