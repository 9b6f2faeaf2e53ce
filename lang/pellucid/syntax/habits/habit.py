"""One row of a table of habits, and the pieces that its pattern is made of.

Patterns see the line without its comment, and with the inside of each string blanked. The group `at` is what the
message points at.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

Groups = Mapping[str, str]


class Habit(NamedTuple):
    """`complaint` is a template over the pattern's groups. So is `rewrite`, which replaces the whole match.

    A rewrite that is a function gives `None` for what it cannot put into Pellucid.
    """

    pattern: str
    complaint: str
    advice: str
    rewrite: str | Callable[[Groups], str | None] | None = None
    only_in_case: bool = False


BRACKETED = r"[(\[](?:[^()\[\]]|[(\[](?:[^()\[\]]|[(\[][^()\[\]]*+[)\]])*+[)\]])*+[)\]]"
OPERAND = rf'(?:[\w."]|{BRACKETED})++'
PRODUCT = rf"(?:(?<![\w)\]])-)?{OPERAND}(?: *[*/] *{OPERAND})*"
REST = rf"(?:(?!\s+end\b)[^,;()\[\]]|{BRACKETED})++"
"""As much as belongs to one argument or statement."""
KEYWORD = r"(?:do|end|else|if|in|when|not|let|mut|case|while|for|fn|def|assert|type|import|instance|class|protocol|_)\b"
NAME = rf"\b(?!{KEYWORD})[^\W\d]\w*+"
NAMES = r"\w+(?:, *\w+)*"
START = r"(?:^|(?<=; )|(?<=\bdo ))"
ANGLED = rf"(?:[\w &]|{BRACKETED}|<(?:[^<>]|<[^<>]*>)*+>)++"
TYPED = r"\((?:\s*|[^,:]+:[^,]+(?:,[^,:]+:[^,]+)*)\)"

STARTS_VALUE = r"(?:^|(?<=[(\[,;=])|(?<=[,;=:] )|(?<=[-=]> )|(?<=\bdo )|(?<=\belse )|(?<=\breturn ))"
_ENDS_VALUE = r"\b(?:do|end|else|if|let|mut|return|assert)\b|(?<![=!<>])=(?!=)|->"
VALUE = rf"(?! )(?:(?!{_ENDS_VALUE})[^,;()\[\]{{}}?:]|{BRACKETED})+?"
"""As little as possible of an expression that has no block in it."""
