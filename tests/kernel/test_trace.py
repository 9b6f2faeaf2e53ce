"""What a trace records, as data, and how `%%trace` shows it."""

import json
import re
import signal
import sys

import pytest
from geometry import pictures

from pellucid.explain import tracing
from pellucid.explain.tracing import Tracer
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


def test_a_variable_is_not_shown_before_it_is_bound_on_a_later_turn(record):
    trace = record(
        "def turns(given : Box(Gauge)) : Int do\n  mut b = given\n  for i in range(0, 2) do\n"
        f"    mut held = b\n    held.bump(i)\n    b = held\n  end\n  0\nend\nturns({NEW})"
    )
    at_the_binding = [[each.name for each in step.heap.names] for step in trace.steps if step.span.line == 4]
    assert at_the_binding == [["given in turns", "b in turns", "i in turns"]] * 2


def test_closures_and_modules_from_before_the_trace_are_watched(record, notebook, tmp_path):
    (tmp_path / "labels.pel").write_text("def label([Show(a)], x : a) : String do\n  show(x)\nend\n")
    notebook.run("import Labels\nlet one : some Named = 1\nlet later = fn(n : Int) -> name(one) end")
    trace = record("later(0) ++ Labels.label(1)")
    assert [(step.span.text, step.span.line) for step in only(t.Dispatched, trace)] == [
        ("name(one)", 3),
        ("show(x)", 2),
    ]


def test_a_long_run_is_counted_and_then_left_alone(record, monkeypatch):
    monkeypatch.setattr(tracing, "MOST_STEPS", 60)
    loop = "for i in range(0, 500) do let p : some Named = i end"
    trace = record(loop)
    assert (len(trace.steps), trace.left_out, trace.watched_to_end) == (60, 440, True)
    monkeypatch.setattr(tracing, "MOST_COUNTED", 100)
    trace = record(loop)
    assert (trace.left_out, trace.watched_to_end) == (100, False)
    monkeypatch.setattr(tracing, "MOST_EVENTS", 100)
    assert not record("for i in range(0, 500) do let _ = length([i]) end").watched_to_end


def test_no_call_is_missing_from_the_middle(record):
    trace = record("for i in range(0, 100) do area(dot) end\nlet p : some Named = 1")
    assert (kinds(trace), trace.left_out) == ("Called Branched " * 100 + "Packed", 0)


def stacks(trace):
    def frame(step, each):
        names = step.heap.names[each.positions.start : each.positions.stop]
        return f"{each.function}({', '.join(str(name.content) for name in names)})"

    return [" ".join(frame(step, each) for each in step.stack.frames[1:]) for step in trace.steps]


def test_the_stack_grows_with_a_call_and_not_with_a_tail_call(record, notebook):
    notebook.run("""def count(n : Int) : Int do if n == 0 do 0 else 1 + count(n - 1) end end
        mutual do
          def even(n : Int) : Bool do let half = n / 2; if n == 0 do true else odd(n - 1) end end
          def odd(k : Int) : Bool do if k == 0 do false else even(k - 1) end end
        end""")
    trace = record("count(2)")
    assert stacks(trace) == [
        "count(2)",
        "count(2) count(1)",
        "count(2) count(1) count(0)",
        "count(2) count(1)",
        "count(2)",
    ]
    assert [step.event.value for step in only(t.Returned, trace)] == ["0", "1"]
    assert stacks(record("even(2)")) == ["even(2)", "odd(1)", "even(0)"]
    deepest = record("count(20)").steps[20]
    assert (len(deepest.stack.frames), deepest.stack.left_out, deepest.heap.names[-1].content) == (7, 15, "0")


def test_a_variable_is_shown_only_in_its_scope(record):
    trace = record("for i in range(0, 2) do\n if i == 0 do let a = 7; let _ = area(dot) end\n let b = area(dot)\nend")
    cells = [step.heap.names[: len(step.stack.frames[0].positions)] for step in only(t.Called, trace)]
    assert [[each.name for each in names] for names in cells] == [["i", "a"], ["i"], ["i"]]


@pytest.mark.parametrize("holder", ["%Crate{inside: @}", "some(@)", "(1, @)", "attempt(@)", "[some((@, 1))]"])
def test_a_box_is_dropped_with_the_moved_value_that_holds_it(record, notebook, holder):
    notebook.run(
        "record Crate do inside : Box(Gauge) end\ndef attempt(b : Box(Gauge)) : Result(Int, Box(Gauge)) do ok(b) end"
    )
    type = " : Array(Option((Box(Gauge), Int)))" * holder.startswith("[")
    trace = record(f"let first{type} = {holder.replace('@', NEW)}\nlet second = first\ndrop(second)\ngreet(1)")
    at = trace.steps.index(only(t.Dropped, trace)[-1])
    for step in (*trace.steps[at:], trace.end):
        assert {each.dropped for each in step.heap.objects if each.kind != "table"} == {True}
        assert [each.state for each in step.heap.names[:2]] == ["moved", "dropped"]


def test_a_debugger_stays_attached(record, notebook):
    called = []

    def debugger(frame, *_):
        called.append(frame.f_code.co_name)

    notebook.run("greet(1)")
    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        assert kinds(record("greet(1)")) == "Called Dispatched"
    finally:
        sys.settrace(before)
    assert "greet" in called


def test_untraced_code_has_no_hooks_even_if_it_was_made_during_a_trace(record, notebook):
    def calls_made(code):
        called, function = [], notebook.runner.session.execute(Source("cell", code)).value
        sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code.co_name))
        function(1)
        sys.setprofile(None)
        return called[1:]

    closure = "fn(n : Int) -> case Box(Gauge).new(%Counter{value: n}) do ok(b) -> eat(b); err(_) -> 0 end end"
    notebook.run(f"let earlier = {closure}\nearlier(1)")
    untraced = calls_made("earlier")
    assert "Dropped" in kinds(record(f"let during = {closure}\nearlier(during(1))"))
    assert calls_made("earlier") == calls_made("during") == untraced
    assert not {"uses", "takes", "allocated", "dispatches", "releases", "pop", "drops"} & set(untraced)


def test_a_recursive_function_is_traced_and_recurses_as_deep_as_ever(record, notebook, monkeypatch):
    monkeypatch.setattr(tracing, "MOST_STEPS", 60)
    notebook.run(
        "def depth(g : &Box(Gauge), n : Int) : Int do\n  case n do 0 -> g.read(); _ -> 1 + depth(g, n - 1) end\nend\n"
        "class Deep(t : Type) do down : (t, Int) -> Int end\n"
        "def via([Deep(t)], x : t, n : Int) : Int do down(x, n) end\n"
        "instance Deep(Bool) do def down(x, n) do if n == 0 do 0 else 1 + via(x, n - 1) end end end"
    )
    trace = record(f"let b = {NEW}\ndepth(&b, 2)")
    assert kinds(trace) == "Allocated " + "Borrowed Called Branched " * 3 + "Borrowed Dispatched Returned Returned"
    assert not record("println(via(true, 50000))").watched_to_end
    assert notebook.ran.printed == "50000\n"


def test_a_function_too_deeply_nested_for_python_is_one_call(record, notebook):
    loops = "for i in range(0, 1) do\n" * 40 + "total = total + b.read()\n" + "end\n" * 40
    notebook.run(f"def deep(b : Box(Gauge)) : Int do\nmut total = 5\n{loops}total end")
    (step,) = only(t.Dispatched, record(f"deep({NEW})"))
    assert (step.function, step.span.line) == ("deep", 43)
    names = [each.name for each in step.heap.names]
    assert names.count("b in deep") == names.count("total in deep") == 1


def test_what_a_collection_discards_is_dropped_without_it(record):
    trace = record("mut all : Array(Noisy) = [%Noisy{id: 1}, %Noisy{id: 2}]\nall.clear()")
    assert [(step.event.value.type, step.event.method) for step in only(t.Dropped, trace)] == [
        ("Noisy", "Noisy.drop")
    ] * 2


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
    notebook.write = lambda _: signal.setitimer(signal.ITIMER_VIRTUAL, 0.02, 30)
    try:
        ran = notebook.attempt(f"%%trace\ngreet(1)\nprintln(0)\nwhile true do eat({NEW}) end")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert ran.codes == ["interrupted"]
    assert "[dispatch]" in ran.shown
    assert sys.gettrace() is before
    assert notebook.run("Heap.live()").result == "0 : Int"


def test_a_long_trace_fits_and_accounts_for_every_step(notebook):
    notebook.run(DECLARATIONS)
    ran = notebook.run("%%trace\nfor i in range(0, 300) do let p : some Named = i end")
    forms = {kind: form for kind, form in ran.views[-1].items() if kind.startswith("text/")}
    assert len(json.dumps(forms)) <= LARGEST_BYTES
    first, last = map(int, re.search(r"… steps (\d+) to (\d+) left out", ran.shown).groups())
    assert list(map(int, re.findall(r"(\d+) \[pack]", ran.shown))) == [*range(1, first), *range(last + 1, 301)]
    opened, closed = ran.shown.split("From here on, the source and the heap are left out.")
    assert (opened.count("[pack]"), closed.count("-->")) == (opened.count("-->"), 0)


def test_eight_boxes_are_followed_to_their_drops(notebook):
    notebook.run(DECLARATIONS)
    ran = notebook.run(
        f"%%trace\nmut all : Array(Box(Gauge)) = []\nfor i in range(0, 8) do let b = {NEW}; all.push(b) end\n"
        "for b in &mut all do b.bump(1); b.read() end\nfor b in all do eat(b) end"
    )
    assert len(re.findall(r"\[drop] #\d+ `Box", ran.shown)) == 8


def test_an_object_keeps_its_place_in_every_picture(notebook):
    notebook.run(DECLARATIONS)
    page = notebook.run(f"%%trace\nlet a = {NEW}\nlet b = {NEW}\neat(b) + eat(a)").views[-1]["text/html"]
    places = [(key, box[:2]) for each in pictures(page) for key, box in each.boxes.items() if key.startswith("o")]
    assert len(places) > 20
    assert len(set(places)) == len(dict(places))
