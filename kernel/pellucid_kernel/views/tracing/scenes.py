"""Laying out the heaps of a long run, so that objects keep their places.

All the moments of a scene share one plan. An object that points at nothing takes over the place of one that is gone
for good, so a loop that makes and drops boxes needs only one scene. A new scene starts when a plan would be crowded.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from pellucid_kernel.views.diagrams.boxes import Box, Port
from pellucid_kernel.views.diagrams.graphviz import Arrow
from pellucid_kernel.views.diagrams.plan import arrows_from

_MOST_BOXES = 48
_MOST_ARROWS = 64

Moment = Sequence[Box]


def shared_places(moments: Sequence[Moment], tables: set[str]) -> dict[str, str]:
    """For each object that takes over a place, the key of the first to have had it. Arrows to `tables` do not count."""
    first: dict[str, tuple[int, Box]] = {}
    last: dict[str, int] = {}
    holders = set(tables)
    for at, boxes in enumerate(moments):
        for box in boxes:
            first.setdefault(box.key, (at, box))
            last[box.key] = at
            if not box.sort or any(row.target and row.target.box not in tables for row in box.rows):
                holders.add(box.key)
    places: dict[str, str] = {}
    # For each sort of object, its places and the moment of their last use.
    taken: dict[str, dict[str, int]] = defaultdict(dict)
    for key, (at, box) in first.items():
        if key not in holders:
            place = next((place for place, until in taken[box.sort].items() if until < at), key)
            taken[box.sort][place] = last[key]
            places |= {key: place} if place != key else {}
    return places


def in_its_place(box: Box, places: dict[str, str]) -> Box:
    def moved(port: Port | None) -> Port | None:
        return port and Port(places.get(port.box, port.box), port.row)

    if box.key not in places and not any(row.target and row.target.box in places for row in box.rows):
        return box
    rows = [replace(row, target=moved(row.target)) if row.target else row for row in box.rows]
    return replace(box, key=places.get(box.key, box.key), rows=rows)


def scenes_of(moments: Sequence[Moment]) -> Iterator[range]:
    """A moment that is crowded all by itself still shares its scene with those that add little to it."""
    start = 0
    while start < len(moments):
        keys, arrows = set[str](), set[Arrow]()
        for stop in count(start):
            if stop == len(moments):
                break
            own = {arrow for box in moments[stop] for arrow in arrows_from(box)}
            keys.update(box.key for box in moments[stop])
            arrows |= own
            if len(keys) > max(_MOST_BOXES, 1.3 * len(moments[stop])) or len(arrows) > max(
                _MOST_ARROWS, 1.3 * len(own)
            ):
                break
        yield range(start, stop)
        start = stop
