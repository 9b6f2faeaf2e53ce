"""Saying what is under the cursor, in a cell that need not have been run, or even check."""

from pellucid import reports
from pellucid.core.variables import Variable
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.scope import Scope
from pellucid.elaborate.showing import binding, show
from pellucid.ide.answers import Hover
from pellucid.ide.occurrences import Occurrence, Target
from pellucid.ide.operators import BUILT_IN, METHODS, NEGATION
from pellucid.ide.survey import Survey, surveyed
from pellucid.ide.unfinished import code_tokens
from pellucid.session.describing import info, module_info, variable_info
from pellucid.session.pages import Code
from pellucid.session.session import Session
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.lexer import ENDS_OPERAND, Token, tokenize

_OPERATORS = METHODS.keys() | BUILT_IN.keys()
_LONGEST_QUOTE = 60


def inspect(session: Session, source: Source, offset: int) -> tuple[reports.Info, ...]:
    """The name or operator at the cursor, or else the function whose brackets the cursor is in."""
    offset, tokens = max(0, min(offset, len(source.text))), code_tokens(source)
    if not (token := _subject(tokens, offset)):
        return ()
    with surveyed(session, Code(source, 0), range(token.span.start, token.span.end)) as survey:
        if token.kind == "HOLE":
            return tuple(_local(token, "hole", code) for _, code in _typed(survey, token.span)[:1])
        if token.kind == "NAME" and not survey.occurrence_at(token.span.start):
            return _by_name(survey.top, token.text)
        return _described(survey, token, tokens)


def hover(survey: Survey, code: Span, offset: int) -> Hover | None:
    """A name's signature, and the type of the smallest expression that the token at the cursor is a part of."""
    line_start = max(code.source.text.rfind("\n", 0, offset) + 1, code.start)
    line_end = min(code.source.text.find("\n", offset) % (len(code.source.text) + 1), code.end)
    tokens = [each for each in tokenize(code.source, line_start, line_end) if each.kind != "COMMENT"]
    under = [each for each in tokens if each.span.start <= offset < each.span.end]
    if not (token := next(iter(under or [each for each in tokens if each.span.end == offset]), None)):
        return None
    described, typed = _described(survey, token, tokens), _typed(survey, token.span)[:1]
    documentation = "\n\n".join(each.documentation for each in described if each.documentation)
    if token.kind != "NAME" or not described:
        return Hover(typed[0][0], typed[0][1], documentation) if typed else None
    lines = [each.signature for each in described]
    if described[0].kind in ("function", "method", "constructor", "requirement") and token.span.start >= code.start:
        lines += [text for span, text in typed if span.start <= token.span.start and text not in lines]
    return Hover(token.span, "\n".join(lines), documentation)


def _typed(survey: Survey, token: Span) -> list[tuple[Span, str]]:
    """The smallest expression around a token, if it has a type, written with that type."""
    rows = [row for row in survey.around(token.start) if token.end <= row[0].span.end]
    for node, scope, type in rows[:1]:
        if type and not isinstance(node, tree.Block):
            quoted = " ".join(node.span.text.split())
            quoted = quoted if len(quoted) <= _LONGEST_QUOTE else quoted[:_LONGEST_QUOTE] + "…"
            return [(node.span, f"{quoted} : {show(scope, type)}")]
    return []


def _subject(tokens: list[Token], offset: int) -> Token | None:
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


def _described(survey: Survey, token: Token, tokens: list[Token]) -> tuple[reports.Info, ...]:
    before = tokens[: tokens.index(token)][-1:]
    follows_operand = any(each.kind in ENDS_OPERAND and each.span.line == token.span.line for each in before)
    if operator := NEGATION if token.kind == "-" and not follows_operand else BUILT_IN.get(token.kind):
        return (reports.Info(token.text, "operator", operator.signature, (), operator.meaning, "the language", ""),)
    job = survey.top.job
    if token.kind in METHODS:
        return tuple(info(job.namespace, each) for each in job.prelude(METHODS[token.kind]))
    found = survey.occurrence_at(token.span.start) if token.kind == "NAME" else None
    return tuple(_info(survey, found, each, token) for each in found.targets) if found else ()


def _info(survey: Survey, found: Occurrence, target: Target, token: Token) -> reports.Info:
    scope, namespace = found.scope, survey.top.job.namespace
    if isinstance(target, Namespace):
        return module_info(namespace, target)
    if not isinstance(target, Variable):
        return info(namespace, target)
    if target.top.link:
        return variable_info(namespace, target)
    if found.is_field:
        # Where a field is read, its type has the record's arguments in it.
        node, _, type = next(iter(survey.around(token.span.start)), (None, None, None))
        is_read = isinstance(node, tree.Field) and node.name.span == token.span
        return _local(token, "field", f"{target.name} : {show(scope, type if type and is_read else target.type)}")
    known = scope.reducer.refinements.get(target)
    facts = [f"Here `{target.name} = {show(scope, known)}`."] if known else []
    facts += ["It is erased: only types can use it."] * target.erased
    location = target.span.location if target.span else ""
    return reports.Info(target.name, "local", str(binding(scope, target)), (), " ".join(facts), "this cell", location)


def _by_name(top: Scope, name: str) -> tuple[reports.Info, ...]:
    """For a name in text that could not be read."""
    job = top.job
    if (variable := job.around.variables.get(name)) and variable.top.link:
        return (variable_info(job.namespace, variable),)
    symbols = tuple(info(job.namespace, each.symbol) for each in job.visible(name))
    return symbols or tuple(module_info(job.namespace, each) for each in job.namespace.modules_called(name))


def _local(token: Token, kind: str, signature: str) -> reports.Info:
    return reports.Info(token.text, kind, signature, (), "", "this cell", token.span.location)
