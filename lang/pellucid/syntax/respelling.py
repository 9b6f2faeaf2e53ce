"""Recognising a habit in a refused line, and writing that line again in Pellucid.

The parser leads: the line is mended where it is refused, and parsed again, until it is accepted. A line that never
gets there is not shown, so whatever is offered does parse.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from pellucid.diagnostics import Diagnostic
from pellucid.source import Source, Span
from pellucid.syntax import errors
from pellucid.syntax.habits import HABITS, Habit
from pellucid.syntax.spellings import SPELLINGS

Judge = Callable[[Source], Diagnostic | None]
"""Gives the first mistake in a program's text."""

_LONGEST_LINE = 300
_MOST_REPAIRS = 8
_SURROUNDINGS = ("case x do\n_ -> x\n", "if x do\n")
"""A line may be a statement, a branch or an `else`."""
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|(?<!\w)'[^'"]*'|f'[^']*'|[‘“„][^‘’“”"]*[’”“]|#.*""")  # noqa: RUF001
_FOREIGN_CONSTRUCTOR = re.compile(r"\b(?:True|False|None|Some|Ok|Err|Just|Nothing)\b")
_SIGNATURE = re.compile(r"(?P<name>(?:def|let|mut) \w+)(?P<types>.*?)(?= do\b| =|$)")
_SQUARE_ARGUMENTS = re.compile(r"(?<=\w)\[([^\[\]]*)\]")
_TYPE_NAME = re.compile(r"\b\w+\b(?! *:)")


class _Sighting(NamedTuple):
    habit: Habit
    found: re.Match[str]
    line: str

    def filled(self, template: str) -> str:
        return template.format_map({name: self.line[slice(*self.found.span(name))] for name in self.found.groupdict()})


def as_habit(mistake: Diagnostic, within: Span, judge: Judge) -> Diagnostic:
    """A better account of a mistake in the text `within`, if a habit explains it."""
    if not isinstance(mistake, errors.Malformed) or isinstance(mistake, errors.Unclosed) or not mistake.span:
        return mistake
    source, place = within.source, mistake.span.start
    start = max(source.text.rfind("\n", 0, place) + 1, within.start)
    whole = source.text[start : within.end].partition("\n")[0]
    start += len(whole) - len(whole.lstrip())
    sighting = _sight(whole.strip(), place - start)
    if not sighting:
        return mistake
    first, last = sighting.found.span("at")
    complaint, advice = sighting.filled(sighting.habit.complaint), sighting.habit.advice
    return errors.ForeignHabit(Span(source, start + first, start + last), complaint, advice, _respelt(sighting, judge))


def _blanked(line: str) -> str:
    """The line without its comment, and with underscores inside its quotes."""

    def blank(found: re.Match[str]) -> str:
        text, opening = found[0], 2 if found[0][0] == "f" else 1
        return "" if text[0] == "#" else text[:opening] + "_" * (len(text) - opening - 1) + text[-1]

    return _QUOTED.sub(blank, line).rstrip()


def _sight(line: str, place: int) -> _Sighting | None:
    if len(line) > _LONGEST_LINE:
        return None
    blanked = _blanked(line)
    for habit in HABITS:
        for found in re.finditer(habit.pattern, blanked):
            if found.start() <= place <= found.end():
                return _Sighting(habit, found, line)
    return None


def _respelt(first: _Sighting, judge: Judge) -> str:
    for before in _SURROUNDINGS:
        sighting: _Sighting | None = first
        for _ in range(_MOST_REPAIRS):
            if not sighting or sighting.habit.rewrite is None:
                break
            line, found = sighting.line, sighting.found
            line = (line[: found.start()] + sighting.filled(sighting.habit.rewrite) + line[found.end() :]).strip()
            opening = "" if line.startswith("def ") else before
            mistake = judge(Source("respelt", opening + line))
            if not mistake or (
                isinstance(mistake, errors.Unclosed) and mistake.closer == "end" and not mistake.noticed
            ):
                return _with_own_names(line)
            sighting = _sight(line, mistake.span.start - len(opening)) if mistake.span else None
    return ""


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
