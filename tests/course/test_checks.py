"""Each kind of item in a `%%check`, passing and failing."""

import pytest

from course.sample import verdict

DECLARED = """
import Data.Nat, open: true
def double(n : Int) : Int do n + n end
def same(x : a) : a do x end
def same_int(x : Int) : Int do x end
def equals([Eq(a)], x : a, y : a) : Bool do x == y end
def swap({b : Type}, {a : Type}, pair : (a, b)) : (b, a) do let (x, y) = pair; (y, x) end
type Void
def assuming({p : Void}, n : Int) : Int do n end
def fussy(n : Int) : Int do assert n == 1; n end
@total def down(n : Nat) : Nat do case n do zero -> zero; succ(k) -> down(k) end end
def spin(n : Nat) : Nat do spin(n) end
@total def gap : Int do ?gap end
@total def Unknown : Type do ?type end
@total def near_gap(b : Bool) : Int do if b do 1 else gap end end
@derive Eq
type Suit = hearts | spades
instance Show(Suit) do def show(suit) do show(suit) end end
protocol Gauge do def read(&self) : Int end
record Noisy do
  n : Int
  def read(&self) : Int do self.n end
  def drop(&mut self) : Unit do println(self.n) end
end
"""


@pytest.fixture
def check(notebook):
    notebook.run(DECLARED)
    return lambda text: notebook.run(f"%%check it\n{text}")


@pytest.mark.parametrize(
    "text",
    [
        "assert double(2) == 4",
        "mut total = 0\nfor n in range(0, 3) do\n  total = total + n\nend\ntotal = total + 1\nassert total == 4",
        "def twice(n : Int) : Int do double(double(n)) end\nassert twice(1) == 4",
        "double : Int -> Int",
        "same : b -> b",
        "equals : [Eq(a)] -> a -> a -> Bool",
        "swap : ((a, b)) -> (b, a)",
        "total down",
        "total Eq(Suit)",
        'rejects type-mismatch: double("two")',
        "rejects use-after-move: do\n  let a = %Noisy{n: 1}\n  drop(a)\n  drop(a)\nend",
        'prints "2\\n1\\n": do let a = %Noisy{n: 1}; let b = %Noisy{n: 2} end',
    ],
)
def test_an_item_passes(check, text):
    ran = check(text)
    assert (verdict(ran), ran.printed, ran.result) == ("passed", "", None), ran.shown


@pytest.mark.parametrize(
    ("text", "expected", "found"),
    [
        ("assert double(2) == 5", "`5`", "`4`"),
        ("assert 5 == double(2)", "`5`", "`4`"),
        ("assert double(2) > 5", "`true`", "`false`"),
        ("assert fussy(2) == 2", "no error", "error[assertion]"),
        ("let n = 1 / 0\nassert n == 1", "no error", "error[runtime]: division by zero"),
        ("same_int : a -> a", "a -> a`", "`Int -> Int`"),
        ("same : Int -> Int", "`Int -> Int`", "a -> a`"),
        ("equals : a -> a -> Bool", "a -> a -> Bool`", "[Eq(a)]"),
        ("same : [Eq(a)] -> a -> a", "[Eq(a)]", "a -> a`"),
        ("assuming : Int -> Int", "`Int -> Int`", "{p : Void}"),
        ("total spin", "a total function", "without any argument getting smaller"),
        ("total double", "a total function", "no `@total`"),
        ("total Show(Suit)", "a total instance", "without any argument getting smaller"),
        ("rejects type-mismatch: double(2)", "error[type-mismatch]", "the checker accepts it"),
        ("rejects type-mismatch: double == double", "error[type-mismatch]", "error[no-instance]"),
        ("rejects runtime: 1 / 0", "error[runtime]", "the checker accepts it"),
        ('prints "1": println(1)', '`"1"`', '`"1\\n"`'),
    ],
)
def test_an_item_fails_with_what_was_expected_and_found(check, text, expected, found):
    ran = check(f"assert 1 == 1\n{text}")
    assert verdict(ran) == "failed" and "[passed] assert 1 == 1" in ran.shown
    *_, expected_line, found_line = ran.shown.split("\n")
    assert expected in expected_line and found in found_line, ran.shown


@pytest.mark.parametrize(
    "text",
    [
        "assert gap == 1",
        "total near_gap",
        "assert near_gap(true) == 1",
        "absent : Int",
        "let n : Unknown = 1\nassert true",
    ],
)
def test_a_hole_or_a_missing_declaration_is_not_attempted_yet(check, text):
    ran = check(text)
    assert verdict(ran) == "not attempted yet" and "failed" not in ran.shown


@pytest.mark.parametrize(
    "text", ["", "let n = 1", "assert 1 == 1\nrejects runtime:", "import Data.Nat\nassert 1 == 1", "f : let n = 1"]
)
def test_a_malformed_check_is_an_error(notebook, text):
    assert notebook.attempt(f"%%check it\n{text}").codes == ["magic-usage"]


def test_nothing_runs_once_total_has_failed(check):
    ran = check("total spin\nassert spin(1) == zero\nspin : Nat -> Nat")
    assert verdict(ran) == "failed" and "[waiting] assert spin" in ran.shown and "[passed] spin :" in ran.shown


def test_a_check_and_the_session_leave_each_other_alone(notebook, check):
    boxing = "let b = Box(Gauge).new(%Noisy{n: 7})?\nassert b.read() == 7\nassert Heap.live() == 1\n"
    before = notebook.run("%who").shown
    assert verdict(check(f"def helper : Int do 1 end\n{boxing}Heap.fail_after(0)")) == "passed"
    assert notebook.run("%who").shown == before
    notebook.run(f"{boxing}Heap.fail_after(0)")
    assert verdict(check(boxing)) == "passed"
    assert "`b`" in check("assert b.read() == 7").shown
    assert notebook.run("b.read()").result == "7 : Int"


def test_a_loop_that_asserts_is_a_test(check):
    loop = "for n in [{}] do\n  assert double(n) == 4\nend".format
    assert [verdict(check(loop(numbers))) for numbers in ("2", "2, 3")] == ["passed", "failed"]


@pytest.mark.parametrize("text", ['println("we assert nothing")', "def unused(n : Int) : Unit do assert n == 0 end"])
def test_an_assert_that_cannot_run_is_no_test(notebook, check, text):
    assert notebook.attempt(f"%%check it\n{text}").codes == ["magic-usage"]
    assert "1 of 1 test passed" in check(f"{text}\nassert true").shown


@pytest.mark.parametrize(
    "text",
    [
        "for n in [1] do\n  {begin}\n  assert double(31337) == n\n  {end}\nend",
        "assert map([\n  1,\n  {begin}\n  31337,\n  {end}\n], double) == []",
    ],
)
def test_hidden_lines_inside_an_item_hide_all_of_it(check, text):
    hiding = text.format(begin="### BEGIN HIDDEN TESTS", end="### END HIDDEN TESTS")
    ran = check(f"assert 1 == 1\n{hiding}\nassert 2 == 2")
    assert "0 of 1 hidden test passed" in ran.shown and ran.shown.count("[passed] assert") == 2
    assert "31337" not in repr(ran) and "62674" not in repr(ran)


@pytest.mark.parametrize("text", ["assert ?gap == 1", "def own(n : Int) : Int do ?gap end\nassert own(1) == 1"])
def test_a_hole_in_the_check_itself_is_named(check, text):
    ran = check(text)
    assert verdict(ran) == "not attempted yet" and "check itself has a hole" in ran.shown


def test_a_failing_item_shows_what_it_printed(notebook, check):
    notebook.run('def loud(n : Int) : Int do println("<" ++ show(n) ++ ">"); n end')
    hidden = "### BEGIN HIDDEN TESTS\nassert loud(3) == 0\n### END HIDDEN TESTS"
    ran = check(f"assert loud(1) == 1\n{hidden}\nassert loud(2) == 0\nassert sum(map(range(4, 99), loud)) == 0")
    assert [each for each in ("<1>", "<2>", "<3>", "<4>", "<98>") if each in ran.shown] == ["<2>", "<4>"]
    assert "the rest is left out" in ran.shown and ran.printed == ""


@pytest.mark.slow
def test_a_check_stops_at_the_first_runaway_recursion(notebook, check):
    notebook.run("def up(n : Int) : Int do 1 + up(n) end")
    shown = check("assert up(0) == 0\nassert up(1) == 1\nup : Int -> Int").shown
    assert shown.count("recurses too deeply") == 1 and "each call comes closer" in shown
    assert "[waiting] assert up(1)" in shown and "[passed] up : Int -> Int" in shown
