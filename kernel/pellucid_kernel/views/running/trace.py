"""A run as a timeline. Each step is one line, which opens on its source and on the heap at that moment."""

import json

from pellucid.diagnostics import Mark, counted
from pellucid.reports import trace as t
from pellucid_kernel.views import document as doc
from pellucid_kernel.views.messages.excerpt import excerpt
from pellucid_kernel.views.rendering import html, plain
from pellucid_kernel.views.rendering.render import LARGEST_BYTES
from pellucid_kernel.views.running.heap import heap_pictures, heap_text

_WIDEST_LINE = 66
_ROOM = LARGEST_BYTES * 0.92
# The part of the room that steps may fill before any has a picture.
_ROOM_FOR_TEXT = _ROOM * 0.7
_SOURCES: dict[t.Through, str] = {
    "package": "package",
    "bound": "bound",
    "box": "box",
    "callable": "callable",
    "dictionary": "passed dictionary",
    "captured dictionary": "captured dictionary",
}


def trace_view(trace: t.Trace, *, finished: bool) -> doc.Block:
    """Pictures are large, so in a long trace the later steps have their heap as text only."""
    steps: list[doc.Block] = []
    used = 0
    for number, step in enumerate(trace.steps, 1):
        block = _step(number, step, None)
        if used + _size(block) > _ROOM_FOR_TEXT:
            break
        used += _size(block)
        steps.append(block)
    shown = trace.steps[: len(steps)]
    for at, picture in enumerate(heap_pictures([step.heap for step in shown])):
        block = _step(at + 1, shown[at], picture)
        if (used := used + _size(block) - _size(steps[at])) > _ROOM:
            break
        steps[at] = block

    notes = []
    if left_out := trace.left_out + len(trace.steps) - len(steps):
        notes.append(f"… {'' if trace.watched_to_end else 'at least '}{counted(left_out, 'more step')} left out")
    if not trace.watched_to_end:
        notes.append("The rest of the run went unwatched, at full speed.")
    elif not steps:
        notes.append("Nothing was packed, allocated, moved, borrowed, dispatched or dropped.")
    if not finished:
        notes.append("The cell stopped before its end.")
    title = doc.line(doc.Quiet(counted(len(steps), "step")))
    return doc.Card("Trace", title, [*[doc.Stack(steps)] * bool(steps), *map(doc.note, notes)])


def _size(block: doc.Block) -> int:
    return len(json.dumps([html.draw(block), plain.draw(block)]))


def _step(number: int, step: t.Step, picture: doc.Picture | None) -> doc.Block:
    badge, words = _told(step.event)
    where = f"line {step.span.line}" if step.span else "between statements" if not step.function else ""
    # Every box is made by the library, which goes without saying.
    library = "" if isinstance(step.event, t.Allocated | t.AllocationFailed) else step.library
    where = ", ".join(filter(None, [step.function, where, library and f"inside {library}"]))
    said = doc.prose(words, doc.Quiet(str(number)), badge)
    body: list[doc.Block] = []
    if step.span:
        rows = excerpt([Mark(step.span.now, "")], "info", _WIDEST_LINE)
        body.append(doc.Listing([piece for row in rows for piece in [("plain", "\n"), *row]][1:], aligned=True))
    if step.heap.names or step.heap.objects:
        text = heap_text(step.heap)
        body.append(doc.Twofold(picture, text) if picture else text)
    return doc.Folded(doc.Line([*said.parts, doc.Quiet(f" · {where}" if where else "")]), doc.Stack(body))


def _told(event: t.Event) -> tuple[doc.Badge, str]:
    match event:
        case t.Packed(package, hidden, indices, again):
            held = f"{'the same ' * again}indices {list(indices)}"
            return doc.Badge("pack", "warning"), f"`{hidden}` into {_named(package)}, with {held}"
        case t.Allocated(box, payload):
            return doc.Badge("allocate", "good"), f"{_named(box)}, holding `{payload}`"
        case t.AllocationFailed(payload):
            return doc.Badge("allocation fails", "error"), f"no box for `{payload}`"
        case t.Moved(place, value):
            return doc.Badge("move", "warning"), f"{_named(value)} out of `{_short(place)}`"
        case t.Borrowed(place, mode, value):
            purpose = "to change" if mode == "&mut" else "to read"
            return doc.Badge("borrow"), f"`{_short(place)}`{f' (#{value.number})' * bool(value.number)}, {purpose}"
        case t.Dispatched():
            return doc.Badge("dispatch", "info"), _route(event)
        case t.Dropped(value, variable, method, emptied):
            how = ", whose payload was taken out" * emptied + f", running `{method}`" * bool(method)
            return doc.Badge("drop", "error"), _named(value) + f", owned by `{variable}`" * bool(variable) + how
        case t.Called(function):
            return doc.Badge("call"), f"`{function}`, directly"
        case t.Branched(pattern, position, branches):
            return doc.Badge("case"), f"takes `{_short(pattern)}`, branch {position} of {branches}"


def _route(call: t.Dispatched) -> str:
    source = call.source
    which = f" #{source.number}" if source.number else ""
    if call.through == "bound" and source.type:
        which = f" on `{source.type}`"
    stops = [_SOURCES[call.through] + which]
    stops += ["its table"] * (call.through == "box")
    stops += [f"{name} {at}" for name, at in (("slot", call.slot), ("index", call.index)) if at is not None]
    return f"`{call.method}`: " * bool(call.method) + " → ".join([*stops, f"`{call.function}`"])


def _named(subject: t.Subject) -> str:
    return f"#{subject.number} " * bool(subject.number) + f"`{subject.type}`"


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 40 else f"{text[:40]}…"
