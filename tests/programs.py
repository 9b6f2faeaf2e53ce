"""Runs Pellucid programs in process, and turns tables of programs into tests."""

from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest

from pellucid.diagnostics import Diagnostic, Failure
from pellucid.session import Session
from pellucid.source import Source, Span
from pellucid_kernel.views.messages.diagnostic import report

NAT = """
type Nat = zero | succ(Nat)
@total
def add(n : Nat, m : Nat) : Nat do case n do zero -> m; succ(k) -> succ(add(k, m)) end end
"""
VEC = NAT + "type Vec(a : Type, n : Nat) = vnil : Vec(a, zero) | vcons(a, Vec(a, n)) : Vec(a, succ(n))\n"
EQUAL = "type Void\ntype Equal({a : Type}, x : a, y : a) = refl : Equal(x, x)\n"


@dataclass(frozen=True)
class Outcome:
    output: str
    diagnostics: list[Diagnostic]


def run(text, name="main.pel"):
    printed, diagnostics = [], []
    try:
        Session(Path(), printed.append).run_file(Source(name, text), diagnostics.append)
    except Failure as failure:
        assert failure.diagnostics, "the program failed without saying why"
        diagnostics += failure.diagnostics
    return Outcome("".join(printed), diagnostics)


class Cells:
    """A session that is given cells, and asked about them."""

    def __init__(self, *cells):
        self.printed = []
        self.session = Session(Path(), self.printed.append)
        for cell in cells:
            self.run(cell)

    def run(self, text):
        return self.session.execute(Source("cell", text))

    def ask(self, query, text):
        return query(self.session, Span(Source("query", text), 0, len(text)))


@dataclass(frozen=True)
class Example:
    """A program, all that it prints, the codes of all its diagnostics, and words that their report has."""

    name: str
    text: str
    lines: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    words: tuple[str, ...] = ()

    def check(self, preamble):
        outcome = run(preamble + dedent(self.text))
        told = report(outcome.diagnostics)
        assert [each.code for each in outcome.diagnostics] == list(self.codes), told
        assert outcome.output.splitlines() == list(self.lines)
        for word in self.words:
            assert word in told


def accepts(name, text, *lines):
    return Example(name, text, lines)


def reports(name, text, codes, *words, after=()):
    """`codes` are separated by spaces, and `after` has the lines that the program prints all the same."""
    return Example(name, text, tuple(after), tuple(codes.split()), words)


def table(preamble, *examples):
    """A test that checks each example, with the preamble in front of it."""

    @pytest.mark.parametrize("example", examples, ids=[each.name for each in examples])
    def test(example):
        example.check(preamble)

    return test
