"""Whatever a program does with its owners, and however it ends, each is dropped once and never used again."""

from collections import Counter

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st
from owner_programs import FAULTS, cells

from pellucid.diagnostics import Failure
from programs import Cells

# A seed rather than a choice at a time: Hypothesis favours small choices, which make programs that do very little.
RANDOMS = st.randoms(use_true_random=True)


def codes(action, *arguments):
    try:
        action(*arguments)
    except Failure as failure:
        return [each.code for each in failure.diagnostics if each.severity == "error"]
    return []


def run(program):
    """The session, and the codes of the first cell to fail. A run-time error may leave later cells without a name."""
    note("\n# next cell\n".join(program))
    session = Cells()
    return session, next(filter(None, (codes(session.run, cell) for cell in program)), [])


@given(RANDOMS)
def test_every_payload_is_dropped_once_and_not_used_afterwards(random):
    session, failure = run(cells(random))
    assert failure in ([], ["runtime"])
    assert codes(session.session.close) in ([], ["runtime"])
    alive = Counter()
    for line in "".join(session.printed).splitlines():
        event, payload = line.split()
        assert event == "new" or alive[payload] > 0, f"{line}, which is not alive"
        alive[payload] += {"new": 1, "use": 0, "drop": -1}[event]
    assert not +alive, "these were never dropped"
    assert session.run("Heap.live()").value == 0


@pytest.mark.parametrize(("code", "fault"), FAULTS)
@settings(max_examples=settings().max_examples // 20)
@given(random=RANDOMS)
def test_a_program_with_one_fault_is_rejected(code, fault, random):
    program = "\n".join(cells(random, fault))
    assert run([program])[1] == [code]
