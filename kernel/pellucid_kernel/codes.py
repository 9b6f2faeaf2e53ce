"""The error codes, explained. `codes.toml` holds them, for `%help` and for the manual."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Code:
    """`example` is a cell that gives the code, with `files` beside the notebook and after the `earlier` cells.

    A code that no program can bring about by itself has no example.
    """

    name: str
    summary: str
    advice: str
    severity: str = "error"
    example: str = ""
    earlier: Sequence[str] = ()
    files: dict[str, str] = field(default_factory=dict)


@cache
def codes() -> dict[str, Code]:
    table = tomllib.loads(files(__package__).joinpath("codes.toml").read_text(encoding="utf-8"))
    return {name: Code(name, **entry) for name, entry in table.items()}
