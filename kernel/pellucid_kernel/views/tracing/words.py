"""What a trace says of each step."""

from collections.abc import Iterator
from typing import assert_never

from pellucid.diagnostics import counted
from pellucid.reports import trace as t
from pellucid_kernel.views import document as doc

_SOURCES: dict[t.Through, str] = {
    "package": "package",
    "bound": "bound",
    "box": "box",
    "callable": "callable",
    "dictionary": "passed dictionary",
    "captured dictionary": "captured dictionary",
}


def told(event: t.Event) -> tuple[doc.Badge, str]:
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
        case t.Called(function, replaces):
            return doc.Badge("call"), f"`{function}`, " + ("in place of the running call" if replaces else "directly")
        case t.Returned(function, value):
            return doc.Badge("return"), f"`{function}` gives " + (
                f"`{value}`" if isinstance(value, str) else _named(value)
            )
        case t.Branched(pattern, position, branches):
            return doc.Badge("case"), f"takes `{_short(pattern)}`, branch {position} of {branches}"
        case t.Ended():
            return doc.Badge("end", "good"), "the cell is over"
        case _:
            assert_never(event)


def where(step: t.Step) -> str:
    if isinstance(step.event, t.Ended):
        return ""
    line = f"line {step.span.line}" if step.span else "between statements" if not step.function else ""
    # Every box is made by the library, which goes without saying.
    library = "" if isinstance(step.event, t.Allocated | t.AllocationFailed) else step.library
    return ", ".join(filter(None, [step.function, line, library and f"inside {library}"]))


def endings(trace: t.Trace, shown: int, *, finished: bool) -> Iterator[str]:
    """What there is to say of a trace whose steps end with the one that has the number `shown`."""
    if left_out := trace.left_out + len(trace.steps) - shown:
        yield f"… {'' if trace.watched_to_end else 'at least '}{counted(left_out, 'more step')} left out"
    if not trace.watched_to_end:
        yield "The rest of the run went unwatched, at full speed."
    elif not trace.steps:
        yield "Nothing was packed, allocated, moved, borrowed, dispatched or dropped."
    if not finished:
        yield "The cell stopped before its end."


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
