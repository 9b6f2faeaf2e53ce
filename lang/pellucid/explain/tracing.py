"""Watching a program run, through Python's own trace function.

The code that is watched is the code that always runs. Its marks say what reaching a line, or calling from one, means;
packs, allocations and drops are seen in the runtime's own functions.
"""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from pellucid import ir
from pellucid.diagnostics import Failure
from pellucid.explain.heap.moments import Moments, running, site_of, type_of
from pellucid.explain.heap.snapshots import Numbering, declared_in
from pellucid.python.emit import marks
from pellucid.python.emit.unit import SITES, Site
from pellucid.python.runtime.data import Data
from pellucid.python.runtime.owners import Box, BoxedCallable, Heap, Ref
from pellucid.python.runtime.packages import Package, Witnesses, repacked
from pellucid.reports import trace
from pellucid.session.session import Session
from pellucid.source import Span

MOST_STEPS = 60
# Calls and branches are only context, so they may not crowd out the rest.
MOST_QUIET_STEPS = 20
# Watching slows a program many times over. It ends after this many lines and calls, or events that were only counted.
MOST_LOOKS = 1_000_000
MOST_COUNTED = 10_000

_RETURNING = {each.__code__ for each in (Package.__init__, Heap.may_allocate, Heap.allocate, Heap.allocate_callable)}
_RETURNING.add(Heap.unbox.__code__)
# These gather what they discard in a collection that the program never had.
_GATHERING = {Heap.clear.__code__, Heap.dict_of.__code__}

Watcher = Callable[[FrameType, str, Any], Any]


class Tracer:
    """Records what the session's programs do inside `attached`. `code` is the text that is going to be run."""

    def __init__(self, session: Session, numbering: Numbering, code: Span) -> None:
        self._program = session.program
        self._moments = Moments(session, numbering, code)
        self._steps: list[trace.Step] = []
        self._left_out = self._quiet = self._looks = 0
        self._is_watching = self._has_stopped = False
        self._previous: Any = None
        # The frames that a step led into. Only in these, and in statements, is the branch of a `case` a step.
        self._entered: set[FrameType] = set()

    def recorded(self) -> trace.Trace:
        # A session that is reset starts another program, which is not watched.
        saw_all = not self._has_stopped and self._moments.session.program is self._program
        return trace.Trace(tuple(self._steps), self._left_out, saw_all)

    @contextmanager
    def attached(self) -> Iterator[None]:
        outer, self._program.watching = self._program.watching, self._watching
        try:
            yield
        finally:
            self._program.watching = outer

    @contextmanager
    def _watching(self) -> Iterator[None]:
        if self._is_watching or self._has_stopped:
            yield
            return
        self._previous, self._is_watching = sys.gettrace(), True
        try:
            sys.settrace(self._on_call)
            yield
        finally:
            sys.settrace(self._previous)
            self._is_watching = False

    def _goes_on(self) -> bool:
        self._looks += 1
        has_counted_enough = len(self._steps) >= MOST_STEPS and self._left_out >= MOST_COUNTED
        if not self._has_stopped and (self._looks > MOST_LOOKS or has_counted_enough):
            self._has_stopped = True
            sys.settrace(self._previous)
        return not self._has_stopped

    # What Python calls

    def _on_call(self, frame: FrameType, _event: str, _argument: object) -> Watcher | None:
        if not self._goes_on():
            return None
        code, caller = frame.f_code, frame.f_back
        if code is Heap.drop.__code__:
            return self._dropping()
        if caller and (site := site_of(caller)):
            for mark in site.marks:
                self._called(mark, caller, frame)
        elif caller and caller.f_code is Heap.drop.__code__ and SITES in frame.f_globals:
            self._calls_drop_method(caller)
        if code in _RETURNING:
            return self._on_return
        return self._on_line if SITES in frame.f_globals else None

    def _on_line(self, frame: FrameType, event: str, _argument: object) -> Watcher | None:
        if event == "line" and self._goes_on() and (site := site_of(frame)) and site.marks and _is_own(site):
            for mark in site.marks:
                if isinstance(mark, marks.Use):
                    self._used(mark, frame)
                elif isinstance(mark, marks.NextTurn):
                    self._moments.start_again(frame)
                elif isinstance(mark, marks.Branch) and (site.owner is None or frame in self._entered):
                    self._branched(mark, frame)
        return self._on_line

    def _on_return(self, frame: FrameType, event: str, result: object) -> Watcher | None:
        if event != "return":
            return self._on_return
        code, subject, caller = frame.f_code, self._moments.subject, frame.f_back
        assert caller
        if code is Package.__init__.__code__:
            made, again = frame.f_locals["self"], caller.f_code is repacked.__code__
            self._record(frame, None, lambda: trace.Packed(subject(made), made.descriptor.name, made.indices, again))
        elif code is Heap.unbox.__code__:
            self._record(frame, None, lambda: trace.Dropped(self._moments.drop(frame.f_locals["box"]), emptied=True))
        elif isinstance(result, Box | BoxedCallable):
            payload = type_of(result.contents) if isinstance(result, Box) else "fn"
            self._record(frame, None, lambda: trace.Allocated(subject(result), payload))
        elif result is False:
            offered = caller.f_locals
            payload = type_of(offered["payload"]) if "payload" in offered else "fn"
            self._record(frame, None, lambda: trace.AllocationFailed(payload))
        return None

    def _dropping(self) -> Watcher:
        """Follows one call of `Heap.drop`, which holds each thing that it reaches in `value`."""
        last = None

        def on_line(frame: FrameType, _event: str, _argument: object) -> Watcher:
            nonlocal last
            if self._goes_on() and (value := frame.f_locals.get("value")) is not last:
                last = value
                is_gathered = (
                    frame.f_back and frame.f_back.f_code in _GATHERING and value is frame.f_locals["owners"][0]
                )
                if isinstance(value, Box | BoxedCallable | list | dict) and not is_gathered:
                    self._dropped(frame, value, "")
            return on_line

        return on_line

    # What it means

    def _used(self, mark: marks.Use, frame: FrameType) -> None:
        assert mark.span
        place, moves = (
            mark.span.text.removeprefix(mark.mode if mark.mode != "value" else "").strip(),
            mark.mode == "value",
        )

        def event() -> trace.Event:
            value = _peek(mark.place, frame)
            value = value.contents if isinstance(value, Ref) else value
            self._moments.use(frame, mark.variable, value, moves)
            subject = self._moments.subject(value)
            return trace.Moved(place, subject) if moves else trace.Borrowed(place, mark.mode, subject)

        self._record(frame, mark.span, event, leaving=mark.variable if moves else None)

    def _branched(self, mark: marks.Branch, frame: FrameType) -> None:
        self._record(frame, mark.span, lambda: mark.event, quiet=True)

    def _called(self, mark: marks.Mark, caller: FrameType, callee: FrameType) -> None:
        site = site_of(callee)
        if isinstance(mark, marks.IndirectCall):
            self._record(caller, mark.span, lambda: self._dispatch(mark, caller, callee))
        elif isinstance(mark, marks.DirectCall) and site and site.owner and _is_own(site) and not site.owner.constant:
            self._record(caller, mark.span, lambda: trace.Called(mark.function.title), quiet=True)
        else:
            return
        self._entered.add(callee)

    def _dispatch(self, mark: marks.IndirectCall, caller: FrameType, callee: FrameType) -> trace.Event:
        source = _peek(mark.source, caller) if mark.source else None
        site, index = site_of(callee), None
        function = site.owner.name.title if site and site.owner else ""
        if isinstance(source, Package | Witnesses) and mark.slot is not None:
            index = source.indices[mark.slot]
            function = self._program.code.rows[index].title
        elif mark.through == "callable":
            function = f"fn in {maker}" if (maker := declared_in(getattr(source, "function", None))) else "fn"
        elif not site or not site.owner or callee.f_code.co_qualname != callee.f_code.co_name:
            # The entry is a closure, made by the code that built the dictionary.
            function = f"{function}.{mark.method}" if function else mark.method
        subject = trace.Subject("") if source is None else self._moments.subject(source)
        return trace.Dispatched(mark.method, mark.through, mark.slot, index, function, subject)

    def _calls_drop_method(self, dropping: FrameType) -> None:
        value = dropping.f_locals["value"]
        assert isinstance(value, Data) and value.__variant__.drop
        self._dropped(dropping, value, value.__variant__.drop.title)

    def _dropped(self, dropping: FrameType, value: object, method: str) -> None:
        """A drop that the compiler placed is shown at the variable whose life it ends."""
        site, owners = site_of(dropping.f_back), dropping.f_locals["owners"]
        mark = next((each for each in site.marks if isinstance(each, marks.Drop)), None) if site else None
        span, name = None, ""
        if site and mark and not site.in_library:
            waiting = {id(each) for each in dropping.f_locals["pending"]}
            begun = [pair for pair in zip(mark.owners, owners, strict=True) if pair[1] is not None]
            variable, owner = [pair for pair in begun if id(pair[1]) not in waiting or pair is begun[0]][-1]
            span = mark.span or (variable.span if variable else None)
            name = variable.name if variable and variable.span and owner is value else ""
        self._record(dropping, span, lambda: trace.Dropped(self._moments.drop(value), name, method))

    def _record(
        self,
        frame: FrameType,
        span: Span | None,
        event: Callable[[], trace.Event],
        *,
        quiet: bool = False,
        leaving: ir.Local | ir.Global | None = None,
    ) -> None:
        """An event that is only counted is never worked out."""
        self._quiet += quiet
        if len(self._steps) >= MOST_STEPS or (quiet and self._quiet > MOST_QUIET_STEPS):
            self._left_out += 1
            return
        span, function, library = self._whereabouts(frame, span)
        self._steps.append(trace.Step(event(), span, function, library, self._moments.heap(frame, leaving)))

    def _whereabouts(self, frame: FrameType, span: Span | None) -> tuple[Span | None, str, str]:
        """The innermost place in the user's own code, its function, and the library function that it had called."""
        library = ""
        for _, site in running(frame):
            title = site.owner.name.title if site.owner else ""
            if not site.in_library:
                return span or site.span, title, library
            span, library = None, title
        return None, "", library


def _is_own(site: Site) -> bool:
    """Whether the user wrote it, and not the library or the compiler."""
    return not (site.in_library or (site.owner and site.owner.name.definition))


def _peek(place: ast.expr, frame: FrameType) -> object:
    """What a place holds. If it is an item that is not there, the program is about to find that out for itself."""
    try:
        return eval(ast.unparse(place), frame.f_globals, frame.f_locals)
    except Failure:
        return None
