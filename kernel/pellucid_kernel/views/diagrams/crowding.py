"""Finding arrows that run so close together that a reader could follow the wrong one."""

from collections.abc import Sequence
from itertools import pairwise

_TOUCHING = 1.5
# Lines that cross at a fair angle touch for less than this.
_A_STRETCH = 18


def run_together(ours: Sequence[complex], theirs: Sequence[complex]) -> bool:
    """Each is the corners of a route."""
    return sum(_shared(*a, *b) for a in pairwise(ours) for b in pairwise(theirs)) > _A_STRETCH


def _shared(start: complex, end: complex, other_start: complex, other_end: complex) -> float:
    """The length of the other segment that touches this one. Both are turned until this one lies on the real axis."""
    length = abs(end - start)
    first, last = (other_start - start) * length / (end - start), (other_end - start) * length / (end - start)
    since, until = 0.0, 1.0
    for at, to, low, high in ((first.real, last.real, 0, length), (first.imag, last.imag, -_TOUCHING, _TOUCHING)):
        if at != to:
            enters, leaves = sorted([(low - at) / (to - at), (high - at) / (to - at)])
            since, until = max(since, enters), min(until, leaves)
        elif not low <= at <= high:
            return 0
    return max(until - since, 0) * abs(last - first)
