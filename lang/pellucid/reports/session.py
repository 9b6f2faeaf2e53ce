"""What a session holds, and what a cell did to it."""

from typing import Literal

from pellucid.reports.classes import ClassRecord, Dictionary
from pellucid.reports.patterns import Equation, Refinements
from pellucid.reports.record import Record
from pellucid.reports.terms import Binding


class Goal(Record):
    """What a hole must be filled with.

    `fits` are the variables, constructors and calls that could have its type. Each of `skeletons` is a `case` to
    put in its place, with a branch for every constructor that is possible. The first of the fits may be
    `solutions`: whole terms that have been checked against it.
    """

    name: str
    type: str
    reduced: str
    variables: tuple[Binding, ...]
    equations: tuple[Equation, ...]
    fits: tuple[str, ...] = ()
    skeletons: tuple[str, ...] = ()
    solutions: tuple[str, ...] = ()


class Info(Record):
    """Something that a name stands for.

    `kind` is a word such as "function", "constant", "type", "constructor", "class", "instance" or "variable".
    `signature` is one line of Pellucid, and `members` has one for each constructor, field or method.
    `origin` is "this session", "the prelude" or a module's name.
    """

    name: str
    kind: str
    signature: str
    members: tuple[str, ...]
    documentation: str
    origin: str
    location: str


class Declared(Record):
    """A declaration that a cell made, with the main thing to see about it, if there is more than its signature."""

    info: Info
    detail: ClassRecord | Dictionary | Refinements | None


class Notice(Record):
    """What an edit did to the rest of the session, by name."""

    checked_again: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    restored: tuple[str, ...] = ()
    withdrawn: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()


class Standing(Record):
    """One line of what a session holds. `why` explains any state but `ready`."""

    info: Info
    state: Literal["ready", "set aside", "stale", "moved", "dropped"]
    why: str


class Result(Record):
    """The value of a cell's last expression. `text` is source text, shortened if it is long."""

    text: str
    type: str
    value: object
