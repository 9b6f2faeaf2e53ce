"""Every attempt in `attempts.pel` is rejected, for the reason that it names."""

import re
from pathlib import Path

import pytest

from pellucid_kernel.views.messages.diagnostic import report
from programs import run

PREAMBLE, *PARTS = re.split(r"^## (\S+): (.*)\n", Path(__file__).with_name("attempts.pel").read_text(), flags=re.M)


def test_the_attempts_have_what_they_need():
    outcome = run(PREAMBLE + "Heap.fail_after(1)\nprintln((flip(), flip(), as_text(false, pick(false))))")
    assert (outcome.output, outcome.diagnostics) == ("(true, false, one)\n", [])


@pytest.mark.parametrize(("code", "text"), [*zip(PARTS[::3], PARTS[2::3], strict=True)], ids=PARTS[1::3])
def test_the_attempt_is_rejected(code, text):
    errors = [each for each in run(PREAMBLE + text).diagnostics if each.severity == "error"]
    assert {each.code for each in errors} == {code}, report(errors)
