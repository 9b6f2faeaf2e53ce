"""What kind of thing each token is, for an editor that has no grammar of its own to colour by."""

from pellucid.core.variables import Variable
from pellucid.elaborate.namespace import Namespace
from pellucid.ide.occurrences import Occurrence
from pellucid.ide.survey import Survey
from pellucid.session.describing import kind_of
from pellucid.source import Span
from pellucid.syntax.lexer import KEYWORDS, tokenize

_LEXICAL = {
    **dict.fromkeys([*KEYWORDS, "SOME", "ELIF"], "keyword"),
    **dict.fromkeys(("STRING", "OPEN_STRING", "CHARACTER"), "string"),
    **{kind: kind.lower() for kind in ("NUMBER", "COMMENT", "HOLE", "ATTRIBUTE")},
}


def colours(survey: Survey, code: Span) -> list[tuple[Span, str]]:
    names = {token.span: _kind(each) for each in survey.occurrences for token in tokenize(*each.span)}
    kinds = [
        (each.span, names.get(each.span) if each.kind == "NAME" else _LEXICAL.get(each.kind))
        for each in tokenize(*code)
    ]
    return [(span, kind) for span, kind in kinds if kind]


def _kind(occurrence: Occurrence) -> str:
    target = occurrence.targets[0]
    if isinstance(target, Namespace):
        return "module"
    if not isinstance(target, Variable):
        return kind_of(target)
    return "field" if occurrence.is_field else "type variable" if target.erased else "variable"
