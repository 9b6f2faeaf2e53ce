"""The heap as data, and as a diagram."""

import json
import weakref

import pytest
from geometry import pictures

from pellucid.explain.heap.roots import roots_of
from pellucid.explain.heap.snapshots import FIRST_SLOTS, MOST_NAMES, MOST_OBJECTS, Numbering, Root, snapshot
from pellucid.explain.interfaces import conforms, safety
from pellucid.python.runtime.packages import CodeTable
from pellucid.reports.heap import CodeIndex, CodeRow, LeftOut, Name, Pointer, Slot
from pellucid_kernel.views.rendering.render import LARGEST_BYTES
from programs import Cells

SIGNS = """
constraint Read(t) do read : t -> String end
record Point do x : Int; y : Int end
record Sign do at : Point; words : String end
def read(s : Sign) : String do s.words end
def read(n : Int) : String do "number" end
def read(ns : List(Int)) : String do "numbers" end
def sign(words : String) : some Read do %Sign{at: %Point{x: 1, y: 2}, words: words} end
def many(count : Int) : List(some Read) do map(range(0, count), fn(n) -> (n : some Read) end) end
"""


def heap(cells, text="", numbering=None):
    return snapshot(cells.ask(roots_of, text), cells.session.program.code, numbering or Numbering())


def contents(each):
    return [slot.content for slot in each.slots]


def picture(ran):
    (view,) = ran.views
    return pictures(view["text/html"])[0]


def test_a_package_has_a_header_an_inline_payload_and_indices():
    found = heap(Cells(SIGNS, 'let s = sign("stop")'))
    assert found.names == (Name("s", "some Read", "ready", Pointer(1)),)
    assert found.objects[0].slots == (
        Slot("type", "Sign", "header"),
        Slot("words", "3", "header"),
        Slot("methods", "1", "header"),
        Slot("at.x", "1", "payload"),
        Slot("at.y", "2", "payload"),
        Slot("words", '"stop"', "payload"),
        Slot("read", CodeIndex(0), "indices"),
    )
    assert found.code == (CodeRow(0, "read(s : Sign) : String"),)


def test_one_object_is_shared_and_equal_objects_are_not():
    found = heap(Cells(SIGNS, 'let s = sign("a")'), 's, [s, s, sign("a")]')
    assert contents(found.objects[1]) == [Pointer(1), Pointer(1), Pointer(3)]
    assert len(found.code) == 1


@pytest.mark.parametrize("names", ["a, b", "b, a", "a, b, tail", "tail, b, a"])
def test_lists_share_their_tail(names):
    found = heap(Cells("let tail = [8, 9]; let a = cons(1, tail); let b = cons(2, cons(3, tail))"), names)
    (tail,) = [Pointer(each.number) for each in found.objects if contents(each) == ["8", "9"]]
    assert {tuple(contents(each)) for each in found.objects} == {("8", "9"), ("1", tail), ("2", "3", tail)}


def test_numbers_last_and_are_never_given_twice():
    cells, numbering = Cells(SIGNS, "let kept = (1, [2])"), Numbering()
    first = heap(cells, "kept", numbering)
    seen = {1, 2}
    for _ in range(20):
        numbering.release_dead()
        *old, new = heap(cells, 'sign("new"), kept', numbering).objects
        assert tuple(old) == first.objects
        assert new.number not in seen
        seen.add(new.number)


def test_a_dead_object_is_let_go():
    class Held:
        pass

    numbering, held = Numbering(), Held()
    watch = weakref.ref(held)
    snapshot([Root("x", "", ((held,),))], CodeTable(), numbering)
    del held
    assert watch() is not None
    numbering.release_dead()
    assert watch() is None


def test_what_only_a_dropped_name_reaches_is_dropped():
    kept = (1, 2)
    roots = [Root("gone", "", (kept, 3), "dropped"), Root("kept", "", kept), Root("away", "", (4, 5), "moved")]
    found = snapshot(roots, CodeTable(), Numbering())
    assert [(contents(each), each.dropped) for each in found.objects] == [
        (["1", "2"], False),
        ([Pointer(1), "3"], True),
    ]
    assert found.names[2].content is None


def test_a_stale_variable_is_still_shown():
    cells = Cells("def n : Int do 1 end", "let x = n", "def n : Int do 2 end")
    assert heap(cells, "x").names == (Name("x", "Int", "stale", "1"),)


def test_large_things_are_cut_off_with_a_count():
    cells = Cells(SIGNS, "type Chain = last | link(Chain)")
    twenty, thousands, million = heap(cells, "many(20), many(20000), range(0, 1000000)").objects[:3]
    assert len(twenty.slots) == 20
    assert contents(thousands)[FIRST_SLOTS:] == [LeftOut(20_000 - FIRST_SLOTS)]
    assert contents(million)[FIRST_SLOTS:] == [LeftOut(100_000, exact=False, hides_objects=False)]
    chain = heap(cells, "fold(range(0, 20000), last, fn(c, _) -> link(c) end)").objects
    assert (len(chain), contents(chain[-1])) == (MOST_OBJECTS, [LeftOut()])
    assert heap(cells, ", ".join("1" * 30)).names_left_out == 30 - MOST_NAMES


def test_a_result_that_holds_packages_comes_with_its_diagram(notebook):
    notebook.run(SIGNS)
    ran = notebook.run('(1, some([sign("a")]))')
    assert "type = Sign, words = 3, methods = 1" in ran.shown
    assert ran.result.endswith(" : (Int, Option(List(some Read)))")
    assert notebook.run("(1, [2])").views == notebook.run("many(0)").views == []


def test_expressions_are_split_at_outer_commas_and_checked_before_any_runs(notebook):
    assert '"a,)" : String = "a,)"\n  (1, 2) : (Int, Int)' in notebook.run('%heap "a,)", (1, 2)').shown
    ran = notebook.attempt("%heap println(1), nothing")
    assert (ran.codes, ran.printed) == (["unknown-name"], "")
    assert "no variables" in notebook.run("%heap").shown


def test_text_stays_text_in_the_picture(notebook):
    notebook.run(SIGNS)
    texts = [each.text for each in picture(notebook.run('%heap sign("</text>&$x$"), "\uffff\x01"')).svg.iter()]
    assert '"</text>&$x$"' in texts


@pytest.mark.parametrize(
    "values",
    [
        "many(20)",
        "many(20000)",
        "ns, (ns : some Read), [[many(2)], []], (ns, cons(0, ns))",
        "map(range(0, 24), fn(_) -> many(24) end)",
        f'sign("{"界" * 500}"), "{"x" * 500}"',
    ],
    ids=["twenty", "thousands", "tangled", "wide", "long texts"],
)
def test_boxes_do_not_overlap_and_no_arrow_crosses_one(notebook, values):
    notebook.run(SIGNS + "let ns = [1, 2]")
    ran = notebook.run(f"%heap {values}")
    assert len(json.dumps(ran.views[0])) <= LARGEST_BYTES
    assert picture(ran).arrows and list(picture(ran).faults()) == []


LAMPS = """
protocol Dimmer do
  def level(&self) : Int
  def brighten(&mut self) : Unit
end
record Lamp do
  watts : Int
  def level(&self) : Int do self.watts end
  def brighten(&mut self) : Unit do self.watts = self.watts + 1 end
end
let first = Box(Dimmer).new(%Lamp{watts: 40})?
mut lamps : Array(Box(Dimmer)) = [first, Box(Dimmer).new(%Lamp{watts: 60})?]
"""


def test_boxes_of_one_type_share_a_method_table():
    found = heap(Cells(LAMPS))
    assert found.names[0] == Name("first", "Box(Dimmer)", "moved", None)
    array, one, other, table = found.objects
    assert (array.title, one.title, table.kind) == ("Array", "Box(Dimmer)", "table")
    assert (contents(one), contents(other)) == ([Pointer(table.number), "40"], [Pointer(table.number), "60"])
    assert [slot.label for slot in table.slots] == ["type", "words", "level", "brighten"]


def test_a_box_keeps_its_number_when_its_payload_changes():
    cells, numbering = Cells(LAMPS), Numbering()
    before = heap(cells, "lamps", numbering).objects[1]
    cells.run("lamps[0].brighten()")
    after = heap(cells, "lamps", numbering).objects[1]
    assert (after.number, contents(before)[1], contents(after)[1]) == (before.number, "40", "41")


def test_a_dict_a_concrete_box_and_a_callable():
    cells = Cells('let n = 5; let d = %{"k" => Box.new(1)?}; let c = BoxedCallable.new(fn [n]() -> n end)?')
    pairs, callable, box = heap(cells, "d, c").objects
    assert pairs.slots == (Slot('"k"', Pointer(box.number)),)
    assert box.slots == (Slot("value", "1", "payload"),)
    assert callable.slots[1:] == (Slot("[0]", "5", "captures"),)


def test_a_moved_variable_is_struck_out(notebook):
    notebook.run(LAMPS)
    drawn = picture(notebook.run("%heap")).svg.iter()
    struck = [each.text for each in drawn if each.get("text-decoration") == "line-through"]
    assert struck == ["first"]


def test_showing_an_owner_does_not_move_it_and_an_expression_cannot_move_it_twice(notebook):
    notebook.run(LAMPS)
    assert "method table (shared)" in notebook.run("%heap lamps, lamps\nlamps").shown
    assert "watts = 60" in notebook.run("%heap lamps[1]").shown
    assert "Box(Int)" in notebook.run("%heap Box.new(2)?").shown
    assert notebook.run("lamps.len()").result == "2 : Int"
    assert notebook.attempt("%heap some(lamps), some(lamps)").codes == ["use-after-move"]


def test_code_is_named_as_the_program_names_it():
    maker = (
        "def hold(n : Int) : Result(AllocError, BoxedCallable(() -> Int)) do BoxedCallable.new(fn [n]() -> n end) end"
    )
    cells = Cells(LAMPS, maker, "let held = hold(1)?")
    assert contents(heap(cells, "lamps").objects[-1]) == ["Lamp", "1", "Lamp.level", "Lamp.brighten"]
    assert contents(heap(cells, "held").objects[0]) == ["fn in hold", "1"]


def test_flat_data_in_a_box_is_written_out_and_other_data_is_pointed_to():
    cells = Cells("let flat = Box.new(some(1))?; let deep = Box.new(some(Box.new(2)?))?")
    flat, deep, option, inner = heap(cells, "flat, deep").objects
    assert (contents(flat), contents(deep)) == (["some(1)"], [Pointer(option.number)])
    assert contents(option) == [Pointer(inner.number)]


def test_a_stale_owner_holds_nothing():
    cells = Cells("def n : Int do 1 end", "let b = Box.new(n)?", "def n : Int do 2 end")
    assert heap(cells, "b").names == (Name("b", "Box(Int)", "stale", None),)


FUSE = """
record Fuse do
  amps : Array(Int)
  def drop(&mut self) : Unit do println("blown " ++ show(self.amps.len())); self.amps.clear() end
end
"""


@pytest.mark.parametrize("before", ["", "%heap ", "%%pipeline\n"], ids=["result", "magic", "pipeline"])
def test_a_temporary_owner_is_drawn_and_then_dropped_once(notebook, before):
    notebook.run(FUSE)
    ran = notebook.run(before + "Box.new(%Fuse{amps: [13]})?")
    assert "[0] = 13" in ran.shown
    assert ran.printed == "blown 1\n"
    assert notebook.run("Heap.live()").result == "0 : Int"


def test_a_temporary_owner_is_dropped_when_a_later_expression_fails(notebook):
    notebook.run(FUSE)
    ran = notebook.attempt("%heap %Fuse{amps: [1]}, %Fuse{amps: [1, 2]}, 1 / 0")
    assert (ran.codes, ran.printed) == (["runtime"], "blown 2\nblown 1\n")


def test_conformance_and_safety_cover_protocols():
    cells = Cells(LAMPS, "protocol Spent do\n def level(&self) : Int\n def burn(self) : Unit\nend")
    assert [each.function for each in cells.ask(conforms, "Lamp : Dimmer").witnesses] == ["Lamp.level", "Lamp.brighten"]
    assert [each.met for each in cells.ask(conforms, "Lamp : Spent").witnesses] == [True, False]
    assert [each.safe for each in cells.ask(safety, "Spent").verdicts] == [True, False]


def test_a_dropped_variable_is_not_called_moved(notebook):
    notebook.run("let a = Box.new(1)?; let b = Box.new(2)?; mut c = Box.new(3)?; let kept = b; drop(a); drop(c)")
    assert "a : Box(Int) (dropped)\n  b : Box(Int) (moved)" in notebook.run("%heap a, b").shown
    assert "c : Box(Int) (moved)" in notebook.run("c = Box.new(4)?; let other = c\n%heap c").shown
    assert "[dropped]" in notebook.run("%who").shown


def test_only_a_diagram_that_leaves_objects_out_has_the_first_ones(notebook):
    assert "Heap: 2 objects" in notebook.run("%heap range(0, 99), range(0, 999)").shown
    assert "Heap: the first 6 objects" in notebook.run("%heap map(range(0, 99), some)").shown


def test_an_emptied_slot_is_not_a_unit(notebook):
    traced = notebook.run("%%trace\nlet ys : Array(Box(Int)) = [Box.new(3)?, Box.new(4)?]\nfor y in ys do drop(y) end")
    assert "[1] = <empty>" in traced.shown and "= ()" not in traced.shown
    assert "[1] = ()" in notebook.run("%heap ([(), ()] : Array(Unit))").shown
