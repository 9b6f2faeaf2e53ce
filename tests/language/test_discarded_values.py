"""A value is not lost without a word."""

from programs import Cells, accepts, reports, table

BOTH = ("`gross`, and then `-tax`", "`gross - tax`")

test_leading_minus = table(
    "",
    reports(
        "it would discard the line above",
        "def net(gross : Int, tax : Int) : Int do\n  gross  # before tax\n\n    - tax\nend",
        "syntax",
        *BOTH,
    ),
    reports(
        "it would be discarded itself",
        "def net(gross : Int) : Int do\n  let left = gross\n    - 1\n  left\nend",
        "syntax",
        "`let left = gross - 1`",
    ),
    reports("at the top level", "let gross = 9; let tax = 2\nlet net = gross\n  - tax\nprintln(net)", "syntax"),
    reports("at the end of a loop", "mut n = 9\nwhile n > 0 do\n  n = n\n    - 1\nend", "syntax", "`n = n - 1`"),
    reports("at the end of a branch", "mut n = 9\nif n > 0 do\n  n = n\n    - 1\nend\nprintln(n)", "syntax"),
    reports("below an effect", "def f(xs : &mut Array(Int)) : Int do\n  (xs.pop())\n  - 1\nend", "syntax"),
    accepts(
        "a negation ends a block after statements that have no value",
        """
        def f(n : Int) : Int do
          let m = n
          -m
        end
        def g(n : Int) : Int do
          for x in [n] do println(x) end
          -1
        end
        def h(n : Int) : Int do
          case n do
            0 -> 1
            -1 -> -n
            _ -> n -
              1
          end
        end
        println([f(1), g(2), h(-1), h(3)])
        """,
        "2",
        "[-1, -1, 1, 2]",
    ),
)

FUNCTIONS = """
def double(n : Int) : Int do mut m = n; m = m * 2; m end
def noisy(n : Int) : Int do println(n); n end
def risky() : Result(String, Int) do println("tried"); err("no") end
record Loud do def drop(&mut self) : Unit do println("dropped") end end
def consume(loud : Loud) : Int do 1 end
"""

test_unused = table(
    FUNCTIONS,
    reports("a comparison", "def f() : Int do mut n = 1; n == n + 1; n end", "unused-value", "`=` assigns"),
    reports("in generic code", "def f([Num(a)], x : a) : a do x + x; x end", "unused-value"),
    reports("a call of a function that only computes", "let xs = [2, 1]\nsort(map(xs, double))", "unused-value"),
    reports("a function that is not called", "def f() : Unit do risky; () end", "unused-value"),
    reports("the end of a loop's body", "for n in [1] do println(n); n + 1 end", "unused-value", after=["1"]),
    reports("a negation in parentheses", "let n = 1\n(-n)", "unused-value"),
    reports("a Result, whatever made it", "risky()", "unused-value", "unnoticed", after=["tried"]),
    accepts("let _ silences both", "let _ = double(1)\nlet _ = risky()", "tried"),
    accepts(
        "effects, however deep",
        """
        def each(f : Int -> Int) : Unit do f(1); () end
        def again(n : Int) : Int do if n > 0 do again(n - 1); noisy(n) else 0 end end
        map([2], noisy); each(noisy); again(1)
        mut xs : Array(Int) = [1]
        xs.pop()
        consume(%Loud{})
        """,
        *["2", "1", "1", "dropped"],
    ),
)


def test_the_last_expression_of_a_cell_is_its_result():
    assert Cells("let n = 2").run("-n").text == "-2"
