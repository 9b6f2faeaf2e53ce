"""What is known of how large a value is, compared with the parameters of the function that it is in."""

from __future__ import annotations

from typing import NamedTuple

from pellucid.core.symbols import Constructor, Instance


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


Size = Part | Built | Instance | None
"""An instance is the dictionary of one that is being checked."""

Matched = tuple[tuple[Part, Constructor | None], ...]
"""The pieces that patterns have taken apart, each with its constructor."""


def child(size: Size, constructor: Constructor | None, position: int) -> Size:
    if isinstance(size, Built):
        return size.arguments.get(position) if size.constructor is constructor else None
    return size.child(constructor, position) if isinstance(size, Part) else None


def compare(size: Size, whole: Part, matched: Matched) -> bool | None:
    """`True` if a value is smaller than `whole`, `False` if it is no larger, and `None` if that is not known."""
    if isinstance(size, Part):
        return any(step.strict for step in size.path[len(whole.path) :]) if _within(size, whole) else None
    best = None
    if isinstance(size, Built):
        # A value that is built again from the pieces of a matched one is no larger than that one.
        for part, constructor in matched:
            if constructor is size.constructor and _within(part, whole):
                pieces = [compare(each, part.child(constructor, at), matched) for at, each in size.arguments.items()]
                if None not in pieces:
                    best = best or part != whole or True in pieces
    return best


def _within(part: Part, whole: Part) -> bool:
    return part.parameter == whole.parameter and part.path[: len(whole.path)] == whole.path
