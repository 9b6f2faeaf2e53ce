"""From text to tokens.

The lexer never fails: what it cannot read becomes an `INVALID` or `OPEN_STRING` token, so that an editor can use
it on unfinished text. The kind of a keyword or a symbol is its own text.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from pellucid.source import Source, Span

DECLARATION_KEYWORDS = frozenset(
    {"def", "type", "record", "class", "instance", "constraint", "protocol", "mutual", "import"}
)
STARTS_DECLARATION = DECLARATION_KEYWORDS | {"ATTRIBUTE"}
KEYWORDS = DECLARATION_KEYWORDS | {
    *("let", "mut", "assert", "not"),
    *("do", "end", "fn", "if", "else", "case", "when", "while", "for", "in"),
}
HEADERS = frozenset({"if", "case", "while", "for"})
ENDS_OPERAND = frozenset({"NAME", "NUMBER", "STRING", "CHARACTER", "HOLE", "_", "?", ")", "]", "}", "end"})
_BEFORE_STATEMENT = frozenset({"", "NEWLINE", ";", "do", "THEN", "else", "->"})

_TOKEN = re.compile(
    r"""
    (?: [^\S\n] | \ufeff )*+
    (?: (?P<NAME>        [^\W\d] \w* )
      | (?P<HOLE>        (?<! [\w)\]}?"'] ) \? [^\W\d] \w* )
      | (?P<SYMBOL>      -> | => | \|> | \|\| | && | &mut\b | \+\+ | [=!<>]=  | [-+*/<>=|&%?.,:;()\[\]{}] )
      | (?P<NEWLINE>     \n )
      | (?P<NUMBER>      [0-9] [0-9_]* (?: \. [0-9] [0-9_]* )? (?: [eE] [-+] [0-9] )? \w* )
      | (?P<STRING>      " (?: [^"\\\n] | \\. )*+ " )
      | (?P<CHARACTER>   ' (?: [^'\\\n] | \\u\{ \w* \} | \\. ) ' )
      | (?P<OPEN_STRING> " .* )
      | (?P<COMMENT>     \# .* )
      | (?P<ATTRIBUTE>   @ [^\W\d] \w* )
      | (?P<INVALID>     . )
    )""",
    re.VERBOSE,
)
_SOFT_KEYWORDS = frozenset({"some", "rewrite", "return", "elif"})
_WORDS = frozenset({"NAME", "HOLE", "ATTRIBUTE"})
_FOLLOWING_LETTER = re.compile(r"[^\S\n]+(\w)")
# `rewrite` is a keyword only where a name could not stand: before another name, a hole or an ascription.
_FOLLOWING_PROOF = re.compile(r"[^\S\n]+(?:(?!(?:do|end|else|in|when)\b)\??[^\W\d]|\([^\n;]* : )")
# So are `return` and `elif`. `return(x)` and `return -x` are left for the elaborator, which knows what is bound.
_OPERAND = r"""[^\S\n]+(?!(?:do|end|else|in|when)\b)(?:[\w"'%\[]|\?[^\W\d])"""
_FOLLOWING_VALUE = re.compile(rf"(?!\s*elif\b){_OPERAND}|[^\S\n]+do\b")
_FOLLOWING_CONDITION = re.compile(
    rf"""{_OPERAND} | [^\S\n]+ do\b
    | [^\S\n]* [(-] (?: (?! \b(?:else|end)\b ) [^\n;] )*? (?: \b(?:do|fn)\b | (?: && | \|\| ) [^\S\n]* \n )""",
    re.VERBOSE,
)
_FOLLOWING_COLON = re.compile(r"[^\S\n]*:")


@dataclass(slots=True, eq=False)
class Token:
    kind: str
    text: str
    span: Span
    type: str = ""
    """The grammar's name for the kind, which the parser fills in for lark."""


def tokenize(source: Source, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """Every token of `source.text[start:end]`, comments and line breaks included."""
    text = source.text
    end = len(text) if end is None else end
    has_accents = not text.isascii()
    kind = ""
    # While an `elif` awaits its `do`, it and each header inside its condition.
    headers: list[str] = []
    while found := _TOKEN.match(text, start, end):
        previous, kind = kind, found.lastgroup or "INVALID"
        first, start = found.span(kind)
        if has_accents and kind in _WORDS:
            while start < end and _continues_name(text[start]):
                start += 1
            word = unicodedata.normalize("NFC", text[first:start])
        else:
            word = text[first:start]
        if kind == "SYMBOL" or word == "_":
            kind = word
        elif kind == "NAME" and previous == ".":
            # In `do point. end`, the name of the field has yet to be typed.
            kind = word if word in ("do", "else", "end") and first > found.start() else kind
        elif kind == "NAME":
            if word in KEYWORDS:
                names_field = word in DECLARATION_KEYWORDS and _FOLLOWING_COLON.match(text, start, end)
                kind = "NAME" if names_field else word
            elif word in _SOFT_KEYWORDS and _is_keyword(word, previous, text, start, end):
                kind = word.upper()
        if kind == "ELIF" or (headers and (kind in HEADERS or kind == "def")):
            headers.append(kind)
        elif headers and kind == "do" and previous in ENDS_OPERAND and headers.pop() == "ELIF":
            # It opens no block of its own, so nothing that counts `do` against `end` may see it.
            kind = "THEN"
        yield Token(kind, word, Span(source, first, start))


def _is_keyword(word: str, previous: str, text: str, start: int, end: int) -> bool:
    if word == "some":
        return bool((letter := _FOLLOWING_LETTER.match(text, start, end)) and letter[1].isupper())
    if word == "elif":
        if previous in ENDS_OPERAND:
            return not _FOLLOWING_COLON.match(text, start, end)
        return previous in _BEFORE_STATEMENT and bool(_FOLLOWING_CONDITION.match(text, start, end))
    following = _FOLLOWING_PROOF if word == "rewrite" else _FOLLOWING_VALUE
    return previous in _BEFORE_STATEMENT and bool(following.match(text, start, end))


def indentation(span: Span) -> int:
    """That of the line on which it starts."""
    line = span.source.lines[span.line - 1]
    return len(line) - len(line.lstrip())


def _continues_name(character: str) -> bool:
    """Many scripts write vowels and accents as combining marks, which `\\w` leaves out."""
    return character.isalnum() or character == "_" or unicodedata.category(character).startswith("M")
