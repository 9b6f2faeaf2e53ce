"""A loop in the library's `State`, against a state monad of plain Python closures."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pellucid
from benchmarks.measure import Comparison, Peer, seconds
from pellucid.host.limits import deep_recursion

_STEPS = 1_000_000

Action = Callable[[int], tuple[None, int]]


def _bind(action: Action, rest: Callable[[None], Action]) -> Action:
    def run(state: int) -> tuple[None, int]:
        result, later = action(state)
        return rest(result)(later)

    return run


def _modify(change: Callable[[int], int]) -> Action:
    return lambda state: (None, change(state))


def _count(left: int) -> Action:
    if left == 0:
        return lambda state: (None, state)
    return _bind(_modify(lambda total: total + left), lambda _: _count(left - 1))


def _by_hand() -> int:
    with deep_recursion():
        return _count(_STEPS)(0)[1]


def comparisons(_: Path) -> Iterator[Comparison]:
    counted = partial(pellucid.load(Path(__file__).parent / "programs/counting.pel").counted, _STEPS)
    python = Peer("Python", partial(seconds, _by_hand), 1.2)
    yield Comparison("A million steps in `State`", partial(seconds, counted, _by_hand()), [python])
