"""Each program here stands beside the report that it gets, in a folder named after the code of its mistake.

To write the reports again after a change of wording, run this file with `UPDATE_REPORTS=1`, and read the difference.
A program is a file, unless it has `# next cell` lines: then its cells are run in a session that has Python turned off.
"""

import os
from pathlib import Path

import pytest

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.session import Session
from pellucid.source import Source
from pellucid.syntax.files import read_source
from pellucid_kernel.views.messages.diagnostic import report
from programs import run

HERE = Path(__file__).parent
PROGRAMS = sorted(HERE.glob("*/*.pel"))
NEXT_CELL = "# next cell\n"


def diagnose(name):
    try:
        text = read_source(Path(name), name).text
        if NEXT_CELL not in text:
            return run(text, name).diagnostics
        session = Session(Path(), print, allow_python=False)
        for number, cell in enumerate(text.split(NEXT_CELL), 1):
            session.execute(Source(f"cell {number}", cell))
    except Failure as failure:
        return failure.diagnostics
    return []


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_report(program, monkeypatch):
    monkeypatch.chdir(program.parent)
    diagnostics = diagnose(program.name)
    told, golden = report(diagnostics) + "\n", program.with_suffix(".txt")
    assert program.parent.name in [each.code for each in diagnostics], told
    if os.environ.get("UPDATE_REPORTS"):
        golden.write_text(told, encoding="utf-8")
    assert told == golden.read_text(encoding="utf-8")


def codes_of(kind):
    return {getattr(kind, "code", None)}.union(*map(codes_of, kind.__subclasses__())) - {None}


def test_every_code_of_the_language_has_a_program():
    kinds = [kind for kind in Diagnostic.__subclasses__() if kind.__module__.startswith("pellucid.")]
    # Only a magic can be misused, and a file has none.
    assert set().union(*map(codes_of, kinds)) - {"magic-usage"} <= {program.parent.name for program in PROGRAMS}
