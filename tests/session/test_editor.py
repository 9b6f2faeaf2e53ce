"""Completion, inspection and `is_complete`, on cells that have not been run. `‸` marks the cursor."""

from pathlib import Path

import pytest

from pellucid import ide
from pellucid.explain import queries
from pellucid.session import Session
from pellucid.source import Source
from pellucid.syntax.layout import INFIX

SETUP = """
import Data.Nat, open: true
import Data.Vec
record Point do
  x : Int
  label : String
  def shift(&mut self, by : Int) : Unit do self.x = self.x + by end
end
protocol Named do def name(&self) : String end
# Twice as much.
def double(n : Int) : Int do n * 2 end
def double(s : String) : String do s ++ s end
let point = %Point{x: 1, label: "p"}
"""


@pytest.fixture(scope="module")
def session():
    session = Session(Path(), print)
    session.execute(Source("setup", SETUP))
    return session


def ask(question, session, text):
    return question(session, Source("cell", text.replace("‸", "")), text.index("‸"))


def completed(session, text):
    return [item.text for item in ask(ide.complete, session, text).items]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dou‸", ["double"]),
        ("point.‸", ["x", "label", "shift"]),
        ("println(point.la‸", ["label"]),
        ('"😀" ++ point.la‸bel', ["label"]),
        ("def f(total : Int) : Int do\n  tot‸", ["total"]),
        ("def f(p : Point) : Int do\n  let bad : Int = 1.5\n  if p.‸", ["x", "label", "shift"]),
        ("def f() : Int do poi‸ end", []),
        ("def f(b : Box(Named)) : String do b.‸ end", ["name"]),
        ("def f({t : Named}, b : &t) : String do b.‸ end", ["name"]),
        ("def f(xs : &Array(Int)) : Int do xs.p‸ end", ["pop", "push"]),
        ("map([point], fn(p) -> p.sh‸", ["shift"]),
        ("def f(n : Nat) : Int do case n do zero -> 0; succ(smaller) -> sm‸", ["smaller"]),
        ("def f(n : Nat) : Int do case n do succ(smaller) -> 0; zero -> sm‸ end end", []),
        ("def f(n : Nat) : Int do case n do suc‸", ["succ", "succ_at_most"]),
        ("type Coin = heads | tails\nCoin.‸", ["heads", "tails"]),
        ("Vec.to_‸", ["to_list"]),
        ("Box(Named).‸", ["new"]),
        ("%Point{x: 1, l‸", ["label"]),
        ("%{point | la‸", ["label"]),
        ("%{point | ‸", ["x", "label"]),
        ("def f(p : Point) : Point do\n  %{p | x: 1, ‸}\nend", ["x", "label"]),
        ("map([point], fn(p) -> %{p | l‸", ["label"]),
        ("%{point | x: dou‸", ["double"]),
        ("def f(p : Point) : Int do\n  let n = 1 +* 2\n  println(p.‸\n  n\nend", ["x", "label", "shift"]),
        ("def broken( do\nend\ndef f(total : Int) : Int do tot‸ end", ["total"]),
        ("def f(total : Int) : Int do\nlet n = 1\ntot‸", ["total"]),
        ("def f(ps : List(Point)) : Unit do\n  for p in ps do\n    while p.l‸\nend", ["label"]),
        ("import Data.F‸", ["Data.Fin", "Data.Foldable"]),
        ("@to‸", ["total"]),
        ("def g(v : Poi‸", ["Point"]),
        ('"dou‸', []),
        ("# dou‸", []),
        (") oops\nlet apple = 1\nappl‸", ["apple"]),
    ],
)
def test_completion(session, text, expected):
    assert completed(session, text) == expected


def test_a_completion_replaces_the_start_of_the_word(session):
    found = ask(ide.complete, session, '"😀" ++ point.la‸')
    assert (found.start, found.end) == (13, 15)
    assert found.items == (ide.Completion("label", "field", "String"),)


@pytest.mark.parametrize("offset", [-5, 10**6])
def test_an_offset_out_of_range_is_the_nearest_end(session, offset):
    assert "double" in [item.text for item in ide.complete(session, Source("cell", "dou"), offset).items]
    assert ide.inspect(session, Source("cell", "point"), offset)[0].signature == "let point : Point"


REFINED = "def f(v : Vec.Vec(Int, n)) : Int do case v do Vec.vnil -> {}; Vec.vcons(x, {}) -> 0 end end"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (REFINED.format("length(Vec.to_list(‸v))", "rest"), ["v : Vec.Vec(Int, zero)"]),
        (REFINED.format("0", "re‸st"), ["rest : Vec.Vec(Int, n1)"]),
        (REFINED.format("?wh‸at", "rest"), ["?what : Int"]),
        ('dou‸ble("a")', ["def double(s : String) : String"]),
        ("double(‸", ["def double(n : Int) : Int", "def double(s : String) : String"]),
        ("point.la‸bel", ["label : String"]),
        ("mut p = point\np.shi‸ft(1)", ["def shift(&mut self, by : Int) : Unit"]),
        ("def f(cou‸nt : Int) : Int do count end", ["count : Int"]),
        ("def ne‸w(count : Int) : Int do count end", ["def new(count : Int) : Int"]),
        ("let fre‸sh = [1.5]", ["let fresh : List(Float)"]),
        ("1 ‸+ 2", ["add : [Num(a)] -> a -> a -> a"]),
        ("def f(p : Point) : Int do\n  let n = ) 1\n  ‸p.\n", ["p : Point"]),
        ("‸-1.5", ["-x"]),
        ("import Data.F‸in", ["Data.Fin"]),
        ("import Da‸ta.Fin, open: true\nx", ["Data.Fin"]),
        ("V‸ec.vnil", ["Data.Vec"]),
        ("Data.N‸at.zero", ["Data.Nat"]),
        ("nothi‸ng", []),
        ("‸", []),
    ],
)
def test_inspection(session, text, expected):
    assert [found.signature for found in ask(ide.inspect, session, text)] == expected


@pytest.mark.parametrize("operator", [*sorted(INFIX), "not", "?", "&", "&mut", "=", "=>", "|"])
def test_every_operator_is_explained(session, operator):
    (found,) = ask(ide.inspect, session, f"x ‸{operator} y")
    assert found.documentation if found.kind == "operator" else found.kind == "method"


def test_inspection_gives_documentation(session):
    assert ask(ide.inspect, session, "dou‸ble(1)")[0].documentation == "Twice as much."


def test_asking_changes_nothing(session):
    before = queries.who(session)
    text = "record Point do y : Int end\ndef double(n : Int) : Int do 0 end\nlet point = dou‸"
    completed(session, text)
    ask(ide.inspect, session, text)
    assert queries.who(session) == before
    assert session.execute(Source("cell", "double(point.x)")).text == "2"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2", ("complete", "")),
        ("", ("complete", "")),
        ("1 +", ("incomplete", "  ")),
        ("def f() : Int do", ("incomplete", "  ")),
        ("def f() : Int do\n  if true do", ("incomplete", "    ")),
        ("[1,\n 2", ("incomplete", "  ")),
        ("@total", ("incomplete", "")),
        ("type Shape", ("incomplete", "  ")),
        ("type Shape = dot", ("incomplete", "  ")),
        ("@derive Eq\ntype Shape\n  = dot\n  | rect(Int, Int)", ("incomplete", "  ")),
        ("type Shape\n  = dot\n  | rect(Int, Int)\n  ", ("complete", "")),
        ("@derive Eq\ntype Light = red | green", ("complete", "")),
        ("type Shape = dot do def size(&self) : Int do 0 end end", ("complete", "")),
        ("1 + )", ("invalid", "")),
        ('"open', ("invalid", "")),
        ("let 1 2", ("invalid", "")),
    ],
)
def test_completeness(text, expected):
    assert ide.completeness(Source("cell", text)) == expected
