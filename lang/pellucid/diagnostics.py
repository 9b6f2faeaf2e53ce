"""Errors and warnings, as data.

Each kind of mistake is a small frozen dataclass. Its fields hold the facts, and its class holds the wording, as
templates over those fields and its properties. Nothing is laid out until someone shows it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from pellucid.reports import Conformance, Equation, Goal, Safety, SearchTree, Totality
from pellucid.reports.record import Record
from pellucid.source import Span

Explanation = SearchTree | Goal | tuple[Equation, ...] | Totality | Conformance | Safety


class Mark(NamedTuple):
    """A place in the program, with the words that go under it."""

    span: Span
    label: str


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
    def related(self) -> tuple[Mark, ...]:
        """Other places that explain this one."""
        return ()

    @property
    def marks(self) -> tuple[Mark, ...]:
        """Every place to show, the main one first."""
        main = (Mark(self.span, self.worded(self.points)),) if self.span else ()
        return main + self.related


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
