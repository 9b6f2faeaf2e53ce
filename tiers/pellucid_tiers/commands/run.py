"""`pellucid run`: a program prints only what it prints, and a notebook shows its outputs."""

from argparse import Namespace
from pathlib import Path

from pellucid_tiers import terminal
from pellucid_tiers.programs import open_program


def main(arguments: Namespace) -> int:
    path: Path = arguments.file
    terminal.require_file(path)
    if path.suffix.lower() == ".ipynb":
        from pellucid_tiers.commands.run_notebook import run_notebook

        return run_notebook(path)

    session, source = open_program(path)
    session.run_file(source, terminal.show)
    return terminal.SUCCEEDED
