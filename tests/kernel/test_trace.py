"""What a trace records, as data, and how `%%trace` shows it."""

import ast
import dis
import json
import re
import signal
import sys
from base64 import b64decode
from types import CodeType

import pytest

from pellucid.explain import tracing
from pellucid.explain.tracing import Tracer
from pellucid.python.emit.unit import Unit
from pellucid.reports import trace as t
from pellucid.reports.heap import Pointer
from pellucid.source import Source, Span
from pellucid_kernel.views.rendering.render import LARGEST_BYTES

DECLARATIONS = """protocol Gauge do
  def read(&self) : Int
  def bump(&mut self, by : Int) : Unit
end
record Counter do
  value : Int
  def read(&self) : Int do self.value end
  def bump(&mut self, by : Int) : Unit do self.value = self.value + by end
end
def eat(given : Box(Gauge)) : Int do
  let kept = given
  kept.read()
end
def poll({t : Gauge}, gauge : &t) : Int do gauge.read() end
constraint Named(t) do
  name : t -> String
  next : t -> t
end
def name(n : Int) : String do "number" end
def next(n : Int) : Int do n + 1 end
def name(b : Bool) : String do "truth" end
def next(b : Bool) : Bool do not b end
def greet([Named(t)], x : t) : String do name(x) end
type Showable = showable({a : Type}, [Show(a)], a)
def passed([Show(a)], x : a) : String do show(x) end
def captured(s : Showable) : String do case s do showable(x) -> show(x) end end
type Shape = dot | square(Int)
def area(shape : Shape) : Int do
  case shape do
    dot -> 0
    square(side) -> side * side
  end
end
record Noisy do
  id : Int
  def drop(&mut self) : Unit do println(self.id) end
end
"""
NEW = "Box(Gauge).new(%Counter{value: 1})?"


@pytest.fixture
def record(notebook):
    notebook.run(DECLARATIONS)

    def run(code):
        source, runner = Source("traced", code), notebook.runner
        tracer = Tracer(runner.session, runner.numbering, Span(source, 0, len(code)))
        with tracer.attached():
            runner.session.execute(source)
        return tracer.recorded()

    return run


def kinds(trace):
    return " ".join(type(step.event).__name__ for step in trace.steps)


def only(kind, trace):
    return [step for step in trace.steps if isinstance(step.event, kind)]


def routes(trace):
    events = [step.event for step in only(t.Dispatched, trace)]
    return [(each.through, each.slot, each.index, each.function) for each in events]


def test_packages_are_called_through_the_indices_that_they_were_packed_with(record):
    trace = record("let xs : List(some Named) = [1, true]\nname(next(xs))")
    assert kinds(trace) == "Packed Packed Dispatched Packed Dispatched Packed Dispatched Dispatched"
    assert [(step.event.hidden, step.event.indices, step.event.again) for step in only(t.Packed, trace)] == [
        ("Int", (0, 1), False),
        ("Bool", (2, 3), False),
        ("Int", (0, 1), True),
        ("Bool", (2, 3), True),
    ]
    assert routes(trace) == [
        ("package", 1, 1, "next(n : Int) : Int"),
        ("package", 1, 3, "next(b : Bool) : Bool"),
        ("package", 0, 0, "name(n : Int) : String"),
        ("package", 0, 2, "name(b : Bool) : String"),
    ]
    assert [step.span.line for step in trace.steps] == [1, 1, 2, 2, 2, 2, 2, 2]
    assert trace.steps[2].event.source == trace.steps[0].event.package


@pytest.mark.parametrize(
    ("code", "route", "function", "line"),
    [
        ("greet(true)", ("bound", 0, 0, "name(b : Bool) : String"), "greet", 23),
        ("let c = %Counter{value: 1}\npoll(&c)", ("bound", 0, None, "Counter.read"), "poll", 14),
        ("passed(1)", ("dictionary", 0, None, "Show(Int).show"), "passed", 25),
        ("captured(showable(true))", ("captured dictionary", 0, None, "Show(Bool).show"), "captured", 26),
        (f"mut b = {NEW}\nb.bump(1)", ("box", 1, None, "Counter.bump"), "", 2),
        ("let f = BoxedCallable.new(fn [](n : Int) -> n end)?\nf(1)", ("callable", None, None, "fn"), "", 2),
    ],
)
def test_each_way_to_find_a_function_at_run_time(record, code, route, function, line):
    trace = record(code)
    assert routes(trace) == [route]
    assert [(step.function, step.span.line) for step in only(t.Dispatched, trace)] == [(function, line)]


def test_a_sum_type_and_a_known_instance_need_no_dispatch(record):
    trace = record("show(area(square(2)) + area(dot))")
    assert [(step.event, step.span.line) for step in trace.steps] == [
        (t.Called("area"), 1),
        (t.Branched("square(side)", 2, 2), 31),
        (t.Called("area"), 1),
        (t.Branched("dot", 1, 2), 30),
    ]


def test_what_the_library_does_is_shown_at_the_line_that_called_it(record):
    (step,) = record("\nshow(some(1))").steps
    assert (step.event.function, step.span.line, step.library) == ("Show(Int).show", 2, "Show(Option(a)).show")


def test_a_box_from_its_allocation_to_its_drop(record):
    trace = record(f"mut b = {NEW}\nb.bump(2)\neat(b)")
    assert kinds(trace) == "Allocated Borrowed Dispatched Moved Called Moved Borrowed Dispatched Dropped"
    assert [step.span.line for step in trace.steps] == [1, 2, 2, 3, 3, 11, 12, 12, 11]
    box = trace.steps[0].event.box
    assert [step.event for step in only(t.Moved | t.Borrowed | t.Dropped, trace)] == [
        t.Borrowed("b", "&mut", box),
        t.Moved("b", box),
        t.Moved("given", box),
        t.Borrowed("kept", "&", box),
        t.Dropped(box, "kept"),
    ]
    states = [next(each for each in step.heap.objects if each.number == box.number) for step in trace.steps]
    assert [each.slots[-1].content for each in states] == ["1"] * 3 + ["3"] * 6
    assert [each.dropped for each in states] == [False] * 8 + [True]
    assert [(each.name, each.state, each.content) for each in trace.steps[6].heap.names] == [
        ("b", "moved", None),
        ("given in eat", "moved", None),
        ("kept in eat", "ready", Pointer(box.number)),
    ]
    assert [each.dropped for each in trace.steps[-1].heap.objects if each.kind == "table"] == [False]


def test_drops_come_in_the_order_that_they_happen_and_stay_in_view(record, notebook):
    trace = record(
        "def f() : Result(AllocError, Int) do\n let a = Box.new(%Noisy{id: 1})?\n"
        " let b = Box.new(%Noisy{id: 2})?\n ok(0)\nend\nf()\nlet after : some Named = 1"
    )
    drops = [(step.event.variable, step.event.method, step.span.line) for step in only(t.Dropped, trace)]
    assert drops == [("b", "", 3), ("", "Noisy.drop", 3), ("a", "", 2), ("", "Noisy.drop", 2)]
    assert notebook.ran.printed == "2\n1\n"
    assert [(each.kind, each.dropped) for each in trace.steps[-1].heap.objects] == [
        ("box", True),
        ("box", True),
        ("package", False),
    ]


def test_a_failed_allocation_drops_its_payload(record):
    trace = record("Heap.fail_after(0)\nlet tried = Box.new(%Noisy{id: 1})")
    assert kinds(trace) == "AllocationFailed Dropped"
    assert trace.steps[0].event.payload == "Noisy"


@pytest.mark.parametrize(
    ("body", "borrows"),
    [
        ("mut n = 0; while n < 3 && b.read() > 0 do n = n + 1 end; n", 3),
        ("mut n = 0; while b.read() > n do n = n + 1 end; n", 2),
        ("b.read() + b.read()", 2),
        ("case &o do some(0) -> 1; some(n) -> n; none -> 0 end", 1),
    ],
)
def test_a_borrow_is_one_step_each_time_that_it_happens(record, body, borrows):
    trace = record(f"def f(b : Box(Gauge), o : Option(Int)) : Int do {body} end\nf({NEW}, some(2))")
    assert len(only(t.Borrowed, trace)) == borrows


def test_a_parameter_that_a_tail_call_fills_again_is_not_moved(record):
    trace = record(
        "def spin(n : Int, b : Box(Gauge)) : Int do\n  let p : some Named = n\n"
        f"  if n == 0 do 0 else let c = b; c.read(); spin(n - 1, c) end\nend\nspin(1, {NEW})"
    )
    names = [each for step in only(t.Packed | t.Dispatched, trace) for each in step.heap.names]
    assert [each.state for each in names if each.name == "b in spin"] == ["ready", "moved", "ready"]


def test_closures_and_modules_from_before_the_trace_are_watched(record, notebook, tmp_path):
    (tmp_path / "labels.pel").write_text("def label([Show(a)], x : a) : String do\n  show(x)\nend\n")
    notebook.run("import Labels\nlet one : some Named = 1\nlet later = fn(n : Int) -> name(one) end")
    trace = record("later(0) ++ Labels.label(1)")
    assert [(step.span.text, step.span.line) for step in only(t.Dispatched, trace)] == [
        ("name(one)", 3),
        ("show(x)", 2),
    ]


def test_a_long_run_is_counted_and_then_left_alone(record, monkeypatch):
    loop = "for i in range(0, 500) do let p : some Named = i end"
    trace = record(loop)
    assert (len(trace.steps), trace.left_out, trace.watched_to_end) == (60, 440, True)
    monkeypatch.setattr(tracing, "MOST_COUNTED", 100)
    trace = record(loop)
    assert (trace.left_out, trace.watched_to_end) == (100, False)
    monkeypatch.setattr(tracing, "MOST_LOOKS", 100)
    assert not record("sum(range(0, 1000))\nfor i in range(0, 500) do i + 1 end").watched_to_end


def test_calls_and_branches_do_not_crowd_out_the_rest(record):
    trace = record("for i in range(0, 100) do area(dot) end\nlet p : some Named = 1")
    assert (len(trace.steps), trace.left_out, type(trace.steps[-1].event)) == (21, 180, t.Packed)


def test_an_earlier_tracer_is_put_back(record):
    def earlier(*_):
        return None

    before = sys.gettrace()
    sys.settrace(earlier)
    try:
        assert record("greet(1)").steps
        assert sys.gettrace() is earlier
    finally:
        sys.settrace(before)


def instructions(code):
    """Python 3.13 fuses two loads or stores that share a line, as in `STORE_FAST_LOAD_FAST`. Those count as two."""
    own = [half for each in dis.get_instructions(code) for half in re.split("(?<=_FAST)_(?=LOAD|STORE)", each.opname)]
    return [own, *[instructions(each) for each in code.co_consts if isinstance(each, CodeType)]]


def test_marks_add_no_instructions(notebook, monkeypatch):
    pairs, compiled = [], Unit.compiled

    def both(unit):
        unmarked = compile(ast.Module(unit._placed(unit.body, 1, 0, {}), []), "<pellucid>", "exec")
        pairs.append((instructions(unmarked), instructions(marked := compiled(unit))))
        return marked

    monkeypatch.setattr(Unit, "compiled", both)
    notebook.run(f"{DECLARATIONS}\nmut b = {NEW}\nb.bump(area(dot))\neat(b)\ngreet(1) ++ captured(showable(1))")
    notebook.run(
        f"def spin(n : Int, b : Box(Gauge)) : Int do if n == 0 do 0 else spin(n - 1, b) end end\nspin(1, {NEW})"
    )
    assert len(pairs) > 5
    assert [marked for _, marked in pairs] == [unmarked for unmarked, _ in pairs]


# The magic


def test_output_and_result_still_appear_and_text_stays_text(notebook):
    notebook.run(DECLARATIONS)
    ran = notebook.run('%%trace\nprintln("hello")\npassed("<script>")')
    assert (ran.printed, ran.result) == ("hello\n", '"<script>" : String')
    page = ran.views[-1]["text/html"]
    assert page.count("<details") == 2
    assert "<script" not in page
    assert 'x in passed : String = "<script>"' in ran.shown


def test_a_cell_that_fails_shows_its_trace_and_one_that_does_not_check_has_none(notebook):
    notebook.run(DECLARATIONS)
    ran = notebook.attempt(f"%%trace\nlet items : Array(Box(Gauge)) = [{NEW}]\nitems[3].read()")
    assert ran.codes == ["runtime"]
    assert "[allocate]" in ran.shown
    assert "stopped before its end" in ran.shown
    ran = notebook.attempt("%%trace\n1 + true")
    assert ran.codes
    assert "Trace" not in ran.shown


def test_an_interrupted_cell_shows_its_trace_and_loses_no_box(notebook):
    notebook.run(DECLARATIONS)
    before = sys.gettrace()
    previous = signal.signal(signal.SIGVTALRM, lambda _, frame: signal.getsignal(signal.SIGINT)(signal.SIGINT, frame))
    notebook.write = lambda _: signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    try:
        ran = notebook.attempt(f"%%trace\ngreet(1)\nprintln(0)\nwhile true do eat({NEW}) end")
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert ran.codes == ["interrupted"]
    assert "[dispatch]" in ran.shown
    assert sys.gettrace() is before
    assert notebook.run("Heap.live()").result == "0 : Int"


def test_a_long_trace_fits_and_accounts_for_every_step(notebook):
    notebook.run(DECLARATIONS)
    ran = notebook.run("%%trace\nfor i in range(0, 300) do let p : some Named = i end")
    assert len(json.dumps(ran.views[-1])) <= LARGEST_BYTES
    shown = ran.views[-1]["text/html"].count("<details")
    assert ran.shown.count("[pack]") == shown
    assert f"… {300 - shown} more steps left out" in ran.shown


def test_an_object_keeps_its_height_in_every_picture(notebook):
    notebook.run(DECLARATIONS)
    page = notebook.run(f"%%trace\nlet a = {NEW}\nlet b = {NEW}\neat(b) + eat(a)").views[-1]["text/html"]
    pictures = [b64decode(each).decode() for each in re.findall(r"base64,([^\"]+)", page)]
    places = [found for each in pictures for found in re.findall(r'y="([\d.]+)"[^>]*>(#\d+) Box', each)]
    assert len(places) > 20
    assert len(set(places)) == 2
