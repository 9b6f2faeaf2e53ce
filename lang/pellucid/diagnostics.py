"""Errors and warnings, as data.

Each kind of mistake is a small frozen dataclass. Its fields hold the facts, and its class holds the wording, as
templates over those fields and its properties. Nothing is laid out until someone shows it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from textwrap import dedent
from typing import ClassVar, Literal, NamedTuple

from pellucid.reports import Conformance, Equation, Goal, Safety, SearchTree, Totality
from pellucid.reports.owners import OwnerChart
from pellucid.reports.record import Record
from pellucid.source import Source, Span, shared_start

Explanation = SearchTree | Goal | tuple[Equation, ...] | Totality | Conformance | Safety | OwnerChart


class Mark(NamedTuple):
    """A place in the program, with the words that go under it."""

    span: Span
    label: str


class Replacement(NamedTuple):
    """New text for a place, which has been tried and clears the error. One that is not `shown` is for editors alone."""

    span: Span
    text: str
    shown: bool = True

    @staticmethod
    def between(old: Source, new: str, *, shown: bool = True) -> "Replacement":
        """The least that turns one text into the other."""
        start = shared_start(old.text, new)
        kept = shared_start(old.text[start:][::-1], new[start:][::-1])
        return Replacement(Span(old, start, len(old.text) - kept), new[start : len(new) - kept], shown)

    @property
    def applied(self) -> str:
        """The whole of the source's text afterwards."""
        source, start, end = self.span
        return source.text[:start] + self.text + source.text[end:]

    @property
    def line(self) -> str:
        """The lines that it touches, afterwards."""
        source, start, end = self.span
        before, after = source.text[:start].rpartition("\n")[2], source.text[end:].partition("\n")[0]
        return dedent(before + self.text + after).strip()


class _Attributes(dict[str, object]):
    def __init__(self, owner: object) -> None:
        self.owner = owner

    def __missing__(self, name: str) -> object:
        return getattr(self.owner, name)


@dataclass(frozen=True)
class Diagnostic(Record):
    severity: ClassVar[str] = "error"
    code: ClassVar[str]
    says: ClassVar[str]
    points: ClassVar[str] = ""
    advises: ClassVar[str] = ""

    span: Span | None
    diagnosis: str = field(default="", kw_only=True)
    """What a later look has found the cause to be. It takes the place of the hint."""
    replacements: tuple[Replacement, ...] = field(default=(), kw_only=True)

    def worded(self, template: str) -> str:
        return template.format_map(_Attributes(self))

    @property
    def message(self) -> str:
        return self.worded(self.says)

    @property
    def hint(self) -> str:
        """What to do about it, or nothing."""
        return self.worded(self.advises)

    @property
    def notes(self) -> tuple[str, ...]:
        """Further facts. One may span several lines."""
        return ()

    @property
    def suggestions(self) -> tuple[tuple[Literal["note", "hint"], str], ...]:
        """The advice that follows the notes."""
        lines = [each.line for each in self.replacements if each.shown]
        said: list[tuple[Literal["note", "hint"], str]] = [
            ("note", f"in Pellucid this is\n{line}" if "\n" in line else f"in Pellucid this line is `{line}`")
            for line in lines
        ]
        return (*said, ("hint", hint)) if (hint := self.diagnosis or self.hint) else tuple(said)

    @property
    def related(self) -> tuple[Mark, ...]:
        """Other places that explain this one."""
        return ()

    @property
    def marks(self) -> tuple[Mark, ...]:
        """Every place to show, the main one first."""
        main = (Mark(self.span, self.worded(self.points)),) if self.span else ()
        return tuple(Mark(span.now, label) for span, label in main + self.related)


class ExplainedDiagnostic(Diagnostic):
    """One that comes with a record for a view to draw. Its notes give the essentials as text."""

    @property
    def explanation(self) -> Explanation | None:
        raise NotImplementedError


class Failure(Exception):
    """Raised to give up on a piece of the program. It is empty when the cause has been reported already."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__()
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(f"{each.severity}[{each.code}]: {each.message}" for each in self.diagnostics)


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Program text as an English list: "`a`, `b` and `c`"."""
    *others, last = [f"`{name}`" for name in names]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
