"""Recognising a habit in a refused line, and writing that line again in Pellucid.

The parser leads: the line is mended where it is refused, and parsed again in its place, until it is accepted. A line
that never gets there is not offered.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from pellucid.diagnostics import Diagnostic, Replacement
from pellucid.source import Source, Span
from pellucid.syntax import errors
from pellucid.syntax.habits.expressions import EXPRESSIONS
from pellucid.syntax.habits.habit import Groups, Habit
from pellucid.syntax.habits.spellings import SPELLINGS
from pellucid.syntax.habits.statements import STATEMENTS

Judge = Callable[[Source], list[Diagnostic]]
"""Gives the mistakes in a program's text."""

_LONGEST_LINE = 300
_LONGEST_ITEM = 10_000
_MOST_REPAIRS = 8
_OPENS_CASE = re.compile(r"\b(?:case|match)\b(?!.*\bend\b)")
_OPEN_DICT = re.compile(r"%\{[^{}|]*\Z")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|(?<!\w)'[^'"]*'|f'[^']*'|[‘“„][^‘’“”"]*[’”“]|#.*""")  # noqa: RUF001
_FOREIGN_CONSTRUCTOR = re.compile(r"\b(?:True|False|None|Some|Ok|Err|Just|Nothing)\b")
_SIGNATURE = re.compile(r"(?P<name>(?:def|let|mut) \w+)(?P<types>.*?)(?= do\b| =|$)")
_SQUARE_ARGUMENTS = re.compile(r"(?<=\w)\[([^\[\]]*)\]")
_TYPE_NAME = re.compile(r"\b\w+\b(?! *:)")


class _Line(NamedTuple):
    """A line without its indentation, and the rest of its top-level item."""

    before: str
    text: str
    after: str

    def is_in_case(self, place: int) -> bool:
        """Going by indentation, since the text does not parse."""
        *above, margin = self.before.split("\n")
        outer = [each for each in above if each.strip() and not each.startswith(margin + " ")]
        header = next((each for each in reversed(outer) if not each.startswith(margin)), "")
        return bool(_OPENS_CASE.search(self.text[:place]) or _OPENS_CASE.search(header))


class _Sighting(NamedTuple):
    habit: Habit
    found: re.Match[str]
    line: _Line

    @property
    def groups(self) -> Groups:
        return {name: self.line.text[slice(*self.found.span(name))] for name in self.found.groupdict()}

    def rewritten(self) -> _Line | None:
        rewrite, text = self.habit.rewrite, self.line.text
        new = rewrite.format_map(self.groups) if isinstance(rewrite, str) else rewrite and rewrite(self.groups)
        if new is None:
            return None
        return self.line._replace(text=(text[: self.found.start()] + new + text[self.found.end() :]).strip())


def as_habit(mistake: Diagnostic, item: Span, judge: Judge) -> Diagnostic:
    """A better account of a mistake, if a habit explains it. `item` is the whole lines of the top-level item."""
    if not isinstance(mistake, errors.Malformed) or isinstance(mistake, errors.Unclosed) or not mistake.span:
        return mistake
    source, place = item.source, mistake.span.start
    start = max(source.text.rfind("\n", 0, place) + 1, item.start)
    whole = source.text[start : item.end].partition("\n")[0]
    start += len(whole) - len(whole.lstrip())
    end = start + len(whole.strip())
    line = _Line(source.text[item.start : start], whole.strip(), source.text[end : item.end])
    sighting = _sight(line, place - start)
    if not sighting:
        return mistake
    first, last = sighting.found.span("at")
    respelt = _respelt(sighting, judge) if item.end - item.start <= _LONGEST_ITEM else None
    return errors.ForeignHabit(
        Span(source, start + first, start + last),
        sighting.habit.complaint.format_map(sighting.groups),
        sighting.habit.advice,
        replacements=(Replacement(Span(source, start, end), respelt),) if respelt else (),
    )


def _blanked(line: str) -> str:
    """The line without its comment, and with underscores inside its quotes."""

    def blank(found: re.Match[str]) -> str:
        text, opening = found[0], 2 if found[0][0] == "f" else 1
        return "" if text[0] == "#" else text[:opening] + "_" * (len(text) - opening - 1) + text[-1]

    return _QUOTED.sub(blank, line).rstrip()


def _sight(line: _Line, place: int) -> _Sighting | None:
    if len(line.text) > _LONGEST_LINE:
        return None
    blanked = _blanked(line.text)
    for habit in (*STATEMENTS, *EXPRESSIONS):
        for found in re.finditer(habit.pattern, blanked):
            is_pair = found["at"] == "=>" and _OPEN_DICT.search(line.before + blanked[: found.start("at")])
            is_in_place = not is_pair and (not habit.only_in_case or line.is_in_case(found.start()))
            if found.start() <= place <= found.end() and is_in_place:
                return _Sighting(habit, found, line)
    return None


def _respelt(first: _Sighting, judge: Judge) -> str | None:
    sighting: _Sighting | None = first
    for _ in range(_MOST_REPAIRS):
        if not sighting or not (line := sighting.rewritten()):
            break
        place = _refused_at(line, judge)
        if place is None:
            line = line._replace(text=_with_own_names(line.text))
            return line.text if _refused_at(line, judge) is None else None
        sighting = _sight(line, place)
    return None


def _refused_at(line: _Line, judge: Judge) -> int | None:
    """A line that ends by opening a block is not to blame that no later line closes it."""
    for mistake in judge(Source("respelt", "".join(line))):
        assert mistake.span
        place = mistake.span.start - len(line.before)
        is_header = isinstance(mistake, errors.Unclosed) and mistake.closer == "end"
        if 0 <= place <= len(line.text) and not (is_header and _blanked(line.text).endswith(" do")):
            return place
    return None


def _with_own_names(line: str) -> str:
    """Mend what parses all the same, such as `True` and `list[int]`."""
    if signature := _SIGNATURE.match(line):
        types, changes = re.sub(r"(?<=: )None$", "Unit", signature["types"]), 1
        while changes:
            types, changes = _SQUARE_ARGUMENTS.subn(r"(\1)", types)
        types = _TYPE_NAME.sub(lambda name: SPELLINGS.get(name[0], name[0]), types)
        line = signature["name"] + types + line[signature.end() :]
    for found in reversed(list(_FOREIGN_CONSTRUCTOR.finditer(_blanked(line)))):
        line = line[: found.start()] + SPELLINGS[found[0]] + line[found.end() :]
    return line
