"""Asking Graphviz's `dot` where the boxes of one structure go, and how the arrows get past them.

It is told only sizes and numbers. So no text of a program reaches it, and no font of this machine changes the result.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from typing import Any, NamedTuple

from pellucid.host import wasm
from pellucid_kernel.views.diagrams.boxes import Direction, Frame, Port
from pellucid_kernel.views.diagrams.crowding import run_together

# Graphviz keeps arrows out of boxes, but not away from each other. Where they crowd, it is asked for more room.
_SPREADS = (1, 1.6, 2.4)


class Point(NamedTuple):
    x: int
    y: int


class Arrow(NamedTuple):
    source: Port
    target: Port


@dataclass(frozen=True)
class Layout:
    """`places` has the top left corner of each box. A route is the corners of an arrow, from its tail to its tip."""

    direction: Direction
    width: int
    height: int
    frames: dict[str, Frame]
    places: dict[str, Point]
    routes: dict[Arrow, list[Point]]

    @cached_property
    def clashes(self) -> list[tuple[Arrow, Arrow]]:
        """The arrows that share a stretch, and go from different rows to different places."""
        routes = {arrow: [complex(*corner) for corner in route] for arrow, route in self.routes.items()}
        return [
            (one, other)
            for one, other in combinations(routes, 2)
            if one.source != other.source and one.target != other.target and run_together(routes[one], routes[other])
        ]


def run_dot(source: str) -> str:
    """From DOT text to Graphviz's `json0`."""
    if wasm.IS_HOST:
        return str(wasm.worker().run_dot(source))
    from pygraphviz import AGraph  # type: ignore[import-untyped]

    with AGraph(string=source) as graph:
        return str(graph.draw(format="json0", prog="dot").decode())


def lay_out(frames: dict[str, Frame], arrows: Sequence[Arrow], direction: Direction) -> Layout:
    if not arrows:
        ((key, frame),) = frames.items()
        return Layout(direction, frame.width, frame.height, frames, {key: Point(0, 0)}, {})
    tried = []
    for spread in _SPREADS:
        tried.append(_read(run_dot(_as_dot(frames, arrows, direction, spread)), frames, arrows, direction))
        if not tried[-1].clashes:
            break
    return min(tried, key=lambda layout: len(layout.clashes))


def _read(answer: str, frames: dict[str, Frame], arrows: Sequence[Arrow], direction: Direction) -> Layout:
    graph = json.loads(answer)
    left, bottom, right, top = map(float, graph["bb"].split(","))

    def point(text: str, frame: Frame | None = None) -> Point:
        """Graphviz gives a box's centre, and counts upwards."""
        x, y = map(float, text.split(","))
        width, height = (frame.width, frame.height) if frame else (0, 0)
        return Point(round(x - left - width / 2), round(top - y - height / 2))

    def route(edge: dict[str, Any]) -> list[Point]:
        """Straight lines still come as a cubic spline, with two control points between each two corners."""
        return [corner for corner, _ in groupby(map(point, edge["pos"].split()[::3]))]

    centres = {int(node["name"]): node["pos"] for node in graph["objects"]}
    places = {key: point(centres[number], frame) for number, (key, frame) in enumerate(frames.items())}
    routes = {arrows[int(edge["id"])]: route(edge) for edge in graph["edges"]}
    return Layout(direction, round(right - left), round(top - bottom), frames, places, routes)


def _as_dot(frames: dict[str, Frame], arrows: Sequence[Arrow], direction: Direction, spread: float) -> str:
    numbers = {key: number for number, key in enumerate(frames)}
    fan = max(Counter(arrow.source.box for arrow in arrows).values())
    between_ranks, within_ranks = (26 + 3 * fan) * spread, 6 + 6 * spread
    lines = [
        f"graph [rankdir={'LR' if direction == 'across' else 'TB'} ordering=out splines=polyline]",
        f"graph [ranksep={between_ranks / 72:.2f} nodesep={within_ranks / 72:.2f}]",
        "node [shape=plain]",
        "edge [dir=none]",
        *[f"{numbers[key]} [label=<{_table(frame, direction)}>]" for key, frame in frames.items()],
    ]
    for index, (source, target) in enumerate(arrows):
        tail = f":p{source.row}:e" if direction == "across" else f":p{source.row}:s" if source.row else ":s"
        head = f":p{target.row}:w" if direction == "across" else ":n"
        lines.append(f"{numbers[source.box]}{tail} -> {numbers[target.box]}{head} [id={index}]")
    return "\n".join(["digraph {", *lines, "}"])


def _table(frame: Frame, direction: Direction) -> str:
    """A blank of the box's size, with a port for each row that an arrow can meet."""

    def cell(row: int, width: int, height: int) -> str:
        return f'<td port="p{row}" fixedsize="true" width="{width}" height="{height}"></td>'

    if direction == "across":
        rows = [cell(row, each.width, each.height) for row, each in frame.cells.items()]
    else:
        rows = ["".join(cell(row, frame.cells[row].width, frame.height) for row in frame.strip or [0])]
    return f'<table border="0" cellspacing="0" cellpadding="0"><tr>{"</tr><tr>".join(rows)}</tr></table>'
