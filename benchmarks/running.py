"""Compiled programs against the same ones written by hand, in Python and for GHCi. All must give one answer."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pellucid
from benchmarks.measure import Comparison, Peer, command, seconds
from benchmarks.programs import by_hand

PROGRAMS = Path(__file__).parent / "programs"

# The work, Pellucid's function, the peers' function, its argument, and the target.
_WORK = [
    ("Naive `fib(30)`", "fib", "fib", 30, 1.15),
    ("Build and fold a list of a million", "folded", "folded", 1_000_000, 1.15),
    ("A typed evaluator, 786,000 nodes", "evaluated", "evaluated", 17, 1.15),
    ("4 million calls through `Box(P)`", "through_boxes", "dispatched", 200, 1.5),
    ("4 million calls through `some C`", "through_packages", "dispatched", 200, 1.5),
]


def _in_ghci(function: str, argument: int, expected: int) -> float:
    answer, elapsed = command(PROGRAMS, "runghc", "ByHand.hs", function, str(argument)).split()
    assert int(answer) == expected, f"GHCi gives {answer} for {function}"
    return float(elapsed)


def comparisons(_: Path) -> Iterator[Comparison]:
    compiled = pellucid.load(PROGRAMS / "compiled.pel")
    for work, own, theirs, argument, most in _WORK:
        python = partial(getattr(by_hand, theirs), argument)
        expected = python()
        peers = [Peer("Python", partial(seconds, python), most)]
        if shutil.which("runghc"):
            peers.append(Peer("GHCi", partial(_in_ghci, theirs, argument, expected)))
        yield Comparison(work, partial(seconds, partial(getattr(compiled, own), argument), expected), peers)
