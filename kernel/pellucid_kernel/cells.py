"""Telling a cell's magics from its code.

A magic is a line that starts with `%` and a small letter. The code is whatever remains once those lines are blanked,
so every offset in it is still an offset in the cell.
"""

import re
from dataclasses import dataclass

from pellucid.source import Source, Span

_MAGIC = re.compile(r"^[ \t]*(?P<name>%%?[a-z]\w*)[ \t]*(?P<rest>.*)", re.MULTILINE)
_BEFORE_COMMENT = re.compile(r'(?:[^"#]+|"(?:[^"\\]|\\.)*+"?)*+')
_CODE_LINE = re.compile(r"^[^\S\n]*[^\s#]", re.MULTILINE)
# Many cells start with the same comment, attribute or magic.
_FIRST_WORDS = re.compile(r"^[^\S\n]*(?!%%|@\w+\s*$|@derive)[^\s#].{0,200}", re.MULTILINE)
_LONGEST_NAME = 24


@dataclass(frozen=True)
class MagicLine:
    """`name` includes the percent signs, `argument` excludes a comment, and the next line starts at `end`."""

    name: Span
    argument: Span
    end: int

    @property
    def takes_cell(self) -> bool:
        return self.name.text.startswith("%%")


def cell_source(text: str, name: str) -> Source:
    return Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def cell_name(count: int | None, text: str = "") -> str:
    """A cell is called by the number that its prompt shows, or with none by its first words."""
    if count is not None:
        return f"cell[{count}]"
    line = _FIRST_WORDS.search(text)
    words = " ".join("".join(filter(str.isprintable, line[0].replace("`", ""))).split()) if line else " "
    return f"cell[{words if len(words) <= _LONGEST_NAME else words[:_LONGEST_NAME].rsplit(' ', 1)[0] + ' …'}]"


def in_order(source: Source, start: int) -> list[MagicLine | Source]:
    """A cell magic at the top is all that runs. Otherwise: the magics above the code, the code whole, the rest."""
    lines = magic_lines(source, start)
    if not lines:
        return [source]
    if lines[0].takes_cell and leads(lines[0], source, start):
        return [lines[0]]
    code = without_magics(source, start)
    if (first := first_statement(code, start)) is None:
        return [*lines]
    return [*[each for each in lines if each.end <= first], code, *[each for each in lines if each.end > first]]


def leads(line: MagicLine, source: Source, start: int) -> bool:
    return first_statement(source, start) == line.name.start


def magic_lines(source: Source, start: int) -> list[MagicLine]:
    lines = []
    for found in _MAGIC.finditer(source.text, start):
        kept = _BEFORE_COMMENT.match(found["rest"])
        length = len(kept[0].rstrip()) if kept else 0
        argument = Span(source, found.start("rest"), found.start("rest") + length)
        lines.append(MagicLine(Span(source, *found.span("name")), argument, min(found.end() + 1, len(source.text))))
    return lines


def without_magics(source: Source, start: int) -> Source:
    blanked = _MAGIC.sub(lambda found: " " * len(found[0]), source.text[start:])
    return Source(source.name, source.text[:start] + blanked)


def first_statement(source: Source, start: int) -> int | None:
    """Where the first line that is neither empty nor a comment has its first character."""
    found = _CODE_LINE.search(source.text, start)
    return found.end() - 1 if found else None
