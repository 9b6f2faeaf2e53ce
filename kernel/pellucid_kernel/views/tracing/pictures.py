"""The picture of each step, as pieces that the steps share, with each move drawn from its old owner to its new."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import tostring

from pellucid.reports import trace as t
from pellucid.reports.heap import Heap, Pointer
from pellucid_kernel.views import stepper
from pellucid_kernel.views.diagrams.boxes import Box, Port, Rectangle
from pellucid_kernel.views.diagrams.drawing import outline, pieces, uncrowded
from pellucid_kernel.views.diagrams.plan import Plan, plan_for
from pellucid_kernel.views.running.heap import heap_boxes
from pellucid_kernel.views.tracing.scenes import in_its_place, scenes_of, shared_places

# An owner arrives within this many steps of leaving, or else is not followed.
_STEPS_IN_FLIGHT = 30


class _Move(NamedTuple):
    """Both boxes point at what is moved, as the `old` one did and the `new` one will."""

    old: Box
    new: Box


class Pictures:
    """`names` has, for each step, the key of each name's box. A variable that never holds an object is not drawn."""

    def __init__(self, steps: Sequence[t.Step]) -> None:
        self._steps = steps
        moments = heap_boxes([step.heap for step in steps])
        self.names = [
            [box.key for box in boxes[: len(step.heap.names)]] for step, boxes in zip(steps, moments, strict=True)
        ]
        moves = [
            _move(steps[at : at + _STEPS_IN_FLIGHT], moments[at : at + _STEPS_IN_FLIGHT]) for at in range(len(steps))
        ]
        planned = [[*boxes, *(move or ())] for boxes, move in zip(moments, moves, strict=True)]
        pointing = {box.key for boxes in planned for box in boxes if box.rows[0].target}
        unseen = {key for keys in self.names for key in keys} - pointing
        tables = {f"o{each.number}" for step in steps for each in step.heap.objects if each.kind == "table"}
        self._places = shared_places(planned, tables | {"code"})
        self._moments = [
            [in_its_place(box, self._places) for box in boxes if box.key not in unseen] for boxes in moments
        ]
        self._moves = [move and _Move(*[in_its_place(box, self._places) for box in move]) for move in moves]
        self._pieces: dict[str, int] = {}
        self.of_steps = list(self._pictures())

    @property
    def pieces(self) -> list[str]:
        return list(self._pieces)

    def _pictures(self) -> Iterator[stepper.Picture | None]:
        planned = [[*boxes, *(move or ())] for boxes, move in zip(self._moments, self._moves, strict=True)]
        for number, scene in enumerate(scenes_of(planned)):
            plan, known = plan_for(planned[scene.start : scene.stop]), dict[object, list[int]]()
            for at in scene:
                yield self._picture(at, number, plan, known) if plan.structures else None

    def _picture(self, at: int, scene: int, plan: Plan, known: dict[object, list[int]]) -> stepper.Picture:
        def drawn(box: Box) -> list[int]:
            if (look := (box.key, box.struck, *box.rows)) not in known:
                texts = [tostring(each, encoding="unicode") for each in pieces([box], plan)]
                known[look] = [self._pieces.setdefault(each, len(self._pieces)) for each in texts]
            return known[look]

        shown = [drawn(box) for box in uncrowded(self._moments[at], plan)]
        keys = {box.key for box in self._moments[at]}
        subject = f"o{_number(self._steps[at].event)}"
        subject = self._places.get(subject, subject)
        move: stepper.Move | None = None
        if owners := self._moves[at]:
            ghosts = [] if owners.new.key in keys else drawn(owners.new)
            move = {"old": outline(owners.old.key, plan), "new": outline(owners.new.key, plan), "ghosts": ghosts}
        return {
            "scene": scene,
            "size": (plan.width, plan.height),
            # Arrows start inside their boxes, and so are drawn over them.
            "pieces": [*[box for box, *_ in shown], *[arrow for _, *arrows in shown for arrow in arrows]],
            "subject": subject if subject in keys else None,
            "focus": [
                *_around([outline(key, plan) for key in keys]),
                *[outline(key, plan) for key in keys & {subject}],
            ],
            "move": move,
        }


def _around(parts: Sequence[Rectangle]) -> Iterator[Rectangle]:
    if parts:
        x, y = min(each.x for each in parts), min(each.y for each in parts)
        yield Rectangle(x, y, max(each.right for each in parts) - x, max(each.bottom for each in parts) - y)


def _number(event: t.Event) -> int | None:
    """That of the object which the event is about."""
    return next((each.number for each in vars(event).values() if isinstance(each, t.Subject)), None)


def _move(steps: Sequence[t.Step], moments: Sequence[Sequence[Box]]) -> _Move | None:
    """If the first of the steps is a move, the new owner is whatever is next seen to hold its object."""
    leaving, number = steps[0].leaving, _number(steps[0].event)
    present = {box.key for box in moments[0]}
    if leaving is None or number is None or f"o{number}" not in present:
        return None
    old = _pointing(moments[0][leaving], number)
    for step, boxes in zip(steps[1:], moments[1:], strict=True):
        is_about_it = _number(step.event) == number
        if is_about_it and step.leaving is not None:
            return _between(old, _pointing(boxes[step.leaving], number))
        if isinstance(step.event, t.Dropped) and is_about_it and not step.event.variable:
            return None
        if key := next(_holders(step.heap, boxes, number), None):
            new = next(box for box in boxes if box.key == key)
            rows = [
                replace(row, target=None) if row.target and row.target.box not in present else row for row in new.rows
            ]
            return _between(old, _pointing(new, number) if new.rows[0].target else replace(new, rows=rows))
    return None


def _between(old: Box, new: Box) -> _Move | None:
    return None if old.key == new.key else _Move(old, new)


def _pointing(name: Box, number: int) -> Box:
    head, type, *_ = name.rows
    return replace(name, rows=[replace(head, target=Port(f"o{number}")), type], struck=False)


def _holders(heap: Heap, boxes: Sequence[Box], number: int) -> Iterator[str]:
    pointer = Pointer(number)
    for each in heap.objects:
        if not each.dropped and any(slot.content == pointer for slot in each.slots):
            yield f"o{each.number}"
    for name, box in zip(heap.names, boxes, strict=False):
        if name.content == pointer and not name.type.startswith("&"):
            yield box.key
