"""Saying what is under the cursor, in a cell that need not have been run, or even check."""

from contextlib import suppress
from itertools import takewhile

from pellucid import reports
from pellucid.core.variables import Variable
from pellucid.diagnostics import Failure
from pellucid.elaborate.cursor import Cursor
from pellucid.elaborate.judgements import infer
from pellucid.elaborate.names import resolve
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import binding, show
from pellucid.ide.operators import BUILT_IN, METHODS, NEGATION
from pellucid.ide.unfinished import checked_up_to, code_tokens
from pellucid.session.describing import info, module_info, variable_info
from pellucid.session.session import Session
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.layout import ENDS_OPERAND
from pellucid.syntax.lexer import Token

_OPERATORS = METHODS.keys() | BUILT_IN.keys()


def inspect(session: Session, source: Source, offset: int) -> tuple[reports.Info, ...]:
    offset = max(0, min(offset, len(source.text)))
    tokens = code_tokens(source)
    token = _subject(tokens, offset)
    if token is None:
        return ()
    before = tokens[: tokens.index(token)]
    is_negation = token.kind == "-" and not (
        before and before[-1].kind in ENDS_OPERAND and _on_one_line(before[-1], token)
    )
    if operator := NEGATION if is_negation else BUILT_IN.get(token.kind):
        return (reports.Info(token.text, "operator", operator.signature, (), operator.meaning, "the language", ""),)
    with checked_up_to(session, source, token.span.start + (len(token.text) > 1)) as (cursor, top):
        if token.kind in METHODS:
            return tuple(info(session.namespace, each) for each in top.job.prelude(METHODS[token.kind]))
        if modules := _modules(top, [*before, token], tokens[len(before) + 1 :]):
            return modules
        with suppress(Failure):
            return _described(cursor, top, token)
    return ()


def _on_one_line(one: Token, other: Token) -> bool:
    return one.span.line == other.span.line


def _modules(top: Scope, up_to: list[Token], rest: list[Token]) -> tuple[reports.Info, ...]:
    """The modules that the last of `up_to` names. In an `import`, any part of the path stands for the whole."""
    start = len(up_to) - 1
    while start > 1 and up_to[start - 1].kind == ".":
        start -= 2
    path = "".join(each.text for each in up_to[start:])
    if start and up_to[start - 1].kind == "import":
        dotted = takewhile(lambda each: each.kind in (".", "NAME") and _on_one_line(each, up_to[-1]), rest)
        path += "".join(each.text for each in dotted)
    elif top.job.visible(path):
        return ()
    return tuple(module_info(top.job.namespace, each) for each in top.job.namespace.modules_called(path))


def _subject(tokens: list[Token], offset: int) -> Token | None:
    """The name or operator at the cursor, or else the function whose brackets the cursor is in."""
    touching = [each for each in tokens if each.span.start <= offset <= each.span.end]
    for kinds in (("NAME", "HOLE"), _OPERATORS):
        if found := next((each for each in touching if each.kind in kinds), None):
            return found
    before, depth = [each for each in tokens if each.span.end <= offset], 0
    for position in reversed(range(1, len(before))):
        depth += (before[position].kind == ")") - (before[position].kind == "(")
        if depth < 0:
            return before[position - 1] if before[position - 1].kind == "NAME" else None
    return None


def _described(cursor: Cursor, top: Scope, token: Token) -> tuple[reports.Info, ...]:
    namespace, word = top.job.namespace, token.text
    if token.kind == "HOLE":
        return tuple(_local(word, f"{word} : {show(scope, type)}", "hole", token) for scope, type in cursor.holes[-1:])
    # Of several functions with one name, the one that this call means.
    chosen = [(span.end - span.start, symbol) for span, symbol in cursor.chosen if symbol.name == word]
    node, scope = cursor.name, cursor.scope or top
    found = resolve(scope, node) if node else None
    if isinstance(found, Variable):
        return (_variable(scope, found, token),)
    if chosen and node:
        return (info(namespace, min(chosen, key=lambda each: each[0])[1]),)
    if isinstance(node, tree.Field) and found is None:
        return (_local(word, f"{word} : {show(scope, infer(scope, node).type)}", "field", token),)
    for inner in cursor.blocks if not node else ():
        for entry in inner.entries():
            if entry.name == word and cursor.is_in(entry.variable.span):
                return (_variable(inner, entry.variable, token),)
    found = found or resolve(top, tree.Name(token.span, word))
    return (
        (_variable(top, found, token),)
        if isinstance(found, Variable)
        else tuple(info(namespace, each.symbol) for each in found or ())
    )


def _variable(scope: Scope, variable: Variable, token: Token) -> reports.Info:
    if variable.link:
        return variable_info(scope.job.namespace, variable)
    known = scope.reducer.refinements.get(variable)
    facts = [f"Here `{variable.name} = {show(scope, known)}`."] if known else []
    facts += ["It is erased: only types can use it."] * variable.erased
    location = variable.span.location if variable.span else ""
    return reports.Info(
        variable.name, "local", str(binding(scope, variable)), (), " ".join(facts), "this cell", location
    )


def _local(name: str, signature: str, kind: str, token: Token) -> reports.Info:
    return reports.Info(name, kind, signature, (), "", "this cell", token.span.location)
