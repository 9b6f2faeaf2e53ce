"""Each paradox in `paradoxes.pel` is refused, and by nothing but the universes."""

import re
from pathlib import Path

import pytest

from pellucid.check.universes.levels import Bounds
from pellucid_kernel.views.messages.diagnostic import report
from programs import run
from recheck import plugin

PREAMBLE, *PARTS = re.split(r"^## (.*)\n", Path(__file__).with_name("paradoxes.pel").read_text(), flags=re.M)
PARADOXES = [PREAMBLE + re.sub(r"^def ", "@total\ndef ", text, flags=re.M) for text in PARTS[1::2]]


@pytest.mark.parametrize("text", PARADOXES, ids=PARTS[::2])
def test_the_paradox_is_refused(text):
    first, *_ = run(text).diagnostics
    assert (first.code, "a universe that is larger than itself" in first.message) == ("not-total", True)


@pytest.mark.parametrize("text", PARADOXES, ids=PARTS[::2])
def test_without_universes_only_the_second_checker_refuses_it(text, monkeypatch):
    monkeypatch.setattr(Bounds, "cycle", lambda self: ())
    diagnostics = run(text).diagnostics
    assert not diagnostics, report(diagnostics)
    found, plugin.disagreements[:] = list(plugin.disagreements), []
    assert found and all("no levels fit" in each for each in found), found
