"""Whatever a cell does, the real kernel replies and the session goes on.

`PELLUCID_EVERY_PREFIX=1` sends the kernel every prefix of every lesson cell, in place of a sample.
"""

import os
import random
import sys
import time

import nbformat
import psutil
import pytest
from notebook_driver import execute, outputs_of, real_kernel, reply_to, result_of, send

from pellucid.host import limits
from pellucid_kernel.channel import MOST_LINES
from pellucid_tiers.course.build import Course
from pellucid_tiers.course.lesson import read_lesson
from pellucid_tiers.files import save
from pellucid_tiers.places import LESSONS, notebooks_folder

PREFIXES_OF_A_LESSON = 16
MEMORY = 2 * 2**30


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("robust")


@pytest.fixture(scope="module")
def kernel(folder):
    with real_kernel(folder) as (manager, client):
        if sys.platform == "linux":
            process = psutil.Process(manager.provisioner.pid)
            process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + MEMORY,) * 2)
        yield manager, client


@pytest.fixture
def client(kernel):
    result_of(kernel[1], "%reset")
    yield kernel[1]
    assert result_of(kernel[1], "6 * 7") == "42 : Int"


@pytest.mark.parametrize("lesson", Course(LESSONS).sources(), ids=lambda source: source.stem)
@pytest.mark.slow
def test_a_half_typed_lesson_cell_gets_replies(lesson, client, folder):
    save({folder / name: text for name, text in read_lesson(lesson).modules.items()})
    built = nbformat.read(notebooks_folder() / f"{lesson.stem}.ipynb", as_version=4)
    cells = [cell for cell in built.cells if cell.cell_type == "code"]
    prefixes = [(cell.id, cell.source[:end]) for cell in cells for end in range(len(cell.source))]
    if not os.environ.get("PELLUCID_EVERY_PREFIX"):
        prefixes = random.Random(lesson.stem).sample(prefixes, min(PREFIXES_OF_A_LESSON, len(prefixes)))
    faults = []
    for cell in cells:
        for typed in [text for cell_id, text in prefixes if cell_id == cell.id]:
            replies = [reply_to(client, ask(typed)) for ask in (client.complete, client.inspect, client.is_complete)]
            replies.append(execute(client, typed, {"cellId": cell.id})[1])
            faults += [(typed, reply["evalue"]) for reply in replies if reply.get("ename") == "internal"]
        # However it was typed, the finished cell works.
        result_of(client, cell.source, {"cellId": cell.id})
    assert faults == []


COUNTED = """
@extern tally.note
def note(event : String, id : Int) : Unit
record Token do
  id : Int
  def drop(&mut self) : Unit do note("dropped", self.id) end
end
def churn(from : Int, count : Int) : Result(AllocError, Unit) do
  mut boxes : Array(Box(Token)) = []
  for id in range(from, from + count) do
    let box = Box.new(%Token{id: id})?
    note("made", id)
    boxes.push(box)
  end
  ok(())
end
def version() : Int do 0 end
def follower() : Int do version() end
"""
TALLY = """%%python
import collections, sys, types
tally = sys.modules["tally"] = types.ModuleType("tally")
seen = collections.defaultdict(list)
tally.note = lambda event, id: seen[event].append(id)
"""
FOREVER = "while true do () end"


def busy_cell(turn):
    """A cell that spends its time on one kind of work, and never ends by itself."""
    helpers = "".join(f"def helper{n}() : Int do length([{turn}, {n}]) * 0 + {turn} end\n" for n in range(8))
    return [
        f"{helpers}def version() : Int do helper7() end\n{FOREVER}",
        "mut sum = 0\nwhile true do sum = sum + length(range(0, 50)) end",
        'while true do println("0123456789") end',
        f"mut next = {turn * 10**9}\nwhile true do churn(next, 40)?; next = next + 40 end",
    ][turn % 4]


@pytest.mark.slow
def test_interrupts_at_random_moments_leave_the_session_consistent(kernel, client):
    result_of(client, TALLY)
    result_of(client, COUNTED)
    chance = random.Random(5)
    for turn in range(200):
        request = send(client, busy_cell(turn))
        while client.get_iopub_msg(timeout=60)["msg_type"] != "execute_input":
            pass
        time.sleep(chance.uniform(0, 0.04))
        kernel[0].interrupt_kernel()
        outputs = list(outputs_of(client, request))
        assert reply_to(client, request)["ename"] == outputs[-1][1]["ename"] == "interrupted", busy_cell(turn)
        printed = "".join(content["text"] for kind, content in outputs if kind == "stream")
        assert ("0123456789\n" * (len(printed) // 11 + 1)).startswith(printed)
        # An edit is all or nothing, and no box outlives the function that held it.
        assert result_of(client, "(follower() - version(), Heap.live())") == "(0, 0) : (Int, Int)", busy_cell(turn)
    # An interrupt may cut short the one `drop` method that it lands in. Every other runs, and none runs twice.
    result_of(
        client,
        """%%python
made, dropped = set(seen["made"]), set(seen["dropped"])
assert made and len(dropped) == len(seen["dropped"])
assert max(collections.Counter(id // 10**9 for id in made - dropped).values(), default=0) <= 1""",
    )


def test_a_million_lines_arrive_in_batches_up_to_a_cap(client):
    outputs, reply = execute(client, 'for n in range(0, 1000000) do println("123456789") end')
    *streams, (_, note) = outputs
    assert "".join(content["text"] for _, content in streams) == "123456789\n" * MOST_LINES
    assert (reply["status"], len(streams) < 2_000) == ("ok", True)
    assert "990,000 more lines" in note["data"]["text/plain"]


@pytest.mark.parametrize(
    ("code", "start", "end"),
    [
        ("range(0, 1000000)", "[0, 1, 2, ", " : List(Int)"),
        ("mut x = 10\nfor n in range(0, 20) do x = x * x end\nx", "<an integer of about 1.0", "e+1048576> : Int"),
        ('mut s = "ab"\nfor n in range(0, 24) do s = s ++ s end\ns', '"abab', " : String"),
    ],
    ids=["a million items", "a million digits", "a long string"],
)
def test_a_huge_result_is_shortened(client, code, start, end):
    shown = result_of(client, code)
    assert shown.startswith(start) and shown.endswith(end) and len(shown) < 25_000
    assert "…" in shown or "about" in shown


TYPES = "import Data.Nat, open: true\nimport Data.Equal, open: true\n"
PAST_A_LIMIT = {
    "source": ("1 + " * (limits.SOURCE_BYTES // 4) + "1", "limit"),
    "nesting": ("(" * (limits.NESTING + 1) + "1" + ")" * (limits.NESTING + 1), "limit"),
    "far too much nesting": ("[" * 500_000, "limit"),
    "recursion": ("def down(n : Int) : Int do 1 + down(n + 1) end\ndown(0)", "limit"),
    "memory": ('mut s = "ab"\nwhile true do s = s ++ s end', "limit"),
    "computation in a type": (
        f"""{TYPES}@total
        def forks(n : Nat) : Bool do case n do zero -> true; succ(k) -> forks(k) && forks(k) end end
        let proof : Equal(forks(80), true) = refl""",
        "limit",
    ),
    "squaring in a type": (
        f"""{TYPES}@total
        def squares(n : Nat, x : Int) : Int do case n do zero -> x; succ(k) -> squares(k, x * x) end end
        let proof : Equal(squares(50, 7), 0) = refl""",
        "limit",
    ),
    "instance search": (
        """class Deep(a : Type) do deep : a -> Int end
        instance Deep(a) [Deep(List(a))] do def deep(x) do 0 end end
        deep(1)""",
        "instance-depth",
    ),
}


@pytest.mark.parametrize("what", PAST_A_LIMIT)
@pytest.mark.slow
def test_what_passes_a_limit_is_refused_under_a_memory_cap(client, what):
    if what == "memory" and sys.platform != "linux":
        pytest.skip("only Linux can cap the kernel's memory")
    code, expected = PAST_A_LIMIT[what]
    _, reply = execute(client, code)
    assert reply.get("ename") == expected, reply.get("evalue")
    assert len("".join(reply["traceback"])) < 20_000
