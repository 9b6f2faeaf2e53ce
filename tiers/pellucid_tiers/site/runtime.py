"""What a worker loads: Pyodide, Graphviz, and Pellucid with the packages that it imports."""

import hashlib
import shutil
from importlib.metadata import distribution, version
from importlib.util import find_spec
from pathlib import Path

from pellucid_tiers.site import tools

FOLDER = "pellucid"

_HERE = Path(__file__).parent
_PYODIDE = ("pyodide.mjs", "pyodide.asm.js", "pyodide.asm.wasm", "pyodide-lock.json")
_NEVER_PACKED = ("__pycache__", "*.so", "*.pyd", "*.c", "*.pyi", "py.typed")
# Each package, with the parts that a kernel does not use. The lessons' sources hold hidden tests.
_PACKAGES = {
    "pellucid": (),
    "pellucid_kernel": ("labextensions", "logos"),
    "pellucid_tiers": ("lessons", "new_course", "notebooks", "course", "commands", "site"),
    "htpy": (),
    "lark": ("tools", "__pyinstaller"),
    "markupsafe": (),
    "platformdirs": (),
    "pygments": ("formatters", "styles"),
    "rich": (),
    "typing_extensions": (),
}
_LEXERS = ("__init__.py", "_mapping.py", "python.py")


def write_runtime(stage: Path, site: Path) -> dict[str, object]:
    """Gives where everything is, as the extension's `Assets`."""
    shutil.copytree(_HERE / "browser", stage)
    shutil.copy(_HERE / "packing.py", stage)
    tools.run("fetching Pyodide and Graphviz with npm", stage, "npm", "ci", "--ignore-scripts", "--no-audit")
    _gather_packages(stage / "packages")
    tools.run("compiling Pellucid for the browser", stage, "node", "pack.mjs")
    pyodide = _publish(site, *[stage / "node_modules/pyodide" / name for name in _PYODIDE])
    files = {
        "stdlib": stage / "stdlib.zip",
        "packages": stage / "packages.bin",
        "graphviz": stage / "node_modules/@viz-js/viz/dist/viz.js",
    }
    fetched = [stage / "node_modules/pyodide/pyodide.asm.wasm", files["stdlib"], files["packages"]]
    places = {name: _publish(site, file) + file.name for name, file in files.items()}
    size = sum(each.stat().st_size for each in fetched)
    return {"pyodide": pyodide, **places, "bytes": size, "version": version("pellucid")}


def _gather_packages(folder: Path) -> None:
    folder.mkdir()
    for name, unused in _PACKAGES.items():
        spec = find_spec(name)
        assert spec and spec.origin
        if spec.submodule_search_locations:
            left_out = shutil.ignore_patterns(*_NEVER_PACKED, *unused)
            shutil.copytree(Path(spec.origin).parent, folder / name, ignore=left_out)
        else:
            shutil.copy(spec.origin, folder)
    for lexer in (folder / "pygments/lexers").iterdir():
        if lexer.name not in _LEXERS:
            lexer.unlink()
    installed = distribution("pellucid")
    about = folder / f"pellucid-{installed.version}.dist-info"
    about.mkdir()
    for name in ("METADATA", "entry_points.txt"):
        (about / name).write_text(installed.read_text(name) or "", encoding="utf-8")


def _publish(site: Path, *files: Path) -> str:
    """In a folder named after their contents, so that no browser mixes a cached release with a new one."""
    digest = hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest()[:12]
    (site / FOLDER / digest).mkdir(parents=True)
    for file in files:
        shutil.copy(file, site / FOLDER / digest)
    return f"{FOLDER}/{digest}/"
