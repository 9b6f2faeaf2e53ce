"""What an editor is told. Offsets count code points."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pellucid.reports import Goal
from pellucid.source import Span


@dataclass(frozen=True)
class Problem:
    """`message` has the headline, and below it the notes and the hint."""

    span: Span
    severity: Literal["error", "warning", "hole"]
    code: str
    message: str


@dataclass(frozen=True)
class Hover:
    span: Span
    code: str
    documentation: str = ""


@dataclass(frozen=True)
class Place:
    """Text in a `cell` of the document that was asked, or else in the file at `path`."""

    cell: str | None
    path: Path | None
    span: Span


@dataclass(frozen=True)
class OpenGoal:
    span: Span
    goal: Goal


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Action:
    """Its edits are all in the cell that was asked about, and do not overlap."""

    title: str
    kind: Literal["split", "fill", "branches", "fix"]
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Heading:
    """A declaration in an outline. `span` is that of its name."""

    name: str
    kind: str
    span: Span
    whole: Span
    members: tuple["Heading", ...] = ()
