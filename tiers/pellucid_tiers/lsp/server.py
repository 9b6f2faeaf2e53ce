"""The files that an editor has open, and places in them.

The engine counts code points from the start of a text. The protocol counts lines, and within one the units of an
encoding that the client has chosen, in which an emoji may be one, two or four.
"""

import asyncio
import re
from bisect import bisect_left
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from pellucid.ide.answers import Place, Problem
from pellucid.ide.document import Document
from pellucid.ide.project import FILE, Project
from pellucid.source import Source, Span

_PAUSE_IN_SECONDS = 0.2
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hole": types.DiagnosticSeverity.Information,
}


class Server(LanguageServer):
    def __init__(self) -> None:
        # In applying a partial change, pygls would take a form feed or U+2028 for the end of a line.
        super().__init__("pellucid", version("pellucid"), types.TextDocumentSyncKind.Full)
        self.project = Project()
        self._uris: dict[Path, str] = {}
        self._next_check: asyncio.TimerHandle | None = None

    def path(self, uri: str) -> Path:
        """A text that has no file yet is given a name in the working folder."""
        return Path(to_fs_path(uri) or quote(uri, safe="")).resolve()

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or path.as_uri()

    def document(self, named: types.TextDocumentIdentifier) -> Document:
        return self.project.document(self.path(named.uri))

    def edited(self, uri: str) -> None:
        self._uris[path := self.path(uri)] = uri
        self.project.open(path, re.sub("\r\n?", "\n", self.workspace.get_text_document(uri).source))
        self.check_soon()

    def closed(self, uri: str) -> None:
        self.project.close(path := self.path(uri))
        self._uris.pop(path, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self.check_soon()

    def check_soon(self) -> None:
        """Every open file is checked, since any may import the one that changed."""
        if self._next_check:
            self._next_check.cancel()
        self._next_check = asyncio.get_running_loop().call_later(_PAUSE_IN_SECONDS, self._check)

    def _check(self) -> None:
        for path, uri in self._uris.items():
            found = [self.diagnostic(each) for each in self.project.document(path).problems(FILE)]
            edition = self.workspace.get_text_document(uri).version
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, edition))

    def diagnostic(self, problem: Problem) -> types.Diagnostic:
        severity = _SEVERITIES[problem.severity]
        return types.Diagnostic(self.range(problem.span), problem.message, severity, problem.code, source="pellucid")

    def offset(self, source: Source, position: types.Position) -> int:
        above, line = source.lines[: position.line], "".join(source.lines[position.line : position.line + 1])
        widths = list(accumulate(map(self.width, line), initial=0))
        column = min(bisect_left(widths, position.character), len(line))
        return min(sum(map(len, above)) + len(above) + column, len(source.text))

    def width(self, text: str) -> int:
        return int(self.workspace.position_codec.client_num_units(text))

    def position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        return types.Position(line - 1, self.width(source.lines[line - 1][: column - 1]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.source, span.start), self.position(span.source, span.end))

    def location(self, place: Place, asked_in: str) -> types.Location:
        return types.Location(self.uri(place.path) if place.path else asked_in, self.range(place.span))
