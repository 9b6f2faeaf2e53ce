"""Reading a program from a file."""

from pathlib import Path

from pellucid.diagnostics import Failure
from pellucid.host import limits
from pellucid.source import Source
from pellucid.syntax import errors


def read_source(path: Path, name: str) -> Source:
    """The file's text, which diagnostics will call `name`."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            source = Source(name, file.read(limits.SOURCE_BYTES + 1))
    except OSError as error:
        raise Failure(errors.UnreadableFile(None, name, (error.strerror or str(error)).lower())) from None
    except UnicodeDecodeError:
        raise Failure(errors.NotUtf8(None, name)) from None
    check_size(source)
    return source


def check_size(source: Source) -> None:
    if len(source.text[: limits.SOURCE_BYTES + 1].encode(errors="replace")) > limits.SOURCE_BYTES:
        raise Failure(errors.SourceTooLarge(None, source.name))
