"""An interrupt loses no owner, wherever it lands, and memory is limited, with interval timers and without."""

import _thread
import random
import signal
import sys
import threading
import time

import psutil
import pytest

from pellucid.diagnostics import Failure
from pellucid.host import limits, watch
from pellucid.python.runtime.events import Observer
from programs import Cells

PROGRAMS = """
record Wrapped do box : Box(Int) end
def wrapped() : Wrapped do
  case Box.new(1) do ok(box) -> %Wrapped{box: box}; err(_) -> wrapped() end
end
def churn() : Result(AllocError, Unit) do
  while true do
    mut boxes : Array(Wrapped) = []
    for id in range(0, 3) do boxes.push(%Wrapped{box: Box.new(id)?}) end
  end
  ok(())
end
def wait(w : Wrapped) : Unit do while true do () end end
def count(w : Wrapped) : Unit do
  mut n = 0
  while n >= 0 do if n > 5 do n = n + 1 else n = 6 end end
end
def spin(n : Int, w : Wrapped) : Int do spin(n + 1, w) end
def swap(n : Int, a : Wrapped, b : Wrapped) : Int do if n / 2 < 0 do 0 else swap(n + 1, b, a) end end
mutual do
def idle(n : Int) : Int do ping(n, wrapped()) end
def ping(n : Int, w : Wrapped) : Int do if n < 0 do 0 else pong(w, wrapped()) end end
def pong(a : Wrapped, b : Wrapped) : Int do drop(a); drop(b); idle(1) end
end
def fork(n : Int, w : Wrapped) : Wrapped do if n == 0 do w else fork(n - 1, fork(n - 1, w)) end end
def lists() : Unit do
  while true do
    let all : List(Wrapped) = [wrapped(), wrapped(), wrapped(), wrapped(), wrapped(), wrapped()]
    for each in all do drop(each) end
  end
end
"""
ENDLESS = [
    "churn()?",
    "wait(wrapped())",
    "count(wrapped())",
    "spin(0, wrapped())",
    "swap(0, wrapped(), wrapped())",
    "idle(0)",
    "fork(90, wrapped())",
    "lists()",
    "while true do let w = wrapped(); let v = w end",
]


@pytest.fixture(params=["interval timers", "a thread"])
def cells(request, monkeypatch):
    if request.param == "a thread":
        for name in ("setitimer", "getitimer", "SIGPROF", "SIGALRM"):
            monkeypatch.delattr(signal, name, raising=False)
    elif not hasattr(signal, "setitimer"):
        pytest.skip("needs interval timers")
    # A risky point is never good enough here, so a loop without a safe one would not end.
    monkeypatch.setattr(watch, "_MOST_RISKY_TRIES", 10**9)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield Cells(PROGRAMS)
    signal.signal(signal.SIGINT, before)


def run_until_interrupted(cells, code, interrupting=True):
    def interrupt_once_started():
        while not cells.printed:
            time.sleep(0.001)
        time.sleep(0.001)
        _thread.interrupt_main()

    if interrupting:
        threading.Thread(target=interrupt_once_started, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        cells.run(f'if true do println("started"); let _ = if true do {code}; () else () end end')
    cells.printed.clear()
    assert cells.run("Heap.live()").value == 0, code


@pytest.mark.parametrize("observer", [None, Observer()], ids=["plain", "observed"])
def test_in_every_kind_of_endless_code(cells, observer):
    cells.session.program.observe(observer)
    for code in ENDLESS * 3:
        run_until_interrupted(cells, code)


def test_in_its_own_handler(cells, monkeypatch):
    """On a busy machine, the handler may be held up between asking for another ring and returning."""
    chance = random.Random(1)
    for platform in (watch.posix, watch.windows):

        def held_up(alarm, hurry=platform.Alarm.hurry):
            hurry(alarm)
            if chance.randrange(4) == 0:
                time.sleep(0.001)

        monkeypatch.setattr(platform.Alarm, "hurry", held_up)
    for _ in range(10):
        run_until_interrupted(cells, "churn()?")


def test_in_the_memory_watch(cells, monkeypatch):
    memory_info = psutil.Process.memory_info

    def interrupted(process):
        if cells.printed:
            cells.printed.clear()
            signal.raise_signal(signal.SIGINT)
        return memory_info(process)

    monkeypatch.setattr(watch, "_SECONDS_BETWEEN_LOOKS", 0.005)
    monkeypatch.setattr(psutil.Process, "memory_info", interrupted)
    for _ in range(10):
        run_until_interrupted(cells, "churn()?", interrupting=False)


def test_code_with_no_safe_point_is_stopped_in_the_end(cells, monkeypatch):
    monkeypatch.setattr(watch, "_MOST_RISKY_TRIES", 5)
    cells.run("let twice = fn(f : Int -> Int) -> fn(x : Int) -> f(f(x)) end end")
    run_until_interrupted(cells, "twice(" * 60 + "fn(x : Int) -> x end" + ")" * 60 + "(0)")


def test_a_program_that_grows_without_end_is_stopped_and_drops_what_it_had(cells, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 2_000_000)
    cells.run("def hoard() : Unit do mut all : Array(Wrapped) = []; while true do all.push(wrapped()) end end")
    with pytest.raises(Failure) as stopped:
        cells.run("hoard()")
    assert [each.message.partition(" (")[0] for each in stopped.value.diagnostics] == [
        "the program uses too much memory"
    ]
    assert cells.run("Heap.live()").value == 0


def test_handlers_are_put_back(cells):
    before = [signal.getsignal(each) for each in signal.Signals]
    run_until_interrupted(cells, "churn()?")
    assert [signal.getsignal(each) for each in signal.Signals] == before


@pytest.mark.parametrize("stop", [KeyboardInterrupt, Failure], ids=["Ctrl-C", "memory"])
def test_a_stop_that_lands_in_a_finalizer_is_made_again(cells, monkeypatch, stop):
    class Finalized:
        def __del__(self):
            if stop is KeyboardInterrupt:
                signal.raise_signal(signal.SIGINT)
            else:
                monkeypatch.setattr(watch, "_memory", lambda: (10**15, 1))
            while True:
                pass

    monkeypatch.setattr(sys, "unraisablehook", lambda lost: None)
    monkeypatch.setattr(cells.session, "write", lambda text: Finalized())
    with pytest.raises(stop):
        cells.run("if true do println(0); for _ in range(0, 300000000) do () end end")
