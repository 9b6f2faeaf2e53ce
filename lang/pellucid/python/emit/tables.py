"""Sorting the arms of a long `case` by the constructor or the constant that each begins with."""

from collections.abc import Sequence
from typing import NamedTuple

from pellucid import ir

# Below this, testing in order is about as quick, and reads better.
FEWEST_GROUPS = 24

Key = int | float | str


class Table(NamedTuple):
    """The positions of the arms for each key. A value that has no group is tried against the `others`."""

    groups: dict[Key, list[int]]
    others: list[int]


def table_for(arms: Sequence[ir.Arm]) -> Table | None:
    """Arms with different keys never match the same value, so their order among each other does not matter."""
    if len(arms) < FEWEST_GROUPS:
        return None
    groups: dict[Key, list[int]] = {}
    others: list[int] = []
    for position, arm in enumerate(arms):
        if (key := _key(arm.pattern)) is None:
            others = list(range(position, len(arms)))
            break
        groups.setdefault(key, []).append(position)
    # A group that a value can fall out of has to stay in front of the arms that would then catch it.
    for key in [key for key, positions in groups.items() if others and not is_certain(arms[positions[-1]])]:
        others += groups.pop(key)
    return Table(groups, sorted(others)) if len(groups) >= FEWEST_GROUPS else None


def is_certain(arm: ir.Arm) -> bool:
    """Whether it takes every value that has its key."""
    parts = arm.pattern.fields if isinstance(arm.pattern, ir.IsVariant) else []
    return arm.guard is None and all(isinstance(each, ir.Bind) for each in parts)


def _key(pattern: ir.Pattern) -> Key | None:
    if isinstance(pattern, ir.IsConstant):
        return str(pattern.value) if isinstance(pattern.value, str) else pattern.value
    return pattern.variant.name if isinstance(pattern, ir.IsVariant) else None
