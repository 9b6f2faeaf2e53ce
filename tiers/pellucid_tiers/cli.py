"""The `pellucid` command. Each subcommand is a module in `commands`, which is imported only when it is asked for."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from pellucid.diagnostics import Failure
from pellucid_kernel.settings import collect_garbage_rarely
from pellucid_tiers import terminal

# The shell's convention for a process that a signal ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_PASSING_FLAGS_ON = ("learn", "repl")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parse(list(sys.argv[1:] if argv is None else argv))
    collect_garbage_rarely()
    # Python's last collections would be a tenth of a short run, to free what the end of the process frees anyway.
    atexit.register(gc.freeze)
    terminal.use_utf8()
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("pellucid: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    return status


def _run(arguments: argparse.Namespace) -> int:
    try:
        status: int = import_module(f"pellucid_tiers.commands.{arguments.command}").main(arguments)
    except terminal.UsageError as error:
        terminal.complain(str(error))
        return terminal.WRONG_USAGE
    except Failure as failure:
        terminal.show(*failure.diagnostics)
        return terminal.FAILED
    except BrokenPipeError:
        raise
    except Exception as error:
        from pellucid_kernel.errors import InternalFault

        terminal.show(InternalFault.of(error))
        return terminal.FAILED
    return status


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pellucid", description="A small dependently typed language, made to be seen."
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, usage: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, usage=usage, allow_abbrev=False)

    command(
        "learn",
        "copy the lessons to DIR (pellucid-lessons by default), keeping your work, and open them in JupyterLab",
        "pellucid learn [DIR] [JupyterLab's flags]",
    )
    command("run", "run a .pel file or a notebook").add_argument("file", type=Path, metavar="FILE")
    command("check", "check .pel files without running them").add_argument(
        "files", type=Path, nargs="+", metavar="FILE"
    )
    command("repl", "talk to the kernel in the terminal", "pellucid repl [Jupyter console's flags]")
    server = command("lsp", "be a language server for .pel files, on standard input and output")
    server.add_argument("--stdio", action="store_true", help="changes nothing; some editors always pass it")
    places = command(
        "install", "register the kernel for a Jupyter in another environment"
    ).add_mutually_exclusive_group()
    places.add_argument("--user", action="store_true", help="for every Jupyter that you run (the default)")
    places.add_argument("--prefix", metavar="DIR", help="for the Jupyter of the environment in DIR")
    places.add_argument("--sys-prefix", dest="prefix", action="store_const", const=sys.prefix, help="for this one")
    site = command("site", "write the course as static files, which need nothing but a browser")
    site.add_argument("folder", type=Path, metavar="DIR")
    site.add_argument("--course", type=Path, metavar="PATH", help="your own course, or a folder of notebooks")
    _add_course_actions(command("course", "start, build or verify a course of lessons"))

    arguments, arguments_left = parser.parse_known_args(words)
    if arguments.version:
        from importlib.metadata import version

        print(f"pellucid {version('pellucid')}")
        parser.exit()
    if arguments.command is None:
        parser.print_help(sys.stderr)
        parser.exit(terminal.WRONG_USAGE)
    if arguments_left and arguments.command not in _PASSING_FLAGS_ON:
        parser.error(f"unrecognized arguments: {' '.join(arguments_left)}")
    arguments.passed_on = arguments_left
    return arguments


def _add_course_actions(course: argparse.ArgumentParser) -> None:
    actions = course.add_subparsers(dest="action", metavar="ACTION", required=True)
    new = actions.add_parser("new", help="start an nbgrader course, with a sample assignment")
    new.add_argument("folder", type=Path, metavar="DIR")
    build = actions.add_parser(
        "build", help="verify the lessons, and write their learner, solution and graded notebooks"
    )
    build.add_argument("--check", action="store_true", help="write nothing, and fail if a notebook is out of date")
    verify = actions.add_parser("verify", help="prove that each solution passes, and that no stub or wrong answer does")
    for action in (build, verify):
        action.add_argument(
            "paths", type=Path, nargs="*", metavar="PATH", help="a course or a lesson; by default the built-in course"
        )
