"""The builtins of `Data.String`. Those that give a list give a Python one, which the caller links."""

import math
import re
from collections.abc import Callable
from typing import Any

from pellucid.python.runtime.data import elements
from pellucid.syntax.characters import Char
from pellucid.syntax.literals import integer

_INT = re.compile(r"[-+]?[0-9]+")
_FLOAT = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]+)?")


class _Characters(dict[str, Char]):
    """Looking a `Char` up is several times faster than making one."""

    def __missing__(self, text: str) -> Char:
        character = self[text] = Char(text)
        return character


_character = _Characters().__getitem__


def _lines(text: str) -> list[str]:
    lines = text.replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def _join(parts: Any, separator: str) -> str:
    return separator.join(elements(parts))  # type: ignore[arg-type]


def _in_case(change: Callable[[str], str]) -> Callable[[Char], Char]:
    """A letter stays as it is if its other case has several code points, as that of `ß` does."""
    return lambda letter: _character(changed) if len(changed := change(letter)) == 1 else letter


def _to_int(text: str) -> int:
    number = integer(text.lstrip("+-"))
    return -number if text.startswith("-") else number


FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "chars": (1, lambda text: list(map(_character, text))),
    "split": (2, lambda text, separator: text.split(separator) if separator else list(text)),
    "words": (1, str.split),
    "lines": (1, _lines),
    "join": (2, _join),
    "strip": (1, str.strip),
    "lstrip": (1, str.lstrip),
    "rstrip": (1, str.rstrip),
    "upper": (1, str.upper),
    "lower": (1, str.lower),
    "upper_char": (1, _in_case(str.upper)),
    "lower_char": (1, _in_case(str.lower)),
    "startswith": (2, str.startswith),
    "endswith": (2, str.endswith),
    "find": (2, str.find),
    "replace_all": (3, str.replace),
    "backwards": (1, lambda text: text[::-1]),
    "is_int": (1, lambda text: bool(_INT.fullmatch(text))),
    "is_float": (1, lambda text: bool(_FLOAT.fullmatch(text)) and math.isfinite(float(text))),
    "int_of": (1, _to_int),
    "float_of": (1, float),
    "isalpha": (1, str.isalpha),
    "isspace": (1, str.isspace),
    "isupper": (1, str.isupper),
    "islower": (1, str.islower),
    "ord": (1, ord),
    "chr": (1, lambda code: _character(chr(code))),
}
"""Each with how many arguments it takes."""
