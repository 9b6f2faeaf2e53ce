"""Keeping the checked prelude on disk, since checking it would be a third of each start.

The file is named after all the code and text that went into it, so it is never out of date. It starts with a digest of
the rest, and is put in place whole, so neither damage nor two writers at once can do more than cost time.
"""

import io
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pellucid import reports
from pellucid.core import terms, values
from pellucid.core.builtin import primitives
from pellucid.elaborate.namespace import Namespace
from pellucid.elaborate.patterns.refinements import CaseRecord, StepRecord
from pellucid.host import limits
from pellucid.host.caches import cache_folder
from pellucid.session import modules
from pellucid.session.entries import Catalogue

T = TypeVar("T")

_PACKAGE = Path(__file__).parent.parent
_SOURCES = (".py", ".lark", "prelude.pel")
_DIGEST_BYTES = 16
_SECONDS_KEPT = 30 * 24 * 60 * 60

_COMPARED_BY_IDENTITY: list[object] = [
    *primitives.SYMBOLS,
    *[each.variant for each in primitives.BOOL_TYPE.constructors],
    *[primitives.BOXED, primitives.INT, primitives.FLOAT, primitives.STRING, primitives.BOOL],
    *[values.ANYTHING, values.TYPE, values.OWNED, values.UNIT, terms.UNIT],
]


@cache
def prelude() -> tuple[Namespace, Catalogue]:
    """Shared by every session: nothing in it changes afterwards."""
    return stored(modules.check_prelude)


def stored(make: Callable[[], T]) -> T:
    """What `make` gives, or gave in an earlier run."""
    if not (folder := cache_folder()):
        return make()
    file = folder / f"prelude-{_key()}.{sys.implementation.cache_tag}"
    with suppress(OSError):
        contents = file.read_bytes()
        if contents[:_DIGEST_BYTES] == _digest(pickled := contents[_DIGEST_BYTES:]):
            found: T = _Reader(io.BytesIO(pickled)).load()
            return found
    made = make()
    with suppress(OSError):
        _write(file, made)
    return made


def _key() -> str:
    files = [f"{folder}/{name}" for folder, _, names in os.walk(_PACKAGE) for name in names if name.endswith(_SOURCES)]
    return _digest(b"\0".join(map(_contents, sorted(files)))).hex()


def _contents(file: str) -> bytes:
    with open(file, "rb", buffering=0) as opened:
        return opened.readall()


def _digest(contents: bytes) -> bytes:
    return blake2b(contents, digest_size=_DIGEST_BYTES).digest()


def _write(file: Path, contents: object) -> None:
    from pickletools import optimize

    with limits.deep_recursion():
        _Writer(stream := io.BytesIO()).dump(contents)
    # Otherwise a reader keeps every scrap in its memo, and needs twice the memory.
    pickled = optimize(stream.getvalue())
    for older in file.parent.glob("prelude-*"):
        if older.stat().st_mtime < time.time() - _SECONDS_KEPT:
            older.unlink()
    draft = file.with_name(f"{file.name}.{os.urandom(8).hex()}")
    draft.write_bytes(_digest(pickled) + pickled)
    draft.replace(file)


class _Reported(NamedTuple):
    """What a `case` learned, put into words, since the record itself holds the whole state of the elaborator."""

    indexed: bool
    words: reports.CaseRefinement

    def report(self) -> reports.CaseRefinement:
        return self.words


class _Writer(pickle.Pickler):
    _numbers = {id(each): number for number, each in enumerate(_COMPARED_BY_IDENTITY)}

    def persistent_id(self, thing: object) -> int | None:
        return self._numbers.get(id(thing))

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, CaseRecord | StepRecord):
            return _Reported, (thing.indexed, thing.report())
        return NotImplemented


class _Reader(pickle.Unpickler):
    def persistent_load(self, number: int) -> object:
        return _COMPARED_BY_IDENTITY[number]
