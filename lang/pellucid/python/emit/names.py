"""Choosing Python names.

A name stays as the program wrote it unless Python forbids it or it would hide something that is still needed.
"""

import keyword
import unicodedata
from collections.abc import Container, Iterable

from pellucid import ir
from pellucid.python.runtime import data, faults, owners, printing
from pellucid.syntax.characters import Char

# Generated code may mention these anywhere, so nothing else may take their names.
HELPERS: dict[str, object] = {
    "type": type,
    "Data": data.Data,
    "singleton": data.singleton,
    "linked": data.linked,
    "numeral": data.numeral,
    "append_text": owners.append_text,
    "assert_true": faults.assert_true,
    "assert_equal": faults.assert_equal,
    "hole_reached": faults.hole_reached,
    "no_branch": faults.no_branch,
    "ERASED_TYPE": printing.ERASED_TYPE,
    "UNSET": object(),
    "AGAIN": object(),
    "LEAVE": object(),
    "Char": Char,
}


def identifier(hint: str) -> str:
    """The nearest legal name. Python normalises names, and treats those that start with `__` specially."""
    name = unicodedata.normalize("NFKC", hint)
    if not name.isidentifier():
        name = "_".join("".join(each if f"_{each}".isidentifier() else " " for each in name).split()) or "value"
    if name.startswith("__") or not name.isidentifier():
        name = "_" + (name.lstrip("_") or "value")
    return name + "_" if keyword.iskeyword(name) else name


class Names:
    """The names in use, oldest first."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = dict.fromkeys(taken)
        self._ever_taken = set(self.taken)
        self._suffixes: dict[str, int] = {}

    def claim(self, hint: str) -> str:
        return self._claim(hint, avoiding=self.taken)

    def fresh(self, hint: str) -> str:
        """A name never used before, for a variable that lives across code that has been written already."""
        return self._claim(hint, avoiding=self._ever_taken)

    def reserve(self, hint: str) -> str:
        """A global's name that no function can have for a variable, whenever that is claimed."""
        self.taken[name := f"__{hint}_{len(self.taken)}"] = None
        return name

    def _claim(self, hint: str, avoiding: Container[str]) -> str:
        name = base = identifier(hint)
        while name in avoiding:
            self._suffixes[base] = self._suffixes.get(base, 1) + 1
            name = identifier(f"{base.rstrip('_')}_{self._suffixes[base]}")
        self.taken[name] = None
        self._ever_taken.add(name)
        return name

    def mark(self) -> int:
        return len(self.taken)

    def release(self, mark: int, keeping: set[str]) -> None:
        """Free the names claimed since `mark`."""
        released = [self.taken.popitem()[0] for _ in range(len(self.taken) - mark)]
        self.taken.update((name, None) for name in released if name in keeping)


def attributes(variant: ir.Variant) -> list[str]:
    names = Names(["self"])
    usual = ("head", "tail") if variant.style == "cons" else [f"_{n}" for n in range(len(variant.fields))]
    return [names.claim(field or default) for field, default in zip(variant.fields, usual, strict=True)]
