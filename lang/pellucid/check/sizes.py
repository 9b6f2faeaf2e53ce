"""What is known of how large a value is, compared with the parameters of the function that it is in."""

from __future__ import annotations

from typing import NamedTuple

from pellucid.core.symbols import Constructor, DataType, Instance


class Step(NamedTuple):
    """To the field at a position, or, if `position` is some other object, to a place that nothing else leads to."""

    constructor: Constructor | None
    position: object
    strict: bool = True


class Part(NamedTuple):
    """The piece of a parameter at the end of a path."""

    parameter: int
    path: tuple[Step, ...] = ()

    def child(self, constructor: Constructor | None, position: int) -> Part:
        return Part(self.parameter, (*self.path, Step(constructor, position)))

    def somewhere(self, *, strict: bool) -> Part:
        """Some piece of it, which may be all of it unless `strict`."""
        return Part(self.parameter, (*self.path, Step(None, object(), strict)))


class Built(NamedTuple):
    constructor: Constructor | None
    arguments: dict[int, Size]


class Filled(NamedTuple):
    """A container of any length. `items` has, by position in its type's header, what is known of all that it holds."""

    data: DataType
    items: dict[int, Size]


Size = Part | Built | Filled | Instance | None
"""An instance is the dictionary of one that is being checked."""

Matched = tuple[tuple[Part, Constructor | None], ...]
"""The pieces that patterns have taken apart, each with its constructor."""


def any_of(sizes: list[Size]) -> Size:
    """What is true of them all."""
    parts = [each for each in sizes if isinstance(each, Part)]
    if len(parts) < len(sizes) or len({each.parameter for each in parts}) != 1:
        return sizes[0] if len(sizes) == 1 and not isinstance(sizes[0], Instance) else None
    whole = parts[0]
    while not all(_within(each, whole) for each in parts):
        whole = whole._replace(path=whole.path[:-1])
    return whole.somewhere(strict=all(_is_smaller(each, whole) for each in parts))


def covers(bound: Size, size: Size) -> bool:
    """Whether all that `bound` says is true of a value of this size."""
    return _within(size, bound) if isinstance(bound, Part) and isinstance(size, Part) else bound in (None, size)


def one_of(size: Size) -> Size:
    """One of the values that a size describes. What a pattern learns of it says nothing of the others."""
    if isinstance(size, Built):
        return Built(size.constructor, {at: one_of(each) for at, each in size.arguments.items()})
    return size.somewhere(strict=False) if isinstance(size, Part) else size


def compare(size: Size, whole: Part, matched: Matched) -> bool | None:
    """`True` if a value is smaller than `whole`, `False` if it is no larger, and `None` if that is not known."""
    if isinstance(size, Part):
        return _is_smaller(size, whole) if _within(size, whole) else None
    best = None
    if isinstance(size, Built):
        # A value that is built again from the pieces of a matched one is no larger than that one.
        for part, constructor in matched:
            if constructor is size.constructor and _within(part, whole):
                pieces = [compare(each, part.child(constructor, at), matched) for at, each in size.arguments.items()]
                if None not in pieces:
                    best = best or _is_smaller(part, whole) or True in pieces
    return best


def _within(part: Part, whole: Part) -> bool:
    return part.parameter == whole.parameter and part.path[: len(whole.path)] == whole.path


def _is_smaller(part: Part, whole: Part) -> bool:
    return any(step.strict for step in part.path[len(whole.path) :])
