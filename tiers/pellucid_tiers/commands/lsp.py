"""`pellucid lsp`: a language server on standard input and output."""

from argparse import Namespace

from pellucid_tiers import terminal
from pellucid_tiers.lsp.features import server


def main(arguments: Namespace) -> int:
    server.start_io()
    return terminal.SUCCEEDED
