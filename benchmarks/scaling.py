"""Ten times the input should cost about ten times as much, whichever way the input grows."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from benchmarks.checking import PELLUCID, PELLUCID_APPEND, copies
from benchmarks.measure import Comparison, Peer, seconds
from pellucid.source import Source
from pellucid_kernel.runner import Bundle, Runner
from pellucid_kernel.settings import collect_garbage_rarely


def _source(size: int) -> str:
    calls = "".join(f"let v{n} = append{n}(vcons({n}, vnil), vnil)\n" for n in range(size))
    return PELLUCID + copies(PELLUCID_APPEND, size) + calls


def _literal(size: int) -> str:
    return f"sum([{', '.join(map(str, range(size)))}])"


def _branches(size: int) -> str:
    branches = "".join(f"  c{n} -> {n}\n" for n in range(size))
    constructors = " | ".join(f"c{n}" for n in range(size))
    return f"type Big = {constructors}\ndef rank(b : Big) : Int do case b do\n{branches}end end\nrank(c0)"


def _instances(size: int) -> str:
    each = "type T{0} = t{0}\ninstance Rank(T{0}) do def rank(x) do {0} end end\nrank(t{0})\n"
    return "class Rank(a : Type) do rank : a -> Int end\n" + "".join(map(each.format, range(size)))


def _heap(size: int) -> str:
    return f"""
    protocol Gauge do def read(&self) : Int end
    record One do x : Int; def read(&self) : Int do self.x end end
    mut gauges : Array(Box(Gauge)) = []
    for n in range(0, {size}) do gauges.push(Box(Gauge).new(%One{{x: n}})?) end
    %heap gauges"""


def _appending(size: int) -> str:
    return f'mut text = ""\nfor _ in range(0, {size}) do text = text ++ "x" end'


def _joining(size: int) -> str:
    return f'import Data.String, open: true\nlet text = join(map(range(0, {size}), fn(_) -> "x" end), ", ")'


_GROWING: list[tuple[str, Callable[[int], str], int]] = [
    ("functions", _source, 200),
    ("items of a list literal", _literal, 5_000),
    ("branches", _branches, 500),
    ("instances", _instances, 200),
    ("boxes, with their diagram", _heap, 20_000),
]
_STRINGS = [('turns of `s = s ++ "x"`', _appending, 100_000), ("strings given to `join`", _joining, 100_000)]


class _Nowhere:
    def write(self, text: str) -> None:
        pass

    def display(self, bundle: Bundle) -> None:
        pass


def _time(folder: Path, cell: str) -> float:
    """The signatures of declarations are not drawn: a view has a size limit, which would flatter the larger input."""
    runner = Runner(folder, _Nowhere())
    if "%heap" in cell:
        return seconds(lambda: runner.run(cell, "cell").errors, ())
    return seconds(lambda: runner.session.execute(Source("cell", cell)))


def _growth(folder: Path, warm_up: str, cell: str) -> float:
    collect_garbage_rarely()
    _time(folder, warm_up)
    process, peak = psutil.Process(), 0
    before = process.memory_info().rss
    with ThreadPoolExecutor() as pool:
        work = pool.submit(_time, folder, cell)
        while not work.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.001)
        work.result()
    return float(max(peak, process.memory_info().rss) - before)


def _memory(folder: Path, warm_up: str, cell: str) -> float:
    """How far the work makes a new process grow."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_growth, folder, warm_up, cell).result()


def comparisons(folder: Path) -> Iterator[Comparison]:
    for what, cell, size in _GROWING + _STRINGS:
        small, large = cell(size), cell(10 * size)
        work, against = f"{10 * size:,} {what}", f"{size:,}"
        yield Comparison(work, partial(_time, folder, large), [Peer(against, partial(_time, folder, small), 12)], 5)
        if (what, cell, size) in _STRINGS:
            continue
        memory = partial(_memory, folder, cell(1))
        yield Comparison(
            f"{work}: memory", partial(memory, large), [Peer(against, partial(memory, small), 12)], 1, "bytes"
        )
