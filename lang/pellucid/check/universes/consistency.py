"""What the rest of the checker asks about universes."""

from collections.abc import Sequence

from pellucid import reports
from pellucid.check.purity import Obstacle
from pellucid.check.universes.levels import in_words, place_of
from pellucid.core.levels import Bound, Scheme


def cycle_as_obstacle(cycle: Sequence[Bound]) -> Obstacle:
    reason = f"it needs a universe that is larger than itself: {in_words(cycle)}"
    return Obstacle(place_of(cycle), reason, "no value may be built from a type that ranges over such values")


def report(signature: str, scheme: Scheme) -> reports.Universes:
    """Each level with the least that it can be."""
    numbers = {level: f"u{number}" for number, level in enumerate(scheme.levels, 1)}
    least = dict.fromkeys(scheme.levels, 0)
    for _ in scheme.levels:
        for bound in scheme.bounds:
            least[bound.upper] = max(least[bound.upper], least[bound.lower] + bound.strict)

    levels = [
        reports.UniverseLevel(
            numbers[level],
            level.name,
            least[level],
            tuple(numbers[each.lower] for each in scheme.bounds if each.upper is level and each.strict),
            tuple(numbers[each.lower] for each in scheme.bounds if each.upper is level and not each.strict),
        )
        for level in scheme.levels
    ]
    return reports.Universes(signature, tuple(levels), in_words(scheme.cycle) if scheme.cycle else "")
