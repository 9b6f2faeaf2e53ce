"""Modules: finding a file, checking it once, and noticing when it has been edited."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from pellucid.core.builtin import primitives
from pellucid.core.symbols import PRELUDE
from pellucid.diagnostics import Diagnostic, Failure
from pellucid.elaborate.errors.names import PrivateName, UnknownMember
from pellucid.elaborate.library_names import LIBRARY, module_name
from pellucid.elaborate.names import similar
from pellucid.elaborate.namespace import Import, Namespace
from pellucid.host import limits
from pellucid.session.bindings import Bindings
from pellucid.session.cells import Cell
from pellucid.session.editing import Edit
from pellucid.session.elaborating import Elaborator, Importer
from pellucid.session.entries import Catalogue, Entries
from pellucid.session.errors import ImportCycle, OutsideFolder, StatementInModule, UnknownModule
from pellucid.session.variables import Variables
from pellucid.session.versions import Visit
from pellucid.source import Source
from pellucid.syntax import tree
from pellucid.syntax.files import read_source
from pellucid.syntax.parser import parse_program


@dataclass(frozen=True)
class Module:
    source: Source
    namespace: Namespace
    imports: list[tree.Import]
    catalogue: Catalogue


_LIBRARY_MODULES: dict[str, Module] = {}
"""Like the prelude, each is checked once and shared by every session."""


def _check(
    source: Source, namespace: Namespace, catalogue: Catalogue, importer: Importer
) -> tuple[Module, list[Diagnostic]]:
    items = parse_program(source)
    if statements := [item for item in items if not isinstance(item, tree.Declaration)]:
        raise Failure(StatementInModule(statements[0].span))
    elaborator = Elaborator(Entries(namespace, catalogue), importer)
    cell = Cell(Edit(elaborator, Visit(name=source.name)), Variables(Bindings(elaborator), elaborator.memo))
    cell.check(items)
    imports = [item for item in items if isinstance(item, tree.Import)]
    return Module(source, namespace, imports, catalogue), cell.diagnostics


def check_prelude() -> tuple[Namespace, Catalogue]:
    namespace, catalogue = Namespace(PRELUDE, None, library=True), Catalogue()
    for symbol in primitives.SYMBOLS:
        namespace.add(symbol)
    source = read_source(LIBRARY / "prelude.pel", "<prelude>")
    _check(source, namespace, catalogue, Loader(LIBRARY, namespace, catalogue).imported)
    return namespace, catalogue


def file_of(module: str) -> Path:
    """`Geo.BigShapes` is `geo/big_shapes.pel`."""
    words = re.sub(r"(?<=[^\W_])(?<![A-Z])(?=[A-Z])", "_", module).lower()
    return Path(*words.split(".")).with_suffix(".pel")


def _state(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass
class Loader:
    """`home` is the namespace of the program that does the importing. `warnings` come from files newly read."""

    folder: Path
    home: Namespace
    catalogue: Catalogue
    warnings: list[Diagnostic] = field(default_factory=list)
    # An editor's text for the files that it has open, by their resolved paths.
    unsaved: Mapping[Path, str] = field(default_factory=dict)
    _paths: dict[str, Path] = field(default_factory=dict)
    _modules: dict[str, Module] = field(default_factory=dict)
    _loading: list[str] = field(default_factory=list)
    _up_to_date: set[str] = field(default_factory=set)
    # Each file beside the program that has been looked for, as it was then.
    _sought: dict[Path, object] = field(default_factory=dict)

    def has_changed(self) -> bool:
        """Whether an import might give something else than it did, since this was last asked."""
        before, self._sought = self._sought, {file: _state(file) for file in self._sought}
        return before != self._sought

    def imported(self, node: tree.Import) -> Import:
        if not self._loading:
            self._up_to_date.clear()
        module = self._load(node.path)
        if isinstance(node.opened, bool):
            return Import(module, node.opened)
        for name in node.opened:
            if not module.symbols.get(name.text):
                close = similar(name.text, filter(module.exported, module.symbols))
                raise Failure(UnknownMember(name.span, name.text, close, module.module, "declaration"))
            if not module.exported(name.text):
                raise Failure(PrivateName(name.span, name.text, module.module))
        return Import(module, frozenset(name.text for name in node.opened))

    def source_of(self, module: Namespace) -> Source | None:
        return self._modules[module.module].source if module.module in self._modules else None

    def path_of(self, source: Source) -> Path | None:
        """The file that a module's source was read from."""
        return LIBRARY / "prelude.pel" if source.name == "<prelude>" else self._paths.get(source.name)

    def available(self) -> list[str]:
        """The modules of the standard library, and those beside the program or one folder down."""
        places = [(LIBRARY, "**/"), (self.folder, ""), (self.folder, "*/")]
        files = [each.relative_to(root) for root, depth in places for each in root.glob(f"{depth}*.pel")]
        names = set(map(module_name, files))
        return sorted(name for name in names if all(map(str.isidentifier, name.split("."))))

    def _load(self, path: tree.Name) -> Namespace:
        name = path.text
        if name == PRELUDE and self.home.prelude:
            return self.home.prelude
        if name in self._loading:
            raise Failure(ImportCycle(path.span, (*self._loading[self._loading.index(name) :], name)))
        if name not in self._up_to_date:
            self._loading.append(name)
            try:
                self._modules[name] = self._current(name, *self._read(path))
            finally:
                self._loading.pop()
            self._up_to_date.add(name)
        return self._modules[name].namespace

    def _current(self, name: str, source: Source, in_library: bool) -> Module:
        for known in (self._modules.get(name), _LIBRARY_MODULES.get(name) if in_library else None):
            if known and known.source.text == source.text and known.namespace.prelude is self.home.prelude:
                before = {each.module for each in known.namespace.imports}
                if {self._load(each.path) for each in known.imports} == before:
                    self.catalogue.update(known.catalogue)
                    return known
        patience = limits.REDUCTION_STEPS if in_library else self.home.patience
        namespace = Namespace(name, self.home.prelude, in_library, self.home.allow_python, patience)
        module, warnings = _check(source, namespace, Catalogue(), self.imported)
        self.catalogue.update(module.catalogue)
        self.warnings += warnings
        if in_library:
            _LIBRARY_MODULES[name] = module
        return module

    def _read(self, path: tree.Name) -> tuple[Source, bool]:
        """The source of a module, and whether it is the standard library's."""
        file = file_of(path.text)
        spellings = (file, Path(*path.text.lower().split(".")).with_suffix(".pel"))
        for each in spellings:
            self._sought.setdefault(self.folder / each, _state(self.folder / each))
        if own := next((each for each in spellings if self._exists(self.folder / each)), None):
            if not self.home.allow_python and not (self.folder / own).resolve().is_relative_to(self.folder.resolve()):
                raise Failure(OutsideFolder(path.span, own.as_posix()))
            return self._source(path, self.folder / own, own.as_posix()), False
        if (LIBRARY / file).exists():
            return self._source(path, LIBRARY / file, f"<{path.text}>"), True
        known = self.available()
        close = tuple(each for each in known if each.endswith(f".{path.text}")) or similar(path.text, known)
        raise Failure(UnknownModule(path.span, path.text, file.as_posix(), close))

    def _exists(self, file: Path) -> bool:
        return file.exists() or file.resolve() in self.unsaved

    def _source(self, path: tree.Name, file: Path, name: str) -> Source:
        self._paths[name] = file = file.resolve()
        try:
            return Source(name, self.unsaved[file]) if file in self.unsaved else read_source(file, name)
        except Failure as failure:
            raise Failure(*[replace(each, span=each.span or path.span) for each in failure.diagnostics]) from None
