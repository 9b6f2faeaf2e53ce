"""Habits from other languages that parse, and so show up only in checking, most as a name that is not defined."""

import re

from pellucid.elaborate.errors.names import UnknownName
from pellucid.source import Span
from pellucid.syntax import tree
from pellucid.syntax.habits.spellings import SPELLINGS
from pellucid.syntax.habits.words import COMMENT, ELSE_IF, NEEDS_TYPE, NO_WHERE

_FOLD = "write `fold(xs, start, fn(total, x) -> … end)`"
_TAKE_APART = "a list may be empty, so take it apart with `case`: `case xs do cons(x, rest) -> …; nil -> … end`"
_ADVICE = {
    "return": "`return` starts a statement, inside a function",
    "elif": ELSE_IF,
    "where": f"there is no `where`; {NO_WHERE}",
    "len": "write `length(xs)` for a `List`, `xs.len()` for an `Array` or a `Dict`, or `string_length(text)`",
    "pass": "the value that says nothing is `()`",
    "otherwise": "the pattern that fits anything is `_`",
    "undefined": "leave a hole, such as `?todo`",
    "null": "a value that may be missing is an `Option`: `none` or `some(x)`",
    "console": "print with `println(x)`",
    "Math": "`floor(x)` and `sqrt(x)` need no module, and `@extern math.sin` above a signature calls Python's",
    "this": "a method calls its receiver `self`",
    "help": "`%help` lists the magics, and `%help topic` explains one, or an error code",
    **dict.fromkeys(("head", "tail"), _TAKE_APART),
    "IO": "any function may print, with `println(x)`; one that gives nothing back has the result type `Unit`",
    "Enum": "the list functions need no module, as in `xs |> map(f) |> sum`",
    "Vec": "a sequence that grows is an `Array(a)`; for vectors with a length, write `import Data.Vec, open: true`",
    **{word: f"`{word}` is a statement by itself, inside a loop" for word in ("break", "continue")},
    **dict.fromkeys(("foldl", "reduce"), _FOLD),
}
_CONVERSIONS = {
    "str": "`show(x)` makes a `String` of a value",
    "int": "`floor(x)` or `round(x)` makes an `Int` of a `Float`",
    "float": "`to_float(n)` makes a `Float` of an `Int`",
}
_NAMES_TYPE = re.compile(r"\btype \w+(?:\([^()]*\))? *= *$")
_BOUND = re.compile(r" *<-")
_ASSIGNED = re.compile(r" *=(?![=>])")
_STARTS_STATEMENT = re.compile(r"(?:^|;|\bdo|\belse|->)\s*$")
_IN_DASHED_COMMENT = re.compile(r"(?:^|\s)-- *$")
_OPENS_FIELD = re.compile(r"\b[a-z]\w*\((?:(?:[^()]|\([^()]*\))*, *)?$")
_CLOSED = re.compile(r"\([^()]*\)")
_OPEN_TYPE = re.compile(r"\b[A-Z]\w*\([^:]*$")
_CONTEXT = 40


class ForeignName(UnknownName):
    advice: str

    @property
    def hint(self) -> str:
        return self.advice


def as_habit(unknown: UnknownName, span: Span) -> UnknownName:
    """The same error with better advice, if a habit explains it."""
    advice = _advice(unknown, span)
    return ForeignName(span, unknown.name, unknown.similar, advice) if advice else unknown


def _advice(unknown: UnknownName, span: Span) -> str:
    name, text = unknown.name, span.source.text
    before = text[max(span.start - _CONTEXT, 0) : span.start].rpartition("\n")[2]
    after = text[span.end : span.end + _CONTEXT]
    if _IN_DASHED_COMMENT.search(before):
        return f"`--` is two minus signs; {COMMENT}"
    if _NAMES_TYPE.search(before) and not unknown.similar:
        return f"if this is a constructor, its name starts with a small letter: write `{name[0].lower()}{name[1:]}`"
    if _BOUND.match(after) and _STARTS_STATEMENT.search(before):
        return f"`{name} <- …` needs a block around it, and further statements after it in that block"
    if _ASSIGNED.match(after) and _STARTS_STATEMENT.search(before):
        declare = f"declare it with `let {name} = …`, or with `mut {name} = …` to assign it later"
        return f"{unknown.hint} If it is new, {declare}" if unknown.similar else declare
    if after.startswith("(") and name in _CONVERSIONS:
        return _CONVERSIONS[name]
    if unknown.similar == (SPELLINGS.get(name),):
        return f"Pellucid calls it `{SPELLINGS[name]}`"
    return _ADVICE.get(name, "")


def unknown_type(unknown: UnknownName, span: Span) -> UnknownName:
    """For a small name in a signature, which may be another language's type, or have been meant as a field's name."""
    name = unknown.name
    if unknown.similar == (SPELLINGS.get(name),):
        return ForeignName(span, name, unknown.similar, f"{NEEDS_TYPE}; Pellucid calls this one `{SPELLINGS[name]}`")
    before = span.source.text[max(span.start - _CONTEXT, 0) : span.start]
    if _is_inside_type(before.rpartition("\n")[2]):
        implicit = f"an implicit parameter is one letter, or is declared with its type, as `{{{name} : …}}`"
        return ForeignName(
            span, name, unknown.similar, f"{unknown.hint} If not, {implicit}" if unknown.similar else implicit
        )
    example = f": `{name} : Int`" if _OPENS_FIELD.search(before) else ""
    variable = f"A type variable is one letter, such as `a`, or is declared, as `{{{name} : Type}}`"
    close = f"{unknown.hint} If not, " if unknown.similar else ""
    return ForeignName(span, name, unknown.similar, f"{close}{NEEDS_TYPE}{example}. {variable}")


def _is_inside_type(before: str) -> bool:
    """Whether a type's name has an open bracket here, and no `:` since. What stands there need not be a type."""
    while (shorter := _CLOSED.sub("", before)) != before:
        before = shorter
    return bool(_OPEN_TYPE.search(before))


def square_type_advice(node: tree.Index) -> str:
    """For `List[Int]`, which parses as indexing."""
    if not (isinstance(node.target, tree.Name) and node.target.text[0].isupper()):
        return ""
    return f"a type's arguments go in parentheses: `{node.span.text.replace('[', '(').replace(']', ')')}`"


def list_type_advice(span: Span) -> str:
    """For `[Int]`, which parses as a list with a type in it."""
    item = re.fullmatch(r"\[([A-Z]\w*|[a-z])\]", span.text)
    return f"the type of such lists is `List({item[1]})`" if item else ""
