"""Keeping a learner's copy of the lessons up to date, without losing anything that they wrote.

A file is unchanged if its digest is that of an edition that the folder was given. A record in the folder lists those.
The first release kept no record, so the digests of its files come with the package.
"""

import hashlib
import json
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from pellucid_tiers import terminal
from pellucid_tiers.places import FIRST_EDITIONS

RECORD = ".pellucid-editions.json"

Editions = dict[str, list[str]]
"""Digests, by the file's path in the folder."""


@dataclass
class Delivery:
    """Paths are from the learner's folder. `offers` has the new edition of each file that was kept for its changes."""

    new: list[Path] = field(default_factory=list)
    refreshed: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    offers: dict[Path, Path] = field(default_factory=dict)


def deliver(lessons: Path, folder: Path) -> Delivery:
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise terminal.UsageError(f"{folder} is not a directory")
    delivery, recorded = Delivery(), _read_editions(FIRST_EDITIONS) | _read_editions(folder / RECORD)
    given = dict(recorded)
    try:
        for file in sorted([*lessons.glob("*.ipynb"), *lessons.rglob("*.pel")]):
            name = file.relative_to(lessons)
            editions = given.get(name.as_posix(), [])
            _deliver_file(file, folder, name, editions, delivery)
            given[name.as_posix()] = list(dict.fromkeys([*editions, digest(file)]))
        if given != recorded:
            _write(folder / RECORD, json.dumps({"version": 1, "editions": given}, indent=2).encode())
    except OSError as error:
        raise terminal.UsageError(f"cannot copy the lessons to {folder}: {error.strerror}") from None
    return delivery


def digest(file: Path) -> str:
    """Of what a learner can write. Running and saving change outputs and metadata, and add empty cells."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        if file.suffix == ".ipynb":
            cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
            text = json.dumps([(kind, source) for kind, source in cells if source.strip()])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return "unreadable"
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _deliver_file(file: Path, folder: Path, name: Path, editions: list[str], delivery: Delivery) -> None:
    latest, theirs = digest(file), digest(folder / name)
    if not os.path.lexists(folder / name):
        _write(folder / name, file.read_bytes())
        delivery.new.append(name)
    elif theirs != latest and theirs in editions:
        _write(folder / name, file.read_bytes())
        delivery.refreshed.append(name)
    else:
        delivery.kept.append(name)
        if latest not in [theirs, *editions]:
            delivery.offers[name] = _place_beside(folder, name, [*editions, latest])
            _write(folder / delivery.offers[name], file.read_bytes())


def _place_beside(folder: Path, name: Path, editions: list[str]) -> Path:
    """An earlier offer gives up its place, unless the learner has written in that too."""
    places = (name.with_stem(f"{name.stem}_new_edition{f'_{n}' if n > 1 else ''}") for n in count(1))
    return next(each for each in places if not os.path.lexists(folder / each) or digest(folder / each) in editions)


def _read_editions(file: Path) -> Editions:
    """Without a record, fewer files are known to be unchanged, and so more are kept."""
    try:
        editions = json.loads(file.read_bytes())["editions"]
        return {name: list(map(str, digests)) for name, digests in editions.items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}


def _write(file: Path, content: bytes) -> None:
    """In one step, since half a notebook would pass for the learner's work next time."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}.new")
    try:
        draft.write_bytes(content)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
