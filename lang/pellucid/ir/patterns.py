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
    """`only` says that the type has no other constructor, so there is nothing to test."""

    variant: Variant
    fields: list[Pattern]
    only: bool


@dataclass(slots=True, eq=False)
class IsTuple:
    items: list[Pattern]


Pattern = Bind | IsConstant | IsVariant | IsTuple
