"""The checker explains itself in data.

These records say what the checker did, with every type and term already written in the program's own syntax.
Views draw them, errors carry them, and tests assert on them.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from pellucid.source import Span

# Terms

Role = Literal["plain", "keyword", "literal", "implicit", "dictionary", "builtin", "changed"]


@dataclass(frozen=True)
class Text:
    """Program text in pieces, each with the part that it plays. It may have several lines."""

    pieces: tuple[tuple[Role, str], ...]

    def __str__(self) -> str:
        return "".join(text for _, text in self.pieces)


@dataclass(frozen=True)
class Binding:
    name: str
    type: str
    erased: bool = False

    def __str__(self) -> str:
        return f"{self.name} : {self.type}"


@dataclass(frozen=True)
class Stages:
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


@dataclass(frozen=True)
class NormalForm:
    """`variables` are the term's free variables, and `stuck` pairs each call that is left with what it waits for."""

    term: str
    type: str
    normal: str
    variables: tuple[Binding, ...]
    stuck: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Step:
    """The `term` after one unfolding, whose new part is marked as changed. `unfolded` is what stood there before."""

    term: Text
    unfolded: str
    because: str


@dataclass(frozen=True)
class Reduction:
    form: NormalForm
    steps: tuple[Step, ...]
    has_more: bool


# Refinement and coverage


@dataclass(frozen=True)
class Equation:
    """A `solved` equation has a variable on its left. `reason` says why one is `stuck`, or a `clash`."""

    left: str
    right: str
    outcome: Literal["solved", "stuck", "clash"]
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.left} = {self.right}"


@dataclass(frozen=True)
class Possibility:
    """Whether a constructor or pattern can have built a value of some type. If not, its last equation clashes."""

    pattern: str
    builds: str
    possible: bool
    equations: tuple[Equation, ...]


@dataclass(frozen=True)
class BranchRefinement:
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


@dataclass(frozen=True)
class CaseRefinement:
    """`indexed` says that the match taught something about types. `ruled_out` need no branch."""

    subject: str
    type: str
    span: Span
    indexed: bool
    branches: tuple[BranchRefinement, ...]
    ruled_out: tuple[Possibility, ...]


@dataclass(frozen=True)
class Refinements:
    signature: str
    cases: tuple[CaseRefinement, ...]


@dataclass(frozen=True)
class Coverage:
    type: str
    constructors: tuple[Possibility, ...]


# Classes


@dataclass(frozen=True)
class Candidate:
    """One way to meet a goal: a dictionary in `scope`, a `superclass` inside one, or a declared `instance`.

    `reason` explains every verdict but `chosen`; for a superclass it gives the path, such as "inside Ord(a)".
    Only the candidate that search committed to has `subgoals`; it has `failed` if one of them did.
    """

    text: str
    origin: Literal["scope", "superclass", "instance"]
    verdict: Literal["chosen", "failed", "no match", "less specific", "tied"]
    reason: str
    subgoals: tuple[SearchTree, ...]


@dataclass(frozen=True)
class SearchTree:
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


@dataclass(frozen=True)
class RecordField:
    """A method, or a superclass's dictionary with that record `nested`."""

    name: str
    type: str
    has_default: bool
    nested: ClassRecord | None


@dataclass(frozen=True)
class ClassRecord:
    """The record that a class generates: `head` is `Ord(a)` and `record` is `OrdDict(a)`."""

    head: str
    record: str
    fields: tuple[RecordField, ...]
    bridged: bool


@dataclass(frozen=True)
class Slot:
    """One field of a dictionary. `holds` names a function, a builtin, or the `nested` dictionary."""

    name: str
    type: str
    kind: Literal["function", "builtin", "default", "dictionary"]
    holds: str
    nested: Dictionary | None


@dataclass(frozen=True)
class Dictionary:
    """An instance's dictionary. `arguments` are those it is built from; one still to be passed has no `slots`."""

    head: str
    record: str
    instance: str
    slots: tuple[Slot, ...]
    arguments: tuple[Dictionary, ...]


@dataclass(frozen=True)
class ClassInstances:
    """`instances` pairs each declared head, such as `Eq(List(a)) [Eq(a)]`, with where it comes from."""

    head: str
    origin: str
    methods: tuple[str, ...]
    instances: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Bridge:
    """`covered` pairs an instance with its Python types, and `left_out` pairs one with the reason."""

    head: str
    python: str
    covered: tuple[tuple[str, str], ...]
    left_out: tuple[tuple[str, str], ...]


# Constraints and protocols


@dataclass(frozen=True)
class Witness:
    """A requirement at one type, with the `function` that meets it or the `reason` that none does.

    `component` names the part of a composition that asks for it.
    """

    name: str
    type: str
    component: str
    met: bool
    function: str
    reason: str


@dataclass(frozen=True)
class Conformance:
    """`kind` is "constraint" or "protocol". The witnesses are in the order of their slots."""

    type: str
    interface: str
    kind: str
    witnesses: tuple[Witness, ...]


@dataclass(frozen=True)
class Verdict:
    name: str
    type: str
    component: str
    safe: bool
    reason: str


@dataclass(frozen=True)
class Safety:
    """Whether each requirement can be called on a `form`, which is `some C` or `Box(P)`."""

    interface: str
    form: str
    verdicts: tuple[Verdict, ...]


# Totality

Relation = Literal["smaller", "same", "unknown"]


@dataclass(frozen=True)
class Descent:
    """How the `argument` for the callee's `parameter` compares with the caller's parameter `of`, if any."""

    parameter: str
    argument: str
    relation: Relation
    of: str


@dataclass(frozen=True)
class RecursiveCall:
    caller: str
    callee: str
    text: str
    span: Span | None
    arguments: tuple[Descent, ...]


@dataclass(frozen=True)
class Totality:
    """`promised` is whether it is marked `@total`. With no `obstacles`, it is total or could be so marked."""

    signature: str
    promised: bool
    calls: tuple[RecursiveCall, ...]
    obstacles: tuple[str, ...]


# The session


@dataclass(frozen=True)
class Goal:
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


@dataclass(frozen=True)
class Info:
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


@dataclass(frozen=True)
class Declared:
    """A declaration that a cell made, with the main thing to see about it, if there is more than its signature."""

    info: Info
    detail: ClassRecord | Dictionary | Refinements | None


@dataclass(frozen=True)
class Notice:
    """What an edit did to the rest of the session, by name."""

    checked_again: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    restored: tuple[str, ...] = ()
    withdrawn: tuple[str, ...] = ()
    stale: tuple[str, ...] = ()


@dataclass(frozen=True)
class Standing:
    """One line of what a session holds. `why` explains any state but `ready`."""

    info: Info
    state: Literal["ready", "set aside", "stale", "moved"]
    why: str


@dataclass(frozen=True)
class Result:
    """The value of a cell's last expression. `text` is source text, shortened if it is long."""

    text: str
    type: str
    value: object
