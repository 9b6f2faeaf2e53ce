"""The notebooks of a site, and the files beside them. Anyone can read a site, so hidden tests stay out."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from pellucid_tiers import terminal
from pellucid_tiers.checks.items import HIDDEN_TESTS, PUBLIC_CHECK

_SELF_STUDY = ("learner", "solutions")
_SECRET = re.compile(rb"BEGIN\W+(HIDDEN\W+TESTS|SOLUTION)", re.IGNORECASE)


def folder_to_publish(course: Path) -> Path:
    if not course.is_dir():
        raise terminal.UsageError(f"there is no folder {course}")
    if (course / "learner").is_dir():
        return course / "learner"
    if not any(course.rglob("*.ipynb")):
        raise terminal.UsageError(f"there are no notebooks in {course}; `pellucid course build {course}` writes them")
    return course


def copy_contents(folder: Path, target: Path, site: Path) -> list[Path]:
    """Gives the notebooks' paths in the site, the first lesson first. `site` may lie inside the folder."""
    names = [each.relative_to(folder) for each in folder.rglob("*") if each.is_file()]
    names = [each for each in names if not any(part.startswith((".", "__pycache__")) for part in each.parts)]
    names = [each for each in names if not (folder / each).resolve().is_relative_to(site.resolve())]
    for name in names:
        if secret := _SECRET.search((folder / name).read_bytes()):
            what = "a marked solution" if secret[1].upper() == b"SOLUTION" else "hidden tests"
            raise terminal.UsageError(
                f"{folder / name} holds {what}, and anyone can read a site; publish a course's `learner` or `release`"
            )
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / name, target / name)
        if name.suffix == ".ipynb":
            _remove_hidden_tests(target / name, (folder / name).resolve())
    notebooks = sorted([each for each in names if each.suffix == ".ipynb"], key=lambda each: (len(each.parts), each))
    if not notebooks:
        raise terminal.UsageError(f"there are no notebooks in {folder}")
    return notebooks


def _remove_hidden_tests(file: Path, original: Path) -> None:
    """A notebook for self-study shows, without their markers, the tests that its graded edition hides."""
    notebook = _read(file)
    checks = [cell for cell in notebook["cells"] if PUBLIC_CHECK in cell.get("metadata", {})]
    for cell in checks:
        cell.update(source=cell["metadata"].pop(PUBLIC_CHECK), outputs=[], execution_count=None)
    graded = original.parent.parent / "source" / original.stem / original.name
    if original.parent.name in _SELF_STUDY and graded.is_file():
        secret = [cell for cell in _read(graded)["cells"] if HIDDEN_TESTS.search("".join(cell["source"]))]
        if len(secret) > len(checks):
            raise terminal.UsageError(f"{file.name} and {graded} differ in a check; build the course again")
    if checks:
        file.write_text(json.dumps(notebook, indent=1), encoding="utf-8")


def _read(file: Path) -> Any:
    with suppress(ValueError):
        match json.loads(file.read_bytes()):
            case {"cells": list(cells)} as notebook if all(isinstance(cell, dict) for cell in cells):
                return notebook
    raise terminal.UsageError(f"{file.name} cannot be read as a notebook; mend it, or leave it out")
