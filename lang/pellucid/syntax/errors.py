"""What can be wrong with the text of a program."""

import unicodedata
from typing import ClassVar

from pellucid.diagnostics import Diagnostic, Mark
from pellucid.host import limits
from pellucid.source import Span


class UnreadableFile(Diagnostic):
    code = "unreadable-file"
    says = "cannot read `{name}`: {reason}"
    name: str
    reason: str


class NotUtf8(Diagnostic):
    code = "unreadable-file"
    says = "cannot read `{name}`: it is not UTF-8 text"
    advises = "save the file with the UTF-8 encoding"
    name: str


class SourceTooLarge(Diagnostic):
    code = "limit"
    says = f"`{{name}}` is over the limit of {limits.SOURCE_BYTES / 1e6:g} MB for one cell or file"
    advises = "split it into smaller parts"
    name: str


class NestedTooDeeply(Diagnostic):
    code = "limit"
    says = f"the nesting here is more than {limits.NESTING:,} deep"
    advises = "name some of the inner parts with `let` or `def`"


class Malformed(Diagnostic):
    code: ClassVar[str] = "syntax"


# Tokens

_INSTEAD_OF = {
    "!": "negation is written `not x`, and a name cannot have a `!`",
    "$": "the arguments of a call go in parentheses, as in `f(g(x))`, or write `x |> g |> f`",
    **dict.fromkeys("'`‘’“”", 'a string stands between straight double quotes, as in "text"'),
    "\\": "a function is written `fn(x) -> x end`, and a line continues by itself after an operator",
}


class UnknownCharacter(Malformed):
    says = "the character {shown} has no meaning outside a string or a comment"
    character: str

    @property
    def shown(self) -> str:
        if self.character.isprintable() and self.character != "`":
            return f"`{self.character}`"
        return f"U+{ord(self.character):04X} ({unicodedata.name(self.character, 'unprintable').lower()})"

    @property
    def hint(self) -> str:
        return _INSTEAD_OF.get(self.character, "")


class UnclosedString(Malformed):
    says = 'this string has no closing `"`'
    points = "it opens here"
    advises = "a string ends on the line where it starts; write `\\n` for a line break"


class UnknownEscape(Malformed):
    says = "`{escape}` does not stand for a character"
    advises = 'the escapes are `\\n`, `\\t`, `\\r`, `\\\\`, `\\"`, and a code point such as `\\u{{3bb}}`'
    escape: str


class MalformedNumber(Malformed):
    says = "this starts like a number, but is not one"
    advises = "numbers look like `42`, `1_000`, `2.5` or `1e-3`, and a name cannot start with a digit"


class FloatTooLarge(Malformed):
    says = "this number is too large for a `Float`"
    advises = "the largest `Float` is about `1.8e308`; an `Int` may be of any size"


# Blocks and brackets


class Unclosed(Malformed):
    says = "this `{opener}` is missing its `{closer}`"
    points = "it opens here"
    opener: str
    closer: str
    noticed: Span | None
    has_else_if: bool = False

    @property
    def related(self) -> tuple[Mark, ...]:
        return (Mark(self.noticed, f"expected `{self.closer}` before this"),) if self.noticed else ()

    @property
    def hint(self) -> str:
        is_about_if = self.opener == "if" or self.has_else_if
        hint = "each `if` has an `end` of its own, even one that follows `else`" if is_about_if else ""
        return f"{hint}; `elif` needs none" if self.has_else_if else hint


class Unopened(Malformed):
    says = "this `{closer}` has no `{opener}` to close"
    opener: str
    closer: str

    @property
    def hint(self) -> str:
        return "remove it, or look above for a header that lacks its `do`" if self.closer == "end" else ""


# Grammar


class Unexpected(Malformed):
    says = "expected {expected}, but found {found}"
    advises = "{advice}"
    expected: str
    found: str
    advice: str = ""


class ForeignHabit(Malformed):
    says = "{complaint}"
    advises = "{advice}"
    complaint: str
    advice: str


class NestedDeclaration(Malformed):
    says = "`{keyword}` starts a declaration, which cannot stand inside this block"
    keyword: str

    @property
    def hint(self) -> str:
        return "move it to the top level; only a `def` can be local"


class DetachedDo(Malformed):
    says = "`do` must stand on the last line of its header"
    advises = "move it to the end of the line before"


class ChainedComparison(Malformed):
    says = "comparisons do not chain: `{second}` cannot follow `{first}`"
    advises = "join two comparisons with `&&`, as in `a < b && b < c`"
    first: str
    second: str


class NotAPattern(Malformed):
    says = "expected a pattern, but this is not one"
    advises = "a pattern is a name, `_`, a literal, or a constructor, tuple, list or record of patterns"


class NotAParameter(Malformed):
    says = "expected a parameter, but this is not one"
    advises = "a parameter looks like `x : Int`, `{{a : Type}}` or `[Eq(a)]`; test a value with `case`"


class NotAssignable(Malformed):
    says = "only a variable, a field or an element can be assigned to"
    advises = "`==` compares, `let` names a new value, and `def` declares a function"


class Misplaced(Malformed):
    """A form that is right elsewhere."""

    says = "{form} cannot stand here"
    advises = "{advice}"
    form: str
    advice: str


class WrongCase(Malformed):
    says = "the name of a {what} {rule} start with a capital letter"
    advises = "write `{corrected}`"
    what: str
    name: str

    @property
    def rule(self) -> str:
        return "does not" if self.name[0].isupper() else "must"

    @property
    def corrected(self) -> str:
        return self.name[0].swapcase() + self.name[1:]


class BadImportOption(Malformed):
    says = "after a module's name comes `open: true`, or a list of names such as `open: [a, b]`"
