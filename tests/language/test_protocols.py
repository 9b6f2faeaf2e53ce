"""Methods, protocols, boxes and callables: for each rule, a program that keeps it and one that breaks it."""

import pytest

from pellucid.diagnostics import Failure
from programs import Cells, accepts, reports, table

GAUGE = """
protocol Gauge do
  def read(&self) : Int
  def bump(&mut self, by : Int) : Unit
end
protocol Readable(a : Type) do def read(&self) : a end
record Counter do
  value : Int
  def read(&self) : Int do self.value end
  def bump(&mut self, by : Int) : Unit do self.value = self.read() + by end
  def finish(self) : Int do self.value end
end
type Switch = off | on do
  def read(&self) : Int do case self do off -> 0; on -> 1 end end
  def bump(&mut self, by : Int) : Unit do self = on end
end
def counter(n : Int) : Counter do %Counter{value: n} end
def look({t : Gauge}, g : &t) : Int do g.read() end
def fetch({t : Readable(Int)}, r : &t) : Int do r.read() end
"""
BOX = "mut g = Box(Gauge).new(counter(1))?\n"


def with_methods(*methods):
    return "\n".join(["record Other do", "n : Int", *methods, "end", "let other = %Other{n: 1}\n"])


test_conformance = table(
    GAUGE,
    accepts("a record and a sum type", "let c = counter(3); let s = on; println((look(&c), look(&s)))", "(3, 1)"),
    accepts("an argument", "let c = counter(3); println(fetch(&c))", "3"),
    reports(
        "a missing method", with_methods("def read(&self) : Int do 1 end") + "look(&other)", "not-conforming", "bump"
    ),
    reports("another receiver", with_methods("def read(self) : Int do 1 end") + "fetch(&other)", "not-conforming"),
    reports("another result", with_methods("def read(&self) : Bool do true end") + "fetch(&other)", "not-conforming"),
    reports(
        "a function is no method",
        with_methods() + "def read(o : &Other) : Int do 1 end\nfetch(&other)",
        "not-conforming",
    ),
    reports("a bound makes a variable owned", "def f({t : Gauge}, g : t) : (t, t) do (g, g) end", "use-after-move"),
    *(
        reports(f"{type} as a type", f"def f(g : {type}) : Int do 1 end", "not-a-value-type", "Box(Gauge)")
        for type in ("Gauge", "List(Gauge)", "&Gauge")
    ),
    reports("a required drop", "protocol P do def drop(&mut self) : Unit end", "bad-drop"),
)

test_boxes = table(
    GAUGE,
    accepts("a concrete box", "mut b = Box.new(counter(1))?; b.bump(2); println(b.into_inner().value)", "3"),
    reports("into_inner consumes", "let b = Box.new(counter(1))?; b.into_inner(); println(b.read())", "use-after-move"),
    accepts(
        "erased boxes of two types",
        """
        mut gauges : Array(Box(Gauge)) = [Box(Gauge).new(counter(10))?, Box(Gauge).new(off)?]
        for g in &mut gauges do g.bump(1) end
        for g in &gauges do println(g.read()) end
        """,
        *["11", "1"],
    ),
    reports("an annotation erases nothing", "let g : Box(Gauge) = Box.new(on)?", "type-mismatch", "Box(Gauge).new"),
    reports("nor does an insertion", "mut gs : Array(Box(Gauge)) = []; gs.push(Box.new(on)?)", "type-mismatch"),
    accepts("a protocol with an argument", "let r = Box(Readable(Int)).new(on)?; println(fetch(&r))", "1"),
    accepts("a box meets its own bound", BOX + "g.bump(g.read()); println(look(&g))", "2"),
    reports("and no other", BOX + "fetch(&g)", "not-conforming"),
    reports("no conversion", BOX + "Box(Readable(Int)).new(g)", "not-conforming"),
    reports("no extraction", BOX + "g.into_inner()", "unknown-name"),
    reports("no method of the payload", BOX + "g.finish()", "unknown-name"),
    reports("no downcast", BOX + "let c : Box(Counter) = g", "type-mismatch"),
    reports("no copy", BOX + "(g, g)", "use-after-move"),
    reports("no equality", BOX + "let h = Box(Gauge).new(on)?; g == h", "no-instance"),
    reports("no key", BOX + "%{g => 1}", "type-mismatch"),
    accepts(
        "a payload holds a box and a callable",
        """
        record Sum do
          g : Box(Gauge)
          f : BoxedCallable(() -> Int)
          def read(&self) : Int do self.g.read() + self.f() end
        end
        let s = Box(Readable(Int)).new(%Sum{g: Box(Gauge).new(on)?, f: BoxedCallable.new(fn []() -> 2 end)?})?
        println((s.read(), Heap.live())); drop(s); println(Heap.live())
        """,
        *["(3, 3)", "0"],
    ),
)

INELIGIBLE = {
    "a type parameter": "def m(&self, x : a) : a",
    "a consumed receiver": "def m(self) : Int",
    "Self as a parameter": "def m(&self, other : &Self) : Int",
    "Self as a result": "def m(&self) : Option(Self)",
    "its own box": "def m(&self) : Option(Box(P))",
}

test_eligibility = table(
    "",
    *(
        example
        for name, method in INELIGIBLE.items()
        for protocol in [f"protocol P do {method} end\n"]
        for example in (
            accepts(f"{name} in a bound", protocol + "def f({t : P}, x : &t) : Int do 1 end"),
            reports(f"{name} in a box", protocol + "def f(x : &Box(P)) : Int do 1 end", "not-boxable", "`m`"),
        )
    ),
)

test_callables = table(
    GAUGE + BOX,
    accepts(
        "it owns what it lists",
        "let f = BoxedCallable.new(fn [g](n : Int) -> g.read() + n end)?; println(f(1) + f(2))",
        "5",
    ),
    reports("listing moves", "let f = BoxedCallable.new(fn [g]() -> g.read() end)?; g.read()", "use-after-move"),
    reports("an owner that is not listed", "BoxedCallable.new(fn []() -> g.read() end)?", "not-copyable"),
    reports(
        "its body changes nothing", "BoxedCallable.new(fn [g]() -> g.bump(1) end)?", "not-mutable", "captured here"
    ),
    reports("its body consumes nothing", "BoxedCallable.new(fn [g]() -> drop(g) end)?", "cannot-move", "captured here"),
    reports("a capture list elsewhere", "let f = fn [g]() -> g.read() end", "syntax"),
)


def test_every_cell_reaches_the_same_instance():
    cells = Cells(GAUGE, BOX, "g.bump(2)", "let gs : Array(Box(Gauge)) = [g]")
    assert cells.run("gs[0].read()").value == 3
    with pytest.raises(Failure) as failure:
        cells.run("g.read()")
    assert [each.code for each in failure.value.diagnostics] == ["use-after-move"]


def test_boxes_of_one_type_share_a_table_across_cells():
    cells = Cells(GAUGE, "let a = Box(Gauge).new(on)?", "let b = Box(Gauge).new(off)?", BOX)
    a, b, g = (cells.run(name).value.table for name in "abg")
    assert a is b and a is not g
