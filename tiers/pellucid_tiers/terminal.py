"""What the commands share: exit statuses, and how they report a problem."""

import io
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from pellucid.diagnostics import Diagnostic

SUCCEEDED = 0
FAILED = 1
WRONG_USAGE = 2


class UsageError(Exception):
    """The command cannot start on what it was given. The message says why."""


def use_utf8() -> None:
    """Programs are UTF-8, and so is what they print, whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def write(text: str) -> None:
    sys.stdout.write(text)


def wants_colour() -> bool:
    return sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def tell(text: str) -> None:
    """Write to standard error, after whatever has been printed so far."""
    sys.stdout.flush()
    print(text, file=sys.stderr)


def complain(message: str) -> None:
    tell(f"pellucid: {message}")


def show(*diagnostics: Diagnostic) -> None:
    if diagnostics:
        from pellucid_kernel.views.messages.diagnostic import report

        tell(report(diagnostics, colour=wants_colour()) + "\n")


def require_file(path: Path) -> None:
    if os.path.isdir(path):
        raise UsageError(f"{path} is a directory, not a file")
    if not os.path.exists(path):
        raise UsageError(f"there is no file {path}")


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise UsageError(f"{purpose} is not installed; `pip install 'pellucid[{extra}]'` adds it")
