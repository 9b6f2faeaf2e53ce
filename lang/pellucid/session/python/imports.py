"""Finding Python's objects by name, also in the user's own files beside the program.

That folder comes last on the path, so that a `random.py` in it never takes the place of what Pellucid itself imports.
"""

import builtins
import sys
from contextlib import suppress
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from pkgutil import resolve_name


def look_in(folder: Path) -> str:
    """Let Python import from the folder, even a file that was saved a moment ago."""
    if (entry := str(folder.resolve())) not in sys.path:
        sys.path.append(entry)
    invalidate_caches()
    return entry


def python_object(path: str, folder: Path) -> object:
    """Where the user's module has the name of an installed one, theirs is asked first."""
    first = path.partition(".")[0]
    if hasattr(builtins, first):
        return resolve_name(f"builtins.{path}")
    entry = look_in(folder)
    own = PathFinder.find_spec(first, [entry])
    if own and own.origin and own.origin != getattr(find_spec(first), "origin", None):
        with suppress(AttributeError):
            return resolve_name(f"{_as_package(entry)}.{path}")
    return resolve_name(path)


def _as_package(entry: str) -> str:
    name = f"_beside_{abs(hash(entry))}"
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [entry]
    sys.modules.setdefault(name, module_from_spec(spec))
    return name
