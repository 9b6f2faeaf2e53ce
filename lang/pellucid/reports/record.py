"""Frozen dataclasses that cost nothing until one is made."""

from dataclasses import dataclass, field
from typing import Self, dataclass_transform


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record:
    """A subclass becomes a frozen dataclass on first use. Doing hundreds up front would be a third of each start."""

    def __new__(cls, *_: object, **__: object) -> Self:
        if "__init__" not in vars(cls):
            for kind in reversed(cls.__mro__[:-2]):
                if "__init__" not in vars(kind):
                    dataclass(frozen=True)(kind)
        return super().__new__(cls)
