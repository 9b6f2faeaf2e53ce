"""Where everything goes, in one diagram or in a series of them.

A series is laid out once, with every box and arrow that it ever has, so nothing moves from one picture to the next.
Structures that share nothing are laid out apart, and follow one another like words on a page.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pellucid_kernel.views.diagrams.boxes import Box, Direction, Port, frame_for
from pellucid_kernel.views.diagrams.graphviz import Arrow, Layout, Point, lay_out

_PAGE = 660
_TOO_WIDE = 900
_APART = 26

_Versions = dict[str, list[Box]]


@dataclass(frozen=True)
class Plan:
    """For each box's key, the layout of its structure, and where that starts."""

    structures: dict[str, tuple[Layout, Point]]
    width: int
    height: int


def arrows_from(box: Box) -> Iterator[Arrow]:
    return (Arrow(Port(box.key, index), row.target) for index, row in enumerate(box.rows) if row.target)


def plan_for(moments: Iterable[Sequence[Box]]) -> Plan:
    versions: _Versions = {}
    for boxes in moments:
        for box in boxes:
            if box not in versions.setdefault(box.key, [])[-1:]:
                versions[box.key].append(box)
    structures: dict[str, tuple[Layout, Point]] = {}
    x = y = width = height = 0
    for structure in _structures(versions):
        layout = _best_layout(structure)
        if x and x + layout.width > _PAGE:
            x, y = 0, height + _APART
        structures |= dict.fromkeys(structure, (layout, Point(x, y)))
        width, height = max(width, x + layout.width), max(height, y + layout.height)
        x += layout.width + _APART
    return Plan(structures, width, height)


def _arrows(versions: _Versions) -> list[Arrow]:
    """In the order of their rows, which Graphviz keeps."""
    arrows = dict.fromkeys(arrow for boxes in versions.values() for box in boxes for arrow in arrows_from(box))
    order = {key: index for index, key in enumerate(versions)}
    return sorted(arrows, key=lambda arrow: (order[arrow.source.box], arrow.source.row))


def _reached(start: str, neighbours: dict[str, list[str]]) -> set[str]:
    reached, waiting = set(), list(neighbours[start])
    while waiting:
        if (key := waiting.pop()) not in reached:
            reached.add(key)
            waiting += neighbours[key]
    return reached


def _structures(versions: _Versions) -> Iterator[_Versions]:
    neighbours: dict[str, list[str]] = {key: [] for key in versions}
    for source, target in _arrows(versions):
        neighbours[source.box].append(target.box)
        neighbours[target.box].append(source.box)
    done: set[str] = set()
    for first in versions:
        if first not in done:
            keys = {first} | _reached(first, neighbours)
            done |= keys
            yield {key: boxes for key, boxes in versions.items() if key in keys}


def _best_layout(structure: _Versions) -> Layout:
    """A tree or a chain grows down, and anything else across, unless only the other way fits."""
    arrows = _arrows(structure)

    def going(direction: Direction) -> Layout:
        return lay_out({key: frame_for(boxes, direction) for key, boxes in structure.items()}, arrows, direction)

    first = going("down" if _is_recursive(structure, arrows) else "across")
    # An arrow that comes from above can only point at a whole box.
    if first.width <= _TOO_WIDE or any(arrow.target.row for arrow in arrows):
        return first
    return min(first, going("across" if first.direction == "down" else "down"), key=lambda layout: layout.width)


def _is_recursive(structure: _Versions, arrows: list[Arrow]) -> bool:
    sorts = {key: boxes[0].sort for key, boxes in structure.items()}
    targets: dict[str, list[str]] = {key: [] for key in structure}
    for source, target in arrows:
        targets[source.box].append(target.box)
    return any(sorts[each] == sort for key, sort in sorts.items() if sort for each in _reached(key, targets))
