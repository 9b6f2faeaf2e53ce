"""The heap in the middle of a run: what the running functions hold, and what has been moved or dropped so far.

An object is drawn while a variable leads to it, and at a step that is about it. A box is also drawn for as long as it
exists, since the heap tells of its drop. Anything else may be taken apart or built anew without a word.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import NamedTuple

from pellucid import ir
from pellucid.core.variables import Variable
from pellucid.explain.heap.frames import locals_of, running
from pellucid.explain.heap.roots import type_text, variable_root
from pellucid.explain.heap.snapshots import GONE, MOST_NAMES, Numbering, Root, is_object, snapshot
from pellucid.python.runtime.data import Data, fields
from pellucid.python.runtime.events import Scope
from pellucid.python.runtime.owners import Box, BoxedCallable, Ref, type_name
from pellucid.python.runtime.packages import Package, Witnesses
from pellucid.reports.heap import Heap, State
from pellucid.reports.trace import Frame, Stack, Subject
from pellucid.session.session import Session
from pellucid.source import Span

_FRAMES_SHOWN = 6
# Of what is gone, and of packages that nothing may hold yet, only the latest stay in view.
_RECENT = 8
_MODES = {"value": "", "&": "&", "&mut": "&mut "}

Name = ir.Local | ir.Global


def type_of(value: object) -> str:
    """As much of its type as a value shows."""
    match value:
        case Package():
            return f"some {value.interface.name}"
        case Witnesses():
            return value.descriptor.name
        case Data() if value.__slots__ and isinstance(hidden := fields(value)[0], ir.Descriptor):
            return hidden.name
        case Data():
            return value.__variant__.type_name or value.__variant__.name
        case tuple():
            return "tuple"
    return "function" if callable(value) else type_name(value)


class Entering(NamedTuple):
    """A call whose frame Python has yet to make, or which `replaces` the one that is running."""

    function: ir.Function
    arguments: Sequence[object]
    replaces: bool = False


class Moment(NamedTuple):
    heap: Heap
    stack: Stack
    leaving: int | None


class _Gone(NamedTuple):
    value: object
    state: State


@dataclass
class Moments:
    """Of the session's variables, only those that `code` mentions are shown."""

    session: Session
    numbering: Numbering
    code: Span
    # What the coming step is about, and the variable that it moves from, which has not been emptied yet.
    _subjects: list[object] = field(default_factory=list)
    _leaving: tuple[FrameType | None, Name] | None = None
    _boxes: dict[int, object] = field(default_factory=dict)
    _packages: deque[Package] = field(default_factory=lambda: deque(maxlen=_RECENT))
    _dropped: dict[int, object] = field(default_factory=dict)
    _graves: deque[object] = field(default_factory=lambda: deque(maxlen=_RECENT))
    # A move that nothing could observe leaves the value in Python's variable, so moves are remembered here.
    _gone: dict[tuple[FrameType | None, Name], _Gone] = field(default_factory=dict)
    _types: dict[Variable, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._words = set(re.findall(r"\w+", self.code.text))

    def subject(self, value: object) -> Subject:
        if not is_object(value) or isinstance(value, Witnesses):
            return Subject(type_of(value))
        self._subjects.append(value)
        if isinstance(value, Box | BoxedCallable) and id(value) not in self._dropped:
            self._boxes[id(value)] = value
        elif isinstance(value, Package) and not any(each is value for each in self._packages):
            self._packages.append(value)
        return Subject(type_of(value), self.numbering.number(value))

    def drop(self, value: object, owner: object) -> Subject:
        """The `owner` is the value, or holds it and so goes with it."""
        last = self._graves[-1] if self._graves else None
        is_payload = isinstance(value, Data) and isinstance(last, Box) and last.contents is value
        for each in filter(is_object, (owner, value)):
            is_drawn = (each is value and not is_payload) or self.numbering.knows(each)
            if id(each) not in self._dropped and is_drawn:
                self._graves.append(each)
            self._dropped[id(each)] = each
            self._boxes.pop(id(each), None)
        # A payload is drawn inside its box, and is no object of its own.
        return Subject(type_of(value)) if is_payload else self.subject(value)

    def use(self, variable: Name, value: object, moves: bool) -> None:
        key = next(running())[0] if isinstance(variable, ir.Local) else None, variable
        self._gone.pop(key, None)
        if moves:
            self._gone[key], self._leaving = _Gone(value, "moved"), key

    def given_to_drop(self, value: object) -> None:
        """A variable that has just been moved into `drop` is better called dropped."""
        key = next(reversed(self._gone), None)
        if key and self._gone[key].value is value:
            self._gone[key] = _Gone(value, "dropped")

    def start_again(self) -> None:
        """A tail call binds every variable of its frame anew."""
        frame, _ = next(running())
        self._gone = {key: gone for key, gone in self._gone.items() if key[0] is not frame}

    def forget_loose(self) -> None:
        """For after a stretch that was not followed, in which any box may have been dropped."""
        self._boxes, self._gone = {}, {}
        self._packages.clear()
        self._graves.clear()

    def now(self, scope: Scope | None = None, entering: Entering | None = None) -> Moment:
        """`scope` is that of the innermost call, where its line does not tell."""
        calls = [(frame, site) for frame, site in running() if not site.in_library]
        calls = calls[1:] if entering and entering.replaces else calls
        inner = [(entering.function.name.title, list(self._parameters(entering)))] if entering else []
        for frame, site in calls[: _FRAMES_SHOWN - len(inner)]:
            title, seen = site.owner.name.title if site.owner else "", scope if scope and not inner else site.scope
            inner.append((title, list(self._locals(frame, seen, title))))
        named = list(self._variables())
        # Where there is no room for all, the innermost calls matter most.
        while len(inner) > 1 and len(named) + sum(len(each) for _, each in inner) > MOST_NAMES:
            inner.pop()
        hidden = calls[len(inner) - bool(entering) :]
        frames = [Frame("", range(len(named)))]
        for title, variables in reversed(inner):
            start = len(named) if title or len(frames) > 1 else frames.pop().positions.start
            named += variables
            frames.append(Frame(title, range(start, len(named))))

        roots = [root for root, _ in named]
        roots += [Root("", "", each, self._state(each)) for each in (*self._subjects, *reversed(self._graves))]
        loose = [*reversed(self._boxes.values()), *reversed(self._packages)]
        heap = snapshot(roots, self.session.program.code, self.numbering, loose, self._dropped)
        leaving = next((at for at, (_, is_leaving) in enumerate(named[:MOST_NAMES]) if is_leaving), None)
        self._subjects, self._leaving = [], None
        return Moment(heap, Stack(tuple(frames), sum(site.owner is not None for _, site in hidden)), leaving)

    def _state(self, value: object) -> State:
        return "dropped" if id(value) in self._dropped else "ready"

    def _variables(self) -> Iterator[tuple[Root, bool]]:
        for name, variable in self.session.variables.current.items():
            if name.rstrip("?!'") not in self._words or not variable.top.link:
                continue
            if variable not in self._types:
                self._types[variable] = type_text(self.session, variable)
            root, key = variable_root(self.session, variable, self._types[variable]), (None, variable.top.link)
            if variable.owned and (root.value is None or root.value is GONE or key == self._leaving):
                state = (
                    self._gone[key].state if key in self._gone else "dropped" if root.state == "dropped" else "moved"
                )
                yield Root(root.name, root.type, GONE, state), key == self._leaving
            elif root.state != "stale":
                yield root._replace(state=self._state(root.value)), False

    def _locals(self, frame: FrameType, scope: Scope | None, function: str) -> Iterator[tuple[Root, bool]]:
        for variable, value in locals_of(frame, scope):
            gone, is_leaving = self._gone.get((frame, variable)), (frame, variable) == self._leaving
            if gone and (value is None or is_leaving or (value is gone.value and not variable.mutable)):
                yield Root(_label(variable.name, function), type_of(gone.value), GONE, gone.state), is_leaving
            elif value is not None and not isinstance(value, Witnesses):
                yield self._holding(_label(variable.name, function), variable.mode, value), False

    def _parameters(self, entering: Entering) -> Iterator[tuple[Root, bool]]:
        title = entering.function.name.title
        for parameter, value in zip(entering.function.parameters, entering.arguments, strict=True):
            # Placing the drops may have renamed a parameter that is an owner.
            name = parameter.name if parameter.span else parameter.name.removeprefix("given_")
            if (parameter.span or parameter.owned) and value is not None and not isinstance(value, Witnesses):
                yield self._holding(_label(name, title), parameter.mode, value), False

    def _holding(self, label: str, mode: ir.Mode, value: object) -> Root:
        value = value.contents if mode == "&mut" and isinstance(value, Ref) else value
        return Root(label, _MODES[mode] + type_of(value), value, self._state(value))


def _label(variable: str, function: str) -> str:
    return f"{variable} in {function}" if function else variable
