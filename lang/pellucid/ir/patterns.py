"""What is left of patterns."""

from __future__ import annotations

from dataclasses import dataclass

from pellucid.ir.names import Global, Local, Variant


@dataclass(slots=True, eq=False)
class Bind:
    """Matches anything. A top-level `let` binds globals."""

    name: Local | Global | None


@dataclass(slots=True, eq=False)
class IsConstant:
    value: int | float | str | bool


@dataclass(slots=True, eq=False)
class IsVariant:
    """`only` says that the type has no other constructor, so there is nothing to test.

    Here and in a tuple, an `order` lists the parts if they cannot be tested from left to right, because one has the
    right type only once a later one has matched.
    """

    variant: Variant
    fields: list[Pattern]
    only: bool
    order: list[int] | None = None


@dataclass(slots=True, eq=False)
class IsTuple:
    items: list[Pattern]
    order: list[int] | None = None


Pattern = Bind | IsConstant | IsVariant | IsTuple
