"""What a drawn diagram shows, read back from its SVG."""

import base64
import math
import re
from collections import defaultdict
from itertools import combinations, pairwise
from xml.etree import ElementTree


def pictures(html):
    return [Drawing(base64.b64decode(each)) for each in re.findall(r'base64,([^"]*)', html)]


class Drawing:
    """`boxes` has each one's left, top, right and bottom. An arrow is its source, its target and points along it."""

    def __init__(self, svg):
        self.svg = ElementTree.fromstring(svg)
        self.boxes, self.texts, self.arrows, self.mentions = {}, {}, [], []
        for group in self.svg:
            if key := group.get("data-key"):
                x, y = _numbers(group.get("transform"))
                self.boxes[key] = (x, y, x + float(group[0].get("width")), y + float(group[0].get("height")))
                self.texts[key] = [each.text for each in group.iter() if each.text]
                self.mentions += [(key, each.get("data-to")) for each in group if each.get("data-to")]
            elif group.get("data-from"):
                self.arrows.append((group.get("data-from"), group.get("data-to"), _along(group[0].get("points"))))

    def centre(self, key):
        left, top, right, bottom = self.boxes[key]
        return (left + right) / 2, (top + bottom) / 2

    def targets(self, key):
        return [target for source, target, _ in self.arrows if source == key]

    def faults(self):
        for (one, a), (other, b) in combinations(self.boxes.items(), 2):
            if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]:
                yield f"{one} overlaps {other}"
        for source, target, points in self.arrows:
            if not _is_within(points[0], self.boxes[source], 0) or not _is_within(points[-1], self.boxes[target], 3):
                yield f"the arrow from {source} to {target} does not join them"
            # It starts at a dot inside its own box.
            for key, box in self.boxes.items():
                if any(_is_within(point, box, -1) for point in points[12 * (key == source) :]):
                    yield f"the arrow from {source} to {target} passes through {key}"
        yield from self._shared_stretches()

    def _shared_stretches(self):
        """Lines that cross also touch, but not for 20 pixels."""
        near = defaultdict(list)
        for _, target, points in self.arrows:
            for x, y in points:
                near[x // 4, y // 4].append((target, (x, y)))
        for source, target, points in self.arrows:
            runs = {}
            for x, y in points:
                around = [each for i in (-1, 0, 1) for j in (-1, 0, 1) for each in near[x // 4 + i, y // 4 + j]]
                touched = {other for other, point in around if other != target and math.dist(point, (x, y)) < 1.4}
                runs = {other: runs.get(other, 0) + 1 for other in touched}
                yield from (f"{source} to {target} runs along the arrow to {k}" for k, n in runs.items() if n == 20)


def _numbers(text):
    return [float(each) for each in re.findall(r"-?[\d.]+", text)]


def _is_within(point, box, margin):
    return box[0] - margin <= point[0] <= box[2] + margin and box[1] - margin <= point[1] <= box[3] + margin


def _along(path):
    """Points a pixel apart."""
    numbers = _numbers(path)
    corners = map(complex, numbers[::2], numbers[1::2])
    points, ahead = [], 0
    for here, there in pairwise(corners):
        length = abs(there - here)
        while ahead < length:
            point = here + (there - here) * ahead / length
            points.append((point.real, point.imag))
            ahead += 1
        ahead -= length
    return points
