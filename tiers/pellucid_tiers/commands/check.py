"""`pellucid check`: each file by itself, with nothing run. Silence means that all is well."""

from argparse import Namespace
from pathlib import Path

from pellucid.diagnostics import Failure
from pellucid_tiers import terminal
from pellucid_tiers.programs import open_program


def main(arguments: Namespace) -> int:
    return max([_check(path) for path in arguments.files])


def _check(path: Path) -> int:
    try:
        terminal.require_file(path)
        if path.suffix.lower() == ".ipynb":
            raise terminal.UsageError(f"{path} is a notebook, which is checked as it runs: use `pellucid run`")
        session, source = open_program(path)
        terminal.show(*session.check_file(source))
    except terminal.UsageError as error:
        terminal.complain(str(error))
        return terminal.WRONG_USAGE
    except Failure as failure:
        terminal.show(*failure.diagnostics)
        return terminal.FAILED
    return terminal.SUCCEEDED
