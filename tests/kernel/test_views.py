"""Each view, from source text to what is shown."""

import re
from html import unescape

import pytest

STACKS = """
type Height = ground | above(Height)
type Pile(h : Height) = bare : Pile(ground) | plate(Int, Pile(h)) : Pile(above(h))
@total
def stacked(l : Height, r : Height) : Height do
  case l do ground -> r; above(k) -> above(stacked(k, r)) end
end
"""
POP = "def pop(p : Pile(above(ground))) : Pile(ground) do case p do plate(top, under) -> under end end\n"
NAMED = """
constraint Named(t) do name : t -> String end
constraint Mixed(t) do mix : t -> t -> t end
constraint Both(t) = Named(t) & Mixed(t)
def name(n : Int) : String do "int" end
"""
GAUGE = """
protocol Gauge do def read(&self) : Int end
record Dial do
  turns : Int
  def read(&self) : Int do self.turns end
  def unread(&self) : Int do 0 end
end
"""
TWICE = "def twice(x : Float) : Float do x + x end\n"


def assert_both_forms_say(ran, *phrases):
    html = unescape(re.sub(r"<[^>]*>", "", "".join(view["text/html"] for view in ran.views)))
    for phrase in phrases:
        assert phrase in ran.shown
        assert phrase in html


@pytest.mark.parametrize(
    ("setup", "cell", "phrases"),
    [
        ("", "%type [1.5]", ["[1.5] : List(Float)"]),
        ("# Adds $x$ to <itself>.\n" + TWICE, "%info twice", ["Adds $x$ to <itself>.", "this session"]),
        (TWICE + "let n = 1", "%who", ["twice", "n : Int", "ready"]),
        (TWICE, "%core twice", ["fadd"]),
        ("import Control.Monad, open: true\ndef f : List(Int) do x <- [1]; [x] end", "%core f", ["bind(", "fn(x"]),
        (
            "class Of(c : Type, e : Type) | c -> e do end\ninstance Of(List(a), a) do end",
            "%search Of(List(Bool), e)",
            ["determined", "e = Bool"],
        ),
        (
            "def f(k : Int) : Int do def go(n : Int) : Int do if n > k do n else go(n + 1) end end; go(0) end",
            "%code f",
            ["def go(k, n):", "while True:"],
        ),
        ("type Two(a) = (a, a)", "%info Two", ["type Two(a : Type) = (a, a)"]),
        (TWICE, "%erased twice", ["fadd"]),
        (TWICE, "%code twice", ["return x + x"]),
        ("", "%%pipeline\n" + TWICE, ["1. source", "fadd", "return x + x"]),
        (STACKS, "%normalize stacked(above(h), ground)", ["above(stacked(h, ground))", "waits for"]),
        ("", "%dict Ord", ["OrdDict", "EqDict", "superclass"]),
        ("", "%dict Num(Float)", ["fsub", "builtin"]),
        ("", "%search Eq(List(Bool))", ["Eq(Bool)", "depth 2", "chosen"]),
        ("", "%search Num(Bool)", ["Failed search", "Num(Float)"]),
        ("", "%instances", ["Num(Int)", "Show(Bool)"]),
        (STACKS + POP, "%refine pop", ["under : Pile(ground)", "impossible", "clash"]),
        (STACKS, "%cover Pile(ground)", ["bare", "plate", "impossible"]),
        (STACKS, "%totality stacked", ["stacked(k, r)", "smaller"]),
        ("", "class Size(a : Type) do\n  size : a -> Int\nend", ["SizeDict", "size : a -> Int"]),
        ("type T = t", 'instance Show(T) do def show(x) do "t" end end', ["ShowDict(T)"]),
        (NAMED, "%conforms Int : Both", ["does not meet", "name(n : Int) : String", "missing", "Mixed"]),
        (NAMED, "%safety Both", ["some Both", "is not allowed", "unsafe", "mix : t -> t -> t"]),
        (NAMED, "%%fails not-conforming\n(true : some Named)", ["Conformance", "name : Bool -> String"]),
        (NAMED, "%%fails not-object-safe\n(1 : some Both)", ["Object safety", "name : t -> String"]),
        (NAMED, "%heap (7 : some Named)", ["type = Int", "value = 7", "name = 0", "0  name(n : Int) : String"]),
        ("", "%%parse\ndef f(n : Int, (x, y) : (Int, Int)) : Int do x end", ["Unpacking", "(x, y)"]),
        ("", "%%parse\nclass C(a : Type) do c : a -> Int end", ["Signature", "type:", "a -> Int"]),
        (
            "class C(a : Type) do c : a -> Int end\ninstance C(a) [C(List(a))] do def c(x) do 0 end end",
            "%search C(Int)",
            ["needs goal after goal, more than 32 deep"],
        ),
        (STACKS, POP, ["refinements", "under : Pile(ground)"]),
        ("", "def f(flag : Bool) : Int do ?todo end", ["warning[hole]", "?todo : Int", "flag : Bool"]),
    ],
)
def test_a_view(notebook, setup, cell, phrases):
    notebook.run(setup)
    assert_both_forms_say(notebook.run(cell), *phrases)


def test_a_missing_instance_comes_with_its_search(notebook):
    ran = notebook.attempt("type Blob = blob\n[blob] == [blob]")
    assert ran.codes == ["no-instance"]
    assert "Eq(Blob)" in ran.shown.splitlines()[0]


def test_a_mismatch_under_a_refinement_comes_with_the_equations(notebook):
    notebook.run("type Tag(t : Type) = number : Tag(Int)")
    ran = notebook.attempt('def f(x : Tag(t)) : t do case x do number -> "one" end end')
    assert ran.codes == ["type-mismatch"]
    assert_both_forms_say(ran, "t = Int")


def test_the_pipeline_runs_its_cell(notebook):
    assert notebook.run(f"%%pipeline\n{TWICE}twice(2.0)").result == "4.0 : Float"
    assert notebook.run("twice(1.0)").result == "2.0 : Float"


def test_parsing_runs_nothing(notebook):
    assert notebook.run("%%parse\nprintln(undefined)").printed == ""


@pytest.mark.parametrize("magic", ["%core", "%erased", "%code"])
def test_a_stage_shows_a_method_of_a_record(notebook, magic):
    shown = notebook.run(f"{GAUGE}{magic} Dial.read").views[-1]["text/plain"]
    assert re.search(r"def Dial.read\(self", shown) and "self.turns" in shown


def test_an_interface_may_be_named_by_its_box(notebook):
    assert_both_forms_say(
        notebook.run(f"{GAUGE}%conforms Dial : Box(Gauge)\n%safety Box(Gauge)"), "meets", "is allowed"
    )


def test_a_separator_inside_a_block_divides_no_argument(notebook):
    notebook.run(NAMED)
    assert "Int is 1 word" in notebook.run("%layout do let n : Int = 1; n end : Named as go").shown
    assert "a type and an interface" in notebook.attempt("%conforms (n : Int) -> Int").error


def test_who_shows_the_whole_heading_of_what_is_set_aside(notebook):
    notebook.run("def one : Int do 1 end\ntype Tag(s : String)")
    notebook.run('def uses(t : Tag(" do")) : Int do one end')
    notebook.run("def one : Bool do true end")
    assert re.search(r'def uses\(t : Tag\(" do"\)\) : Int +\[set aside\]', notebook.run("%who").shown)
