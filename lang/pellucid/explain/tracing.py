"""Recording a run: the events that the runtime tells of become steps, each with the heap at that moment."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import StringIO
from typing import Any

from pellucid import ir
from pellucid.explain.heap.frames import running
from pellucid.explain.heap.moments import Entering, Moments, type_of
from pellucid.explain.heap.snapshots import Numbering, declared_in, has_own_drop, is_object, text_of
from pellucid.host import limits
from pellucid.python.emit.sites import start_of
from pellucid.python.runtime import events
from pellucid.python.runtime.arguments import unpacked
from pellucid.python.runtime.data import Data
from pellucid.python.runtime.owners import Box, BoxedCallable, Ref
from pellucid.python.runtime.packages import Package, Witnesses
from pellucid.reports import trace
from pellucid.session.session import Session
from pellucid.source import Span

MOST_STEPS = 1_200
# Being told slows a program. It ends after this many events of any kind, or this many past the last step.
MOST_EVENTS = 200_000
MOST_COUNTED = 10_000
MOST_OUTPUT = 50_000


class Tracer(events.Observer):
    """Records what the session's programs do inside `attached`. `code` is the text that is going to be run."""

    def __init__(self, session: Session, numbering: Numbering, code: Span) -> None:
        self._program = session.program
        self._moments = Moments(session, numbering, code)
        self._steps: list[trace.Step] = []
        self._left_out = self._events = self._printed = 0
        self._output = StringIO()
        self._has_stopped = False
        # By its `id`, each owner that the user's code is dropping, with the variable's name and where to show it.
        self._released: dict[int, tuple[object, str, Span | None]] = {}

    def recorded(self) -> trace.Trace:
        # A session that is reset starts another program, which is not watched.
        saw_all = not self._has_stopped and self._moments.session.program is self._program
        if self._left_out or not saw_all:
            self._moments.forget_loose()
        with limits.deep_recursion():
            end = trace.Step(trace.Ended(), None, "", "", *self._moments.now(), self._printed)
        return trace.Trace(tuple(self._steps), end, self._output.getvalue(), self._left_out, saw_all)

    @contextmanager
    def attached(self) -> Iterator[None]:
        outer, write = self._program.observer, self._program.write

        def write_and_keep(text: str) -> None:
            self._output.write(text[: max(MOST_OUTPUT - self._printed, 0)])
            self._printed += len(text)
            write(text)

        try:
            self._program.write = write_and_keep
            self._program.observe(self)
            yield
        finally:
            self._program.write = write
            self._program.observe(outer)

    # What the runtime tells

    def uses(self, use: events.Use, value: object) -> None:
        moves, held = use.mode == "value", value.contents if isinstance(value, Ref) else value

        def event() -> trace.Event:
            place = use.span.text.removeprefix("" if moves else use.mode).strip()
            self._moments.use(use.variable, held, moves)
            subject = self._moments.subject(held)
            return trace.Moved(place, subject) if moves else trace.Borrowed(place, use.mode, subject)

        self._record(use.span, event, use.scope)

    def takes(self, branch: events.Branch) -> None:
        self._record(branch.span, lambda: branch.taken, branch.scope)

    def calls(self, direct: events.DirectCall, call: events.Call) -> None:
        if function := _users_own(call[0]):
            entering = Entering(function, unpacked(call[1:], len(function.parameters)))
            self._record(direct.span, lambda: trace.Called(direct.function.title), entering=entering)
        else:
            self._goes_on()

    def returned(self, direct: events.DirectCall, value: object, function: object) -> None:
        def event() -> trace.Event:
            given = self._moments.subject(value) if is_object(value) else text_of(value)
            return trace.Returned(direct.function.title, given)

        if _users_own(function):
            self._record(direct.span, event)

    def turned(self, direct: events.DirectCall, function: object, *arguments: object) -> None:
        def event() -> trace.Event:
            self._moments.start_again()
            return trace.Called(direct.function.title, replaces=True)

        if callee := _users_own(function):
            self._record(direct.span, event, entering=Entering(callee, arguments, replaces=True))

    def dispatches(self, indirect: events.IndirectCall, call: events.Call, source: object = None) -> None:
        self._record(indirect.span, lambda: self._route(indirect, call[0], source))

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
        self._record(None, lambda: trace.Dropped(self._moments.drop(call[1], None), emptied=True))

    def releases(self, drop: events.Drop, call: events.Call) -> None:
        """A drop that the compiler placed is shown at the variable whose life it ends."""
        if not self._goes_on() or len(self._steps) >= MOST_STEPS:
            return
        for variable, owner in zip(drop.holders, unpacked(call[1:], len(drop.holders)), strict=True):
            name, bound_at = (variable.name, variable.span) if variable and variable.span else ("", None)
            self._released[id(owner)] = owner, name, drop.span or bound_at
            if drop.span and not name:
                self._moments.given_to_drop(owner)

    def drops(self, value: object, owner: object) -> None:
        if has_own_drop(value):
            method = value.__variant__.drop if isinstance(value, Data) else None
            held, name, span = self._released.get(id(value)) or self._released.get(id(owner), (None, "", None))
            variable, title = name if held is value else "", method.title if method else ""
            self._record(span, lambda: trace.Dropped(self._moments.drop(value, owner), variable, title))

    # What it means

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
        scope: events.Scope | None = None,
        entering: Entering | None = None,
    ) -> None:
        """An event that is only counted is never worked out."""
        if not self._goes_on():
            return
        if len(self._steps) >= MOST_STEPS:
            self._left_out += 1
            return
        happened, place = event(), _whereabouts(span)
        self._steps.append(trace.Step(happened, *place, *self._moments.now(scope, entering), self._printed))


def _users_own(function: object) -> ir.Function | None:
    """A constant is computed by a call, but the program does not say so."""
    site = start_of(function)
    return site.owner if site and site.owner and site.is_own and not site.owner.constant else None


def _whereabouts(span: Span | None) -> tuple[Span | None, str, str]:
    """The innermost place in the user's own code, its function, and the library function that it had called."""
    library = ""
    for _, site in running():
        title = site.owner.name.title if site.owner else ""
        if not site.in_library:
            return span or site.span, title, library
        span, library = None, title
    return None, "", library
