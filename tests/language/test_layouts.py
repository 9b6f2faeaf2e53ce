"""The five models, from source text to word counts and verdicts."""

import pytest

from pellucid.diagnostics import Failure
from pellucid.explain.layouts import layouts
from programs import Cells

PROGRAM = """
record Empty do end
record Point do x : Int; y : Int end
record Dot do at : Point; size : Int end
record Line do start : Point; stop : Point end
record Mesh do a : Line; b : Line; c : Line end
record Pair(a : Type) do left : a; right : a end
constraint Thing(t) do
  name : t -> String
  weight : t -> Int
end
def name(x : a) : String do "thing" end
def weight(x : a) : Int do 1 end
def hide(pair : Pair(a)) : some Thing do pair end
protocol Gauge do def read(&self) : Int end
record Counter do
  value : Int
  step : Int
  def read(&self) : Int do self.value end
  def drop(&mut self) : Unit do println("drop") end
end
let point = %Point{x: 1, y: 2}
let line = %Line{start: point, stop: point}
"""


@pytest.fixture
def cells():
    return Cells(PROGRAM)


def words(comparison):
    """In the variable, allocated and shared, for each language that has such a value."""
    return {
        account.language: tuple(layout.words(place) for place in ("variable", "allocated", "shared"))
        for account in comparison.accounts
        for layout in account.layouts
    }


@pytest.mark.parametrize(
    ("value", "pellucid", "haskell", "rust", "swift", "go"),
    [
        ("%Empty{}", (1, 5, 2), (1, 3, 5), (2, 0, 5), (5, 0, 6), (2, 0, 5)),
        ("7", (1, 6, 2), (1, 5, 3), (2, 1, 5), (5, 0, 6), (2, 1, 5)),
        ("%Dot{at: point, size: 3}", (1, 8, 2), (1, 7, 3), (2, 3, 5), (5, 0, 6), (2, 3, 5)),
        ("line", (1, 9, 2), (1, 8, 3), (2, 4, 5), (5, 6, 6), (2, 4, 5)),
        ("%Mesh{a: line, b: line, c: line}", (1, 17, 2), (1, 16, 3), (2, 12, 5), (5, 14, 6), (2, 12, 5)),
    ],
)
def test_words_follow_from_the_type(cells, value, pellucid, haskell, rust, swift, go):
    expected = {"Pellucid": pellucid, "Haskell": haskell, "Rust": rust, "Swift": swift, "Go": go}
    assert words(cells.ask(layouts, f"({value} : some Thing)")) == expected
    assert words(cells.ask(layouts, f"{value} : Thing")) == expected


@pytest.mark.parametrize(
    ("asked", "texts"),
    [
        ("%Dot{at: point, size: 3} : Thing", ["at.x = 1", "at.y = 2", "size = 3"]),
        ('"a : b as c" : Thing', ['"a : b as c"']),
        ("hide(%Pair{left: 1, right: 2})", ["left = 1", "right = 2"]),
        ("hide(%Pair{left: point, right: point})", ["left = %Point{x: 1, y: 2}", "right = %Point{x: 1, y: 2}"]),
    ],
)
def test_the_payload_is_the_learners_own(cells, asked, texts):
    assert [word.text for word in cells.ask(layouts, asked).specimens[0].payload] == texts


def test_a_box_is_borrowed_and_a_temporary_one_is_dropped(cells):
    cells.run("let kept = Box(Gauge).new(%Counter{value: 1, step: 2})?")
    assert words(cells.ask(layouts, "kept as pellucid, Haskell")) == {"Pellucid": (1, 3, 3), "Haskell": (1, 6, 1)}
    assert (cells.run("kept.read()").text, cells.printed) == ("1", [])
    cells.ask(layouts, "Box(Gauge).new(%Counter{value: 1, step: 2})?")
    assert cells.printed == ["drop\n"]


def test_a_list_has_a_specimen_for_each_type(cells):
    found = cells.ask(layouts, "([[line, point], [line]] : List(List(some Thing))) as swift, rust")
    assert [(each.type, each.words, each.count) for each in found.specimens] == [("Line", 4, 2), ("Point", 2, 1)]
    assert [(each.language, each.total) for each in found.accounts] == [("Swift", 27), ("Rust", 16)]


@pytest.mark.parametrize(
    ("required", "function", "standings"),
    [
        ("Int -> t -> Int", "(k : Int, n : Int) : Int do k end", "allowed allowed allowed allowed allowed"),
        ("t -> t -> Bool", "(m : Int, n : Int) : Bool do true end", "refused limited refused limited limited"),
        ("t -> List(t) -> Int", "(n : Int, l : List(Int)) : Int do n end", "refused limited refused limited limited"),
        (
            "t -> (t -> Int) -> Int",
            "(n : Int, g : Int -> Int) : Int do n end",
            "refused allowed refused allowed limited",
        ),
        ("t -> t", "(n : Int) : Int do n end", "allowed allowed refused allowed limited"),
        ("t -> List(t)", "(n : Int) : List(Int) do [] end", "refused allowed refused allowed limited"),
        ("t -> Cell(t)", "(n : Int) : Cell(Int) do cell(n) end", "refused allowed refused limited limited"),
        ("t -> Dict(Int, t)", "(n : Int) : Dict(Int, Int) do %{} end", "refused allowed refused allowed limited"),
        ("t -> Dict(t, Int)", "(n : Int) : Dict(Int, Int) do %{} end", "refused allowed refused limited limited"),
        ("() -> t", "() : Int do 0 end", "refused allowed refused limited limited"),
    ],
)
def test_verdicts_on_a_constraint(required, function, standings):
    cells = Cells(f"type Cell(a : Type) = cell(a)\ndef op{function}\nconstraint C(t) do op : {required} end")
    accounts = cells.ask(layouts, "1 : C").accounts
    assert [each.standing for each in accounts] == standings.split()
    assert [bool(each.layouts) for each in accounts] == [each != "refused" for each in standings.split()]


@pytest.mark.parametrize(
    ("method", "body", "standings"),
    [
        ("(&mut self) : Int", "0", "allowed allowed allowed allowed allowed"),
        ("(&self, other : &Self) : Int", "0", "refused limited refused limited limited"),
        ("(&self, item : a) : a", "item", "refused allowed refused allowed refused"),
        ("(self) : Int", "0", "refused allowed limited allowed allowed"),
    ],
)
def test_verdicts_on_a_protocol(method, body, standings):
    own = method.replace("Self", "R")
    cells = Cells(f"protocol P do def op{method} end\nrecord R do\n n : Int\n def op{own} do {body} end\nend")
    assert [each.standing for each in cells.ask(layouts, "%R{n: 1} : Box(P)").accounts] == standings.split()


@pytest.mark.parametrize(
    ("asked", "code", "said"),
    [
        ("println(1)", "type-mismatch", "is not a `some C`"),
        ("Box.new(1)?", "type-mismatch", "is not a `some C`"),
        ("([] : List(some Thing))", "type-mismatch", "anything to lay out"),
        ("println(1) : Show", "type-mismatch", "is not a constraint or a protocol"),
        ("println(1) : Gauge", "not-conforming", "Gauge"),
        ("println(1) : Thing as java", "magic-usage", "no model of `java`"),
        ("println(1) : Thing as rust,", "magic-usage", "a language is missing"),
        ("println(1) :", "syntax", "expected"),
    ],
)
def test_a_wrong_question_runs_nothing(cells, asked, code, said):
    with pytest.raises(Failure) as raised:
        cells.ask(layouts, asked)
    (error,) = raised.value.diagnostics
    assert (error.code, cells.printed) == (code, [])
    assert said in error.message


def test_only_go_sorts_the_methods_by_name():
    functions = "def zoom(n : Int) : Int do n end\ndef area(n : Int) : Int do n end"
    cells = Cells(f"{functions}\nconstraint C(t) do zoom : t -> Int; area : t -> Int end")
    tables = [each.layouts[0].blocks[-1] for each in cells.ask(layouts, "1 : C as go, rust").accounts]
    assert [[word.text for word in each.words[-2:]] for each in tables] == [["area", "zoom"], ["zoom", "area"]]
