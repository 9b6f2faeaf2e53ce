"""Comparisons: the same work done several ways, in turns, so that a slow moment falls on all of them alike."""

import gc
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Literal

Sample = Callable[[], float]
"""Does the work once, and gives what it cost."""


@dataclass(frozen=True)
class Peer:
    """`most` is the target: the largest ratio of Pellucid's cost to this peer's."""

    name: str
    sample: Sample
    most: float | None = None


@dataclass(frozen=True)
class Comparison:
    work: str
    own: Sample
    peers: Sequence[Peer]
    rounds: int = 7
    unit: Literal["seconds", "bytes"] = "seconds"

    def costs(self) -> list[list[float]]:
        """The cost in each round: Pellucid's, and then each peer's."""
        samples = [self.own, *[peer.sample for peer in self.peers]]
        costs: list[list[float]] = [[] for _ in samples]
        for turn in range(self.rounds):
            pairs = list(zip(samples, costs, strict=True))
            for sample, found in pairs[:: -1 if turn % 2 else 1]:
                found.append(sample())
        return costs


def ratio(own: Sequence[float], theirs: Sequence[float]) -> float:
    """Each cost is divided by that of the same round, since a shared machine's speed drifts between rounds."""
    return median(mine / other for mine, other in zip(own, theirs, strict=True))


Group = Callable[[Path], Iterator[Comparison]]
"""Sets up comparisons in a scratch folder. Each is measured before the next is asked for."""


def seconds(action: Callable[[], object], expected: object = None) -> float:
    gc.collect()
    start = time.perf_counter()
    result = action()
    elapsed = time.perf_counter() - start
    if expected is not None and result != expected:
        raise AssertionError(f"the result is {result!r}, and should be {expected!r}")
    return elapsed


def command(folder: Path, *words: str) -> str:
    return subprocess.run(
        words, cwd=folder, check=True, text=True, stdin=subprocess.DEVNULL, capture_output=True
    ).stdout
