"""The checker explains itself in data.

These records say what the checker did, with every type and term already written in the program's own syntax.
Views draw them, errors carry them, and tests assert on them.
"""

from __future__ import annotations

from typing import Literal

from pellucid.reports.record import Record
from pellucid.source import Span

# Terms

Role = Literal["plain", "keyword", "literal", "implicit", "dictionary", "builtin", "changed"]


class Text(Record):
    """Program text in pieces, each with the part that it plays. It may have several lines."""

    pieces: tuple[tuple[Role, str], ...]

    def __str__(self) -> str:
        return "".join(text for _, text in self.pieces)


class Binding(Record):
    name: str
    type: str
    erased: bool = False

    def __str__(self) -> str:
        return f"{self.name} : {self.type}"


class Stages(Record):
    """One declaration or statement on its way through the compiler.

    `builtins` names those that are left in `erased`, where known dictionaries have been inlined.
    """

    title: str
    source: str
    type: str
    core: Text
    erased: Text
    builtins: tuple[str, ...]
    python: str


class NormalForm(Record):
    """`variables` are the term's free variables, and `stuck` pairs each call that is left with what it waits for."""

    term: str
    type: str
    normal: str
    variables: tuple[Binding, ...]
    stuck: tuple[tuple[str, str], ...]


class Step(Record):
    """The `term` after one unfolding, whose new part is marked as changed. `unfolded` is what stood there before."""

    term: Text
    unfolded: str
    because: str


class Reduction(Record):
    form: NormalForm
    steps: tuple[Step, ...]
    has_more: bool


# Refinement and coverage


class Equation(Record):
    """A `solved` equation has a variable on its left. `reason` says why one is `stuck`, or a `clash`."""

    left: str
    right: str
    outcome: Literal["solved", "stuck", "clash"]
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.left} = {self.right}"


class Possibility(Record):
    """Whether a constructor or pattern can have built a value of some type. If not, its last equation clashes."""

    pattern: str
    builds: str
    possible: bool
    equations: tuple[Equation, ...]


class BranchRefinement(Record):
    """What one branch knows.

    `variables` has the pattern's variables, then the outer ones whose types changed. The goal is given as it stood
    outside the branch, with the equations applied, and with calls unfolded. `equal_calls` are the stuck calls that
    the checker, to accept the body, found on both sides of a comparison. An impossible branch has no goals.
    """

    pattern: str
    span: Span
    possible: bool
    equations: tuple[Equation, ...]
    variables: tuple[Binding, ...]
    goal_before: str
    goal_after: str
    goal_reduced: str
    equal_calls: tuple[str, ...]


class CaseRefinement(Record):
    """`indexed` says that the match taught something about types. `ruled_out` need no branch."""

    subject: str
    type: str
    span: Span
    indexed: bool
    branches: tuple[BranchRefinement, ...]
    ruled_out: tuple[Possibility, ...]


class Refinements(Record):
    signature: str
    cases: tuple[CaseRefinement, ...]


class Coverage(Record):
    type: str
    constructors: tuple[Possibility, ...]


# Classes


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
    """The search for one dictionary. The root's depth is 1."""

    goal: str
    depth: int
    outcome: Literal["found", "no instance", "ambiguous", "too deep", "waiting"]
    candidates: tuple[Candidate, ...]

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
    """`instances` pairs each declared head, such as `Eq(List(a)) [Eq(a)]`, with where it comes from."""

    head: str
    origin: str
    methods: tuple[str, ...]
    instances: tuple[tuple[str, str], ...]


class Bridge(Record):
    """`covered` pairs an instance with its Python types, and `left_out` pairs one with the reason."""

    head: str
    python: str
    covered: tuple[tuple[str, str], ...]
    left_out: tuple[tuple[str, str], ...]


# Constraints and protocols


class Witness(Record):
    """A requirement at one type, with the `function` that meets it or the `reason` that none does.

    `component` names the part of a composition that asks for it.
    """

    name: str
    type: str
    component: str
    met: bool
    function: str
    reason: str


class Conformance(Record):
    """`kind` is "constraint" or "protocol". The witnesses are in the order of their slots."""

    type: str
    interface: str
    kind: str
    witnesses: tuple[Witness, ...]


class Verdict(Record):
    name: str
    type: str
    component: str
    safe: bool
    reason: str


class Safety(Record):
    """Whether each requirement can be called on a `form`, which is `some C` or `Box(P)`."""

    interface: str
    form: str
    verdicts: tuple[Verdict, ...]


# Totality

Relation = Literal["smaller", "same", "unknown"]


class Descent(Record):
    """How the `argument` for the callee's `parameter` compares with the caller's parameter `of`, if any."""

    parameter: str
    argument: str
    relation: Relation
    of: str


class RecursiveCall(Record):
    caller: str
    callee: str
    text: str
    span: Span | None
    arguments: tuple[Descent, ...]


class Totality(Record):
    """`promised` is whether it is marked `@total`. With no `obstacles`, it is total or could be so marked."""

    signature: str
    promised: bool
    calls: tuple[RecursiveCall, ...]
    obstacles: tuple[str, ...]


# The session


class Goal(Record):
    """What a hole must be filled with.

    `fits` are the variables, constructors and calls that could have its type. Each of `skeletons` is a `case` to
    put in its place, with a branch for every constructor that is possible.
    """

    name: str
    type: str
    reduced: str
    variables: tuple[Binding, ...]
    equations: tuple[Equation, ...]
    fits: tuple[str, ...] = ()
    skeletons: tuple[str, ...] = ()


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
    state: Literal["ready", "set aside", "stale", "moved"]
    why: str


class Result(Record):
    """The value of a cell's last expression. `text` is source text, shortened if it is long."""

    text: str
    type: str
    value: object
