"""The heap in the middle of a run: what the running functions hold, and what has been moved or dropped so far."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from types import FrameType

from pellucid import ir
from pellucid.explain.heap.roots import variable_root
from pellucid.explain.heap.snapshots import Numbering, Root, is_object, snapshot
from pellucid.python.emit.sites import SITES, Site, site_of
from pellucid.python.runtime.data import Data, fields
from pellucid.python.runtime.owners import Box, Ref, type_name
from pellucid.python.runtime.packages import Package, Witnesses
from pellucid.reports.heap import Heap, State
from pellucid.reports.trace import Subject
from pellucid.session.session import Session
from pellucid.source import Span

_FRAMES_SHOWN = 4
_FRAMES_SEARCHED = 10_000


def running() -> Iterator[tuple[FrameType, Site]]:
    """The calls of compiled functions that are under way, innermost first, and where each has got to."""
    frame, in_part = inspect.currentframe(), None
    for _ in range(_FRAMES_SEARCHED):
        if frame is None:
            return
        if site := site_of(frame):
            # A deeply nested part of a function has a frame of its own, but keeps its variables in its host's.
            if frame.f_globals[SITES][frame.f_code.co_firstlineno].starts_part:
                in_part = in_part or site
            else:
                yield frame, in_part or site
                in_part = None
        frame = frame.f_back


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


@dataclass
class Moments:
    """Of the session's variables, only those that `code` mentions are shown."""

    session: Session
    numbering: Numbering
    code: Span
    _seen: dict[int, object] = field(default_factory=dict)
    _dropped: set[int] = field(default_factory=set)
    # A move that nothing could observe leaves the value in Python's variable, so moves are remembered here.
    _moved: dict[tuple[FrameType, ir.Local | ir.Global], object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._words = set(re.findall(r"\w+", self.code.text))

    def subject(self, value: object) -> Subject:
        """From now on the value stays in view, even while no variable holds it."""
        if not is_object(value) or isinstance(value, Witnesses):
            return Subject(type_of(value))
        self._seen[id(value)] = value
        return Subject(type_of(value), self.numbering.number(value))

    def drop(self, value: object) -> Subject:
        if isinstance(value, Data) and any(
            isinstance(each, Box) and each.contents is value and id(each) in self._dropped
            for each in self._seen.values()
        ):
            # A payload is drawn inside its box, and is no object of its own.
            return Subject(type_of(value))
        if is_object(value):
            self._dropped.add(id(value))
        return self.subject(value)

    def use(self, variable: ir.Local | ir.Global, value: object, moves: bool) -> None:
        frame, _ = next(running())
        self._moved.pop((frame, variable), None)
        if moves:
            self._moved[frame, variable] = value

    def start_again(self) -> None:
        """A tail call may hand an owner back to the parameter that it was moved from."""
        frame, site = next(running())
        # Placing the drops may have renamed a parameter that is an owner.
        names = {each.name.removeprefix("given_") for each in site.owner.parameters} if site.owner else set()
        for key in [key for key in self._moved if key[0] is frame and key[1].name in names]:
            del self._moved[key]

    def heap(self, leaving: ir.Local | ir.Global | None) -> Heap:
        """The variable `leaving` is being moved from, and has not been emptied yet."""
        own = list(islice(((each, site) for each, site in running() if not site.in_library), _FRAMES_SHOWN))
        roots = list(self._variables(leaving))
        for each, site in reversed(own):
            roots += self._locals(each, site, leaving if each is own[0][0] else None)
        roots += [Root("", "", value, self._state(value)) for value in reversed(self._seen.values())]
        return snapshot(roots, self.session.program.code, self.numbering)

    def _state(self, value: object) -> State:
        return "dropped" if id(value) in self._dropped else "ready"

    def _variables(self, leaving: ir.Local | ir.Global | None) -> Iterator[Root]:
        for name, variable in self.session.variables.current.items():
            if name.rstrip("?!'") in self._words and (root := variable_root(self.session, variable)).state != "stale":
                is_moved = variable.owned and (root.value is None or variable.link is leaving)
                yield root._replace(state="moved" if is_moved else self._state(root.value))

    def _locals(self, frame: FrameType, site: Site, leaving: ir.Local | ir.Global | None) -> Iterator[Root]:
        where = f" in {site.owner.name.title}" if site.owner else ""
        roots: dict[str, Root] = {}
        values = frame.f_locals
        for variable, (name, _) in site.variables.items():
            if isinstance(variable, ir.Global) or not variable.span or name not in values:
                continue
            value = values[name]
            if isinstance(value, Witnesses):
                continue
            if variable.mode == "&mut" and isinstance(value, Ref):
                value = value.contents
            label, mode = variable.name + where, {"value": "", "&": "&", "&mut": "&mut "}[variable.mode]
            gone = self._moved.get((frame, variable))
            if gone is not None and (value is None or variable is leaving or (value is gone and not variable.mutable)):
                roots[name] = Root(label, type_of(gone), None, "moved")
            elif value is not None:
                roots.setdefault(name, Root(label, mode + type_of(value), value, self._state(value)))
        yield from roots.values()
