"""What an editor is told about a notebook as it is typed."""

import random
import sys

import pytest

from pellucid.ide.document import Document
from pellucid.source import Source
from pellucid_kernel.reading import parts_of
from programs import VEC

SHAPES = """
type Shape = dot | rect(Int, Int) | disc(Int)
record Crate(a : Type) do
  item : a
  def peek(self) : a do self.item end
end
# Twice as much.
def double(n : Int) : Int do n * 2 end
def double(x : Float) : Float do x * 2.0 end
"""


class Editor:
    """The last cell has the cursor in it, at `‸`."""

    def __init__(self, folder):
        self.document = Document(folder, parts_of)

    def type(self, *cells):
        self.cells = [each.replace("‸", "") for each in cells]
        self.document.update([(str(at), Source(f"cell {at}", each)) for at, each in enumerate(self.cells)])
        self.cursor = (str(len(cells) - 1), cells[-1].find("‸"))
        return self

    def problems(self, at=-1):
        return [(each.span.text, each.code) for each in self.document.problems(str(at % len(self.cells)))]

    def ask(self, question):
        return getattr(self.document, question)(*self.cursor)

    def click(self, title):
        (action,) = [each for each in self.ask("actions") if each.title == title]
        text = self.cells[-1]
        for edit in sorted(action.edits, key=lambda each: -each.start):
            text = text[: edit.start] + edit.text + text[edit.end :]
        self.type(*self.cells[:-1], text)
        return text


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)


def test_problems_follow_an_edit_to_a_cell_above(editor):
    user = "def g() : Int do f(1) + ?rest end"
    assert editor.type("def f(n : Int) : Int do n end", user).problems() == [("?rest", "hole")]
    assert ("1", "type-mismatch") in editor.type("def f(s : String) : Int do 1 end", user).problems()
    assert ("f", "unknown-name") in editor.type("", user).problems()
    assert editor.type("def f(n : Int) : Int do n end", "\n" + user).problems() == [("?rest", "hole")]


def test_a_variable_of_a_cell_that_has_never_run_is_known(editor):
    assert editor.type("let n = 1", 'n + "a"').problems() == [('"a"', "type-mismatch")]
    assert editor.type("let n = 1", "n + 1").problems() == []


def test_a_problem_has_the_advice_in_its_message(editor):
    (problem,) = editor.type("map(show, [1])").document.problems("0")
    assert problem.severity == "error" and "`map([1], show)`" in problem.message


@pytest.mark.parametrize("cell", ["%%fails unknown-name\nnope", "%%python\nnope = )", "%help\n1", "%%check one\nnope"])
def test_magics_and_what_is_meant_to_fail_are_not_underlined(editor, cell):
    assert editor.type(cell).problems() == []


def test_code_under_a_magic_is_checked(editor):
    assert editor.type("%%trace\nnope").problems() == [("nope", "unknown-name")]


def test_a_mistake_in_an_imported_file_is_shown_on_its_import(editor, tmp_path):
    (tmp_path / "outer.pel").write_text("import Inner")
    (tmp_path / "inner.pel").write_text("def f() : Int do whatever end")
    (problem,) = editor.type("import Data.Nat\nimport Outer").document.problems("0")
    assert (problem.span.text, problem.message) == ("import Outer", "inner.pel:1:18: `whatever` is not defined")
    (tmp_path / "inner.pel").write_text("def f() : Int do 1 end")
    assert editor.problems() == []


def test_nothing_runs_and_no_python_is_imported(editor, tmp_path, capsys):
    (tmp_path / "canary.py").write_text("open(__file__ + '.imported', 'w')\ndef sing(n): return n")
    sing = '@extern canary.sing\ndef sing(n : Int) : Int\ndef song : Int do sing(1) end\nprintln("ran")'
    editor.type(sing, "%%python\nimport canary", "while true do println(so‸ng / 0) end")
    assert [editor.problems(at) for at in range(3)] == [[], [], []]
    assert editor.ask("hover").code == "def song : Int"
    assert capsys.readouterr().out == "" and "canary" not in sys.modules and not list(tmp_path.glob("*.imported"))


def test_it_gives_up_quietly_on_an_endless_type(editor):
    huge = """
@total
def tower(n : Nat) : Nat do case n do zero -> 1; succ(k) -> add(tower(k), tower(k)) end end
def f(v : Vec(Int, tower(60))) : Vec(Int, add(tower(60), 0)) do v end
"""
    editor.type(VEC, huge, "def g() : Int do let h = f; nope end")
    assert (editor.problems(1), editor.problems(2)) == ([], [("nope", "unknown-name")])


REFINED = "def f(v : Vec(a, n)) : Int do case v do vnil -> 0; vcons(x, rest) -> {} end end"


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        (REFINED.format("f(‸v)"), "v : Vec(a, succ(n1))"),
        (REFINED.format("f(vcons(x, rest‸))"), "vcons(x, rest) : Vec(a, succ(n1))"),
        (REFINED.format("1").replace("rest", "‸rest"), "rest : Vec(a, n1)"),
        ("1.5 ‸* 2.0", "1.5 * 2.0 : Float"),
        ('‸[("a", 1)]', '[("a", 1)] : List((String, Int))'),
        ("(‸2 : Nat)", "2 : Nat"),
        ("‸if true do 1 else 2 end", "if true do 1 else 2 end : Int"),
        ("dou‸ble(1.5)", "def double(x : Float) : Float\ndouble(1.5) : Float"),
        ('%Crate{item: "a"}.it‸em', "item : String"),
        ("map([1], fn(‸x) -> x end)", "x : Int"),
        ("def f(s : Shape) : Int do\n  let a = nope\n  let b = (s, 1)\n  ‸b.", "b : (Shape, Int)"),
        ("def f(s : Shape) do ‸s", "s : Shape"),
        ("def f() : Int do ?wh‸at end", "?what : Int"),
        ("%%trace\n1 ‸+ 1", "1 + 1 : Int"),
        ("1 # a rem‸ark", None),
        ("no‸pe", None),
    ],
)
def test_hover(editor, cell, code):
    found = editor.type(VEC, SHAPES, cell).ask("hover")
    assert (found and found.code) == code


def test_hover_has_the_documentation(editor):
    assert editor.type(SHAPES, "‸double(1)").ask("hover").documentation == "Twice as much."


@pytest.mark.parametrize(
    ("cell", "where", "following"),
    [
        ("dou‸ble(1.5)", "0", "double(x : Float)"),
        ("2 |> dou‸ble", "0", "double(n : Int)"),
        ("case dot do re‸ct(w, h) -> w; _ -> 0 end", "0", "rect(Int"),
        ("case dot do rect(w, h) -> ‸w; _ -> 0 end", "2", "w, h"),
        ("%Crate{it‸em: 1}", "0", "item : a"),
        ("%Crate{item: 1}.pe‸ek()", "0", "peek(self)"),
        ("def f(c : Cra‸te(Int)) : Int do 1 end", "0", "Crate(a"),
        ("def f(xs : List(a), y : ‸a) : Int do 1 end", "2", "a), y"),
        ("def f(0 n : Int, m : Int) : Int do let m = ‸m; m end", "2", "m : Int)"),
        ("def f() : Int do\n  def go(n : Int) : Int do n end\n  g‸o(1)\nend", "2", "go(n : Int"),
        ("def f() : Option(Int) do\n  got <- some(1)\n  some(g‸ot)\nend", "2", "got <-"),
        ("map([(1, 2)], fn((one, two)) -> t‸wo end)", "2", "two))"),
        ("to‸tal", "1", "total = 1"),
        ("‸length([1])", "prelude.pel", "length(xs"),
        ("import Data.Nat\nNat.a‸dd", "nat.pel", "add(n"),
        ("import Data.N‸at", "nat.pel", ""),
    ],
)
def test_a_name_leads_to_its_definition(editor, cell, where, following):
    place = editor.type(SHAPES, "let total = 1", cell).ask("definition")
    assert (place.cell or place.path.name) == where
    assert place.span.source.text[place.span.start :].startswith(following)


def test_a_definition_is_found_where_it_stands_now(editor):
    editor.type(SHAPES, "do‸t").ask("definition")
    place = editor.type("", "# moved\n" + SHAPES.replace(" | ", "\n  | "), "dis‸c").ask("definition")
    assert (place.cell, place.span.text, place.span.line) == ("1", "disc", 5)


def test_a_hole_has_its_goal_and_scope(editor):
    goal = editor.type(VEC, REFINED.format("?co‸unt")).ask("goal").goal
    assert goal.type == "Int" and "rest : Vec(a, n1)" in map(str, goal.variables)
    assert editor.type(VEC, REFINED.format("‸1 + ?count")).ask("goal") is None


def test_a_function_is_written_by_clicks(editor):
    editor.type(VEC, "def copy(v : Vec(a, n)) : Vec(a, n) do\n  ‸?go\nend")
    text = editor.click("Split on `v`")
    assert "\n  case v do\n    vnil -> ?go_vnil\n    vcons(x, v1) -> ?go_vcons\n  end\n" in text
    text = editor.type(VEC, text.replace("?go_vnil", "?go_vnil‸")).click("Fill in `vnil`")
    assert editor.problems() == [("?go_vcons", "hole")]


def test_each_argument_that_an_offer_leaves_open_becomes_a_hole(editor):
    editor.type(SHAPES, "def f() : Shape do ‸?s end").click("Fill in `rect(_, _)`")
    assert editor.problems() == [("?s1", "hole"), ("?s2", "hole")]


def test_any_variable_can_be_split(editor):
    editor.type("def f(a : Bool, b : Bool, c : Bool, d : Bool, e : Bool) : Int do ‸?x end")
    assert {each.title for each in editor.ask("actions") if each.kind == "split"} == {
        f"Split on `{n}`" for n in "abcde"
    }


@pytest.mark.parametrize(
    ("case", "added"),
    [
        (
            "case s do\n    dot -> ‸1 # none\n  end",
            "# none\n    rect(_, _) -> ?branch1\n    disc(_) -> ?branch2\n  end",
        ),
        ("‸case s do dot -> 1 end", "dot -> 1; rect(_, _) -> ?branch1; disc(_) -> ?branch2 end"),
        ("‸case s do dot -> 1; end", "dot -> 1; rect(_, _) -> ?branch1;"),
        ("‸case some('a') do some('a') -> 1; none -> 0 end", "none -> 0; some(_) -> ?branch1 end"),
        ("case s do‸\n  end", "do\n    dot -> ?branch1\n"),
        (
            "case‸ s do dot -> 1; disc(0) -> 1; rect(0, 0) -> 1 end",
            "1; rect(_, _) -> ?branch1; disc(_) -> ?branch2 end",
        ),
    ],
)
def test_the_missing_branches_are_added(editor, case, added):
    editor.type(SHAPES, f"def f(s : Shape) : Int do\n  {case}\nend")
    assert added in editor.click("Add the missing branches")
    assert {code for _, code in editor.problems()} == {"hole"}


@pytest.mark.parametrize(
    ("cell", "line"),
    [("‸7 % 2", "mod(7, 2)"), ("# 🎉\nlenght([1])‸", "length([1])"), ("%%trace\n‸map(show, [1])", "map([1], show)")],
)
def test_a_hint_is_applied(editor, cell, line):
    assert editor.type(cell).click(f"Write `{line}`").endswith(line)
    assert editor.problems() == []


def test_an_edited_document_says_what_a_fresh_one_says(tmp_path):
    texts = [
        *["def f(n : Int) : Int do n end", "def f(n : Int) : String do ?later end", "def f(n : Int) : Int do nope end"],
        *["def f(n : Int", "let x = f(1)", "x + 1", "\n  x  + 1", "type T = t", "@derive Show\ntype T = t", "show(t)"],
        *["%reset", "%%fails unknown-name\nlet x = nope", "def g() : Int do f(2) + ?more end", ""],
    ]
    chance, edited, cells = random.Random(1), Editor(tmp_path), [""] * 5
    for _ in range(60):
        cells[chance.randrange(5)] = chance.choice(texts)
        at = chance.randrange(5)
        assert edited.type(*cells).problems(at) == Editor(tmp_path).type(*cells).problems(at), cells


def test_an_import_is_added(editor):
    (action,) = [each for each in editor.type("let a = 1\nsuc‸c(zero)").ask("actions") if each.title.startswith("Add")]
    assert editor.click(action.title).startswith("import Data.Nat") and editor.problems() == []


def test_an_owner_that_a_cell_above_moves_is_underlined(tmp_path):
    editor = Editor(tmp_path).type("let xs : Array(Int) = [1]", "let ys = xs", "ys.len() + xs.len()")
    assert [editor.problems(at) for at in range(3)] == [[], [], [("xs", "use-after-move")]]
    assert editor.type("mut xs : Array(Int) = [1]", "drop(xs)", "xs = [2]", "xs.len()").problems() == []


def test_each_module_that_has_a_name_is_offered(tmp_path):
    editor = Editor(tmp_path).type("‸replicate(2, 1)")
    assert "Add `import Data.Vec, open: true`" in [each.title for each in editor.ask("actions")]
    editor.click("Add `import Data.List, open: true`")
    assert editor.problems() == []
