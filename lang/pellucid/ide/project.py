"""The `.pel` files that an editor works on, and the questions that reach across them."""

from contextlib import suppress
from pathlib import Path

from pellucid.diagnostics import Failure
from pellucid.elaborate.library_names import LIBRARY
from pellucid.ide.answers import Place
from pellucid.ide.document import Document
from pellucid.session.modules import file_of
from pellucid.source import Source, Span
from pellucid.syntax import tree
from pellucid.syntax.files import read_source
from pellucid.syntax.lexer import tokenize
from pellucid.syntax.parser import parse_tolerantly

FILE = "file"
"""A file is a document with one cell, which has this id."""

_Home = tuple[Path, int]
"""Where a name is defined."""


class CannotRename(Exception):
    pass


class Project:
    """The files that are open, and any others under the `roots`. Paths are resolved."""

    def __init__(self) -> None:
        self.roots: list[Path] = []
        self._texts: dict[Path, str] = {}
        self._documents: dict[tuple[Path, Path], Document] = {}

    def open(self, path: Path, text: str) -> None:
        self._texts[path] = text

    def close(self, path: Path) -> None:
        self._texts.pop(path, None)
        self._documents = {key: each for key, each in self._documents.items() if key[0] != path}

    def document(self, path: Path) -> Document:
        source = self._source(path)
        key = (path, self._folder(path, source))
        document = self._documents.get(key) or Document(key[1], unsaved=self._texts)
        if path in self._texts:
            self._documents[key] = document
        document.update([(FILE, source)])
        return document

    def sources(self, near: Path | None = None) -> dict[Path, Source]:
        """A file that is under no root is taken with those beside it."""
        paths = {*self._texts, *(near.parent.glob("*.pel") if near else ())}
        for root in self.roots:
            paths.update(each for each in root.rglob("*.pel") if not _is_hidden(each.relative_to(root)))
        return {path: self._source(path) for path in sorted({each.resolve() for each in paths})}

    def references(self, path: Path, offset: int, *, with_definition: bool = True) -> list[Place]:
        if not (asked := self._asked(path, offset)):
            return []
        name, home = asked
        return [
            Place(None, file, span)
            for file, names in self._names(path, name).items()
            for span, defined in names
            if defined == home and span.text == name and (with_definition or (file, span.start) != home)
        ]

    def rename(self, path: Path, offset: int, new: str) -> list[Place]:
        """The places to write the new name in. Every name has to mean afterwards what it means now."""
        if not (asked := self._asked(path, offset)):
            raise CannotRename("there is nothing here that can be renamed")
        old, (home, _) = asked
        if home.is_relative_to(LIBRARY.resolve()):
            raise CannotRename(f"`{old}` belongs to the standard library")
        if [(each.kind, each.text) for each in tokenize(Source("name", new))] != [("NAME", new)]:
            raise CannotRename(f"`{new}` is not a name")
        places = self.references(path, offset)
        renamed = Project()
        renamed._texts, renamed.roots = dict(self._texts), self.roots
        for place in reversed(places):
            assert place.path
            text = renamed._texts.get(place.path, place.span.source.text)
            renamed.open(place.path, text[: place.span.start] + new + text[place.span.end :])
        files = [file for file, source in self.sources(path).items() if old in source.text or new in source.text]
        for file in files:
            if any(each.path == file for each in places):
                self._require_understood(file, old)
            if self._shape(file) != renamed._shape(file):
                raise CannotRename(f"calling it `{new}` would change what {file.name} means")
        return places

    def _source(self, path: Path) -> Source:
        with suppress(Failure):
            return Source(path.name, self._texts[path]) if path in self._texts else read_source(path, path.name)
        return Source(path.name, "")

    def _folder(self, path: Path, source: Source) -> Path:
        """Imports are looked for beside the main program, which for `geo/shapes.pel` may be a folder up."""
        imports = [each for each in parse_tolerantly(source).items if isinstance(each, tree.Import)]
        files = [file for each in imports if not (LIBRARY / (file := file_of(each.path.text))).exists()]
        folders = [path.parent, *[each for each in path.parents if any(map(each.is_relative_to, self.roots))]]
        return max(folders, key=lambda folder: sum((folder / each).exists() for each in files))

    def _asked(self, path: Path, offset: int) -> tuple[str, _Home] | None:
        for span, defined in self._names_in(path):
            if span.start <= offset <= span.end and defined:
                return span.text, defined
        return None

    def _names(self, near: Path, name: str) -> dict[Path, list[tuple[Span, _Home | None]]]:
        return {path: self._names_in(path) for path, source in self.sources(near).items() if name in source.text}

    def _names_in(self, path: Path) -> list[tuple[Span, _Home | None]]:
        return [
            (span, ((place.path or path).resolve(), place.span.start) if place else None)
            for span, place in self.document(path).names(FILE)
        ]

    def _require_understood(self, path: Path, name: str) -> None:
        known = {span.start for span, _ in self._names_in(path)}
        source = self._source(path)
        if any(each.severity == "error" for each in self.document(path).problems(FILE)):
            for token in tokenize(source):
                if token.text == name and token.span.start not in known:
                    raise CannotRename(f"an error hides what `{name}` means at {token.span.location}; mend it first")

    def _shape(self, path: Path) -> object:
        """What a renaming has to leave as it is: the problems, and for each name which token defines it."""
        starts: dict[Path, dict[int, int]] = {}

        def ordinal(file: Path, offset: int) -> tuple[Path, int | None]:
            if file not in starts:
                starts[file] = {token.span.start: at for at, token in enumerate(tokenize(self._source(file)))}
            return file, starts[file].get(offset)

        names = [(ordinal(path, span.start), home and ordinal(*home)) for span, home in self._names_in(path)]
        return names, [each.code for each in self.document(path).problems(FILE)]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part in ("node_modules", "site-packages") for part in path.parts)
