"""Classes, their dictionaries, and the search for one."""

from __future__ import annotations

from typing import Literal

from pellucid.reports.record import Record


class Candidate(Record):
    """One way to meet a goal: a dictionary in `scope`, a `superclass` inside one, or a declared `instance`.

    `reason` explains every verdict but `chosen`; for a superclass it gives the path, such as "inside Ord(a)".
    Only the candidate that search committed to has `subgoals`; it has `failed` if one of them did.
    """

    text: str
    origin: Literal["scope", "superclass", "instance"]
    verdict: Literal["chosen", "failed", "no match", "less specific", "tied"]
    reason: str
    subgoals: tuple[SearchTree, ...]


class SearchTree(Record):
    """The search for one dictionary. The root's depth is 1.

    The root of a failed search says why each instance of the lacking class that is set `aside` was no candidate.
    `determined` says what the class's functional dependencies filled in.
    """

    goal: str
    depth: int
    outcome: Literal["found", "no instance", "ambiguous", "too deep", "waiting"]
    candidates: tuple[Candidate, ...]
    aside: tuple[str, ...] = ()
    # It was answered from the table, since the same goal had been met before.
    is_repeated: bool = False
    determined: tuple[str, ...] = ()

    @property
    def failing_leaf(self) -> SearchTree | None:
        if self.outcome == "found":
            return None
        below = [goal for each in self.candidates for goal in each.subgoals if goal.outcome != "found"]
        return below[0].failing_leaf if below else self


class RecordField(Record):
    """A method, or a superclass's dictionary with that record `nested`."""

    name: str
    type: str
    has_default: bool
    nested: ClassRecord | None


class ClassRecord(Record):
    """The record that a class generates: `head` is `Ord(a)` and `record` is `OrdDict(a)`."""

    head: str
    record: str
    fields: tuple[RecordField, ...]
    bridged: bool


class Slot(Record):
    """One field of a dictionary. `holds` names a function, a builtin, or the `nested` dictionary."""

    name: str
    type: str
    kind: Literal["function", "builtin", "default", "dictionary"]
    holds: str
    nested: Dictionary | None


class Dictionary(Record):
    """An instance's dictionary. `arguments` are those it is built from; one still to be passed has no `slots`."""

    head: str
    record: str
    instance: str
    slots: tuple[Slot, ...]
    arguments: tuple[Dictionary, ...]


class ClassInstances(Record):
    """`instances` pairs each declared head, such as `Eq(List(a)) [Eq(a)]`, with where it comes from.

    `aside` says of each that cannot be used why not.
    """

    head: str
    origin: str
    methods: tuple[str, ...]
    instances: tuple[tuple[str, str], ...]
    aside: tuple[str, ...]


class Bridge(Record):
    """`covered` pairs an instance with its Python types, and `left_out` pairs one with the reason."""

    head: str
    python: str
    covered: tuple[tuple[str, str], ...]
    left_out: tuple[tuple[str, str], ...]
