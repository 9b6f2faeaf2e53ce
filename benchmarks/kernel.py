"""The kernel as a client sees it, against IPython's kernel and against itself in a fresh session."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

import nbformat
import psutil
from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager, start_new_kernel

from benchmarks.measure import Comparison, Peer, command, seconds

LONG_SESSION = 2_000
LONG_NOTEBOOK = 200
_LAST_LESSON = Path(__file__).parents[1] / "notebooks/09_boxed_protocols.ipynb"
_DEFINITIONS = {
    "pellucid": "def f{name}(x : Int) : Int do x + {number} end",
    "python3": "def f{name}(x: int) -> int:\n    return x + {number}",
}


@dataclass
class Notebook:
    manager: KernelManager
    client: BlockingKernelClient
    numbers: Iterator[int] = field(default_factory=count)

    def run(self, code: str, cell_id: str) -> None:
        """Until the reply has come, and the kernel says that it is idle."""
        content = {"code": code, "silent": False, "store_history": True}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": cell_id})
        self.client.shell_channel.send(request)
        for channel, last in ((self.client.iopub_channel, "idle"), (self.client.shell_channel, None)):
            while True:
                message = channel.get_msg(timeout=60)
                is_ours = message["parent_header"].get("msg_id") == request["header"]["msg_id"]
                if is_ours and message["content"].get("execution_state") == last:
                    break
        assert message["content"]["status"] == "ok", message["content"]

    def arrange(self, texts: list[str]) -> None:
        """Say what the extension would. A cell's id is its place."""
        data = {"order": [str(at) for at in range(len(texts))], "texts": {str(at): t for at, t in enumerate(texts)}}
        content = {"comm_id": "page", "target_name": "pellucid.notebook", "data": data}
        self.client.shell_channel.send(self.client.session.msg("comm_open", content))

    def use_first(self, cell_id: str) -> float:
        """The round trip of a cell that is retyped each time."""
        return seconds(lambda: self.run(f"f0({next(self.numbers)})", cell_id))

    def define(self, name: int | None = None) -> float:
        """The round trip of a new definition, or of a new body for the one with this name."""
        number = next(self.numbers)
        name = number if name is None else name
        code = _DEFINITIONS[self.manager.kernel_name].format(name=name, number=number)
        start = time.perf_counter()
        self.run(code, f"cell-{name}")
        return time.perf_counter() - start


@contextmanager
def notebook(folder: Path, kernel: str) -> Iterator[Notebook]:
    """A kernel that has given its first result."""
    manager, client = start_new_kernel(kernel_name=kernel, cwd=str(folder), stderr=subprocess.DEVNULL)
    try:
        opened = Notebook(manager, client)
        opened.run("1 + 1", "first")
        yield opened
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def _start(folder: Path, kernel: str) -> float:
    start = time.perf_counter()
    with notebook(folder, kernel):
        return time.perf_counter() - start


def _memory(folder: Path, kernel: str) -> float:
    with notebook(folder, kernel) as opened:
        opened.define()
        return float(psutil.Process(getattr(opened.manager.provisioner, "pid", None)).memory_info().rss)


def _last_exercise(folder: Path, *, runs_all: bool) -> float:
    texts = [cell.source for cell in nbformat.read(_LAST_LESSON, 4).cells if cell.cell_type == "code"]
    last = max(at for at, text in enumerate(texts) if text.startswith("%%check"))
    with notebook(folder, "pellucid") as opened:
        start = time.perf_counter()
        if not runs_all:
            opened.arrange(texts)
        for at in range(len(texts)) if runs_all else [last]:
            opened.run(texts[at], str(at))
        return time.perf_counter() - start


def _with_extension(folder: Path) -> Iterator[Comparison]:
    with notebook(folder, "pellucid") as long, notebook(folder, "pellucid") as short:
        samples = []
        for opened, size in ((long, LONG_NOTEBOOK), (short, 2)):
            opened.arrange([*[_DEFINITIONS["pellucid"].format(name=at, number=at) for at in range(size)], ""])
            samples.append(partial(opened.use_first, str(size)))
        yield Comparison(f"A cell below {LONG_NOTEBOOK} others", samples[0], [Peer("below 2", samples[1], 1.2)], 50)
    run_all = Peer("Run All", partial(_last_exercise, folder, runs_all=True), 1)
    yield Comparison(
        "Tier 9's last check, on a new kernel", partial(_last_exercise, folder, runs_all=False), [run_all], 3
    )


def comparisons(folder: Path) -> Iterator[Comparison]:
    for work, sample, most, unit in [
        ("Kernel start to first result", _start, 1.2, "seconds"),
        ("Memory of an idle kernel", _memory, 1.5, "bytes"),
    ]:
        python = Peer("Python kernel", partial(sample, folder, "python3"), most)
        yield Comparison(work, partial(sample, folder, "pellucid"), [python], 9 if unit == "seconds" else 3, unit)
    with notebook(folder, "pellucid") as own, notebook(folder, "python3") as other:
        yield Comparison("Round trip of a small definition", own.define, [Peer("Python kernel", other.define, 1)], 200)
    with notebook(folder, "pellucid") as long, notebook(folder, "pellucid") as fresh:
        for _ in range(LONG_SESSION):
            long.define()
        fresh.define()
        editing = Peer("a fresh session", partial(fresh.define, 0), 1.2)
        yield Comparison(f"Editing one of {LONG_SESSION:,} definitions", partial(long.define, 0), [editing], 50)
        yield Comparison(f"The {LONG_SESSION:,}th cell", long.define, [Peer("a fresh session", fresh.define, 1.2)], 50)
    yield from _with_extension(folder)
    (folder / "line.pel").write_text("println(1 + 1)", encoding="utf-8")
    own, bare = [str(Path(sys.executable).with_name("pellucid")), "run", "line.pel"], [sys.executable, "-c", "print(2)"]
    one_line, python = [partial(seconds, partial(command, folder, *words), "2\n") for words in (own, bare)]
    yield Comparison("`pellucid run` of one line", one_line, [Peer("Python", python)], 15)
