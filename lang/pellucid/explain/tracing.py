"""Recording a run: the events that the runtime tells of become steps, each with the heap at that moment."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from types import CodeType, FrameType
from typing import Any

from pellucid import ir
from pellucid.explain.heap.moments import Moments, running, type_of
from pellucid.explain.heap.snapshots import Numbering, declared_in
from pellucid.python.emit.sites import start_of
from pellucid.python.runtime import events
from pellucid.python.runtime.arguments import unpacked
from pellucid.python.runtime.data import Data
from pellucid.python.runtime.owners import Box, BoxedCallable, Ref
from pellucid.python.runtime.packages import Package, Witnesses
from pellucid.reports import trace
from pellucid.session.session import Session
from pellucid.source import Span

MOST_STEPS = 60
# Calls and branches are only context, so they may not crowd out the rest.
MOST_QUIET_STEPS = 20
# Being told slows a program. It ends after this many events of any kind, or this many past the last step.
MOST_EVENTS = 200_000
MOST_COUNTED = 10_000


class Tracer(events.Observer):
    """Records what the session's programs do inside `attached`. `code` is the text that is going to be run."""

    def __init__(self, session: Session, numbering: Numbering, code: Span) -> None:
        self._program = session.program
        self._moments = Moments(session, numbering, code)
        self._steps: list[trace.Step] = []
        self._left_out = self._quiet = self._events = 0
        self._has_stopped = False
        # What each caller's last step led into. Only there, and in statements, is the branch of a `case` a step.
        self._entered: dict[FrameType, CodeType] = {}
        # By its `id`, each owner that the user's code is dropping, with the variable's name and where to show it.
        self._released: dict[int, tuple[object, str, Span | None]] = {}

    def recorded(self) -> trace.Trace:
        # A session that is reset starts another program, which is not watched.
        saw_all = not self._has_stopped and self._moments.session.program is self._program
        return trace.Trace(tuple(self._steps), self._left_out, saw_all)

    @contextmanager
    def attached(self) -> Iterator[None]:
        outer = self._program.observer
        try:
            self._program.observe(self)
            yield
        finally:
            self._program.observe(outer)

    # What the runtime tells

    def uses(self, use: events.Use, value: object) -> None:
        moves, held = use.mode == "value", value.contents if isinstance(value, Ref) else value

        def event() -> trace.Event:
            place = use.span.text.removeprefix("" if moves else use.mode).strip()
            self._moments.use(use.variable, held, moves)
            subject = self._moments.subject(held)
            return trace.Moved(place, subject) if moves else trace.Borrowed(place, use.mode, subject)

        self._record(use.span, event, leaving=use.variable if moves else None)

    def takes(self, branch: events.Branch) -> None:
        (frame, site), *callers = islice(running(), 2)
        if site.owner is None or (callers and self._entered.get(callers[0][0]) is frame.f_code):
            self._record(branch.span, lambda: branch.taken, quiet=True)
        else:
            self._goes_on()

    def calls(self, direct: events.DirectCall, call: events.Call) -> None:
        site = start_of(call[0])
        if site and site.owner and site.is_own and not site.owner.constant:
            self._record(direct.span, lambda: trace.Called(direct.function.title), quiet=True)
            self._enter(call[0])
        else:
            self._goes_on()

    def dispatches(self, indirect: events.IndirectCall, call: events.Call, source: object = None) -> None:
        self._record(indirect.span, lambda: self._route(indirect, call[0], source))
        self._enter(call[0])

    def turned(self) -> None:
        if self._goes_on():
            self._moments.start_again()

    def packed(self, again: bool, package: Package) -> None:
        hidden = package.descriptor.name
        self._record(None, lambda: trace.Packed(self._moments.subject(package), hidden, package.indices, again))

    def asked(self, is_granted: bool, table_or_code: object, payload: object) -> None:
        if not is_granted:
            self._record(None, lambda: trace.AllocationFailed("fn" if callable(table_or_code) else type_of(payload)))

    def allocated(self, box: Box | BoxedCallable) -> None:
        payload = type_of(box.contents) if isinstance(box, Box) else "fn"
        self._record(None, lambda: trace.Allocated(self._moments.subject(box), payload))

    def unboxes(self, call: events.Call) -> None:
        self._record(None, lambda: trace.Dropped(self._moments.drop(call[1]), emptied=True))

    def releases(self, drop: events.Drop, call: events.Call) -> None:
        """A drop that the compiler placed is shown at the variable whose life it ends."""
        if not self._goes_on() or len(self._steps) >= MOST_STEPS:
            return
        for variable, owner in zip(drop.holders, unpacked(call[1:], len(drop.holders)), strict=True):
            name, bound_at = (variable.name, variable.span) if variable and variable.span else ("", None)
            self._released[id(owner)] = owner, name, drop.span or bound_at

    def drops(self, value: object, owner: object) -> None:
        method = value.__variant__.drop if isinstance(value, Data) else None
        if method or isinstance(value, Box | BoxedCallable | list | dict):
            held, name, span = self._released.get(id(value)) or self._released.get(id(owner), (None, "", None))
            variable, title = name if held is value else "", method.title if method else ""
            self._record(span, lambda: trace.Dropped(self._moments.drop(value), variable, title))

    # What it means

    def _enter(self, function: Any) -> None:
        if start_of(function):
            self._entered[next(running())[0]] = function.__code__

    def _route(self, indirect: events.IndirectCall, function: Any, source: object) -> trace.Event:
        title, index = declared_in(function), None
        if isinstance(source, Package | Witnesses) and indirect.slot is not None:
            index = source.indices[indirect.slot]
            title = self._program.code.rows[index].title
        elif indirect.through == "callable":
            title = f"fn in {title}" if title else "fn"
        elif not title or function.__qualname__ != function.__name__:
            # The entry is a closure, made by the code that built the dictionary.
            title = f"{title}.{indirect.method}" if title else indirect.method
        subject = trace.Subject("") if source is None else self._moments.subject(source)
        return trace.Dispatched(indirect.method, indirect.through, indirect.slot, index, title, subject)

    def _goes_on(self) -> bool:
        self._events += 1
        has_counted_enough = len(self._steps) >= MOST_STEPS and self._left_out >= MOST_COUNTED
        if not self._has_stopped and (self._events > MOST_EVENTS or has_counted_enough):
            self._has_stopped = True
            self._program.observe(None)
        return not self._has_stopped

    def _record(
        self,
        span: Span | None,
        event: Callable[[], trace.Event],
        *,
        quiet: bool = False,
        leaving: ir.Local | ir.Global | None = None,
    ) -> None:
        """An event that is only counted is never worked out."""
        if not self._goes_on():
            return
        self._quiet += quiet
        if len(self._steps) >= MOST_STEPS or (quiet and self._quiet > MOST_QUIET_STEPS):
            self._left_out += 1
            return
        span, function, library = _whereabouts(span)
        self._steps.append(trace.Step(event(), span, function, library, self._moments.heap(leaving)))


def _whereabouts(span: Span | None) -> tuple[Span | None, str, str]:
    """The innermost place in the user's own code, its function, and the library function that it had called."""
    library = ""
    for _, site in running():
        title = site.owner.name.title if site.owner else ""
        if not site.in_library:
            return span or site.span, title, library
        span, library = None, title
    return None, "", library
