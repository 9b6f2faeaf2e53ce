"""An interrupt loses no owner, wherever it lands."""

import os
import random
import signal
import threading
import time

import psutil
import pytest

from pellucid.python import guard
from programs import Cells

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")

CHURN = """
record Wrapped do box : Box(Int) end
def churn() : Result(AllocError, Unit) do
  println("started")
  while true do
    mut boxes : Array(Wrapped) = []
    for id in range(0, 3) do boxes.push(%Wrapped{box: Box.new(id)?}) end
  end
  ok(())
end
"""


@pytest.fixture
def cells():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield Cells(CHURN)
    signal.signal(signal.SIGINT, before)


def churn_until_interrupted(cells):
    with pytest.raises(KeyboardInterrupt):
        cells.run("churn()?")
    cells.printed.clear()
    assert cells.run("Heap.live()").value == 0


def test_in_its_own_handler(cells, monkeypatch):
    """On a busy machine, the handler may be held up between setting its timer and returning."""
    chance, set_timer = random.Random(1), signal.setitimer

    def held_up(which, seconds, *interval):
        set_timer(which, seconds, *interval)
        if which == signal.ITIMER_REAL and chance.randrange(2):
            time.sleep(5 * seconds)

    def interrupt_once_started():
        while not cells.printed:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr(signal, "setitimer", held_up)
    for _ in range(20):
        threading.Thread(target=interrupt_once_started, daemon=True).start()
        churn_until_interrupted(cells)


def test_in_the_memory_watch(cells, monkeypatch):
    memory_info = psutil.Process.memory_info

    def interrupted(process):
        if cells.printed:
            cells.printed.clear()
            signal.raise_signal(signal.SIGINT)
        return memory_info(process)

    monkeypatch.setattr(guard, "_SECONDS_BETWEEN_LOOKS", 0.005)
    monkeypatch.setattr(psutil.Process, "memory_info", interrupted)
    for _ in range(20):
        churn_until_interrupted(cells)
