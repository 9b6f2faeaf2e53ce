"""A run as a script for the stepper: at each step the source, the stack, the heap and the output so far."""

from collections.abc import Iterator, Sequence

from pellucid.diagnostics import counted
from pellucid.reports import trace as t
from pellucid.source import Source, Span
from pellucid_kernel.views import document as doc
from pellucid_kernel.views import stepper
from pellucid_kernel.views.running.heap import holding
from pellucid_kernel.views.tracing.pictures import Pictures
from pellucid_kernel.views.tracing.words import endings, told, where

_LINES_AROUND = 12
_LONGEST_LINE = 300


def trace_stepper(trace: t.Trace, *, finished: bool) -> dict[str, str]:
    def script_of(count: int) -> stepper.Script:
        steps = [*trace.steps[:count], trace.end]
        pictures, sources = Pictures(steps), _Sources()
        shown = [
            _step(step, sources, keys, picture)
            for step, keys, picture in zip(steps, pictures.names, pictures.of_steps, strict=True)
        ]
        notes = list(endings(trace, count, finished=finished))
        if unkept := trace.end.printed - len(trace.output):
            notes.append(f"… {counted(unkept, 'more character')} of output left out")
        shown[-1]["notes"] += [stepper.words(each) for each in notes]
        return {
            "kind": "Trace",
            "title": "",
            "steps": shown,
            "sources": sources.shown(),
            "pieces": pictures.pieces,
            "output": doc.visible(trace.output),
        }

    return stepper.packed(script_of, len(trace.steps)) if trace.steps else {}


class _Sources:
    """Only the lines near some step are kept."""

    def __init__(self) -> None:
        self._lines: dict[Source, set[int]] = {}

    def place(self, span: Span) -> stepper.Place:
        source, start, end = span.now
        (first, left), (last, right) = source.position(start), source.position(end)
        near = range(max(first - _LINES_AROUND, 1), min(first + _LINES_AROUND, len(source.lines)) + 1)
        self._lines.setdefault(source, set()).update(near)
        return {"source": list(self._lines).index(source), "start": (first, left - 1), "end": (last, right - 1)}

    def shown(self) -> list[stepper.Source]:
        return [
            {"name": source.name, "lines": [(at, _clipped(source.lines[at - 1])) for at in sorted(numbers)]}
            for source, numbers in self._lines.items()
        ]


def _clipped(line: str) -> str:
    return doc.visible(line[:_LONGEST_LINE]) + "…" * (len(line) > _LONGEST_LINE)


def _step(step: t.Step, sources: _Sources, keys: Sequence[str], picture: stepper.Picture | None) -> stepper.Step:
    badge, said = told(step.event)
    place, cuts = where(step), ((step.stack.left_out, "outer call"), (step.heap.names_left_out, "more variable"))
    return {
        "badge": badge.text,
        "tone": badge.tone,
        "says": stepper.words(*doc.prose(said).parts, doc.Quiet(f" · {place}" * bool(place))),
        "notes": [stepper.words(f"… {counted(count, noun)} left out") for count, noun in cuts if count],
        "place": sources.place(step.span) if step.span else None,
        "stack": [
            {"title": each.function, "variables": list(_variables(step, each, keys))} for each in step.stack.frames
        ],
        "picture": picture,
        "printed": step.printed,
    }


def _variables(step: t.Step, frame: t.Frame, keys: Sequence[str]) -> Iterator[stepper.Variable]:
    within = slice(frame.positions.start, frame.positions.stop)
    for name, key in zip(step.heap.names[within], keys[within], strict=True):
        yield {
            "name": name.name.removesuffix(f" in {frame.function}"),
            "type": name.type,
            "value": "" if name.content is None else holding(name.content),
            "state": name.state,
            "key": key,
        }
