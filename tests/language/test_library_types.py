"""What the compiler knows of the prelude's types holds for them, and for no namesake."""

import pytest

from programs import accepts, reports, run, table

DRAWN = """
constraint Drawn(t) do draw : t -> String end
def draw(n : Int) : String do show(n) end
"""

test_mapping_over_owners = table(
    DRAWN,
    accepts(
        "a list of arrays",
        "let rows : List(Array(some Drawn)) = [[1], [2, 3]]\nprintln(draw(&rows))",
        "[[1], [2, 3]]",
    ),
    accepts(
        "any nesting",
        """
        let deep : Array(Option(Result(String, Array(List(some Drawn))))) = [none, some(err("e")), some(ok([[1]]))]
        println(draw(&deep))
        """,
        "[none, some(err(e)), some(ok([[1]]))]",
    ),
    reports("by value", "let rows : List(Array(some Drawn)) = [[1]]\nprintln(draw(rows))", "type-mismatch", "`&rows`"),
)

test_panic = table(
    'def sure({a : Owned}, o : Option(a)) : a do case o do some(x) -> x; none -> panic("empty") end end\n',
    accepts("stands for an owner", "println(sure(some(([1] : Array(Int)))))", "[1]"),
    reports("and still stops", "let xs : Array(Int) = sure(none)", "runtime", "empty"),
)

test_namesakes = table(
    "def plus(x : Int, y : Int) : Int do x + y end\n",
    accepts(
        "a BoxedCallable of one's own is curried like any type",
        """
        type BoxedCallable(a : Type) = wrap(a)
        def use(w : BoxedCallable(a -> b)) : Int do 0 end
        println(use((wrap(plus) : BoxedCallable((Int, Int) -> Int))))
        """,
        "0",
    ),
    accepts("a Result is discarded", "type Result = won\ndef f() : Result do println(1); won end\nf()", "1"),
)

SHY = """
record Shy(a : Type) do
  n : a
  @private
  def secret(&self) : Int do 1 end
  @private
  def make(n : a) : Shy(a) do %Shy{n: n} end
end
def one() : Shy(Int) do Shy(Int).make(1) end
"""


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("one().secret()", "private-name"),
        ("Box.new(one())?.secret()", "private-name"),
        ("Shy.make(1)", "private-name"),
        ("Shy(Int).make(1)", "private-name"),
        ("one().absent()", "unknown-name"),
    ],
)
def test_a_private_method_is_reported_as_private(call, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shy.pel").write_text(SHY)
    assert [each.code for each in run(f"import Shy, open: true\nprintln({call})").diagnostics] == [code]
