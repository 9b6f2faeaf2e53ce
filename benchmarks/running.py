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
    ("A typed evaluator, 786,000 nodes", "evaluated", "evaluated", 17, 1.05),
    ("4 million calls through `Box(P)`", "through_boxes", "dispatched", 200, 1.1),
    ("4 million calls through `some C`", "through_packages", "dispatched", 200, 1.1),
]


def _in_ghci(function: str, argument: int, expected: int) -> float:
    answer, elapsed = command(PROGRAMS, "runghc", "ByHand.hs", function, str(argument)).split()
    assert int(answer) == expected, f"GHCi gives {answer} for {function}"
    return float(elapsed)


def _long_case(folder: Path) -> Comparison:
    names = [f"c{number}" for number in range(200)]
    (folder / "long.pel").write_text(f"""
        type Big = {" | ".join(f"{name}(Int)" for name in names)}
        def rank(b : Big) : Int do case b do {"; ".join(f"{name}(n) -> n" for name in names)} end end
        def often(b : Big) : Int do
          mut total = 0
          for _ in range(0, 500000) do total = total + rank(b) end
          total
        end""")
    module = pellucid.load(folder / "long.pel")
    first, last = (partial(seconds, partial(module.often, each(1)), 500_000) for each in (module.c0, module.c199))
    return Comparison("The last branch of a `case` with 200 constructors", last, [Peer("the first", first, 1.5)])


def comparisons(folder: Path) -> Iterator[Comparison]:
    compiled = pellucid.load(PROGRAMS / "compiled.pel")
    for work, own, theirs, argument, most in _WORK:
        python = partial(getattr(by_hand, theirs), argument)
        expected = python()
        peers = [Peer("Python", partial(seconds, python), most)]
        if shutil.which("runghc"):
            peers.append(Peer("GHCi", partial(_in_ghci, theirs, argument, expected)))
        yield Comparison(work, partial(seconds, partial(getattr(compiled, own), argument), expected), peers, 15)
    yield _long_case(folder)
