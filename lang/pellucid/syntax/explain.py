"""Putting into words why the grammar refused a token."""

from pellucid.diagnostics import Diagnostic
from pellucid.syntax import errors
from pellucid.syntax.layout import INFIX
from pellucid.syntax.lexer import KEYWORDS, STARTS_DECLARATION, Token

END_OF_TEXT = "$END"
SEPARATORS = frozenset({"SEPARATOR", "NEXT_BRANCH"})

_STARTS_EXPRESSION = frozenset(
    {"NAME", "NUMBER", "STRING", "CHARACTER", "HOLE", "SOME", "_", "(", "[", "{", "%", "-", "not", "&", "&mut"}
    | {"do", "fn", "if", "case", "while", "for", "let", "mut", "assert", "REWRITE"}
)
_EXTENDS_EXPRESSION = INFIX | {"(", "[", ".", "?"}
_GO_WITHOUT_SAYING = frozenset({"RETURN", "ELIF", "BIND", "ALIAS"})
_WORDING = {
    "THEN": "`do`",
    "NAME": "a name",
    "BRANCH_ARROW": "`->`",
    **dict.fromkeys([*SEPARATORS, END_OF_TEXT], "the end of the line"),
}


def explain(tokens: list[Token], position: int, accepted: set[str]) -> Diagnostic:
    """The parser would have `accepted` other kinds of token at this position."""
    token = tokens[position]
    previous = tokens[position - 1] if position else Token("SEPARATOR", "", token.span)
    following = tokens[position + 1] if position + 1 < len(tokens) else token
    if token.kind in STARTS_DECLARATION and "let" in accepted and following.kind in ("NAME", "do", *STARTS_DECLARATION):
        return errors.NestedDeclaration(token.span, token.text)
    if "do" in accepted and token.kind in SEPARATORS and following.kind == "do":
        return errors.DetachedDo(following.span)
    expected = "a name or a pattern" if previous.kind in ("let", "for") else _expected(accepted)
    return errors.Unexpected(token.span, expected, _found(token), _advice(previous, token, accepted))


def _expected(accepted: set[str]) -> str:
    kinds = accepted - _GO_WITHOUT_SAYING
    choices = []
    if "STRING" in kinds:
        choices.append("a statement" if "let" in kinds else "an expression")
        kinds -= _STARTS_EXPRESSION | STARTS_DECLARATION | {END_OF_TEXT}
    elif "ATTRIBUTE" in kinds:
        choices.append("a declaration")
        kinds &= {"end"}
    elif "?" in kinds:
        kinds -= _EXTENDS_EXPRESSION | {"NAME", "|"}
        if kinds & SEPARATORS:
            kinds.discard("=")
    if {",", "="} <= kinds:
        kinds -= {":", "=", "|"}
    choices += sorted({_WORDING.get(kind, f"`{kind}`") for kind in kinds}, key=lambda words: (words != "`,`", words))
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def _found(token: Token) -> str:
    if token.kind == END_OF_TEXT:
        return "the end of the text"
    if token.text == "\n":
        return "the end of the line"
    if token.kind == "STRING":
        return "a string"
    return f"`{token.text}`" if len(token.text) <= 40 else f"`{token.text[:40]}…`"


def _advice(previous: Token, token: Token, accepted: set[str]) -> str:
    """A guess at what was meant, from what the grammar would have taken."""
    kind = token.kind
    if previous.kind in SEPARATORS and kind in INFIX:
        return "to continue a line, put the operator at the end of the line before"
    if previous.kind == "." and kind == "NUMBER":
        return "take a tuple apart with a pattern, as in `let (a, b) = pair`"
    if kind in KEYWORDS - {"end", "else", "do"} and "NAME" in accepted and "ATTRIBUTE" not in accepted:
        return f"`{kind}` is a keyword, so it cannot be a name"
    if "BRANCH_ARROW" in accepted:
        return "a branch is written `pattern -> result`"
    if "STRING" not in accepted:
        if "do" in accepted and kind == "->":
            return "a result's type follows `:`, as in `def f(x : Int) : Int do … end`"
        if "do" in accepted and kind in ("=", "{", ":", *SEPARATORS):
            return "a body stands between `do` and `end`"
        if kind == ":" and "=" in accepted and accepted & SEPARATORS:
            return "a type is stated in `let x : Int = …`, in `def f(x : Int) : Int do … end`, or as `(x : Int)`"
        if previous.kind == "NAME" and {"?", "="} <= accepted and kind in ("NAME", "NUMBER", "STRING"):
            return "the arguments of a call go in parentheses, as in `f(x, y)`"
    return ""
