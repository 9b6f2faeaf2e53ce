"""Doing once what every visitor's browser would otherwise do: compiling, building the parser, checking the prelude.

This runs on Pyodide under Node, since only that Python can write its bytecode and caches.
"""

import gzip
import importlib
import json
import marshal
import sys
import sysconfig
import warnings
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

STAGE = Path("/stage")


def main() -> None:
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore", SyntaxWarning)
    library = Path(sysconfig.get_path("purelib"))
    _compile_standard_library(Path(next(each for each in sys.path if each.endswith(".zip"))))
    for file in _files_in(STAGE / "packages"):
        place, content = _compiled(library / file.relative_to(STAGE / "packages"), file.read_bytes())
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(content)
    importlib.invalidate_caches()
    _fill_caches()
    _pack([*_files_in(library), *_files_in(Path.home())])


def _compile_standard_library(archive: Path) -> None:
    with ZipFile(archive) as sources, ZipFile(STAGE / "stdlib.zip", "w") as compiled:
        for name in [each for each in sources.namelist() if not each.endswith("/")]:
            place, content = _compiled(archive / name, sources.read(name))
            compiled.writestr(ZipInfo(str(place.relative_to(archive))), content, ZIP_DEFLATED)


def _compiled(place: Path, content: bytes) -> tuple[Path, bytes]:
    """Bytecode takes the place of its source, so its header need not describe one."""
    if place.suffix != ".py":
        return place, content
    code = compile(content, place, "exec", dont_inherit=True)
    return place.with_suffix(".pyc"), MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _fill_caches() -> None:
    from pellucid.session import Session
    from pellucid.source import Source

    Session(STAGE, print).execute(Source("site", "def warm : Int do 1 end"))


def _pack(files: list[Path]) -> None:
    """A format that the worker can read in a few lines, before Python has started."""
    index = json.dumps({str(file): file.stat().st_size for file in files}).encode()
    content = b"".join([index, b"\n", *[file.read_bytes() for file in files]])
    (STAGE / "packages.bin").write_bytes(gzip.compress(content, mtime=0))


def _files_in(folder: Path) -> list[Path]:
    return sorted(each for each in folder.rglob("*") if each.is_file())


if __name__ == "__main__":
    main()
