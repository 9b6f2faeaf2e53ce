"""The bounds on the levels of one declaration, as a graph with an edge from each level to those above it."""

from collections.abc import Iterable, Sequence

from pellucid.core.levels import Bound, Level, Scheme
from pellucid.source import Span


class Bounds:
    def __init__(self) -> None:
        self.above: dict[Level, dict[Level, Bound]] = {}
        self.strict: list[Bound] = []
        # What is being checked.
        self.span: Span | None = None

    def add(self, lower: Level, upper: Level, *, strict: bool = False) -> None:
        edges = self.above.setdefault(lower, {})
        if upper not in edges or (strict and not edges[upper].strict):
            edges[upper] = bound = Bound(lower, upper, strict, self.span)
            self.strict += [bound] * strict

    def equate(self, ones: Iterable[Level], others: Iterable[Level]) -> None:
        for one, other in zip(ones, others, strict=False):
            self.add(one, other)
            self.add(other, one)

    def instantiate(self, scheme: Scheme) -> tuple[Level, ...]:
        copies = {level: Level(level.name) for level in scheme.levels}
        for bound in scheme.bounds:
            self.add(copies[bound.lower], copies[bound.upper], strict=bound.strict)
        return tuple(copies.values())

    def cycle(self) -> tuple[Bound, ...]:
        """A shortest way from some level up to itself that has a strict step, which comes first."""
        cycles = [(bound, *way) for bound in self.strict if (way := self._way(bound.upper, bound.lower)) is not None]
        return min(cycles, key=len, default=())

    def _way(self, start: Level, end: Level) -> list[Bound] | None:
        waiting, arrived_by = [start], dict[Level, Bound]()
        for level in waiting:
            if level is end:
                way = []
                while level is not start:
                    way.append(arrived_by[level])
                    level = way[-1].lower
                return way[::-1]
            for upper, bound in self.above.get(level, {}).items():
                if upper is not start and upper not in arrived_by:
                    arrived_by[upper] = bound
                    waiting.append(upper)
        return None

    def among(self, kept: Sequence[Level]) -> tuple[dict[Level, Level], tuple[Bound, ...]]:
        """All that the bounds imply for these levels: which one stands for each, and the fewest bounds on those."""
        reach = {level: self._reach(level) for level in kept}
        stands_for: dict[Level, Level] = {}
        for level in sorted(kept, key=lambda each: not each.name):
            for other in kept if level not in stands_for else ():
                if other in reach[level] and level in reach[other]:
                    stands_for[other] = level
        distinct = list(dict.fromkeys(stands_for[level] for level in kept))
        pairs = [(low, high) for low in distinct for high in distinct if high is not low and high in reach[low]]

        def is_implied(low: Level, high: Level) -> bool:
            between = [
                each for each in distinct if each not in (low, high) and each in reach[low] and high in reach[each]
            ]
            return any(reach[low][high] == (reach[low][each] or reach[each][high]) for each in between)

        return stands_for, tuple(Bound(*pair, reach[pair[0]][pair[1]]) for pair in pairs if not is_implied(*pair))

    def _reach(self, start: Level) -> dict[Level, bool]:
        """The levels that are no lower, each with whether it is higher."""
        waiting, reached = [start], {start: False}
        while waiting:
            level = waiting.pop()
            for upper, bound in self.above.get(level, {}).items():
                strict = reached[level] or bound.strict
                if upper not in reached or strict > reached[upper]:
                    reached[upper] = strict
                    waiting.append(upper)
        return reached


def in_words(cycle: Sequence[Bound]) -> str:
    """As "`Set` is larger than `label` in `Set`, which is at least as large as `Set`"."""
    # Read downwards, from the last named level at or above the strict step.
    start = next((at for at, bound in enumerate(cycle) if bound.upper.name), 0)
    steps = [*cycle[start + 1 :], *cycle[: start + 1]][::-1]
    first = name = steps[0].upper.name or "a `Type`"
    clauses, strict = [], False
    for number, bound in enumerate(steps, 1):
        strict |= bound.strict
        lower = first if number == len(steps) else bound.lower.name
        if lower and (strict or lower != name):
            clauses.append(f"is {'larger than' if strict else 'at least as large as'} {lower}")
            name, strict = lower, False
    return f"{first} {', which '.join(clauses)}"


def place_of(cycle: Sequence[Bound]) -> Span | None:
    """Where the cycle closes, as nearly as that can be said: the last of the calls that it passes through."""
    return max(filter(None, [bound.span for bound in cycle]), key=lambda span: span.start, default=None)
